import type { TreeFilter } from "../../effects/effect.ts";
import { isKnownButNumbers, sanitize, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import { baseName } from "../../paths/notation.ts";
import { MAX_PATH_LENGTH, type PathContext } from "../../paths/path-context.ts";
import { MAX_ALTERNATIVES, MAX_SCRIPT_BYTES } from "../limits.ts";

/** Whether the deletion of a listing is known to leave a file alone. */
type Spares = (listing: TreeFilter) => boolean;

/** What the line writes, copies and deletes, for its later commands. Each change may or may not have happened. */
export class PendingWrites {
  readonly #paths: PathContext;
  readonly #written = new Map<string, string[]>();
  readonly #origins = new Map<string, string>();
  /** For `find -delete` and the like, the filters that select what is deleted beneath the folder. */
  readonly #deleted = new Map<string, (TreeFilter | undefined)[]>();
  /** The range of the lengths of the keys in `#origins`, so that `originOf` tries few folders. */
  #longestCopy = 0;
  #shortestCopy = Number.POSITIVE_INFINITY;
  #pipeCount = 0;

  constructor(paths: PathContext) {
    this.#paths = paths;
  }

  /** The texts that a file may hold. A file that is too large to read holds unknown text. */
  versions(real: string): string[] {
    return [...new Set([real, this.originOf(real)])].flatMap((file) => this.#versionsAt(file));
  }

  write(real: string, text: string, { append = false } = {}): void {
    const earlier = append ? this.versions(real) : [];
    const added = earlier.length ? earlier.map((start) => start + text) : [text];
    const all = [...new Set([...(this.#written.get(real) ?? []), ...added])];
    const tooMuch = all.length > MAX_ALTERNATIVES || added.some((version) => version.length > MAX_SCRIPT_BYTES);
    this.#written.set(real, tooMuch ? [UNKNOWN_TEXT] : all);
  }

  /** The texts that a file may hold if the line changes it, and none if it does not. A deleted file is empty. */
  rewritten(real: string, spares?: Spares): string[] {
    const changed = this.#written.has(real) || this.originOf(real) !== real;
    return [...(changed ? this.versions(real) : []), ...(this.#isDeleted(real, spares) ? [""] : [])];
  }

  isWritten(real: string): boolean {
    return this.#written.has(real) || this.#written.has(this.originOf(real));
  }

  /** Stores the output of a process substitution, and returns the path that bash would give it. */
  addPipe(text: string): string {
    const path = `/dev/fd/${63 + this.#pipeCount++}`;
    this.#written.set(path, [text]);
    return path;
  }

  /** What reading a device gives. That is known only for `/dev/null` and the pipes of process substitutions. */
  deviceText(path: string): string {
    if (path === "/dev/null") return "";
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

  /** The path that a file was copied from, alone or with a folder above it. Otherwise, its own path. */
  originOf(real: string): string {
    const start = real.length > this.#longestCopy ? real.lastIndexOf("/", this.#longestCopy) : real.length;
    for (let end = start; end >= this.#shortestCopy; end = real.lastIndexOf("/", end - 1)) {
      const origin = this.#origins.get(real.slice(0, end));
      if (origin) return origin + real.slice(end);
    }
    return real;
  }

  delete(real: string, listing?: TreeFilter): void {
    const path = isKnownButNumbers(real) ? real : UNKNOWN_TEXT;
    const earlier = this.#deleted.get(path) ?? [];
    this.#deleted.set(path, earlier.length < MAX_ALTERNATIVES ? [...earlier, listing] : [undefined]);
  }

  mayBeDeleted(real: string): boolean {
    return this.#deleted.has(UNKNOWN_TEXT) || this.#isDeleted(real);
  }

  #isDeleted(real: string, spares?: Spares): boolean {
    if (!this.#deleted.size) return false;
    return this.#paths
      .foldersAround(real)
      .some((root) =>
        this.#deleted.get(root)?.some((listing) => !listing || (!spares?.(listing) && mayList(listing, root, real))),
      );
  }

  #versionsAt(real: string): string[] {
    const bytes = this.#paths.disk.readBytes(real, MAX_SCRIPT_BYTES + 1);
    const written = this.#written.get(real) ?? [];
    if (!bytes) return written;
    const text = sanitize(bytes.toString());
    return [bytes.length > MAX_SCRIPT_BYTES ? text.slice(0, text.indexOf("\n") + 1) + UNKNOWN_TEXT : text, ...written];
  }
}

/** Whether a listing may name a path or a folder above it. Git names nothing in its own folder. */
function mayList(listing: TreeFilter, root: string, real: string): boolean {
  const names = real.slice(root.length).split("/").filter(Boolean);
  if (listing.keepsLinks && names.includes(".git")) return false;
  const selects = (depth: number, kind: "file" | "folder" | "link"): boolean => {
    const name = names[depth - 1] ?? baseName(root);
    return listing.selects?.({ name, path: names.slice(0, depth).join("/"), depth, kind }) !== false;
  };
  const isAnyKind = (["file", "folder", "link"] as const).some((kind) => selects(names.length, kind));
  return isAnyKind || names.some((_, depth) => selects(depth, "folder"));
}
