import type { Skip, TreeEntry, TreeFilter } from "../effects/effect.ts";
import { globEffort } from "../text/glob.ts";
import { IgnoreFiles, RepositoryFiles } from "./ignore-files.ts";
import { baseName, joinPath } from "./notation.ts";
import type { PathContext } from "./path-context.ts";

export interface Reached extends TreeEntry {
  /** Where the entry itself is; if it is a link that is followed, where that leads. */
  readonly real: string;
  readonly followed: boolean;
}

const topOf = (root: string): Reached => ({
  name: baseName(root),
  path: "",
  depth: 0,
  kind: "folder",
  real: root,
  followed: false,
});

export const isNeverWalked = (name: string): boolean => name === ".git" || name === "node_modules";

const MAX_GLOB_EFFORT = 10_000_000;

/** Walks folders as a program would, within one budget of entries and of matching them against its filters. */
export class TreeWalk {
  readonly #paths: PathContext;
  readonly #files: RepositoryFiles;
  #left: number;
  #effort = 0;

  constructor(paths: PathContext, budget: number) {
    this.#paths = paths;
    this.#files = new RepositoryFiles(paths);
    this.#left = budget;
  }

  get exhausted(): boolean {
    return this.#left < 0 || this.#effort > MAX_GLOB_EFFORT;
  }

  /** Shallow entries come first, so that the top of a large folder is always seen. */
  *beneath(root: string, tree: TreeFilter): Generator<Reached> {
    const skips = skipper(this.#paths, this.#files, root, tree);
    const visited = new Set([root]);
    const folders = [topOf(root)];
    const descendsInto = (entry: Reached): boolean =>
      entry.kind === "folder" &&
      !visited.has(entry.real) &&
      !isNeverWalked(entry.name) &&
      this.#rationed(tree.descendsInto, entry) !== false;
    for (const entry of this.#childrenOfAll(folders, tree)) {
      const taken = this.#rationed(tree.selects, entry) ?? true;
      // Asking the ignore files is the costly part, and is needless for a file that is not taken anyway.
      if ((!taken && entry.kind !== "folder") || (taken !== "forced" && this.#rationed(skips, entry))) continue;
      if (taken) yield entry;
      if (!descendsInto(entry)) continue;
      visited.add(entry.real);
      folders.push(entry);
    }
  }

  /** Whether the folder itself is taken. Past the budget it may be. */
  takesTop(root: string, tree: TreeFilter): boolean {
    return this.exhausted || this.#rationed(tree.selects, topOf(root)) !== false;
  }

  #rationed<Answer>(filter: ((entry: Reached) => Answer) | undefined, entry: Reached): Answer | undefined {
    const before = globEffort();
    const answer = filter?.(entry);
    this.#effort += globEffort() - before;
    return answer;
  }

  /** The list may grow meanwhile. */
  *#childrenOfAll(folders: readonly Reached[], tree: TreeFilter): Generator<Reached> {
    for (const folder of folders) yield* this.#children(folder, tree);
  }

  *#children(folder: Reached, { followsLinks }: TreeFilter): Generator<Reached> {
    if (this.exhausted) return;
    for (const { name, kind } of this.#paths.entries(folder.real)) {
      this.#left--;
      if (this.exhausted) return;
      const path = folder.path ? `${folder.path}/${name}` : name;
      const own = joinPath(folder.real, name);
      const entry = { name, kind, path, depth: folder.depth + 1, real: own, followed: folder.followed };
      if (kind !== "link" || !followsLinks) yield entry;
      else yield { ...entry, real: this.#paths.real(own), kind: this.#paths.find(own) ?? "link", followed: true };
    }
  }
}

function skipper(
  paths: PathContext,
  repository: RepositoryFiles,
  root: string,
  tree: TreeFilter,
): (entry: Reached) => boolean {
  const { skips = [] } = tree;
  const files = skips.some((skip) => skip !== "hidden") ? new IgnoreFiles(paths, repository, root, tree) : undefined;
  return (entry) => isSkipped(entry, skips, entry.followed ? undefined : files);
}

function isSkipped({ name, real, kind }: Reached, skips: readonly Skip[], files: IgnoreFiles | undefined): boolean {
  const ignored = files?.ignores(real, kind === "folder");
  if (skips.includes("hidden") && name.startsWith(".") && ignored !== false) return true;
  if (skips.includes("unsearched")) return ignored === true;
  if (skips.includes("tracked") && kind !== "folder" && files?.tracks(real, false)) return true;
  if (!skips.includes("untracked") && !(ignored && skips.includes("ignored"))) return false;
  const tracked = files?.tracks(real, kind === "folder");
  return tracked === undefined ? ignored === true : !tracked;
}
