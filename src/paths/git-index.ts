const HEADER = 12;
/** The times, ids, mode and size with which an entry starts. */
const STATUS = 40;
const HASHES = [20, 32];
const LONG_NAME = 0xfff;
const EXTENDED = 0x4000;

/** The paths that a repository tracks. They stand sorted in `.git/index`, so one is found by halving. */
export class GitIndex {
  readonly #bytes: Buffer;
  readonly #starts: readonly number[];

  private constructor(bytes: Buffer, starts: readonly number[]) {
    this.#bytes = bytes;
    this.#starts = starts;
  }

  /** Nothing if it may lack paths: version 4 shortens them, and a split or sparse index leaves some out. */
  static read(bytes: Buffer): GitIndex | undefined {
    if (bytes.length < HEADER || bytes.toString("latin1", 0, 4) !== "DIRC" || bytes.readUInt32BE(4) > 3)
      return undefined;
    for (const hash of HASHES) {
      const { starts, end } = entriesIn(bytes, hash);
      if (starts.length < bytes.readUInt32BE(8)) continue;
      return bytes.includes("link\0", end) || bytes.includes("sdir\0", end) ? undefined : new GitIndex(bytes, starts);
    }
    return undefined;
  }

  /** Whether it holds the file, or anything in the folder. */
  holds(path: string, isFolder: boolean): boolean {
    const wanted = Buffer.from(path + (isFolder ? "/" : "\0"));
    let [low, high] = [0, this.#starts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const order = this.#compare(this.#starts[middle] ?? 0, wanted);
      if (order === 0) return true;
      if (order < 0) low = middle + 1;
      else high = middle;
    }
    return false;
  }

  #compare(start: number, wanted: Buffer): number {
    let at = 0;
    while (at < wanted.length - 1 && this.#bytes[start + at] === wanted[at]) at++;
    return (this.#bytes[start + at] ?? 0) - (wanted[at] ?? 0);
  }
}

/** Where each path starts. The index does not say how long its hashes are, but with the wrong length it stops short. */
function entriesIn(bytes: Buffer, hash: number): { starts: number[]; end: number } {
  const starts: number[] = [];
  let end = HEADER;
  for (let left = bytes.readUInt32BE(8); left > 0 && end + STATUS + hash + 4 <= bytes.length; left--) {
    const flags = bytes.readUInt16BE(end + STATUS + hash);
    const start = end + STATUS + hash + (flags & EXTENDED ? 4 : 2);
    const length = bytes.indexOf(0, start) - start;
    if (length < 1 || Math.min(length, LONG_NAME) !== (flags & LONG_NAME)) break;
    starts.push(start);
    end += (start - end + length + 8) & ~7;
  }
  return { starts, end };
}
