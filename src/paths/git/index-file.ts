import type { EntryKind } from "../disk.ts";

/** One entry of git's index. The format is in `gitformat-index(5)`. */
export interface TrackedFile {
  readonly path: string;
  /** A submodule is a folder, and so is a part of a sparse checkout whose files the index does not list. */
  readonly kind: EntryKind;
  /** The entry's bytes start here: its times, mode, size, hash and flags. */
  readonly start: number;
  readonly bytes: Buffer;
  readonly hashSize: number;
}

const HEADER_SIZE = 12;
/** The times, ids, mode and size with which an entry starts. */
const STAT_SIZE = 40;
const HASH_SIZES = [20, 32];
const NAME_LENGTH_MASK = 0xfff;
const STAGE_MASK = 0x3000;
const EXTENDED_FLAG = 0x4000;
const ASSUME_UNCHANGED_FLAG = 0x8000;
const SKIP_WORKTREE_FLAG = 0x4000;
/** By the file type in an entry's mode. */
const KINDS = new Map<number, EntryKind>([
  [0o10, "file"],
  [0o12, "link"],
]);

/** Returns nothing if the index is damaged or of an unknown version. `readShared` gets the rest of a split index. */
export function parseIndex(bytes: Buffer, readShared: (hash: string) => Buffer | undefined): TrackedFile[] | undefined {
  // The index does not say how long its hashes are, but with the wrong size it does not parse.
  for (const hashSize of HASH_SIZES) {
    try {
      const { files, link } = parse(bytes, hashSize);
      const hash = link?.toString("hex", 0, hashSize) ?? "";
      if (!link || /^0+$/.test(hash)) return files;
      return merge(parse(readShared(hash) ?? Buffer.alloc(0), hashSize).files, files, link.subarray(hashSize));
    } catch {}
  }
  return undefined;
}

/** What the index says about the file's content when it was last added. */
export function recordOf({ bytes, start, hashSize }: TrackedFile): IndexRecord {
  const number = (offset: number): number => bytes.readUInt32BE(start + offset);
  const nanoseconds = (offset: number): bigint => BigInt(number(offset)) * 1_000_000_000n + BigInt(number(offset + 4));
  const flagsStart = start + STAT_SIZE + hashSize;
  const flags = bytes.readUInt16BE(flagsStart);
  const moreFlags = flags & EXTENDED_FLAG ? bytes.readUInt16BE(flagsStart + 2) : 0;
  return {
    hash: bytes.toString("hex", start + STAT_SIZE, flagsStart),
    changed: nanoseconds(0),
    modified: nanoseconds(8),
    conflicted: (flags & STAGE_MASK) !== 0,
    assumedUnchanged: Boolean(flags & ASSUME_UNCHANGED_FLAG || moreFlags & SKIP_WORKTREE_FLAG),
  };
}

interface IndexRecord {
  readonly hash: string;
  readonly changed: bigint;
  readonly modified: bigint;
  readonly conflicted: boolean;
  readonly assumedUnchanged: boolean;
}

/** Throws if the bytes are no index with hashes of this size. */
function parse(bytes: Buffer, hashSize: number): { files: TrackedFile[]; link: Buffer | undefined } {
  const version = bytes.readUInt32BE(4);
  if (bytes.toString("latin1", 0, 4) !== "DIRC" || version < 2 || version > 4) throw new Error("not an index");
  const files: TrackedFile[] = [];
  const names = new NameReader(bytes, version === 4);
  let start = HEADER_SIZE;
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    const flags = bytes.readUInt16BE(start + STAT_SIZE + hashSize);
    const path = names.read(start + STAT_SIZE + hashSize + (flags & EXTENDED_FLAG ? 4 : 2), flags & NAME_LENGTH_MASK);
    files.push({ path, kind: KINDS.get(bytes.readUInt32BE(start + 24) >> 12) ?? "folder", start, bytes, hashSize });
    start = version === 4 ? names.end + 1 : start + ((names.end - start + 8) & ~7);
  }
  return { files, link: findExtension(bytes.subarray(start, -hashSize), "link") };
}

/** Version 4 stores only how a path differs from the one before it. */
class NameReader {
  /** Where the last name ended. */
  end = 0;
  readonly #bytes: Buffer;
  readonly #compressed: boolean;
  readonly #name = Buffer.alloc(NAME_LENGTH_MASK);
  #length = 0;

  constructor(bytes: Buffer, compressed: boolean) {
    this.#bytes = bytes;
    this.#compressed = compressed;
  }

  read(from: number, length: number): string {
    const bytes = this.#bytes;
    let start = from;
    let dropped = this.#length;
    if (this.#compressed) {
      dropped = bytes.readUInt8(start) & 0x7f;
      while (bytes.readUInt8(start++) & 0x80) dropped = (dropped + 1) * 128 + (bytes.readUInt8(start) & 0x7f);
    }
    const kept = this.#length - dropped;
    this.end = start + length - kept;
    if (kept < 0 || kept > length || bytes[this.end] !== 0) throw new Error("a name of the wrong length");
    this.#length = length;
    if (!this.#compressed) return bytes.toString("utf8", start, this.end);
    bytes.copy(this.#name, kept, start, this.end);
    return this.#name.toString("utf8", 0, length);
  }
}

function findExtension(extensions: Buffer, wanted: string): Buffer | undefined {
  let found: Buffer | undefined;
  for (let start = 0; start < extensions.length; ) {
    const end = start + 8 + extensions.readUInt32BE(start + 4);
    if (end > extensions.length) throw new Error("an extension is cut short");
    if (extensions.toString("latin1", start, start + 4) === wanted) found = extensions.subarray(start + 8, end);
    start = end;
  }
  return found;
}

/** Two bitmaps say which shared entries are deleted, and which are replaced by the first of the index's own. */
function merge(shared: readonly TrackedFile[], own: readonly TrackedFile[], bitmaps: Buffer): TrackedFile[] {
  const deleted = readBitmap(bitmaps, shared.length);
  const replaced = readBitmap(bitmaps.subarray(deleted.size), shared.length);
  let used = 0;
  const updated = shared.map((file, position) =>
    replaced.bits[position] ? { ...(own[used++] ?? file), path: file.path } : file,
  );
  return updated.filter((_, position) => !deleted.bits[position]).concat(own.slice(used));
}

/** An EWAH bitmap. Each marker word stands for a run of equal words, and says how many plain words follow it. */
function readBitmap(bytes: Buffer, length: number): { bits: Uint8Array; size: number } {
  const bits = new Uint8Array(length);
  const end = 8 + 8 * bytes.readUInt32BE(4);
  let position = 0;
  for (let at = 8; at < end; at += 8) {
    const marker = bytes.readBigUInt64BE(at);
    const run = 64 * Number((marker >> 1n) & 0xffffffffn);
    bits.fill(Number(marker & 1n), position, position + run);
    position += run;
    for (let left = marker >> 33n; left > 0n; left--) {
      at += 8;
      const word = bytes.readBigUInt64BE(at);
      for (let bit = 0n; bit < 64n; bit++) bits[position++] = Number((word >> bit) & 1n);
    }
  }
  return { bits, size: end + 4 };
}
