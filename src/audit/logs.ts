import os from "node:os";
import type { Settings } from "../config/settings.ts";
import { ignoreErrors } from "../paths/disk.ts";
import type { JsonObject } from "../util/json.ts";
import { once } from "../util/memoise.ts";
import { LogFile } from "./log-file.ts";

/** Where the entries of a log come from. What is not known is `null`. */
export interface LogSource {
  /** `pi`, another host's name, or `pi-permit`. */
  readonly host: string;
  readonly sessionId?: string;
  readonly project?: string;
  readonly cwd?: string;
  /** The file that `--permit` names. */
  readonly runPolicy?: string;
}

/** The name comes from the system and not from a variable. In a container, the user may have only a number. */
const machine = once(() => ({
  user: ignoreErrors(() => os.userInfo().username) ?? String(process.getuid?.()),
  hostname: os.hostname(),
}));

/** The review log and the debug log, each written only while its setting is on. */
export class Logs {
  readonly #review: LogFile;
  readonly #debug: LogFile;
  readonly #settings: () => Settings;
  readonly #source: () => LogSource;

  constructor(
    folder: string,
    settings: () => Settings,
    warn: (message: string) => void,
    source = (): LogSource => ({ host: "pi" }),
  ) {
    this.#review = new LogFile(folder, "review", warn);
    this.#debug = new LogFile(folder, "debug", warn);
    this.#settings = settings;
    this.#source = source;
  }

  review(event: string, fields: JsonObject = {}): void {
    const settings = this.#settings();
    if (settings.permissionReviewLog ?? true) this.#review.write(event, fields, settings, this.#common());
  }

  debug(event: string, fields: JsonObject = {}): void {
    const settings = this.#settings();
    if (settings.debugLog) this.#debug.write(event, fields, settings, this.#common());
  }

  close(): void {
    this.#review.close();
    this.#debug.close();
  }

  #common(): JsonObject {
    const { host, sessionId = null, project = null, cwd = null, runPolicy } = this.#source();
    return { project, cwd, sessionId, ...machine(), host, runPolicy };
  }
}
