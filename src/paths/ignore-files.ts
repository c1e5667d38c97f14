import type Ignore from "ignore";
import { dependency } from "../package-files.ts";
import { beneath, joinPath } from "./notation.ts";
import type { Place } from "./place.ts";

const MAX_IGNORE_BYTES = 256 * 1024;
const MAX_INDEX_BYTES = 64 * 1024 * 1024;

interface IgnoreFile {
  readonly folder: string;
  readonly rules: Ignore.Ignore;
}

/** Tells what git tracks, and what ignore files leave out, beneath one folder. The user's global ones are not read. */
export class IgnoreFiles {
  readonly #place: Place;
  readonly #names: readonly string[];
  readonly #repository: string | undefined;
  readonly #top: string;
  readonly #byFolder = new Map<string, readonly IgnoreFile[]>();
  #index: Buffer | null | undefined;

  /** A search tool has ignore files of its own, and heeds git's only inside a repository. */
  constructor(place: Place, root: string, reader: "git" | "search") {
    this.#place = place;
    this.#repository = place.repositoryAround(root);
    this.#top = this.#repository ?? (place.contains(place.realCwd, root) ? place.realCwd : root);
    const git = reader === "git" || this.#repository ? [".git/info/exclude", ".gitignore"] : [];
    this.#names = reader === "git" ? git : [...git, ".ignore", ".rgignore"];
  }

  /** True if it is ignored, false if a `!` line takes it in, and nothing if no line names it. */
  ignores(real: string, isFolder: boolean): boolean | undefined {
    for (const { folder, rules } of this.#filesFor(this.#place.parent(real))) {
      const { ignored, unignored } = rules.test(`${beneath(folder, real, this.#place.notation)}${isFolder ? "/" : ""}`);
      if (ignored || unignored) return ignored;
    }
    return undefined;
  }

  /** Whether git's index holds the file, or anything in the folder. Nothing if the index cannot be read. */
  tracks(real: string, isFolder: boolean): boolean | undefined {
    this.#index ??= this.#readIndex();
    const path = this.#repository && beneath(this.#repository, real, this.#place.notation);
    // Paths stand in the index as plain text. A chance hit only means that a file is judged without need.
    return path && this.#index ? this.#index.includes(isFolder ? `${path}/` : `${path}\0`) : undefined;
  }

  /** In the index a path follows its length, so no longer path that ends alike is taken for it. */
  surelyTracks(real: string): boolean {
    this.#index ??= this.#readIndex();
    const path = Buffer.from((this.#repository && beneath(this.#repository, real, this.#place.notation)) ?? "");
    const entry = Buffer.concat([Buffer.of(path.length >> 8, path.length & 0xff), path, Buffer.of(0)]);
    return path.length > 0 && Boolean(this.#index?.includes(entry));
  }

  #readIndex(): Buffer | null {
    const index = this.#repository && this.#place.disk.bytes(joinPath(this.#repository, ".git/index"), MAX_INDEX_BYTES);
    // Version 4 shortens its paths, and a split or sparse index leaves some out.
    const plain = index && index.length > 12 && index.length < MAX_INDEX_BYTES && index.readUInt32BE(4) <= 3;
    return plain && !index.includes("link\0") && !index.includes("sdir\0") ? index : null;
  }

  /** The strongest first. */
  #filesFor(folder: string): readonly IgnoreFile[] {
    let files = this.#byFolder.get(folder);
    if (!files) {
      const inherited =
        folder === this.#top || !this.#place.contains(this.#top, folder)
          ? []
          : this.#filesFor(this.#place.parent(folder));
      const texts = this.#names.flatMap(
        (name) => this.#place.disk.bytes(joinPath(folder, name), MAX_IGNORE_BYTES)?.toString() ?? [],
      );
      const own = texts.map((text) => ({
        folder,
        rules: dependency<typeof Ignore>("ignore")({ ignorecase: false, allowRelativePaths: true }).add(text),
      }));
      files = [...own.reverse(), ...inherited];
      this.#byFolder.set(folder, files);
    }
    return files;
  }
}
