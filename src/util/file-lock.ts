import fs from "node:fs";
import path from "node:path";

/** The empty file by which a process holds a lock. It may write to it, and rename it. */
export interface LockEntry {
  readonly path: string;
  readonly descriptor: number;
}

export interface LockOptions {
  /** Whether the process that made another entry is assumed to have died. */
  isStale(entry: string): boolean;
  /** The mode of the entry. */
  readonly mode: number;
}

/**
 * Does some work under a lock that other processes share, or returns false without waiting.
 *
 * A process holds the lock while its entry is the only one in the folder `FILE.lock`. Breaking a stale lock deletes
 * that one entry, so it never breaks a newer lock, and a process that wakes up late has nothing to rename.
 */
export function tryWithLock(file: string, { isStale, mode }: LockOptions, work: (entry: LockEntry) => void): boolean {
  const lock = `${file}.lock`;
  const own = path.join(lock, crypto.randomUUID());
  let descriptor: number | undefined;
  try {
    fs.mkdirSync(lock, { recursive: true });
    descriptor = fs.openSync(own, "wx", mode);
    const entries = fs.readdirSync(lock).map((name) => path.join(lock, name));
    const others = entries.filter((entry) => entry !== own);
    for (const other of others.filter(isStale)) fs.rmSync(other, { force: true, recursive: true });
    if (others.length) return false;
    work({ path: own, descriptor });
    return true;
  } catch (error) {
    // Another process has removed the empty lock, or has broken ours.
    const { code, path: missing = "" } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" && missing.startsWith(lock)) return false;
    throw error;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
    fs.rmSync(own, { force: true });
    removeIfEmpty(lock);
  }
}

export function removeIfEmpty(folder: string): void {
  try {
    fs.rmdirSync(folder);
  } catch (error) {
    if (!["ENOTEMPTY", "ENOENT", "EEXIST"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}
