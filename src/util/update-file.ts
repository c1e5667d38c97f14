import fs from "node:fs";
import path from "node:path";

/** A writer that holds the lock for longer is assumed to have died. */
const STALE_MS = 2000;
const TIMEOUT_MS = 20_000;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Rewrites a file atomically, under a lock that other processes share. `change` reads the file and returns its new
 * text, and may be called again. A link is written through.
 *
 * A writer holds the lock while its temporary file is the only one in the folder `FILE.lock`. Breaking a stale lock
 * deletes that file, so a writer that wakes up late has nothing to rename and cannot overwrite a newer version.
 */
export async function updateFile(file: string, change: () => string): Promise<void> {
  const target = fs.existsSync(file) ? fs.realpathSync(file) : file;
  const lock = `${target}.lock`;
  const firstSeen = new Map<string, number>();
  fs.mkdirSync(path.dirname(target), { recursive: true });
  for (const began = Date.now(); Date.now() - began < TIMEOUT_MS; await sleep(Math.random() * 40)) {
    if (attempt(target, lock, firstSeen, change)) return;
  }
  throw new Error(`${lock} is held by other processes`);
}

function attempt(target: string, lock: string, firstSeen: Map<string, number>, change: () => string): boolean {
  const temporary = path.join(lock, crypto.randomUUID());
  let descriptor: number | undefined;
  try {
    ignoringErrors("EEXIST", () => fs.mkdirSync(lock));
    descriptor = fs.openSync(temporary, "wx", fs.statSync(target, { throwIfNoEntry: false })?.mode ?? 0o600);
    const others = fs.readdirSync(lock).filter((name) => name !== path.basename(temporary));
    for (const other of others) removeIfStale(path.join(lock, other), firstSeen);
    if (others.length) return false;
    fs.writeFileSync(descriptor, change());
    fs.fsyncSync(descriptor);
    fs.renameSync(temporary, target);
    return true;
  } catch (error) {
    // Another writer has removed the empty lock, or has broken ours.
    const { code, path: missing = "" } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" && missing.startsWith(lock)) return false;
    throw error;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
    fs.rmSync(temporary, { force: true });
    ignoringErrors("ENOTEMPTY ENOENT EEXIST", () => fs.rmdirSync(lock));
  }
}

function removeIfStale(temporary: string, firstSeen: Map<string, number>): void {
  const since = firstSeen.get(temporary) ?? Date.now();
  firstSeen.set(temporary, since);
  if (Date.now() - since > STALE_MS) fs.rmSync(temporary, { force: true, recursive: true });
}

function ignoringErrors(codes: string, action: () => void): void {
  try {
    action();
  } catch (error) {
    if (!codes.split(" ").includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}
