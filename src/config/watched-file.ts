import fs from "node:fs";

/** A file's text; nothing if it is absent; or why it cannot be read. */
export type Content = string | undefined | Error;

const MAX_BYTES = 8 * 1024 * 1024;
/** A file system's clock is coarse, so an edit this soon after the last may leave the same times. */
const SETTLED_MS = 2000;

/** Reads a file again whenever it may have changed. */
export class WatchedFile {
  readonly path: string;
  #signature: string | undefined;
  #content: Content;

  constructor(path: string) {
    this.path = path;
  }

  read(): Content {
    try {
      this.#refresh();
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      this.#signature = undefined;
      if (code === "ENOTDIR") this.#content = undefined;
      else if (!(this.#content instanceof Error && this.#content.message === message))
        this.#content = new Error(message);
    }
    return this.#content;
  }

  #refresh(): void {
    const stats = fs.statSync(this.path, { throwIfNoEntry: false });
    const signature = stats && `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    if (signature && signature === this.#signature) return;
    if (!stats && fs.lstatSync(this.path, { throwIfNoEntry: false })) throw new Error("it is a link to nothing");
    if (stats && !stats.isFile()) throw new Error("it is not a regular file");
    if (stats && stats.size > MAX_BYTES) throw new Error("it is larger than 8 MB");
    this.#content = stats && new TextDecoder().decode(fs.readFileSync(this.path));
    this.#signature = stats && Date.now() - stats.ctimeMs > SETTLED_MS ? signature : undefined;
  }
}
