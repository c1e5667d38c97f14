import fs from "node:fs";
import path from "node:path";
import { messageOf } from "../text/display.ts";
import { once } from "../util/memoise.ts";
import { checkFailedMessage, quarantinedMessage } from "./messages.ts";
import type { Plan } from "./plan/plan.ts";
import { TEMP } from "./plan/roots.ts";
import { scan } from "./plan/scan.ts";
import { unlockFolder } from "./plan/search.ts";
import type { StubFolders } from "./stub-folders.ts";

/**
 * The kernel cannot forbid a name that does not exist yet. So once a command has ended, this moves away what it created
 * under a protected name, and restores the protected links that it changed. Returns a message if there were any.
 */
export function quarantine(plan: Plan, stubs: StubFolders, allowedWrites: () => readonly string[]): string | undefined {
  const destination = once(() => {
    fs.mkdirSync(plan.quarantineFolder, { recursive: true, mode: 0o700 });
    return fs.mkdtempSync(path.join(plan.quarantineFolder, `${new Date().toISOString().slice(0, 10)}-`));
  });
  try {
    const files = findViolations(plan, stubs.replaced, allowedWrites());
    const [failure] = files.flatMap((real) => undo(real, destination, plan.accessMap.protectedPaths.get(real)) ?? []);
    if (failure !== undefined) return checkFailedMessage(failure);
    return files.length ? quarantinedMessage(files.sort(), destination()) : undefined;
  } catch (error) {
    return checkFailedMessage(messageOf(error));
  }
}

/** The protected paths that the command created or replaced, without those that lie inside another of them. */
function findViolations(plan: Plan, replacedStubs: readonly string[], allowedWrites: readonly string[]): string[] {
  const { paths, roots, accessMap: before } = plan;
  const created = [...scan(plan, before).protectedPaths.keys()].filter(
    (real) => !before.protectedPaths.has(real) && before.completeRoots.has(roots.rootOf(real)),
  );
  const changedLinks = [...before.protectedPaths]
    .filter(([real, target]) => target && roots.areaOf(real) !== TEMP && paths.disk.linkTarget(real) !== target)
    .map(([real]) => real);
  const isByCommand = (real: string): boolean =>
    before.accessAt(real) === "write" && !allowedWrites.some((file) => paths.contains(real, file));
  const all = new Set([...replacedStubs, ...[...created, ...changedLinks].filter(isByCommand)]);
  return [...all].filter((real) => !paths.foldersAround(path.dirname(real)).some((folder) => all.has(folder)));
}

/** Returns the reason if it fails. It does not throw, so that the other violations are still undone. */
function undo(real: string, destination: () => string, oldLinkTarget: string | undefined): string | undefined {
  try {
    unlockFolder(path.dirname(real));
    if (fs.lstatSync(real, { throwIfNoEntry: false })) move(real, path.join(destination(), real));
    if (oldLinkTarget) fs.symlinkSync(oldLinkTarget, real);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function move(from: string, to: string): void {
  fs.mkdirSync(path.dirname(to), { recursive: true, mode: 0o700 });
  if (fs.lstatSync(from).isDirectory()) unlockFolder(from);
  try {
    fs.renameSync(from, to);
  } catch {
    // A rename fails across file systems. The system's `mv` can do it, and preserves links, pipes and modes.
    process.getBuiltinModule("node:child_process").execFileSync("mv", ["-T", "--", from, to], {
      stdio: "pipe",
      env: { PATH: "/usr/bin:/bin:/run/current-system/sw/bin" },
    });
  }
}
