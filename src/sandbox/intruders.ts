import fs from "node:fs";
import path from "node:path";
import { messageOf } from "../text/display.ts";
import { type Ground, PROJECT } from "./grounds.ts";
import type { Layout } from "./layout.ts";
import { Survey } from "./survey.ts";
import type { Terms } from "./terms.ts";

/**
 * The kernel cannot forbid a name that does not exist yet. So what a command has made under a locked name is moved into
 * `refuge` once it has ended, and locked links are put back. Returns the paths, and throws if one is left.
 */
export function evictIntruders(
  terms: Terms,
  before: Layout,
  usurped: readonly string[],
  refuge: () => string,
): string[] {
  const { disk } = terms.place;
  const isWritable = (real: string): boolean => before.accessAt(real) === "write";
  const after = new Survey(terms, {
    afterwards: true,
    concerns: before.letsWriteWithin(),
    budget,
    unlock: (folder) => isWritable(folder) && unlocked(folder),
  }).take();
  const made = [...after.locked].filter(
    ([real, { conclusive }]) => !before.locked.has(real) && (conclusive || before.absent.has(real)),
  );
  const relinked = [...before.locked].filter(
    ([real, { link, conclusive }]) => link && conclusive && disk.linkTarget(real) !== link,
  );
  const all = new Set([...usurped, ...[...made, ...relinked].map(([real]) => real).filter(isWritable)]);
  const outermost = [...all].filter(
    (real) => !terms.place.foldersAround(path.dirname(real)).some((one) => all.has(one)),
  );
  const failures = outermost.flatMap((real) => undo(real, refuge, before.locked.get(real)?.link) ?? []);
  if (failures.length) throw new Error(failures[0]);
  return outermost.sort();
}

/** What other programs write to as well is not searched again. */
function budget(ground: Ground): number {
  if (ground === PROJECT) return Number.POSITIVE_INFINITY;
  return ground.ifLarger === "hide" ? ground.folders : 0;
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

function unlocked(folder: string): boolean {
  try {
    fs.chmodSync(folder, fs.statSync(folder).mode | 0o700);
    return true;
  } catch {
    return false;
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
