import type { Tree, TreeEntry } from "../effects/effect.ts";
import { IgnoreFiles } from "./ignore-files.ts";
import { baseName, joinPath } from "./notation.ts";
import type { Place } from "./place.ts";

export interface Reached extends TreeEntry {
  /** Where the entry itself is; if it is a link that is followed, where that leads. */
  readonly real: string;
  readonly followed: boolean;
}

export const topOf = (root: string): Reached => ({
  name: baseName(root),
  path: "",
  depth: 0,
  kind: "folder",
  real: root,
  followed: false,
});

export const isNeverWalked = (name: string): boolean => name === ".git" || name === "node_modules";

/** Walks folders as a program would, within one budget of entries. */
export class TreeWalk {
  readonly #place: Place;
  #left: number;

  constructor(place: Place, budget: number) {
    this.#place = place;
    this.#left = budget;
  }

  get exhausted(): boolean {
    return this.#left < 0;
  }

  /** Shallow entries come first, so that the top of a large folder is always seen. */
  *beneath(root: string, tree: Tree): Generator<Reached> {
    const skips = new Skips(this.#place, root, tree);
    const visited = new Set([root]);
    const folders = [topOf(root)];
    const enters = (entry: Reached): boolean =>
      entry.kind === "folder" &&
      !visited.has(entry.real) &&
      !isNeverWalked(entry.name) &&
      tree.enters?.(entry) !== false;
    for (const entry of this.#childrenOfAll(folders, tree)) {
      const taken = tree.takes?.(entry) ?? true;
      // Asking the ignore files is the costly part, and is needless for a file that is not taken anyway.
      if ((!taken && entry.kind !== "folder") || (taken !== "insists" && skips.skips(entry))) continue;
      if (taken) yield entry;
      if (!enters(entry)) continue;
      visited.add(entry.real);
      folders.push(entry);
    }
  }

  /** The list may grow meanwhile. */
  *#childrenOfAll(folders: readonly Reached[], tree: Tree): Generator<Reached> {
    for (const folder of folders) yield* this.#children(folder, tree);
  }

  *#children(folder: Reached, { followsLinks }: Tree): Generator<Reached> {
    if (this.exhausted) return;
    for (const { name, kind } of this.#place.entries(folder.real)) {
      if (--this.#left < 0) return;
      const entry = { name, kind, path: folder.path ? `${folder.path}/${name}` : name, depth: folder.depth + 1 };
      const own = joinPath(folder.real, name);
      if (kind !== "link" || !followsLinks) yield { ...entry, real: own, followed: folder.followed };
      else yield { ...entry, real: this.#place.real(own), kind: this.#place.find(own) ?? "link", followed: true };
    }
  }
}

class Skips {
  readonly #skips: NonNullable<Tree["skips"]>;
  readonly #files: IgnoreFiles | undefined;

  constructor(place: Place, root: string, { skips = [] }: Tree) {
    this.#skips = skips;
    const reads = skips.some((skip) => skip !== "hidden");
    this.#files = reads ? new IgnoreFiles(place, root, skips.includes("unsearched") ? "search" : "git") : undefined;
  }

  skips({ name, real, kind, followed }: Reached): boolean {
    const files = followed ? undefined : this.#files;
    const ignored = files?.ignores(real, kind === "folder");
    if (this.#skips.includes("hidden") && name.startsWith(".") && ignored !== false) return true;
    if (this.#skips.includes("unsearched")) return ignored === true;
    if (this.#skips.includes("tracked") && kind !== "folder" && files?.surelyTracks(real)) return true;
    if (!this.#skips.includes("untracked") && !(ignored && this.#skips.includes("ignored"))) return false;
    const tracked = files?.tracks(real, kind === "folder");
    return tracked === undefined ? ignored === true : !tracked;
  }
}
