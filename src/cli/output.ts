import fs from "node:fs";
import type { Action } from "../policy/rule.ts";
import { displayable, oneLine } from "../text/display.ts";

const CODES = { allow: 32, ask: 33, deny: 31, strong: 1, faint: 2 } as const;

export type Tone = Action | "strong" | "faint";

/** Text, or text in a tone. */
export type Piece = string | readonly [Tone, string];

const textOf = (piece: Piece): string => (typeof piece === "string" ? piece : piece[1]);

/** Standard output or standard error. Whatever goes through it is text that a terminal shows and does not obey. */
export class Output {
  readonly #descriptor: 1 | 2;
  #lines: string[] = [];
  #coloured: boolean | undefined;

  constructor(descriptor: 1 | 2) {
    this.#descriptor = descriptor;
  }

  get isTerminal(): boolean {
    // Node is slow to set up a stream, so it is only asked about a device that may be a terminal.
    const own = fs.fstatSync(this.#descriptor);
    const mayBe =
      own.isCharacterDevice() && (process.platform === "win32" || own.rdev !== fs.statSync("/dev/null").rdev);
    return mayBe && Boolean(this.#stream.isTTY);
  }

  line(...pieces: readonly Piece[]): void {
    this.#lines.push(pieces.map((piece) => this.#painted(piece)).join(""));
  }

  paragraph(text: string): void {
    for (const line of text.split("\n")) this.line(line);
  }

  /** Columns line up. The last is not padded, so it may be long. */
  table(rows: readonly (readonly Piece[])[]): void {
    const widths: number[] = [];
    for (const row of rows)
      for (const [column, cell] of row.entries())
        widths[column] = Math.max(widths[column] ?? 0, oneLine(textOf(cell)).length);
    const gap = (cell: Piece, column: number): string =>
      " ".repeat((widths[column] ?? 0) - oneLine(textOf(cell)).length + 2);
    for (const row of rows) this.line(...row.flatMap((cell, column) => [cell, gap(cell, column)]).slice(0, -1));
  }

  /** JSON leaves some controls as they are. Escaped, they are still JSON. */
  json(value: unknown): void {
    this.#lines.push(displayable(JSON.stringify(value, null, 2)));
  }

  /** A line that the next one replaces. Without text, it is cleared. */
  progress(text = ""): void {
    this.flush();
    if (this.isTerminal) this.#write(`\r\x1b[K${oneLine(text)}`);
    else if (text) this.#write(`${oneLine(text)}\n`);
  }

  flush(): void {
    if (this.#lines.length) this.#write(`${this.#lines.join("\n")}\n`);
    this.#lines = [];
  }

  #write(text: string): void {
    let bytes = Buffer.from(text);
    while (bytes.length) {
      try {
        bytes = bytes.subarray(fs.writeSync(this.#descriptor, bytes));
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        // A reader such as `head` may leave early, or be slow on a pipe that does not block.
        if (code === "EPIPE") return;
        if (code !== "EAGAIN") throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
      }
    }
  }

  #painted(piece: Piece): string {
    const text = oneLine(textOf(piece));
    this.#coloured ??= this.isTerminal && this.#stream.hasColors();
    return this.#coloured && typeof piece !== "string" && text ? `\x1b[${CODES[piece[0]]}m${text}\x1b[0m` : text;
  }

  get #stream(): NodeJS.WriteStream {
    return this.#descriptor === 1 ? process.stdout : process.stderr;
  }
}
