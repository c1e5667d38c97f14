import fs from "node:fs";

export type EntryKind = "file" | "folder" | "link";

/** The file system, as far as judging needs it. A path that cannot be reached counts as absent. */
export interface Disk {
  /** What is at the path itself, without following a link there. */
  kind(path: string): EntryKind | undefined;
  linkTarget(path: string): string | undefined;
  /** Where a path that exists leads, in one step. */
  real(path: string): string | undefined;
  /** The path in the letter case that the disk keeps. */
  trueCase(path: string): string;
  entries(folder: string): Iterable<{ name: string; kind: EntryKind }>;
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

function kindOf(entry: fs.Stats | fs.Dirent): EntryKind {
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

  *entries(folder) {
    const handle = attempt(() => fs.opendirSync(folder, { bufferSize: 256 }));
    if (!handle) return;
    try {
      // Some folders of /proc open, and then refuse to be read.
      const next = (): fs.Dirent | null | undefined => attempt(() => handle.readSync());
      for (let entry = next(); entry; entry = next()) {
        yield { name: entry.name, kind: kindOf(entry) };
      }
    } finally {
      handle.closeSync();
    }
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
