import type { TreeFilter } from "../effects/effect.ts";
import { isKnown, UNKNOWN_TEXT } from "../effects/placeholders.ts";
import { memoise } from "../util/memoise.ts";
import { GitIndex } from "./git-index.ts";
import { IgnoreRules } from "./ignore-rules.ts";
import { baseName, joinPath, relativeTo } from "./notation.ts";
import type { PathContext } from "./path-context.ts";

const MAX_IGNORE_BYTES = 256 * 1024;
const MAX_INDEX_BYTES = 64 * 1024 * 1024;

interface IgnoreFile {
  readonly folder: string;
  readonly versions: readonly IgnoreRules[];
  /** A file of higher priority wins even over one in a nearer folder. */
  readonly priority: number;
}

/** Reads each ignore file and index once, for all the walks of one call. */
export class RepositoryFiles {
  readonly #paths: PathContext;
  readonly #rules = new Map<string, readonly IgnoreRules[]>();
  readonly #indexes = new Map<string, GitIndex | undefined>();

  constructor(paths: PathContext) {
    this.#paths = paths;
  }

  /** The rules for each content that the file may have during the call, or none if it is missing. */
  rules(file: string, { rewritten }: TreeFilter): readonly IgnoreRules[] {
    let versions = this.#rules.get(file);
    if (!versions) {
      const bytes = this.#paths.disk.readBytes(file, MAX_IGNORE_BYTES);
      const saved = bytes?.length === MAX_IGNORE_BYTES ? UNKNOWN_TEXT : new TextDecoder().decode(bytes);
      const texts = [saved, ...(rewritten?.(file) ?? [])];
      // Unknown content could re-include any file.
      versions = texts.some(Boolean) ? texts.map((text) => new IgnoreRules(isKnown(text) ? text : "!*")) : [];
      this.#rules.set(file, versions);
    }
    return versions;
  }

  index(repository: string): GitIndex | undefined {
    if (!this.#indexes.has(repository)) {
      const bytes = this.#paths.disk.readBytes(joinPath(repository, ".git/index"), MAX_INDEX_BYTES);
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
  /** The program is ripgrep or fd, and not git. */
  readonly #isSearchTool: boolean;
  /** The names of the ignore files that the program reads, the lowest priority first. */
  readonly #names: readonly string[];
  readonly #repository: string | undefined;
  readonly #root: string;
  /** The outermost folder whose ignore files count. */
  readonly #top: string;

  constructor(paths: PathContext, files: RepositoryFiles, root: string, tree: TreeFilter) {
    this.#tree = tree;
    this.#paths = paths;
    this.#files = files;
    this.#isSearchTool = tree.skips?.includes("unsearched") ?? false;
    this.#root = root;
    this.#repository = paths.repositoryAround(root);
    this.#top = this.#repository ?? (paths.contains(paths.realCwd, root) ? paths.realCwd : root);
    // A search tool has ignore files of its own, and reads git's only inside a repository.
    const staysRepository = this.#repository && !tree.rewritten?.(joinPath(this.#repository, ".git")).length;
    const git = !this.#isSearchTool || staysRepository ? [".git/info/exclude", ".gitignore"] : [];
    this.#names = this.#isSearchTool ? [...git, ".ignore", ".rgignore"] : git;
  }

  /** True if it is ignored, false if a `!` line re-includes it, and nothing if no line matches it. */
  ignores(real: string, isFolder: boolean): boolean | undefined {
    const parent = this.#paths.parent(real);
    // A search tool goes through an ignored folder that it is given by name.
    if (!this.#isSearchTool && this.#isIgnored(parent)) return true;
    for (const { folder, versions } of this.#filesFor(parent)) {
      const answers = versions.map((rules) => this.#match(rules, folder, real, isFolder));
      if (answers.includes(false)) return false;
      if (!answers.includes(undefined)) return true;
    }
    return undefined;
  }

  /** Whether git's index holds the file, or anything in the folder. Nothing if the index cannot be read. */
  tracks(real: string, isFolder: boolean): boolean | undefined {
    if (!this.#repository) return undefined;
    const path = relativeTo(this.#repository, real, this.#paths.notation);
    return path ? this.#files.index(this.#repository)?.holds(path, isFolder) : undefined;
  }

  #match(rules: IgnoreRules, folder: string, real: string, isFolder: boolean): boolean | undefined {
    // Ripgrep 13 joins a relative root wrongly to the ignore files above it.
    if (this.#isSearchTool && folder.length < this.#root.length) return rules.ignoresName(baseName(real), isFolder);
    return rules.ignores(relativeTo(folder, real, this.#paths.notation) ?? "", isFolder);
  }

  readonly #isIgnored = memoise(
    (folder: string): boolean => this.#isBelowTop(folder) && this.ignores(folder, true) === true,
  );

  #isBelowTop(folder: string): boolean {
    return folder !== this.#top && this.#paths.contains(this.#top, folder);
  }

  /** The ignore files that apply in a folder, the highest priority first. */
  readonly #filesFor = memoise((folder: string): readonly IgnoreFile[] => {
    const inherited = this.#isBelowTop(folder) ? this.#filesFor(this.#paths.parent(folder)) : [];
    const own = this.#names.flatMap((name, priority) => {
      const versions = this.#files.rules(joinPath(folder, name), this.#tree);
      return versions.length ? [{ folder, versions, priority }] : [];
    });
    return [...own, ...inherited].sort((one, other) => other.priority - one.priority);
  });
}
