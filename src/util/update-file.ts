import fs from "node:fs";
import path from "node:path";

/** A writer that holds the lock for longer is taken for dead. */
const STALE_MS = 2000;
const PATIENCE_MS = 20_000;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Rewrites a file atomically, under a lock that other processes share. `change` reads the file and returns its new
 * text, and may be called again. A link is written through.
 *
 * The lock is being alone in a folder, and the file that stands there is the very draft that replaces the target. So a
 * writer whose lock was broken has nothing left to rename, and cannot overwrite a newer file, however late it wakes.
 */
export async function updateFile(file: string, change: () => string): Promise<void> {
  const target = fs.existsSync(file) ? fs.realpathSync(file) : file;
  const lock = `${target}.lock`;
  const firstSeen = new Map<string, number>();
  fs.mkdirSync(path.dirname(target), { recursive: true });
  for (const began = Date.now(); Date.now() - began < PATIENCE_MS; await sleep(Math.random() * 40)) {
    if (attempt(target, lock, firstSeen, change)) return;
  }
  throw new Error(`${lock} is held by other processes`);
}

function attempt(target: string, lock: string, firstSeen: Map<string, number>, change: () => string): boolean {
  const draft = path.join(lock, crypto.randomUUID());
  let descriptor: number | undefined;
  try {
    tolerating("EEXIST", () => fs.mkdirSync(lock));
    descriptor = fs.openSync(draft, "wx", fs.statSync(target, { throwIfNoEntry: false })?.mode ?? 0o600);
    const rivals = fs.readdirSync(lock).filter((name) => name !== path.basename(draft));
    for (const rival of rivals) evictIfStale(path.join(lock, rival), firstSeen);
    if (rivals.length) return false;
    fs.writeFileSync(descriptor, change());
    fs.fsyncSync(descriptor);
    fs.renameSync(draft, target);
    return true;
  } catch (error) {
    // Another writer has removed the empty lock, or has broken ours.
    const { code, path: missing = "" } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" && missing.startsWith(lock)) return false;
    throw error;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
    fs.rmSync(draft, { force: true });
    tolerating("ENOTEMPTY ENOENT EEXIST", () => fs.rmdirSync(lock));
  }
}

function evictIfStale(draft: string, firstSeen: Map<string, number>): void {
  const since = firstSeen.get(draft) ?? Date.now();
  firstSeen.set(draft, since);
  if (Date.now() - since > STALE_MS) fs.rmSync(draft, { force: true, recursive: true });
}

function tolerating(codes: string, action: () => void): void {
  try {
    action();
  } catch (error) {
    if (!codes.split(" ").includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}
