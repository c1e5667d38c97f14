import type { TreeFilter } from "../effects/effect.ts";
import { isKnown, UNKNOWN_TEXT } from "../effects/placeholders.ts";
import { GitIndex } from "./git-index.ts";
import { IgnoreRules } from "./ignore-rules.ts";
import { baseName, beneath, joinPath } from "./notation.ts";
import type { PathContext } from "./path-context.ts";

const MAX_IGNORE_BYTES = 256 * 1024;
const MAX_INDEX_BYTES = 64 * 1024 * 1024;

interface IgnoreFile {
  readonly folder: string;
  readonly versions: readonly IgnoreRules[];
  /** A stronger kind of file wins even over one in a nearer folder. */
  readonly strength: number;
}

/** Reads each ignore file and index once, for all the walks of one call. */
export class RepositoryFiles {
  readonly #paths: PathContext;
  readonly #rules = new Map<string, readonly IgnoreRules[]>();
  readonly #indexes = new Map<string, GitIndex | undefined>();

  constructor(paths: PathContext) {
    this.#paths = paths;
  }

  /** One for each text that the file may hold, and none if it is not there. */
  rules(file: string, { rewritten }: TreeFilter): readonly IgnoreRules[] {
    let versions = this.#rules.get(file);
    if (!versions) {
      const bytes = this.#paths.disk.bytes(file, MAX_IGNORE_BYTES);
      const saved = bytes?.length === MAX_IGNORE_BYTES ? UNKNOWN_TEXT : new TextDecoder().decode(bytes);
      const texts = [saved, ...(rewritten?.(file) ?? [])];
      // What cannot be seen could take any file in again.
      versions = texts.some(Boolean) ? texts.map((text) => new IgnoreRules(isKnown(text) ? text : "!*")) : [];
      this.#rules.set(file, versions);
    }
    return versions;
  }

  index(repository: string): GitIndex | undefined {
    if (!this.#indexes.has(repository)) {
      const bytes = this.#paths.disk.bytes(joinPath(repository, ".git/index"), MAX_INDEX_BYTES);
      this.#indexes.set(repository, bytes && bytes.length < MAX_INDEX_BYTES ? GitIndex.read(bytes) : undefined);
    }
    return this.#indexes.get(repository);
  }
}

/** Tells what git tracks, and what ignore files leave out, beneath one folder. The user's global ones are not read. */
export class IgnoreFiles {
  readonly #paths: PathContext;
  readonly #files: RepositoryFiles;
  readonly #tree: TreeFilter;
  readonly #reader: "git" | "search";
  readonly #names: readonly string[];
  readonly #repository: string | undefined;
  readonly #root: string;
  readonly #top: string;
  readonly #byFolder = new Map<string, readonly IgnoreFile[]>();
  readonly #ignoredFolders = new Map<string, boolean>();

  /** A search tool has ignore files of its own, and heeds git's only inside a repository. */
  constructor(paths: PathContext, files: RepositoryFiles, root: string, tree: TreeFilter) {
    const reader = tree.skips?.includes("unsearched") ? "search" : "git";
    this.#tree = tree;
    this.#paths = paths;
    this.#files = files;
    this.#reader = reader;
    this.#root = root;
    this.#repository = paths.repositoryAround(root);
    this.#top = this.#repository ?? (paths.contains(paths.realCwd, root) ? paths.realCwd : root);
    const stays = this.#repository && !tree.rewritten?.(joinPath(this.#repository, ".git")).length;
    const git = reader === "git" || stays ? [".git/info/exclude", ".gitignore"] : [];
    this.#names = reader === "git" ? git : [...git, ".ignore", ".rgignore"];
  }

  /** True if it is ignored, false if a `!` line takes it in, and nothing if no line names it. */
  ignores(real: string, isFolder: boolean): boolean | undefined {
    const parent = this.#paths.parent(real);
    // A search tool goes through an ignored folder that it is given by name.
    if (this.#reader === "git" && this.#isIgnored(parent)) return true;
    for (const { folder, versions } of this.#filesFor(parent)) {
      const answers = versions.map((rules) => this.#ask(rules, folder, real, isFolder));
      if (answers.includes(false)) return false;
      if (!answers.includes(undefined)) return true;
    }
    return undefined;
  }

  /** Whether git's index holds the file, or anything in the folder. Nothing if the index cannot be read. */
  tracks(real: string, isFolder: boolean): boolean | undefined {
    if (!this.#repository) return undefined;
    const path = beneath(this.#repository, real, this.#paths.notation);
    return path ? this.#files.index(this.#repository)?.holds(path, isFolder) : undefined;
  }

  #ask(rules: IgnoreRules, folder: string, real: string, isFolder: boolean): boolean | undefined {
    // Ripgrep 13 joins a relative root wrongly to the ignore files above it.
    if (this.#reader === "search" && folder.length < this.#root.length)
      return rules.ignoresName(baseName(real), isFolder);
    return rules.ignores(beneath(folder, real, this.#paths.notation) ?? "", isFolder);
  }

  #isIgnored(folder: string): boolean {
    const ignored = this.#ignoredFolders.get(folder) ?? (this.#isInside(folder) && this.ignores(folder, true) === true);
    this.#ignoredFolders.set(folder, ignored);
    return ignored;
  }

  #isInside(folder: string): boolean {
    return folder !== this.#top && this.#paths.contains(this.#top, folder);
  }

  /** The strongest first. */
  #filesFor(folder: string): readonly IgnoreFile[] {
    let files = this.#byFolder.get(folder);
    if (!files) {
      const inherited = this.#isInside(folder) ? this.#filesFor(this.#paths.parent(folder)) : [];
      const own = this.#names.flatMap((name, strength) => {
        const versions = this.#files.rules(joinPath(folder, name), this.#tree);
        return versions.length ? [{ folder, versions, strength }] : [];
      });
      files = [...own, ...inherited].sort((one, other) => other.strength - one.strength);
      this.#byFolder.set(folder, files);
    }
    return files;
  }
}
