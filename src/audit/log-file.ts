import path from "node:path";
import type { Settings } from "../config/settings.ts";
import { ignoreErrors } from "../paths/disk.ts";
import { clip, displayable, messageOf } from "../text/display.ts";
import { maskSecrets, redactIfSecret } from "../text/masking.ts";
import { asObject, type JsonObject } from "../util/json.ts";
import { linesOfRotated } from "./rotated-lines.ts";
import { RotatingFile } from "./rotating-file.ts";

const FORMAT_VERSION = 1;
const DEFAULT_BYTES = 5 * 1024 * 1024;
const DEFAULT_FILES = 3;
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

  /** The fields in `common` say where the entry comes from. They are never cut, because readers filter by them. */
  write(event: string, fields: JsonObject, settings: Settings = {}, common: JsonObject = {}): void {
    const {
      reviewLogFieldMaxWidth: width = 1000,
      logMaxBytes: maxBytes = DEFAULT_BYTES,
      logMaxDays: maxDays,
    } = settings;
    const { logMaxFiles: maxFiles = maxDays ? Number.POSITIVE_INFINITY : DEFAULT_FILES } = settings;
    try {
      const head = {
        timestamp: new Date().toISOString(),
        extension: "pi-permission-system",
        version: FORMAT_VERSION,
        stream: this.#stream,
        event,
      };
      const line = JSON.stringify(Object.assign({ ...head }, common, maskAndClip(fields, width), head));
      // `JSON.stringify` leaves some control characters unescaped.
      this.#file.append(displayable(line), { maxBytes, maxFiles, maxDays });
    } catch (error) {
      if (this.#warned) return;
      this.#warned = true;
      this.#warn(`Failed to write ${this.#file.path}: ${messageOf(error)}`);
    }
  }

  /** Oldest first, and one at a time. A line that a crash cut short is skipped. */
  *read(): Generator<JsonObject> {
    for (const line of linesOfRotated(this.#file.path)) {
      const entry: unknown = line.startsWith("{") && ignoreErrors(() => JSON.parse(line));
      if (entry) yield asObject(entry);
    }
  }

  close(): void {
    this.#file.close();
  }
}
