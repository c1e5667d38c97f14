import fs from "node:fs";
import { displayable, oneLine } from "../text/display.ts";

const ANSI_CODES = { allow: 32, ask: 33, deny: 31, strong: 1, faint: 2 } as const;

const MAX_HELD_ITEMS = 200;

/** Plain text, or text with a style, such as `["deny", "FAIL"]`. */
export type Piece = string | readonly [keyof typeof ANSI_CODES, string];

const textOf = (piece: Piece): string => (typeof piece === "string" ? piece : piece[1]);

/** Standard output or standard error. It escapes control characters, so that no text can drive the terminal. */
export class Output {
  readonly #descriptor: 1 | 2;
  #lines: string[] = [];
  #coloured: boolean | undefined;

  constructor(descriptor: 1 | 2) {
    this.#descriptor = descriptor;
  }

  get isTerminal(): boolean {
    // Node is slow to set up `process.stdout`, so files, pipes and /dev/null are ruled out first.
    const stats = fs.fstatSync(this.#descriptor);
    if (!stats.isCharacterDevice()) return false;
    if (process.platform !== "win32" && stats.rdev === fs.statSync("/dev/null").rdev) return false;
    return Boolean(this.#stream.isTTY);
  }

  line(...pieces: readonly Piece[]): void {
    this.#lines.push(pieces.map((piece) => this.#paint(piece)).join(""));
  }

  paragraph(text: string): void {
    for (const line of text.split("\n")) this.line(line);
  }

  heading(text: string): void {
    this.line();
    this.line(["strong", `${text}:`]);
  }

  /** Aligns the columns. The last one is not padded, so it may be long. */
  table(rows: readonly (readonly Piece[])[]): void {
    const widths: number[] = [];
    for (const row of rows)
      for (const [column, cell] of row.entries())
        widths[column] = Math.max(widths[column] ?? 0, oneLine(textOf(cell)).length);
    const gap = (cell: Piece, column: number): string =>
      " ".repeat((widths[column] ?? 0) - oneLine(textOf(cell)).length + 2);
    for (const row of rows) this.line(...row.flatMap((cell, column) => [cell, gap(cell, column)]).slice(0, -1));
  }

  /** `JSON.stringify` leaves some control characters unescaped. The escapes of `displayable` are valid JSON too. */
  json(value: unknown): void {
    this.#lines.push(displayable(JSON.stringify(value, null, 2)));
  }

  /** An object whose first field is a list that may be too long to hold. The `others` are asked for after it. */
  jsonWithList<T>(key: string, list: Iterable<T>, toValue: (item: T) => unknown, others: () => object): void {
    this.#lines.push(`{\n  ${JSON.stringify(key)}: [`);
    let previous: string | undefined;
    for (const item of list) {
      if (previous && this.#lines.push(`${previous},`) > MAX_HELD_ITEMS) this.flush();
      previous = displayable(JSON.stringify(toValue(item), null, 2)).replace(/^/gm, "    ");
    }
    this.#lines.push(...(previous ? [previous] : []), `  ],${JSON.stringify(others(), null, 2).slice(1)}`);
  }

  /** On a terminal, each progress line replaces the one before, and a call without text clears it. */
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
        // A reader such as `head` may close the pipe early. A non-blocking pipe may be full, so wait and retry.
        if (code === "EPIPE") return;
        if (code !== "EAGAIN") throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
      }
    }
  }

  #paint(piece: Piece): string {
    const text = oneLine(textOf(piece));
    this.#coloured ??= this.isTerminal && this.#stream.hasColors();
    return this.#coloured && typeof piece !== "string" && text ? `\x1b[${ANSI_CODES[piece[0]]}m${text}\x1b[0m` : text;
  }

  get #stream(): NodeJS.WriteStream {
    return this.#descriptor === 1 ? process.stdout : process.stderr;
  }
}
