import type { TreeEntry, TreeFilter } from "../effects/effect.ts";
import { globEffort } from "../text/glob.ts";
import { baseName, joinPath } from "./notation.ts";
import { MAX_PATH_LENGTH, type PathContext } from "./path-context.ts";
import type { FolderView, ViewEntry } from "./walk/view.ts";
import { Views } from "./walk/views.ts";

export interface WalkEntry extends TreeEntry {
  /** Where the entry itself is; if it is a link that is followed, where that leads. */
  readonly real: string;
  /** The walk followed a link to get here. */
  readonly followed: boolean;
}

/** Says which entries the caller needs. The others are not even filtered, which is what makes a large walk quick. */
export interface Focus {
  /** Whether the entry may differ from the others in its folder. */
  singlesOut(entry: WalkEntry): boolean;
  /** Whether those others are needed too. It is asked for the root and for each folder that is singled out. */
  needsAllIn(folder: WalkEntry): boolean;
  /** Every folder is needed. */
  readonly needsFolders?: boolean;
}

const EVERY_ENTRY: Focus = { singlesOut: () => true, needsAllIn: () => false };

interface Folder {
  readonly entry: WalkEntry;
  readonly view: FolderView;
  readonly parent?: Folder;
  readonly needsAll: boolean;
}

const rootEntry = (root: string): WalkEntry => ({
  name: baseName(root),
  path: "",
  depth: 0,
  kind: "folder",
  real: root,
  followed: false,
});

/** These are large, and packages ship files that look like secrets. They are only walked for a rule that covers them. */
const isPassedOver = (name: string): boolean => name === ".git" || name === "node_modules";

const BASE_GLOB_EFFORT = 10_000_000;
const GLOB_EFFORT_PER_ENTRY = 100;

/** Walks folders as a program would, with one budget for the number of entries and one for matching globs. */
export class TreeWalk {
  readonly paths: PathContext;
  readonly #views: Views;
  #entriesLeft: number;
  #effortLeft = BASE_GLOB_EFFORT;

  constructor(paths: PathContext, budget: number) {
    this.paths = paths;
    this.#views = new Views(paths);
    this.#entriesLeft = budget;
  }

  get exhausted(): boolean {
    return this.#entriesLeft < 0 || this.#effortLeft < 0;
  }

  /** Ends this walk and all later ones, for a caller whose own budget is used up. */
  stop(): void {
    this.#entriesLeft = -1;
  }

  /** The top of the git work tree that a real folder lies in. */
  topOf(folder: string): string {
    return this.#views.repositoryAround(folder).top;
  }

  /** Shallow entries come first, so that the top of a large folder is always seen. */
  *entries(root: string, tree: TreeFilter, focus = EVERY_ENTRY): Generator<WalkEntry> {
    // The ignore files and the index are followed down to the root, which takes longer the deeper it lies.
    this.#entriesLeft -= Math.ceil((root.length / 64) ** 2);
    if (this.exhausted) return;
    const entry = rootEntry(root);
    const needsAll = focus.needsAllIn(entry);
    if (isPassedOver(entry.name) && !needsAll) return;
    const folders: Folder[] = this.#views.of(root, tree).map((view) => ({ entry, view, needsAll }));
    for (const folder of folders) if (!this.exhausted) yield* this.#visit(folder, tree, focus, folders);
  }

  /** Whether the folder itself is selected. Once the budget is used up, it counts as selected. */
  selectsRoot(root: string, tree: TreeFilter): boolean {
    return this.exhausted || (!tree.onlyFiles && this.#charged(() => tree.selects?.(rootEntry(root))) !== false);
  }

  /** Yields what is needed and reached in one folder, and appends its subfolders to the queue. */
  *#visit(folder: Folder, tree: TreeFilter, focus: Focus, queue: Folder[]): Generator<WalkEntry> {
    for (const listed of folder.view.entries()) {
      if (!this.#spendEntry()) return;
      const entry = this.#entryFor(listed, folder.entry, tree);
      const singledOut = listed.kind === "link" || focus.singlesOut(entry);
      const needed = singledOut || folder.needsAll;
      if (!needed && entry.kind !== "folder") continue;
      const reach = this.#charged(() => reachOf(entry, folder.view, tree));
      if (reach.selected && (needed || focus.needsFolders)) yield entry;
      if (reach.entered) this.#enqueue(entry, folder, singledOut, focus, queue);
    }
  }

  #spendEntry(): boolean {
    this.#entriesLeft--;
    if (!this.exhausted) this.#effortLeft += GLOB_EFFORT_PER_ENTRY;
    return !this.exhausted;
  }

  #enqueue(entry: WalkEntry, parent: Folder, singledOut: boolean, focus: Focus, queue: Folder[]): void {
    if (entry.followed && isInsideItself(entry, parent)) return;
    const needsAll = singledOut ? focus.needsAllIn(entry) : parent.needsAll;
    if (isPassedOver(entry.name) && (!needsAll || parent.needsAll)) return;
    // We cannot open a folder whose name is not UTF-8 or whose path is too long, but the program can.
    const isOdd = entry.name.includes("\uFFFD") || entry.real.length >= MAX_PATH_LENGTH / 4;
    if (isOdd && !this.paths.kind(entry.real)) this.stop();
    queue.push({ entry, view: parent.view.enter(entry.name, entry.real), parent, needsAll });
  }

  #entryFor({ name, kind, leadsOn }: ViewEntry, folder: WalkEntry, { followsLinks }: TreeFilter): WalkEntry {
    const path = folder.path ? `${folder.path}/${name}` : name;
    const own = joinPath(folder.real, name);
    const entry = { name, kind, path, depth: folder.depth + 1, real: own, followed: folder.followed };
    if (kind !== "link" || !(followsLinks || leadsOn)) return entry;
    return { ...entry, real: this.paths.real(own), kind: this.paths.fileOrFolder(own) ?? "link", followed: true };
  }

  /** Charges the work of the globs in a filter to the budget. */
  #charged<Answer>(filter: () => Answer): Answer {
    const before = globEffort();
    const answer = filter();
    this.#effortLeft -= globEffort() - before;
    return answer;
  }
}

function reachOf(entry: WalkEntry, view: FolderView, tree: TreeFilter): { selected: boolean; entered: boolean } {
  const selected = tree.selects?.(entry) ?? true;
  const isFolder = entry.kind === "folder";
  // Matching the ignore files is the costly part, so it is not done for a file that is not selected anyway.
  const skipped = (!selected && !isFolder) || (selected !== "forced" && view.skips(entry, selected === "even-hidden"));
  return {
    selected: !skipped && selected !== false && !(isFolder && tree.onlyFiles),
    entered: !skipped && isFolder && tree.descendsInto?.(entry) !== false,
  };
}

function isInsideItself({ real }: WalkEntry, parent: Folder): boolean {
  for (let above: Folder | undefined = parent; above; above = above.parent) if (above.entry.real === real) return true;
  return false;
}
