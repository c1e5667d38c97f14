// Only what exists can be mounted. So while a command runs, empty folders and files stand in for some missing ones.
import fs from "node:fs";
import path from "node:path";
import * as v from "valibot";
import { ignoreErrors, succeeds } from "../paths/disk.ts";
import { foldersAround } from "../paths/native.ts";
import { HOST_FOLDERS } from "../policy/self-protection.ts";
import { isCover, type Mount } from "./plan/access-map.ts";
import type { ScanInputs } from "./plan/search.ts";

/** How far a file's timestamp may lag behind `Date.now()`. */
const CLOCK_LAG_MS = 10;
const MAX_SET_UP_MS = 1000;
/** The time of a stub file, in seconds. Any write changes it, however soon it comes. */
const STUB_TIME = 1;

/** Something that the gate is about to create, or has created and knows by its `identityOf`. */
export const STUB = v.object({ path: v.string(), identity: v.optional(v.string()) });
export type Stub = v.InferOutput<typeof STUB>;
export type StubKind = "file" | "folder";

/** Running programs act at once on what appears in these folders, so a review afterwards would come too late. */
export const stubFoldersOf = ({ paths, git }: Pick<ScanInputs, "paths" | "git">): string[] => [
  ...HOST_FOLDERS.map((name) => path.join(paths.realCwd, name)),
  ...(git.folder ? [path.join(git.folder, "hooks")] : []),
];

/** Git does not notice an empty folder. Returns nothing if it cannot be created. */
export function createStub(real: string, kind: StubKind): Stub[] {
  const createFile = (): void => {
    fs.writeFileSync(real, "", { flag: "wx" });
    fs.utimesSync(real, STUB_TIME, STUB_TIME);
  };
  return succeeds(kind === "file" ? createFile : () => fs.mkdirSync(real))
    ? [{ path: real, identity: identityOf(real) }]
    : [];
}

/** A stub that anyone has filled, written or replaced stays. Returns the files that were removed. */
export function removeStubs(stubs: readonly Stub[]): string[] {
  return stubs.flatMap(({ path: real, identity }) => {
    if (identity !== undefined && identity !== identityOf(real)) return [];
    if (succeeds(() => fs.rmdirSync(real))) return [];
    const stats = statsOf(real);
    return stats?.size === 0 && stats.mtimeMs === STUB_TIME * 1000 && succeeds(() => fs.unlinkSync(real)) ? real : [];
  });
}

/** Tells a folder from a later one of the same name, and a file from a changed one. It is empty if nothing is there. */
export function identityOf(real: string): string {
  const stats = statsOf(real);
  if (!stats) return "";
  return stats.isDirectory() ? `${stats.ino} ${stats.birthtimeMs}` : `${stats.ino} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

const statsOf = (real: string): fs.Stats | undefined =>
  ignoreErrors(() => fs.lstatSync(real, { throwIfNoEntry: false }));

/** The paths that bubblewrap is about to cover, as they are now. */
export const MOUNT_POINTS = v.object({ time: v.number(), paths: v.array(STUB) });
export type MountPoints = v.InferOutput<typeof MOUNT_POINTS>;

export const mountPointsOf = (mounts: readonly Mount[]): MountPoints => ({
  time: Date.now(),
  paths: mounts.filter(isCover).map(({ path: real }) => ({ path: real, identity: identityOf(real) })),
});

export const movedAmong = ({ paths }: MountPoints): string[] =>
  paths.filter(({ path: real, identity }) => !identity || identity !== identityOf(real)).map((one) => one.path);

/**
 * If a path is moved away at the very moment that bubblewrap covers it, bubblewrap creates it again, empty and
 * read-only, with the folders above it.
 */
export function removeLeftovers(mountPoints: MountPoints): void {
  const isFromSetUp = (stats: fs.Stats | undefined): boolean => {
    const delay = (stats?.birthtimeMs ?? 0) - mountPoints.time;
    return delay > -CLOCK_LAG_MS && delay < MAX_SET_UP_MS;
  };
  for (const real of movedAmong(mountPoints)) {
    const stats = statsOf(real);
    if (!isFromSetUp(stats)) continue;
    if (stats?.size === 0 && stats.mode === 0o100444) succeeds(() => fs.unlinkSync(real));
    for (const folder of foldersAround(real)) if (isFromSetUp(statsOf(folder))) succeeds(() => fs.rmdirSync(folder));
  }
}
