import fs from "node:fs";

/** A file's text, or nothing if it does not exist, or the reason why it cannot be read. */
export type Content = string | undefined | Error;

export const MAX_BYTES = 8 * 1024 * 1024;
const MAY_BE_ABSENT = { throwIfNoEntry: false };

/** Reads a file again whenever it may have changed. */
export class WatchedFile {
  readonly path: string;
  #seen: fs.Stats | undefined;
  #content: Content;

  constructor(path: string) {
    this.path = path;
  }

  read(): Content {
    try {
      this.#refresh();
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      this.#seen = undefined;
      if (code === "ENOTDIR") this.#content = undefined;
      else if (!(this.#content instanceof Error && this.#content.message === message))
        this.#content = new Error(message);
    }
    return this.#content;
  }

  #refresh(): void {
    const own = fs.lstatSync(this.path, MAY_BE_ABSENT);
    const stats = own?.isSymbolicLink() ? fs.statSync(this.path, MAY_BE_ABSENT) : own;
    if (stats && this.#seen && isUnchanged(stats, this.#seen)) return;
    if (own && !stats) throw new Error("it is a link to nothing");
    if (stats && !stats.isFile()) throw new Error("it is not a regular file");
    if (stats && stats.size > MAX_BYTES) throw new Error("it is larger than 8 MB");
    const settled = stats && hasSettled(stats);
    this.#content = stats && new TextDecoder().decode(fs.readFileSync(this.path));
    this.#seen = settled ? stats : undefined;
  }
}

const isUnchanged = (now: fs.Stats, then: fs.Stats): boolean =>
  now.ctimeMs === then.ctimeMs && now.mtimeMs === then.mtimeMs && now.size === then.size && now.ino === then.ino;

/**
 * A file system's clock is coarse, so a second edit within one tick may leave the same times. A tick is at most 16 ms
 * where times have fractions of a second, and 2 s where they have none.
 */
const hasSettled = ({ ctimeMs }: fs.Stats): boolean => Date.now() - ctimeMs > (ctimeMs % 1000 ? 40 : 2000);
