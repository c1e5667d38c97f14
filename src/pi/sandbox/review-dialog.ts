import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { UnreviewedFile } from "../../config/unreviewed-files.ts";
import { realDisk } from "../../paths/disk.ts";
import { describeChange, type Review } from "../../sandbox/review/review.ts";
import { clip, fromHome, oneLine } from "../../text/display.ts";
import { maskSecrets } from "../../text/masking.ts";

const MAX_LINES = 8;
const MAX_BYTES = 64 * 1024;

// It comes first, so that an Enter which was meant for the editor decides nothing.
const LATER = "Decide later";
const KEEP = "Keep it";
const KEEP_ALL = "Keep it, and all the others";
const SET_ASIDE = "Set it aside";

/** Asks about one file after another, until the person wants to decide later. */
export async function reviewInDialog(
  ui: ExtensionUIContext,
  files: readonly UnreviewedFile[],
  review: Review,
  { home, signal }: { readonly home: string; readonly signal?: AbortSignal },
): Promise<void> {
  const setAside = (file: UnreviewedFile): void => {
    review.setAside(file);
    ui.notify(`${oneLine(fromHome(file.path, home))} is set aside. pi-permit sandbox restore puts it back.`, "info");
  };
  for (const [index, file] of files.entries()) {
    const rest = files.slice(index);
    const choices = [LATER, KEEP, ...(rest.length > 1 ? [KEEP_ALL] : []), SET_ASIDE];
    const choice = await ui.select(titleFor(file, rest.length - 1, home), choices, { signal });
    const kept = { [KEEP]: [file], [KEEP_ALL]: rest }[choice ?? LATER] ?? [];
    for (const one of kept) review.keep(one);
    if (choice === SET_ASIDE) setAside(file);
    if (choice !== SET_ASIDE && choice !== KEEP) return;
  }
}

const titleFor = (file: UnreviewedFile, others: number, home: string): string =>
  [
    `Keep this file?${others ? ` (${others} more to review)` : ""}`,
    `${oneLine(describeChange(file, home))}.`,
    "It could run later or change the rules, and the sandbox cannot tell whether you or the command made it.",
    ...previewOf(file.path).map((line) => `│ ${clip(oneLine(line), 100)}`),
  ].join("\n");

function previewOf(real: string): string[] {
  const kind = realDisk.kind(real);
  if (kind !== "file" && kind !== "folder") return [kind ? `→ ${realDisk.linkTarget(real)}` : "It is gone."];
  const text = realDisk.readBytes(real, MAX_BYTES)?.toString().trimEnd() ?? "";
  const lines = kind === "folder" ? realDisk.entries(real).map(({ name }) => name) : maskSecrets(text).split("\n");
  return lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES), `… ${lines.length - MAX_LINES} more lines`] : lines;
}
