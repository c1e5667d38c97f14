const HEADER_SIZE = 12;
/** The times, ids, mode and size with which an entry starts. */
const STAT_SIZE = 40;
const HASH_SIZES = [20, 32];
const NAME_LENGTH_MASK = 0xfff;
const EXTENDED_FLAG = 0x4000;

/** The paths that a repository tracks. They are sorted in `.git/index`, so a binary search finds one. */
export class GitIndex {
  readonly #bytes: Buffer;
  readonly #starts: readonly number[];

  private constructor(bytes: Buffer, starts: readonly number[]) {
    this.#bytes = bytes;
    this.#starts = starts;
  }

  /** Returns nothing if paths may be missing: version 4 compresses them, and a split or sparse index omits some. */
  static read(bytes: Buffer): GitIndex | undefined {
    if (bytes.length < HEADER_SIZE || bytes.toString("latin1", 0, 4) !== "DIRC" || bytes.readUInt32BE(4) > 3)
      return undefined;
    for (const hashSize of HASH_SIZES) {
      const { starts, end } = findPathOffsets(bytes, hashSize);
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

/** The index does not say how long its hashes are, but with the wrong size this finds too few paths. */
function findPathOffsets(bytes: Buffer, hashSize: number): { starts: number[]; end: number } {
  const starts: number[] = [];
  let end = HEADER_SIZE;
  for (let left = bytes.readUInt32BE(8); left > 0 && end + STAT_SIZE + hashSize + 4 <= bytes.length; left--) {
    const flags = bytes.readUInt16BE(end + STAT_SIZE + hashSize);
    const start = end + STAT_SIZE + hashSize + (flags & EXTENDED_FLAG ? 4 : 2);
    const length = bytes.indexOf(0, start) - start;
    if (length < 1 || Math.min(length, NAME_LENGTH_MASK) !== (flags & NAME_LENGTH_MASK)) break;
    starts.push(start);
    end += (start - end + length + 8) & ~7;
  }
  return { starts, end };
}
