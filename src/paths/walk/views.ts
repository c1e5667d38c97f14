import type { TreeFilter } from "../../effects/effect.ts";
import { memoise } from "../../util/memoise.ts";
import { type PathTree, pathTree } from "../git/path-tree.ts";
import { Repository } from "../git/repository.ts";
import { joinPath, relativeTo } from "../notation.ts";
import type { PathContext } from "../path-context.ts";
import { GitView } from "./git-view.ts";
import { IgnoreFiles } from "./ignore-files.ts";
import { SearchView } from "./search-view.ts";
import { type FolderView, plainView } from "./view.ts";

/** Each starts a process, so a line gets only a few. */
const MAX_QUERIES = 8;

type History = PathTree<{ readonly path: string }>;

/** Chooses how a program sees a folder. It reads each repository and ignore file once, for all the walks of a call. */
export class Views {
  readonly #paths: PathContext;
  readonly #files: IgnoreFiles;
  readonly #repositoryAt = memoise((top: string) => new Repository(this.#paths, top));
  readonly #histories = new Map<string, History | undefined>();

  constructor(paths: PathContext) {
    this.#paths = paths;
    this.#files = new IgnoreFiles(paths);
  }

  /** Git may see a folder in two ways at once: as it is now, and as it was in some commits. */
  of(root: string, tree: TreeFilter): FolderView[] {
    const { skips = [], history } = tree;
    const walk = { paths: this.#paths, files: this.#files, tree, repositoryAt: this.#repositoryAt };
    if (!skips.length && !tree.usesIndex) return [plainView(this.#paths, root)];
    if (skips.includes("hidden") || skips.includes("unsearched")) return [SearchView.at(walk, root)];
    const repository = this.repositoryAround(root);
    if (tree.line?.rewritten(joinPath(repository.gitFolder, "index")).length) return [plainView(this.#paths, root)];
    if (!history || !repository.isValid) return [GitView.at(walk, repository, root)];
    const listed = history.queries.map((query) => this.#history(repository, query));
    const path = relativeTo(repository.top, root, this.#paths.notation) ?? ".";
    const past = listed.flatMap((files) => (files ? [historyView(files, path)] : []));
    // Where git cannot say, any tracked file may have changed.
    if (past.length < listed.length)
      return [
        ...past,
        GitView.at(
          { ...walk, tree: { ...tree, skips: skips.filter((skip) => skip !== "unchanged") } },
          repository,
          root,
        ),
      ];
    return history.withWorkTree ? [...past, GitView.at(walk, repository, root)] : past;
  }

  /** Outside any repository, the line may be about to make the project one. */
  repositoryAround(folder: string): Repository {
    const paths = this.#paths;
    const around = paths.foldersAround(folder).filter((one) => paths.kind(joinPath(one, ".git")));
    const top = around.find((one) => this.#repositoryAt(one).isValid) ?? around[0];
    return this.#repositoryAt(top ?? (paths.contains(paths.realCwd, folder) ? paths.realCwd : folder));
  }

  #history({ gitFolder }: Repository, query: readonly string[]): History | undefined {
    const key = [gitFolder, ...query].join("\0");
    if (!this.#histories.has(key) && this.#histories.size < MAX_QUERIES) {
      const names = this.#paths.disk.listHistory(gitFolder, query);
      this.#histories.set(key, names && pathTree([...new Set(names)].map((path) => ({ path }))));
    }
    return this.#histories.get(key);
  }
}

function historyView(files: History, path: string): FolderView {
  let folder = files;
  for (const name of path === "." ? [] : path.split("/")) {
    const inner = folder.get(name);
    folder = inner instanceof Map ? inner : new Map();
  }
  return {
    entries: () => Array.from(folder, ([name, node]) => ({ name, kind: node instanceof Map ? "folder" : "file" })),
    skips: () => false,
    enter: (name) => historyView(folder, name),
  };
}
