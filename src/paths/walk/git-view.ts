import type { Skip, TreeFilter } from "../../effects/effect.ts";
import { once } from "../../util/memoise.ts";
import type { Entry } from "../disk.ts";
import type { TrackedFile } from "../git/index-file.ts";
import type { PathTree } from "../git/path-tree.ts";
import type { Repository } from "../git/repository.ts";
import { joinPath, relativeTo } from "../notation.ts";
import type { PathContext } from "../path-context.ts";
import { answerOf, type IgnoreFiles, type Versions } from "./ignore-files.ts";
import { type FolderView, plainView, type ViewEntry } from "./view.ts";

export interface GitWalk {
  readonly paths: PathContext;
  readonly files: IgnoreFiles;
  readonly tree: TreeFilter;
  repositoryAt(top: string): Repository;
}

interface IgnoreFile {
  readonly versions: Versions;
  /** How much of a path from the top of the repository lies above the file. */
  readonly offset: number;
  /** It is a link, which only older versions follow, so only its `!` lines count. */
  readonly doubtful: boolean;
}

interface Place {
  readonly repository: Repository;
  readonly real: string;
  /** From the top of the repository, with a final slash. */
  readonly path: string;
  /** What the index holds in this folder. If that is `unreadable`, any file may be tracked. */
  readonly tracked: ReturnType<Repository["index"]>;
  /** Those of the folders above, the nearest first. In an ignored folder, no `!` line re-includes anything. */
  readonly inherited: () => readonly IgnoreFile[] | "ignored";
}

const NOTHING: PathTree<TrackedFile> = new Map();

/** A folder as git sees it: the files on disk, and the tracked ones that have been deleted there. */
export class GitView implements FolderView {
  readonly #walk: GitWalk;
  readonly #place: Place;

  /** The view of a folder in or at the top of a repository. */
  static at(walk: GitWalk, repository: Repository, root: string): FolderView {
    const { top } = repository;
    const names = (relativeTo(top, root, walk.paths.notation) ?? ".").split("/").filter((name) => name !== ".");
    const inherited = (): IgnoreFile[] => readIgnoreFile(walk, repository.excludeFile, 0, false);
    let view: FolderView = new GitView(walk, {
      repository,
      real: top,
      path: "",
      tracked: repository.index(),
      inherited,
    });
    let real = top;
    for (const name of names) {
      real = joinPath(real, name);
      view = view.enter(name, real);
    }
    return view;
  }

  private constructor(walk: GitWalk, place: Place) {
    this.#walk = walk;
    this.#place = place;
  }

  entries(): readonly ViewEntry[] {
    const { real, tracked } = this.#place;
    if (typeof tracked === "string") return this.#walk.paths.entries(real);
    const inIndex = (): Entry[] => Array.from(tracked, ([name, node]) => ({ name, kind: kindOf(node) }));
    // A diff compares what the index names, and follows no link.
    if (this.#has("untracked") && this.#has("unchanged")) return inIndex();
    const onDisk = this.#walk.paths.entries(real).map((entry) => {
      const replacesFolder = entry.kind === "link" && tracked.get(entry.name) instanceof Map;
      return replacesFolder ? { ...entry, leadsOn: true } : entry;
    });
    if (this.#has("deleted") || this.#has("tracked")) return onDisk;
    if (onDisk.filter((entry) => this.#nodeOf(entry)).length === tracked.size) return onDisk;
    const kinds = new Map(onDisk.map(({ name, kind }) => [name, kind]));
    return onDisk.concat(inIndex().filter(({ name, kind }) => kinds.get(name) !== kind));
  }

  skips(entry: Entry): boolean {
    const { repository, tracked } = this.#place;
    if (entry.name === ".git") return true;
    if (tracked === "unreadable") return false;
    const node = this.#nodeOf(entry);
    if (!node) return this.#skipsUntracked(entry);
    if (node instanceof Map || node.kind === "folder") return false;
    if (this.#has("tracked")) return true;
    const isRewritten = this.#walk.tree.line?.rewritten(joinPath(repository.top, node.path), { tracked: true }).length;
    return this.#has("unchanged") && !isRewritten && repository.isUnchanged(node);
  }

  enter(name: string, real: string): FolderView {
    const { paths, repositoryAt } = this.#walk;
    const { repository, path, tracked } = this.#place;
    const node = typeof tracked === "string" ? undefined : tracked.get(name);
    if (!(node instanceof Map) && paths.mayHold(real, ".git") && repositoryAt(real).isValid) {
      // `git clean` deletes a nested repository with all that it tracks.
      return this.#has("tracked") ? plainView(paths, real) : GitView.at(this.#walk, repositoryAt(real), real);
    }
    const inherited = (): ReturnType<Place["inherited"]> => (this.#isIgnored(name, true) ? "ignored" : this.#files());
    const inside = typeof tracked === "string" ? tracked : trackedInside(node);
    return new GitView(this.#walk, { repository, real, path: `${path}${name}/`, tracked: inside, inherited });
  }

  #has(skip: Skip): boolean {
    return this.#walk.tree.skips?.includes(skip) ?? false;
  }

  #nodeOf({ name, kind }: Entry): PathTree<TrackedFile> | TrackedFile | undefined {
    const { tracked } = this.#place;
    const node = typeof tracked === "string" ? undefined : tracked.get(name);
    return node && (kindOf(node) === "folder") === (kind === "folder") ? node : undefined;
  }

  #skipsUntracked({ name, kind }: Entry): boolean {
    // Without an index, the line may be about to make one, so whatever is not ignored counts as tracked.
    const mayGetTracked = this.#place.tracked === "absent" && !this.#walk.tree.needsIndex;
    if (this.#has("untracked") && !mayGetTracked) return true;
    return (this.#has("untracked") || this.#has("ignored")) && this.#isIgnored(name, kind === "folder");
  }

  #isIgnored(name: string, isFolder: boolean): boolean {
    const files = this.#files();
    if (files === "ignored") return true;
    for (const { versions, offset, doubtful } of files) {
      const path = this.#place.path.slice(offset) + name;
      const answer = answerOf(versions, (rules) =>
        doubtful ? rules.reincludes(name, isFolder) : rules.ignores(path, isFolder),
      );
      if (answer !== undefined) return answer;
    }
    return false;
  }

  readonly #files = once((): readonly IgnoreFile[] | "ignored" => {
    const { real, path, inherited } = this.#place;
    const { paths } = this.#walk;
    const above = inherited();
    if (above === "ignored" || !paths.mayHold(real, ".gitignore")) return above;
    const file = joinPath(real, ".gitignore");
    return [...readIgnoreFile(this.#walk, file, path.length, paths.kind(file) === "link"), ...above];
  });
}

const kindOf = (node: PathTree<TrackedFile> | TrackedFile): Entry["kind"] =>
  node instanceof Map ? "folder" : node.kind;

/** The index does not list the files of a folder that it holds as one entry. */
function trackedInside(node: PathTree<TrackedFile> | TrackedFile | undefined): Place["tracked"] {
  if (node instanceof Map) return node;
  return node?.kind === "folder" ? "unreadable" : NOTHING;
}

function readIgnoreFile({ files, tree }: GitWalk, file: string, offset: number, doubtful: boolean): IgnoreFile[] {
  const versions = files.read(file, "git", tree.line);
  return versions.length ? [{ versions, offset, doubtful }] : [];
}
