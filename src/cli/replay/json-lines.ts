import fs from "node:fs";
import { pipeline, type Readable, type Transform } from "node:stream";
import zlib from "node:zlib";
import { asObject, type JsonObject } from "../../util/json.ts";

/** Twice what the hook takes in one call. */
const MAX_RECORD_BYTES = 32 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;
const LINE_FEED = 10;

/** A record, or `undefined` for a line that is not JSON or is too long. */
type Line = JsonObject | undefined;

/** The records of a file, a batch at a time. `onRead` is told how many of the file's bytes have been read. */
export async function* jsonLines(file: string, onRead: (bytes: number) => void): AsyncGenerator<Iterable<Line>> {
  const input = fs.createReadStream(file, { highWaterMark: CHUNK_BYTES });
  const splitter = new LineSplitter();
  try {
    for await (const chunk of file.endsWith(".zst") ? decompressed(input) : input) {
      if (input.bytesRead === chunk.length && isOneObject(file, chunk)) {
        yield fs.statSync(file).size > MAX_RECORD_BYTES ? [undefined] : parse(fs.readFileSync(file));
        return;
      }
      onRead(input.bytesRead);
      yield splitter.add(chunk);
    }
    yield splitter.endLine();
  } finally {
    input.destroy();
  }
}

function decompressed(input: Readable): Readable {
  const { createZstdDecompress } = zlib as { createZstdDecompress?: () => Transform };
  if (!createZstdDecompress) throw new Error("it is compressed, and reading that needs Node 22.15 or later");
  // An error reaches whoever reads the result.
  return pipeline(input, createZstdDecompress(), () => {});
}

/** An indented object is one record, although it has many lines. */
const isOneObject = (file: string, start: Buffer): boolean =>
  !file.endsWith(".zst") && /^\uFEFF?\{\r?\n[ \t]+"/.test(start.toString("utf8", 0, 32));

function parse(bytes: Buffer): Line[] {
  // This also removes a byte order mark and a carriage return.
  const text = bytes.toString().trim();
  try {
    return text ? [asObject(JSON.parse(text))] : [];
  } catch {
    return [undefined];
  }
}

/** Unlike `readline`, it holds no more of a line than the limit. */
class LineSplitter {
  #pieces: Buffer[] = [];
  #size = 0;

  *add(chunk: Buffer): Generator<Line> {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      this.#keep(chunk.subarray(start, end));
      yield* this.endLine();
      start = end + 1;
    }
    this.#keep(chunk.subarray(start));
  }

  endLine(): Line[] {
    const lines = this.#size > MAX_RECORD_BYTES ? [undefined] : parse(Buffer.concat(this.#pieces));
    this.#pieces = [];
    this.#size = 0;
    return lines;
  }

  #keep(piece: Buffer): void {
    this.#size += piece.length;
    if (this.#size <= MAX_RECORD_BYTES) this.#pieces.push(piece);
  }
}
