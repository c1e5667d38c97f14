import fs from "node:fs";
import path from "node:path";
import { realDisk } from "../paths/disk.ts";
import { tryWithLock } from "../util/file-lock.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
/** A process that holds the lock for longer is assumed to have died. */
const STALE_MS = 30_000;

const statsOf = (file: string): fs.Stats | undefined => fs.statSync(file, { throwIfNoEntry: false });
const isStale = (entry: string): boolean => Math.abs(Date.now() - (statsOf(entry)?.mtimeMs ?? 0)) > STALE_MS;

export interface Limits {
  readonly maxBytes: number;
  /** How many old files are kept. */
  readonly maxFiles: number;
  /** If it is set, each day has files of its own, so that they can be deleted whole. */
  readonly maxDays?: number;
}

const dayOf = (time: number): number => Math.floor(time / DAY_MS);

function isFull(stats: fs.Stats | undefined, line: Buffer, { maxBytes, maxDays }: Limits): boolean {
  if (!stats?.size) return false;
  return stats.size + line.length > maxBytes || (maxDays !== undefined && dayOf(stats.mtimeMs) < dayOf(Date.now()));
}

/** The file itself has the age 0, and the newest old file the age 1. */
export const pathAtAge = (file: string, age: number): string => (age ? `${file}.${age}` : file);

/** The ages of the old files that exist, the newest first. */
export function agesOf(file: string): number[] {
  const start = `${path.basename(file)}.`;
  const names = realDisk.entries(path.dirname(file)).map(({ name }) => name);
  const ends = names.filter((name) => name.startsWith(start)).map((name) => name.slice(start.length));
  return ends
    .filter((end) => /^[1-9]\d{0,5}$/.test(end))
    .map(Number)
    .sort((one, other) => one - other);
}

/** A file of lines that only its owner can read. Several processes may append to it, and it is renamed when full. */
export class RotatingFile {
  readonly path: string;
  /** The file stays open until another takes its path. Opening it for each line adds 4% to a decision. */
  #open: { readonly descriptor: number; readonly ino: number } | undefined;

  constructor(file: string) {
    this.path = file;
  }

  append(text: string, limits: Limits): void {
    const line = Buffer.from(`${text}\n`);
    const stats = statsOf(this.path);
    if (stats && !stats.isFile()) throw new Error("it is not a regular file");
    if (!stats || stats.mode & 0o077) this.#makePrivate(Boolean(stats));
    // While another process has the lock, the line goes into the full file, which is kept.
    const wasFull = isFull(stats, line, limits);
    if (wasFull) tryWithLock(this.path, { isStale, mode: 0o600 }, () => this.#rotateIfFull(line, limits));
    if (wasFull || stats?.ino !== this.#open?.ino) this.close();
    if (!this.#open) {
      const descriptor = fs.openSync(this.path, "a", 0o600);
      this.#open = { descriptor, ino: fs.fstatSync(descriptor).ino };
    }
    appendWhole(this.#open.descriptor, line);
  }

  close(): void {
    if (this.#open) fs.closeSync(this.#open.descriptor);
    this.#open = undefined;
  }

  #makePrivate(exists: boolean): void {
    fs.mkdirSync(path.dirname(this.path), { recursive: true });
    fs.chmodSync(path.dirname(this.path), 0o700);
    if (exists) fs.chmodSync(this.path, 0o600);
  }

  /** Another process may just have rotated it. One that died halfway has left a gap, so no file needs to be dropped. */
  #rotateIfFull(line: Buffer, limits: Limits): void {
    if (!isFull(statsOf(this.path), line, limits)) return;
    const { maxFiles, maxDays = Number.POSITIVE_INFINITY } = limits;
    let gap = 1;
    while (gap < maxFiles && fs.existsSync(pathAtAge(this.path, gap))) gap++;
    for (let age = gap; age > 0; age--) fs.renameSync(pathAtAge(this.path, age - 1), pathAtAge(this.path, age));
    for (const age of agesOf(this.path)) {
      const old = pathAtAge(this.path, age);
      if (age > maxFiles || Date.now() - (statsOf(old)?.mtimeMs ?? 0) > maxDays * DAY_MS)
        fs.rmSync(old, { force: true });
    }
  }
}

/** A full disk may take only the start of a line. That is taken back, because it would spoil the next line too. */
function appendWhole(descriptor: number, line: Buffer): void {
  let written = 0;
  try {
    while (written < line.length) written += fs.writeSync(descriptor, line, written);
  } catch (error) {
    if (written) fs.ftruncateSync(descriptor, fs.fstatSync(descriptor).size - written);
    throw error;
  }
}
