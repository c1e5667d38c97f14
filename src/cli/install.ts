import { HookEntry } from "../hosts/setup/hook-entry.ts";
import { withHook, withoutHook } from "../hosts/setup/install.ts";
import { readText } from "../hosts/setup/settings-file.ts";
import { messageOf } from "../text/display.ts";
import { updateFile } from "../util/update-file.ts";
import type { Command, Given } from "./command.ts";
import { hostOf } from "./hook.ts";
import type { Output } from "./output.ts";
import { locationsOf } from "./policy-options.ts";

const OPTIONS = { "dry-run": { does: "Show the change, and write nothing" } };

export const install: Command = {
  summary: "Gate Claude Code, Codex or Gemini CLI with the same policy",
  forms: ["[OPTIONS] HOST"],
  details: `Adds a hook to the user settings of HOST: claude, codex or gemini. All else in
    the file is kept. Run it again after moving Node or this package.`,
  options: OPTIONS,
  examples: ["claude", "--dry-run codex"],

  run(given, { out }) {
    if (process.platform === "win32")
      throw new Error("The hook's command needs a POSIX shell, so Windows is not supported.");
    return edit(given, out, "add");
  },
};

export const uninstall: Command = {
  summary: "Take the hook out of a host's settings",
  forms: ["[OPTIONS] HOST"],
  details: "HOST is claude, codex or gemini. All else in the file is kept.",
  options: OPTIONS,
  examples: ["gemini"],
  run: (given, { out }) => edit(given, out, "remove"),
};

interface Outcome {
  readonly host: string;
  readonly file: string;
  readonly changed: boolean;
  readonly dryRun: boolean;
  readonly removed: readonly string[];
  readonly added: readonly string[];
  /** What the user still has to do after an install. */
  readonly remains: string | null;
}

async function edit(given: Given, out: Output, job: "add" | "remove"): Promise<number> {
  const change = job === "add" ? withHook : withoutHook;
  const entry = new HookEntry(hostOf(given), locationsOf(given));
  const { file, host } = entry;
  const { before, after } = planned(entry, change);
  const [changed, dryRun] = [before !== after, given.has("dry-run")];
  if (changed && !dryRun) await updateFile(file, () => planned(entry, change).after);
  const remains = job === "add" ? entry.setup.afterInstall : null;
  const outcome = { host, file, changed, dryRun, ...differenceOf(before, after), remains };
  if (given.has("json")) out.json(outcome);
  else show(out, outcome, entry.setup.afterUninstall);
  return 0;
}

function show(out: Output, { file, changed, dryRun, removed, added, remains }: Outcome, afterUninstall?: string): void {
  if (changed) out.line(`${dryRun ? "Would change" : "Changed"} ${file}:`);
  else out.line(`${file} has ${remains ? "the hook already" : "no hook of ours"}, and is left as it is.`);
  for (const line of removed) out.line(["deny", `- ${line}`]);
  for (const line of added) out.line(["allow", `+ ${line}`]);
  if (remains) out.paragraph(`${remains}\nThen see that it is in force: pi-permit doctor`);
  else if (changed && afterUninstall) out.line(afterUninstall);
}

function planned(entry: HookEntry, change: typeof withHook): { before: string; after: string } {
  try {
    const before = readText(entry.file);
    return { before, after: change(entry, before) };
  } catch (error) {
    throw new Error(`${messageOf(error)} The file is left as it is.`);
  }
}

/** The lines from the first that differs to the last. */
function differenceOf(before: string, after: string): { removed: string[]; added: string[] } {
  const [removed = [], added = []] = [before, after].map((text) => text.replace(/^\uFEFF/, "").split(/\r?\n/));
  while (removed.length && removed.at(-1) === added.at(-1)) for (const lines of [removed, added]) lines.pop();
  const first = removed.findIndex((line, index) => line !== added[index]);
  const start = first < 0 ? removed.length : first;
  return { removed: removed.slice(start), added: added.slice(start) };
}
