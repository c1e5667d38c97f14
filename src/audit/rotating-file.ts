import fs from "node:fs";
import path from "node:path";
import { tryWithLock } from "../util/file-lock.ts";

const MAX_BYTES = 5 * 1024 * 1024;
/** What is added to the file's name, newest first. */
const SUFFIXES = ["", ".1", ".2", ".3"];
/** A process that holds the lock for longer is assumed to have died. */
const STALE_MS = 30_000;

const statsOf = (file: string): fs.Stats | undefined => fs.statSync(file, { throwIfNoEntry: false });
const isFull = (stats: fs.Stats | undefined, line: Buffer): boolean =>
  stats !== undefined && stats.size > 0 && stats.size + line.length > MAX_BYTES;
const isStale = (entry: string): boolean => Math.abs(Date.now() - (statsOf(entry)?.mtimeMs ?? 0)) > STALE_MS;

/** A file of lines that only its owner can read. Several processes may append to it, and it is renamed when full. */
export class RotatingFile {
  readonly path: string;
  /** The file stays open until another takes its path. Opening it for each line adds 4% to a decision. */
  #open: { readonly descriptor: number; readonly ino: number } | undefined;

  constructor(file: string) {
    this.path = file;
  }

  append(text: string): void {
    const line = Buffer.from(`${text}\n`);
    const stats = statsOf(this.path);
    if (stats && !stats.isFile()) throw new Error("it is not a regular file");
    if (!stats || stats.mode & 0o077) this.#makePrivate(Boolean(stats));
    // While another process has the lock, the line goes into the full file, which is kept.
    if (isFull(stats, line)) tryWithLock(this.path, { isStale, mode: 0o600 }, () => this.#rotateIfFull(line));
    if (isFull(stats, line) || stats?.ino !== this.#open?.ino) this.close();
    if (!this.#open) {
      const descriptor = fs.openSync(this.path, "a", 0o600);
      this.#open = { descriptor, ino: fs.fstatSync(descriptor).ino };
    }
    appendWhole(this.#open.descriptor, line);
  }

  /** The lines of the old files and of this one, oldest first. */
  lines(): string[] {
    // Going the way that a rotation moves the files, this may meet one twice but misses none.
    const texts = new Map(SUFFIXES.flatMap((suffix) => readWithInode(this.path + suffix)));
    return [...texts.values()].reverse().flatMap((text) => text.split("\n"));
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
  #rotateIfFull(line: Buffer): void {
    if (!isFull(statsOf(this.path), line)) return;
    const gap = SUFFIXES.findIndex((suffix) => !fs.existsSync(this.path + suffix));
    for (let age = gap < 0 ? SUFFIXES.length - 1 : gap; age > 0; age--)
      fs.renameSync(this.path + SUFFIXES[age - 1], this.path + SUFFIXES[age]);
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

function readWithInode(file: string): [number, string][] {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    const stats = fs.fstatSync(descriptor);
    return stats.isFile() ? [[stats.ino, fs.readFileSync(descriptor, "utf8")]] : [];
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return [];
    throw error;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
