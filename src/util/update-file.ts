import fs from "node:fs";
import path from "node:path";
import { type LockEntry, removeIfEmpty, tryWithLock } from "./file-lock.ts";

/** A writer that holds the lock for longer is assumed to have died. */
const STALE_MS = 2000;
const TIMEOUT_MS = 20_000;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Rewrites a file atomically, under a lock that other processes share. `change` reads the file and returns its new
 * text, and may be called again. A link is written through. If it fails, nothing has changed.
 */
export async function updateFile(file: string, change: () => string, modeIfNew = 0o600): Promise<void> {
  const target = fs.existsSync(file) ? fs.realpathSync(file) : path.resolve(file);
  const newFolders = missingFolders(path.dirname(target));
  try {
    fs.mkdirSync(path.dirname(target), { recursive: true });
    await replace(target, change, fs.statSync(target, { throwIfNoEntry: false })?.mode ?? modeIfNew);
  } catch (error) {
    for (const folder of newFolders.filter(fs.existsSync)) removeIfEmpty(folder);
    const { syscall, message } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    // The system's message ends in the call and a path of the lock, which mean nothing to the user.
    throw new Error(`Cannot write ${file}: ${message.split(`, ${syscall}`)[0]}. Nothing has changed.`);
  }
}

/** Innermost first. */
const missingFolders = (folder: string): string[] =>
  fs.existsSync(folder) || folder === path.dirname(folder) ? [] : [folder, ...missingFolders(path.dirname(folder))];

async function replace(target: string, change: () => string, mode: number): Promise<void> {
  const firstSeen = new Map<string, number>();
  function isStale(entry: string): boolean {
    const since = firstSeen.get(entry) ?? Date.now();
    firstSeen.set(entry, since);
    return Date.now() - since > STALE_MS;
  }
  function write(entry: LockEntry): void {
    fs.writeFileSync(entry.descriptor, change());
    fs.fsyncSync(entry.descriptor);
    fs.renameSync(entry.path, target);
  }
  for (const began = Date.now(); Date.now() - began < TIMEOUT_MS; await sleep(Math.random() * 40)) {
    if (tryWithLock(target, { isStale, mode }, write)) return;
  }
  throw new Error(`${target}.lock is held by other processes`);
}

/** For a private file that needs no lock. Nobody ever reads half of it. */
export function writeAtomically(file: string, text: string, mode = 0o600): void {
  const draft = `${file}.${process.pid}.tmp`;
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  fs.writeFileSync(draft, text, { mode });
  fs.renameSync(draft, file);
}
