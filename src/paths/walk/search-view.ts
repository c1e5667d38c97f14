import type { TreeFilter } from "../../effects/effect.ts";
import type { IgnoreRules } from "../../text/ignore-rules.ts";
import { once } from "../../util/memoise.ts";
import type { Entry } from "../disk.ts";
import { Repository } from "../git/repository.ts";
import { joinPath } from "../notation.ts";
import type { PathContext } from "../path-context.ts";
import { answerOf, type IgnoreFiles, type Versions } from "./ignore-files.ts";
import type { FolderView } from "./view.ts";

export interface Search {
  readonly paths: PathContext;
  readonly files: IgnoreFiles;
  readonly tree: TreeFilter;
}

interface IgnoreFile {
  readonly versions: Versions;
  /** A file of higher priority wins even over one in a nearer folder. */
  readonly priority: number;
  /** How much of a path from the root of the search lies above the file. Absent for a file above that root. */
  readonly offset: number | undefined;
  /** The program may not read it, so only its `!` lines count. */
  readonly doubtful: boolean;
}

/** The ignore files that apply in a folder, the highest priority first. */
interface Chain {
  readonly files: readonly IgnoreFile[];
  readonly repository: "none" | "certain" | "doubtful";
}

const [EXCLUDE_FILE, GITIGNORE, IGNORE, OWN_FILE] = [0, 1, 2, 3];

/** A folder as ripgrep and fd see it. They go through an ignored or hidden folder that they are given by name. */
export class SearchView implements FolderView {
  readonly #search: Search;
  readonly #real: string;
  /** From the root of the search, with a final slash. */
  readonly #path: string;
  /** Most folders have no entry whose fate matters, so their ignore files are never read. */
  readonly #chain: () => Chain;

  static at(search: Search, root: string): SearchView {
    const above = search.paths.foldersAround(root).slice(1);
    const none: Chain = { files: [], repository: "none" };
    const inherited = (): Chain => above.reduceRight((chain, folder) => extend(chain, search, folder), none);
    return new SearchView(search, root, "", inherited);
  }

  private constructor(search: Search, real: string, path: string, inherited: () => Chain) {
    this.#search = search;
    this.#real = real;
    this.#path = path;
    this.#chain = once(() => extend(inherited(), search, real, path.length));
  }

  entries(): readonly Entry[] {
    return this.#search.paths.entries(this.#real);
  }

  skips({ name, kind }: Entry, evenHidden: boolean): boolean {
    const { skips = [] } = this.#search.tree;
    const ignored = this.#ignores(name, kind === "folder");
    return ignored ?? (skips.includes("hidden") && name.startsWith(".") && !evenHidden);
  }

  enter(name: string, real: string): FolderView {
    return new SearchView(this.#search, real, `${this.#path}${name}/`, this.#chain);
  }

  #ignores(name: string, isFolder: boolean): boolean | undefined {
    for (const { versions, offset, doubtful } of this.#chain().files) {
      const ask = (rules: IgnoreRules): boolean | undefined => {
        if (doubtful) return rules.reincludes(name, isFolder);
        // Most versions join the root wrongly to the ignore files above it.
        if (offset === undefined) return rules.ignoresEnding(name, isFolder);
        return rules.ignores(this.#path.slice(offset) + name, isFolder);
      };
      const answer = answerOf(versions, ask);
      if (answer !== undefined) return answer;
    }
    return undefined;
  }
}

/** Adds the ignore files of a folder. Git's count only inside a repository, and do not reach into a nested one. */
function extend(outer: Chain, { paths, files, tree }: Search, folder: string, offset?: number): Chain {
  const has = (name: string): boolean =>
    offset === undefined ? paths.kind(joinPath(folder, name)) !== undefined : paths.mayHold(folder, name);
  const { repository, inherited } = enterRepository(outer, folder, has, tree);
  const heeded = tree.skips?.includes("unsearched");
  const read = (file: string, priority: number, certain: boolean): IgnoreFile[] => {
    const versions = files.read(file, "search-tool", tree.line);
    return versions.length ? [{ versions, priority, offset, doubtful: !certain || !heeded }] : [];
  };
  const inFolder = (name: string | undefined, priority: number, certain = true): IgnoreFile[] =>
    name && (offset === undefined || has(name)) ? read(joinPath(folder, name), priority, certain) : [];
  // Whether the exclude file of a linked worktree or a submodule is found depends on the version.
  const isMain = (): boolean => repository === "certain" && paths.kind(joinPath(folder, ".git")) === "folder";
  const own = [
    ...(has(".git") ? read(new Repository(paths, folder).excludeFile, EXCLUDE_FILE, isMain()) : []),
    ...(repository === "none" ? [] : inFolder(".gitignore", GITIGNORE, repository === "certain")),
    ...inFolder(".ignore", IGNORE),
    ...inFolder(tree.ownIgnoreFile, OWN_FILE),
  ];
  const sorted = own.length ? [...own, ...inherited].sort((one, other) => other.priority - one.priority) : inherited;
  return { files: sorted, repository };
}

function enterRepository(
  { files, repository }: Chain,
  folder: string,
  has: (name: string) => boolean,
  { line }: TreeFilter,
): { repository: Chain["repository"]; inherited: readonly IgnoreFile[] } {
  if (!has(".git") && !has(".jj")) return { repository, inherited: files };
  // Only newer versions take `.jj` for a repository, and the line may remove `.git`.
  if (has(".git") && !line?.rewritten(joinPath(folder, ".git")).length)
    return { repository: "certain", inherited: files.filter(({ priority }) => priority > GITIGNORE) };
  const inherited = files.map((file) => (file.priority > GITIGNORE ? file : { ...file, doubtful: true }));
  return { repository: "doubtful", inherited };
}
