import type { Settings } from "../config/settings.ts";
import type { JsonObject } from "../util/json.ts";
import { LogFile } from "./log-file.ts";

/** The review log and the debug log, each written only while its setting is on. */
export class Logs {
  readonly #review: LogFile;
  readonly #debug: LogFile;
  readonly #settings: () => Settings;
  readonly #common: JsonObject;

  /** `common` goes into every entry of the review log. */
  constructor(folder: string, settings: () => Settings, warn: (message: string) => void, common: JsonObject = {}) {
    this.#common = common;
    this.#review = new LogFile(folder, "review", warn);
    this.#debug = new LogFile(folder, "debug", warn);
    this.#settings = settings;
  }

  review(event: string, fields: JsonObject = {}): void {
    const { permissionReviewLog = true, reviewLogFieldMaxWidth } = this.#settings();
    if (permissionReviewLog) this.#review.write(event, { ...this.#common, ...fields }, reviewLogFieldMaxWidth);
  }

  /** The entries of the review log, oldest first. */
  readReviewLog(): JsonObject[] {
    return this.#review.read();
  }

  close(): void {
    this.#review.close();
    this.#debug.close();
  }

  debug(event: string, fields: JsonObject = {}): void {
    const { debugLog, reviewLogFieldMaxWidth } = this.#settings();
    if (debugLog) this.#debug.write(event, fields, reviewLogFieldMaxWidth);
  }
}
