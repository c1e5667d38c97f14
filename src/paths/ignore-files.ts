import { GitIndex } from "./git-index.ts";
import { IgnoreRules } from "./ignore-rules.ts";
import { baseName, beneath, joinPath } from "./notation.ts";
import type { Place } from "./place.ts";

const MAX_IGNORE_BYTES = 256 * 1024;
const MAX_INDEX_BYTES = 64 * 1024 * 1024;

interface IgnoreFile {
  readonly folder: string;
  readonly rules: IgnoreRules;
  /** A stronger kind of file wins even over one in a nearer folder. */
  readonly strength: number;
}

/** Reads each ignore file and index once, for all the walks of one call. */
export class RepositoryFiles {
  readonly #place: Place;
  readonly #rules = new Map<string, IgnoreRules | undefined>();
  readonly #indexes = new Map<string, GitIndex | undefined>();

  constructor(place: Place) {
    this.#place = place;
  }

  rules(file: string): IgnoreRules | undefined {
    if (!this.#rules.has(file)) {
      const bytes = this.#place.disk.bytes(file, MAX_IGNORE_BYTES);
      // The part that is cut off could take a file in again.
      const whole = bytes && bytes.length < MAX_IGNORE_BYTES;
      this.#rules.set(file, bytes && new IgnoreRules(whole ? new TextDecoder().decode(bytes) : "!*"));
    }
    return this.#rules.get(file);
  }

  index(repository: string): GitIndex | undefined {
    if (!this.#indexes.has(repository)) {
      const bytes = this.#place.disk.bytes(joinPath(repository, ".git/index"), MAX_INDEX_BYTES);
      this.#indexes.set(repository, bytes && bytes.length < MAX_INDEX_BYTES ? GitIndex.read(bytes) : undefined);
    }
    return this.#indexes.get(repository);
  }
}

/** Tells what git tracks, and what ignore files leave out, beneath one folder. The user's global ones are not read. */
export class IgnoreFiles {
  readonly #place: Place;
  readonly #files: RepositoryFiles;
  readonly #reader: "git" | "search";
  readonly #names: readonly string[];
  readonly #repository: string | undefined;
  readonly #root: string;
  readonly #top: string;
  readonly #byFolder = new Map<string, readonly IgnoreFile[]>();
  readonly #ignoredFolders = new Map<string, boolean>();

  /** A search tool has ignore files of its own, and heeds git's only inside a repository. */
  constructor(place: Place, files: RepositoryFiles, root: string, reader: "git" | "search") {
    this.#place = place;
    this.#files = files;
    this.#reader = reader;
    this.#root = root;
    this.#repository = place.repositoryAround(root);
    this.#top = this.#repository ?? (place.contains(place.realCwd, root) ? place.realCwd : root);
    const git = reader === "git" || this.#repository ? [".git/info/exclude", ".gitignore"] : [];
    this.#names = reader === "git" ? git : [...git, ".ignore", ".rgignore"];
  }

  /** True if it is ignored, false if a `!` line takes it in, and nothing if no line names it. */
  ignores(real: string, isFolder: boolean): boolean | undefined {
    const parent = this.#place.parent(real);
    // A search tool goes through an ignored folder that it is given by name.
    if (this.#reader === "git" && this.#isIgnored(parent)) return true;
    for (const { folder, rules } of this.#filesFor(parent)) {
      // Ripgrep 13 joins a relative root wrongly to the ignore files above it.
      const ignored =
        this.#reader === "search" && folder.length < this.#root.length
          ? rules.ignoresName(baseName(real), isFolder)
          : rules.ignores(beneath(folder, real, this.#place.notation) ?? "", isFolder);
      if (ignored !== undefined) return ignored;
    }
    return undefined;
  }

  /** Whether git's index holds the file, or anything in the folder. Nothing if the index cannot be read. */
  tracks(real: string, isFolder: boolean): boolean | undefined {
    if (!this.#repository) return undefined;
    const path = beneath(this.#repository, real, this.#place.notation);
    return path ? this.#files.index(this.#repository)?.holds(path, isFolder) : undefined;
  }

  #isIgnored(folder: string): boolean {
    const ignored = this.#ignoredFolders.get(folder) ?? (this.#isInside(folder) && this.ignores(folder, true) === true);
    this.#ignoredFolders.set(folder, ignored);
    return ignored;
  }

  #isInside(folder: string): boolean {
    return folder !== this.#top && this.#place.contains(this.#top, folder);
  }

  /** The strongest first. */
  #filesFor(folder: string): readonly IgnoreFile[] {
    let files = this.#byFolder.get(folder);
    if (!files) {
      const inherited = this.#isInside(folder) ? this.#filesFor(this.#place.parent(folder)) : [];
      const own = this.#names.flatMap((name, strength) => {
        const rules = this.#files.rules(joinPath(folder, name));
        return rules ? [{ folder, rules, strength }] : [];
      });
      files = [...own, ...inherited].sort((one, other) => other.strength - one.strength);
      this.#byFolder.set(folder, files);
    }
    return files;
  }
}
