import path from "node:path";
import { clip, displayable, messageOf } from "../text/display.ts";
import { maskSecrets, redactIfSecret } from "../text/masking.ts";
import { asObject, type JsonObject } from "../util/json.ts";
import { RotatingFile } from "./rotating-file.ts";

const FORMAT_VERSION = 1;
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

/** A log with one JSON object a line. A failed write warns once and changes nothing. */
export class LogFile {
  readonly #file: RotatingFile;
  readonly #stream: "review" | "debug";
  readonly #warn: (message: string) => void;
  #warned = false;

  constructor(folder: string, stream: "review" | "debug", warn: (message: string) => void) {
    const name = `pi-permission-system-${stream === "review" ? "permission-review" : "debug"}.jsonl`;
    this.#file = new RotatingFile(path.join(folder, name));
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
      this.#file.append(displayable(line));
    } catch (error) {
      if (this.#warned) return;
      this.#warned = true;
      this.#warn(`Failed to write ${this.#file.path}: ${messageOf(error)}`);
    }
  }

  /** Oldest first. A line that a crash cut short is skipped. */
  read(): JsonObject[] {
    return this.#file.lines().flatMap((line) => {
      try {
        return [asObject(JSON.parse(line))];
      } catch {
        return [];
      }
    });
  }

  close(): void {
    this.#file.close();
  }
}
