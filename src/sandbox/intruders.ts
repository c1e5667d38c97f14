import fs from "node:fs";
import path from "node:path";
import { messageOf } from "../text/display.ts";
import { TEMP } from "./grounds.ts";
import type { Layout } from "./layout.ts";
import { unlocked } from "./search.ts";
import { Survey } from "./survey.ts";
import type { Terms } from "./terms.ts";

/** What is known of the run besides its layout. */
export interface Others {
  /** Read-only folders that the command has replaced. */
  readonly usurped: readonly string[];
  /** The files that other calls were allowed to write. */
  readonly spared: readonly string[];
}

/**
 * The kernel cannot forbid a name that does not exist yet. So what a command has made under a locked name is moved into
 * `refuge` once it has ended, and locked links are put back. Returns the paths, and throws if one is left.
 */
export function evictIntruders(
  terms: Terms,
  before: Layout,
  { usurped, spared }: Others,
  refuge: () => string,
): string[] {
  const { paths, grounds } = terms;
  const made = [...new Survey(terms, before).take().locked.keys()].filter(
    (real) => !before.locked.has(real) && before.known.has(grounds.rootOf(real)),
  );
  const relinked = [...before.locked]
    .filter(([real, target]) => target && grounds.at(real) !== TEMP && paths.disk.linkTarget(real) !== target)
    .map(([real]) => real);
  const isItsDoing = (real: string): boolean =>
    before.accessAt(real) === "write" && !spared.some((file) => paths.contains(real, file));
  const all = new Set([...usurped, ...[...made, ...relinked].filter(isItsDoing)]);
  const outermost = [...all].filter((real) => !paths.foldersAround(path.dirname(real)).some((one) => all.has(one)));
  const failures = outermost.flatMap((real) => undo(real, refuge, before.locked.get(real)) ?? []);
  if (failures.length) throw new Error(failures[0]);
  return outermost.sort();
}

/** Returns why it failed. The others are undone all the same. */
function undo(real: string, refuge: () => string, link: string | undefined): string | undefined {
  try {
    unlocked(path.dirname(real));
    if (fs.lstatSync(real, { throwIfNoEntry: false })) move(real, path.join(refuge(), real));
    if (link) fs.symlinkSync(link, real);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function move(from: string, to: string): void {
  fs.mkdirSync(path.dirname(to), { recursive: true, mode: 0o700 });
  if (fs.lstatSync(from).isDirectory()) unlocked(from);
  try {
    fs.renameSync(from, to);
  } catch {
    // Across disks, the system's own program keeps links, pipes and modes.
    process.getBuiltinModule("node:child_process").execFileSync("mv", ["-T", "--", from, to], {
      stdio: "pipe",
      env: { PATH: "/usr/bin:/bin:/run/current-system/sw/bin" },
    });
  }
}
