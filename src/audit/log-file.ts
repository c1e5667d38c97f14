import fs from "node:fs";
import path from "node:path";
import { clip, displayable, messageOf } from "../text/display.ts";
import { maskSecrets, redactIfSecret } from "../text/masking.ts";
import { asObject, type JsonObject } from "../util/json.ts";

const FORMAT_VERSION = 1;
const MAX_BYTES = 5 * 1024 * 1024;
const OLD_FILES_KEPT = 3;
/** Masking reads this far past the width, so that a secret which is cut in two is still recognised. */
const LOOKAHEAD = 1000;

/** A copy of a value with its credentials masked and its texts cut to a width. */
function maskAndClip(value: unknown, width: number): unknown {
  if (typeof value === "string") return clip(maskSecrets(value.slice(0, width + LOOKAHEAD)), width);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => maskAndClip(item, width));
  if ("toJSON" in value) return maskAndClip(JSON.parse(JSON.stringify(value)), width);
  const kept: Record<string, unknown> = {};
  for (const key of Object.keys(value)) kept[key] = maskAndClip(redactIfSecret(key, (value as JsonObject)[key]), width);
  return kept;
}

/** A log that only its owner can read, with one JSON object a line. A failed write warns once and changes nothing. */
export class LogFile {
  readonly #file: string;
  readonly #stream: "review" | "debug";
  readonly #warn: (message: string) => void;
  #warned = false;
  /** The file stays open until another takes its path. Opening it for each line adds 4% to a decision. */
  #open: { readonly descriptor: number; readonly ino: number } | undefined;

  constructor(folder: string, stream: "review" | "debug", warn: (message: string) => void) {
    this.#file = path.join(folder, `pi-permission-system-${stream === "review" ? "permission-review" : "debug"}.jsonl`);
    this.#stream = stream;
    this.#warn = warn;
  }

  write(event: string, fields: JsonObject, width = 1000): void {
    try {
      const head = {
        timestamp: new Date().toISOString(),
        extension: "pi-permission-system",
        version: FORMAT_VERSION,
        stream: this.#stream,
        event,
      };
      const line = JSON.stringify(Object.assign({ ...head }, maskAndClip(fields, width), head));
      // `JSON.stringify` leaves some control characters unescaped.
      this.#append(`${displayable(line)}\n`);
    } catch (error) {
      if (this.#warned) return;
      this.#warned = true;
      this.#warn(`Failed to write ${this.#file}: ${messageOf(error)}`);
    }
  }

  /** Oldest first. A line that a crash cut short is skipped. */
  read(): JsonObject[] {
    const old = Array.from({ length: OLD_FILES_KEPT }, (_, index) => `${this.#file}.${OLD_FILES_KEPT - index}`);
    const files = [...old, this.#file].filter((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
    return files
      .flatMap((file) => fs.readFileSync(file, "utf8").split("\n"))
      .flatMap((line) => {
        try {
          return [asObject(JSON.parse(line))];
        } catch {
          return [];
        }
      });
  }

  close(): void {
    if (this.#open) fs.closeSync(this.#open.descriptor);
    this.#open = undefined;
  }

  #append(line: string): void {
    const stats = fs.statSync(this.#file, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) throw new Error("it is not a regular file");
    if (!stats || stats.mode & 0o077) this.#makePrivate(Boolean(stats));
    const isFull = stats !== undefined && stats.size + line.length > MAX_BYTES;
    if (isFull) this.#rotate();
    if (isFull || stats?.ino !== this.#open?.ino) this.close();
    if (!this.#open) {
      const descriptor = fs.openSync(this.#file, "a", 0o600);
      this.#open = { descriptor, ino: fs.fstatSync(descriptor).ino };
    }
    fs.writeFileSync(this.#open.descriptor, line);
  }

  #makePrivate(exists: boolean): void {
    fs.mkdirSync(path.dirname(this.#file), { recursive: true });
    fs.chmodSync(path.dirname(this.#file), 0o700);
    if (exists) fs.chmodSync(this.#file, 0o600);
  }

  #rotate(): void {
    for (let age = OLD_FILES_KEPT; age > 0; age--) {
      const younger = age === 1 ? this.#file : `${this.#file}.${age - 1}`;
      if (fs.existsSync(younger)) fs.renameSync(younger, `${this.#file}.${age}`);
    }
  }
}
