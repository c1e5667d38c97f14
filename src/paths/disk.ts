import fs from "node:fs";

export type EntryKind = "file" | "folder" | "link";

export interface Entry {
  readonly name: string;
  readonly kind: EntryKind;
}

/** No walk and no glob looks at more. */
export const MAX_ENTRIES = 30_000;

/** The file system, as far as judging needs it. A path that cannot be reached counts as absent. */
export interface Disk {
  /** What is at the path itself, without following a link there. */
  kind(path: string): EntryKind | undefined;
  linkTarget(path: string): string | undefined;
  /** Where a path that exists leads, in one step. */
  real(path: string): string | undefined;
  /** The path in the letter case that the disk keeps. */
  trueCase(path: string): string;
  /** One more than `MAX_ENTRIES` at most. */
  entries(folder: string): Entry[];
  /** The start of a regular file. */
  bytes(path: string, limit: number): Buffer | undefined;
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function kindOf(entry: fs.Stats | fs.Dirent): EntryKind {
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "file";
}

export const realDisk: Disk = {
  kind(path) {
    const stats = attempt(() => fs.lstatSync(path, { throwIfNoEntry: false }));
    return stats && kindOf(stats);
  },

  linkTarget: (path) => attempt(() => fs.readlinkSync(path)),

  real: (path) => attempt(() => fs.realpathSync.native(path)),

  trueCase: (path) => (process.platform === "linux" ? path : (attempt(() => fs.realpathSync.native(path)) ?? path)),

  entries(folder) {
    const entries: Entry[] = [];
    // Some folders of /proc open, and then refuse to be read.
    attempt(() => {
      const handle = fs.opendirSync(folder, { bufferSize: 256 });
      try {
        for (let entry = handle.readSync(); entry && entries.length <= MAX_ENTRIES; entry = handle.readSync())
          entries.push({ name: entry.name, kind: kindOf(entry) });
      } finally {
        handle.closeSync();
      }
    });
    return entries;
  },

  bytes: (path, limit) =>
    attempt(() => {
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
  bytes: () => undefined,
};
