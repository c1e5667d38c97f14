import fs from "node:fs";
import { listHistory } from "./git/history.ts";

export type EntryKind = "file" | "folder" | "link";

export interface Entry {
  readonly name: string;
  readonly kind: EntryKind;
}

/** The most entries that are looked at one by one. */
export const MAX_ENTRIES = 30_000;

/** The file system, as far as the gate needs it. A path that cannot be reached counts as absent. */
export interface Disk {
  /** What is at the path itself, without following a link there. */
  kind(path: string): EntryKind | undefined;
  linkTarget(path: string): string | undefined;
  /** Resolves the links in an existing path, as `realpath` does. */
  real(path: string): string | undefined;
  /** The path in the letter case that the disk keeps. */
  trueCase(path: string): string;
  entries(folder: string): Entry[];
  /** When a file's content and its attributes were last changed, in nanoseconds. */
  times(path: string): { modified: bigint; changed: bigint } | undefined;
  /** The names of the files that a git command lists from the history of a repository. */
  listHistory(gitFolder: string, query: readonly string[]): string[] | undefined;
  /** The first `limit` bytes of a regular file. */
  readBytes(path: string, limit: number): Buffer | undefined;
}

export function ignoreErrors<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function succeeds(action: () => void): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

export function kindOf(entry: fs.Stats | fs.Dirent): EntryKind {
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "file";
}

export const realDisk: Disk = {
  kind(path) {
    const stats = ignoreErrors(() => fs.lstatSync(path, { throwIfNoEntry: false }));
    return stats && kindOf(stats);
  },

  linkTarget: (path) => ignoreErrors(() => fs.readlinkSync(path)),

  real: (path) => ignoreErrors(() => fs.realpathSync.native(path)),

  trueCase: (path) =>
    process.platform === "linux" ? path : (ignoreErrors(() => fs.realpathSync.native(path)) ?? path),

  entries: (folder) =>
    ignoreErrors(() =>
      fs.readdirSync(folder, { withFileTypes: true }).map((entry) => ({ name: entry.name, kind: kindOf(entry) })),
    ) ?? [],

  times(path) {
    const stats = ignoreErrors(() => fs.lstatSync(path, { bigint: true }));
    return stats && { modified: stats.mtimeNs, changed: stats.ctimeNs };
  },

  listHistory,

  readBytes: (path, limit) =>
    ignoreErrors(() => {
      // Opening a FIFO would wait for ever.
      const stats = fs.statSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile()) return undefined;
      const buffer = Buffer.alloc(Math.min(stats.size, limit));
      const descriptor = fs.openSync(path, "r");
      try {
        return buffer.subarray(0, fs.readSync(descriptor, buffer));
      } finally {
        fs.closeSync(descriptor);
      }
    }),
};

export const emptyDisk: Disk = {
  kind: () => undefined,
  linkTarget: () => undefined,
  real: () => undefined,
  trueCase: (path) => path,
  entries: () => [],
  times: () => undefined,
  listHistory: () => undefined,
  readBytes: () => undefined,
};
