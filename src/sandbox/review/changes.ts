// The kernel cannot forbid a name that does not exist yet. So the disk is compared before and after a command.
import path from "node:path";
import * as v from "valibot";
import type { UnreviewedFile } from "../../config/unreviewed-files.ts";
import { realDisk } from "../../paths/disk.ts";
import { AccessMap, type Protection } from "../plan/access-map.ts";
import type { Plan } from "../plan/plan.ts";
import { type ScanRoots, TEMP } from "../plan/roots.ts";
import { scan } from "../plan/scan.ts";
import type { ScanInputs } from "../plan/search.ts";
import { identityOf } from "../stubs.ts";
import { digestOfGitConfig } from "./git-config.ts";

const ACCESS = v.picklist(["none", "read", "write"]);

/** The disk before a command. It is stored while the command runs. */
export const SNAPSHOT = v.object({
  mounts: v.array(v.object({ path: v.string(), access: ACCESS, isFolder: v.boolean() })),
  completeRoots: v.array(v.string()),
  /** The protected paths in writable folders. */
  known: v.array(
    v.object({
      path: v.string(),
      identity: v.string(),
      runsLater: v.boolean(),
      wasEmpty: v.boolean(),
      link: v.optional(v.string()),
      gitConfig: v.optional(v.string()),
    }),
  ),
  /** The paths that the gate has allowed to be written. */
  allowed: v.array(v.string()),
});

export type Snapshot = v.InferOutput<typeof SNAPSHOT>;
type Known = Snapshot["known"][number];
type Change = Pick<UnreviewedFile, "path" | "change" | "oldLink">;

export interface Changes {
  /** What could run later or steer the gate. */
  readonly toReview: readonly Change[];
  /** Other new paths that the rules would not have let the `write` tool create, apart from secrets. */
  readonly restricted: readonly string[];
}

const isEmptyFolder = (real: string): boolean => realDisk.kind(real) === "folder" && !realDisk.entries(real).length;

/** Other programs come and go there, and nothing in it runs by itself. */
const isInTemp = (real: string, roots: ScanRoots): boolean => roots.areaOf(real) === TEMP;

export function snapshotOf({ accessMap, paths, roots }: Plan, mounts: Snapshot["mounts"], allowed: string[]): Snapshot {
  const known = [...accessMap.protectedPaths]
    .filter(([real]) => accessMap.accessAt(paths.parent(real)) === "write" && !isInTemp(real, roots))
    .map(([real, { runsLater, link }]) => {
      const wasEmpty = runsLater && isEmptyFolder(real);
      return { path: real, identity: identityOf(real), runsLater, wasEmpty, link, gitConfig: digestOfGitConfig(real) };
    });
  return { mounts, completeRoots: [...accessMap.completeRoots], known, allowed };
}

/** It only looks. Nobody can tell the command's changes from those that a person made meanwhile. */
export function changesSince(snapshot: Snapshot, inputs: ScanInputs): Changes {
  const { paths, roots, accessOf } = inputs;
  const before = AccessMap.of(snapshot.mounts, snapshot.completeRoots);
  const known = new Set(snapshot.known.map((one) => one.path));
  const created = [...scan(inputs, before).protectedPaths].filter(
    ([real]) => !known.has(real) && before.accessAt(real) === "write" && before.completeRoots.has(roots.rootOf(real)),
  );
  // A folder may have been created for a file that was allowed.
  const allowed = new Set(snapshot.allowed.flatMap((file) => (realDisk.kind(file) ? paths.foldersAround(file) : [])));
  const counts = (real: string): boolean => !isInTemp(real, roots) && !allowed.has(real);
  const all = [...created.flatMap(([real, how]) => asNew(real, how)), ...snapshot.known.flatMap(asChanged)].filter(
    (change) => counts(change.path),
  );
  const found = new Set(all.map((change) => change.path));
  const isOutermost = (real: string): boolean => !paths.foldersAround(path.dirname(real)).some((one) => found.has(one));
  const restricted = created
    .filter(([real, { runsLater }]) => !runsLater && counts(real) && isOutermost(real))
    .map(([real]) => real)
    .filter((real) => accessOf(real, realDisk.kind(real) === "folder", roots.areaOf(real)).access !== "none");
  return { toReview: all.filter((change) => isOutermost(change.path)), restricted };
}

function asNew(real: string, { runsLater, isLocked }: Protection): Change[] {
  if (isLocked) return [{ path: real, change: "locked" }];
  return runsLater && !isEmptyFolder(real) && !isUsualWorktreeFile(real) ? [{ path: real, change: "new" }] : [];
}

/** Only a link can be deleted from inside, and that may take a config away. */
function asChanged({ path: real, identity, runsLater, wasEmpty, link, gitConfig }: Known): Change[] {
  if (!runsLater) return [];
  if (link !== undefined)
    return realDisk.linkTarget(real) === link ? [] : [{ path: real, change: "changed", oldLink: link }];
  const isSame = [identity, ""].includes(identityOf(real)) || isEmptyFolder(real);
  if (isSame || (gitConfig && gitConfig === digestOfGitConfig(real))) return [];
  return [{ path: real, change: wasEmpty ? "new" : "changed" }];
}

/** `git worktree add` writes this file, which then leads to the repository that it lies in. */
const isUsualWorktreeFile = (real: string): boolean =>
  /\/worktrees\/[^/]+\/commondir$/.test(real) &&
  realDisk.kind(real) === "file" &&
  realDisk.readBytes(real, 16)?.toString() === "../..\n";
