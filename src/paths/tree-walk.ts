import type { Skip, TreeEntry, TreeFilter } from "../effects/effect.ts";
import { globEffort } from "../text/glob.ts";
import { IgnoreFiles, RepositoryFiles } from "./ignore-files.ts";
import { baseName, joinPath } from "./notation.ts";
import type { PathContext } from "./path-context.ts";

export interface WalkEntry extends TreeEntry {
  /** Where the entry itself is; if it is a link that is followed, where that leads. */
  readonly real: string;
  /** The walk followed a link to get here. */
  readonly followed: boolean;
}

const rootEntry = (root: string): WalkEntry => ({
  name: baseName(root),
  path: "",
  depth: 0,
  kind: "folder",
  real: root,
  followed: false,
});

export const isNeverWalked = (name: string): boolean => name === ".git" || name === "node_modules";

const MAX_GLOB_EFFORT = 10_000_000;

/** Walks folders as a program would, with one budget for the number of entries and one for matching globs. */
export class TreeWalk {
  readonly paths: PathContext;
  readonly #files: RepositoryFiles;
  #entriesLeft: number;
  #effort = 0;

  constructor(paths: PathContext, budget: number) {
    this.paths = paths;
    this.#files = new RepositoryFiles(paths);
    this.#entriesLeft = budget;
  }

  get exhausted(): boolean {
    return this.#entriesLeft < 0 || this.#effort > MAX_GLOB_EFFORT;
  }

  /** Shallow entries come first, so that the top of a large folder is always seen. */
  *entries(root: string, tree: TreeFilter): Generator<WalkEntry> {
    const { skips = [] } = tree;
    const needsIgnoreFiles = skips.some((skip) => skip !== "hidden");
    const ignoreFiles = needsIgnoreFiles ? new IgnoreFiles(this.paths, this.#files, root, tree) : undefined;
    const skipsEntry = (entry: WalkEntry): boolean => isSkipped(entry, skips, entry.followed ? undefined : ignoreFiles);
    const visited = new Set([root]);
    const folders = [rootEntry(root)];
    const descendsInto = (entry: WalkEntry): boolean =>
      entry.kind === "folder" &&
      !visited.has(entry.real) &&
      !isNeverWalked(entry.name) &&
      this.#runFilter(tree.descendsInto, entry) !== false;
    for (const entry of this.#childrenOfAll(folders, tree)) {
      const selected = this.#runFilter(tree.selects, entry) ?? true;
      // Matching the ignore files is the costly part, so it is not done for a file that is not selected anyway.
      if ((!selected && entry.kind !== "folder") || (selected !== "forced" && this.#runFilter(skipsEntry, entry)))
        continue;
      if (selected) yield entry;
      if (!descendsInto(entry)) continue;
      visited.add(entry.real);
      folders.push(entry);
    }
  }

  /** Whether the folder itself is selected. Once the budget is used up, it counts as selected. */
  selectsRoot(root: string, tree: TreeFilter): boolean {
    return this.exhausted || this.#runFilter(tree.selects, rootEntry(root)) !== false;
  }

  /** Calls a filter, and charges the work of its globs to the budget. */
  #runFilter<Answer>(filter: ((entry: WalkEntry) => Answer) | undefined, entry: WalkEntry): Answer | undefined {
    const before = globEffort();
    const answer = filter?.(entry);
    this.#effort += globEffort() - before;
    return answer;
  }

  /** The caller appends to `folders` while this runs. */
  *#childrenOfAll(folders: readonly WalkEntry[], tree: TreeFilter): Generator<WalkEntry> {
    for (const folder of folders) yield* this.#children(folder, tree);
  }

  *#children(folder: WalkEntry, { followsLinks }: TreeFilter): Generator<WalkEntry> {
    if (this.exhausted) return;
    for (const { name, kind } of this.paths.entries(folder.real)) {
      this.#entriesLeft--;
      if (this.exhausted) return;
      const path = folder.path ? `${folder.path}/${name}` : name;
      const own = joinPath(folder.real, name);
      const entry = { name, kind, path, depth: folder.depth + 1, real: own, followed: folder.followed };
      if (kind !== "link" || !followsLinks) yield entry;
      else yield { ...entry, real: this.paths.real(own), kind: this.paths.fileOrFolder(own) ?? "link", followed: true };
    }
  }
}

function isSkipped({ name, real, kind }: WalkEntry, skips: readonly Skip[], files: IgnoreFiles | undefined): boolean {
  const ignored = files?.ignores(real, kind === "folder");
  if (skips.includes("hidden") && name.startsWith(".") && ignored !== false) return true;
  if (skips.includes("unsearched")) return ignored === true;
  if (skips.includes("tracked") && kind !== "folder" && files?.tracks(real, false)) return true;
  if (!skips.includes("untracked") && !(ignored && skips.includes("ignored"))) return false;
  const tracked = files?.tracks(real, kind === "folder");
  return tracked === undefined ? ignored === true : !tracked;
}
