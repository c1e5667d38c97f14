import fs from "node:fs";
import { agesOf, pathAtAge } from "./rotating-file.ts";

const CHUNK_BYTES = 1 << 16;
/** No entry is nearly this long. A longer line is damage, and is not held in memory. */
const MAX_LINE = 1 << 24;

/** The lines of a file and of its old files, oldest first. It holds one line at a time, and others may go on writing. */
export function* linesOfRotated(file: string): Generator<string> {
  const byInode = new Map<number, number>();
  const opened: number[] = [];
  try {
    // Going the way that a rotation moves the files, this may meet one twice but misses none.
    const last = (agesOf(file).at(-1) ?? 0) + 1;
    for (let age = 0; age <= last || fs.existsSync(pathAtAge(file, age)); age++) {
      const descriptor = openIfPresent(pathAtAge(file, age));
      if (descriptor === undefined) continue;
      opened.push(descriptor);
      const stats = fs.fstatSync(descriptor);
      if (stats.isFile()) byInode.set(stats.ino, descriptor);
    }
    for (const descriptor of [...byInode.values()].reverse()) yield* linesOf(descriptor);
  } finally {
    for (const descriptor of opened) fs.closeSync(descriptor);
  }
}

function openIfPresent(file: string): number | undefined {
  try {
    return fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

function* linesOf(descriptor: number): Generator<string> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const decoder = new TextDecoder();
  let start = "";
  for (let size = fs.readSync(descriptor, chunk); size; size = fs.readSync(descriptor, chunk)) {
    const [first = "", ...others] = decoder.decode(chunk.subarray(0, size), { stream: true }).split("\n");
    if (start.length < MAX_LINE) start += first;
    for (const line of others) {
      yield start;
      start = line;
    }
  }
  yield start;
}
