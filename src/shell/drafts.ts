import { isKnownButNumbers, sanitize, UNKNOWN_TEXT } from "../effects/placeholders.ts";
import { MAX_PATH_LENGTH, type PathContext } from "../paths/path-context.ts";
import { MAX_ALTERNATIVES, MAX_SCRIPT_BYTES } from "./limits.ts";

/** What the line itself does to files, for when it goes on to run them. Any write may or may not have happened. */
export class Drafts {
  readonly #paths: PathContext;
  readonly #written = new Map<string, string[]>();
  readonly #origins = new Map<string, string>();
  readonly #deleted = new Set<string>();
  #longestCopy = 0;
  #shortestCopy = Number.POSITIVE_INFINITY;
  #pipes = 0;

  constructor(paths: PathContext) {
    this.#paths = paths;
  }

  /** The texts that a file may hold. A file that is too large to read holds unknown text. */
  versions(real: string): string[] {
    return [...new Set([real, this.originOf(real)])].flatMap((file) => this.#ownVersions(file));
  }

  write(real: string, text: string, { append = false } = {}): void {
    const earlier = append ? this.versions(real) : [];
    const added = earlier.length ? earlier.map((start) => start + text) : [text];
    const all = [...new Set([...(this.#written.get(real) ?? []), ...added])];
    const tooMuch = all.length > MAX_ALTERNATIVES || added.some((version) => version.length > MAX_SCRIPT_BYTES);
    this.#written.set(real, tooMuch ? [UNKNOWN_TEXT] : all);
  }

  /** The texts that the line gives a file by its name. A deleted file is empty. */
  rewritten(real: string): string[] {
    const deleted = this.#deleted.size > 0 && this.#paths.foldersAround(real).some((path) => this.#deleted.has(path));
    const changed = this.#written.has(real) || this.originOf(real) !== real;
    return [...(changed ? this.versions(real) : []), ...(deleted ? [""] : [])];
  }

  isWritten(real: string): boolean {
    return this.#written.has(real) || this.#written.has(this.originOf(real));
  }

  /** A name for the output of a process substitution. */
  pipe(text: string): string {
    const path = `/dev/fd/${63 + this.#pipes++}`;
    this.#written.set(path, [text]);
    return path;
  }

  piped(path: string): string {
    return this.#written.get(path)?.[0] ?? UNKNOWN_TEXT;
  }

  copy(source: string, real: string): void {
    this.#longestCopy = Math.min(Math.max(this.#longestCopy, real.length), MAX_PATH_LENGTH);
    this.#shortestCopy = Math.min(this.#shortestCopy, real.length);
    if (isKnownButNumbers(source)) this.#origins.set(real, this.originOf(source));
    else this.write(real, UNKNOWN_TEXT);
  }

  get hasCopies(): boolean {
    return this.#origins.size > 0;
  }

  /** What a file, or a folder above it, was copied from. */
  originOf(real: string): string {
    const start = real.length > this.#longestCopy ? real.lastIndexOf("/", this.#longestCopy) : real.length;
    for (let end = start; end >= this.#shortestCopy; end = real.lastIndexOf("/", end - 1)) {
      const origin = this.#origins.get(real.slice(0, end));
      if (origin) return origin + real.slice(end);
    }
    return real;
  }

  delete(real: string): void {
    this.#deleted.add(isKnownButNumbers(real) ? real : UNKNOWN_TEXT);
  }

  mayBeDeleted(real: string): boolean {
    return (
      this.#deleted.size > 0 &&
      [UNKNOWN_TEXT, ...this.#paths.foldersAround(real)].some((path) => this.#deleted.has(path))
    );
  }

  #ownVersions(real: string): string[] {
    const bytes = this.#paths.disk.bytes(real, MAX_SCRIPT_BYTES + 1);
    const written = this.#written.get(real) ?? [];
    if (!bytes) return written;
    const text = sanitize(bytes.toString());
    return [bytes.length > MAX_SCRIPT_BYTES ? text.slice(0, text.indexOf("\n") + 1) + UNKNOWN_TEXT : text, ...written];
  }
}
