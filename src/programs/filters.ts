import type { TreeEntry, TreeFilter } from "../effects/effect.ts";
import { Glob } from "../text/glob.ts";
import { once } from "../util/memoise.ts";
import type { Filter } from "./actions.ts";
import type { Usage } from "./spec.ts";

/** The last filter that matches decides. A file that none matches is taken, unless the first filter is an include. */
export function filteredTree(filters: readonly Filter[], { skips, followsLinks, exclusionHint }: Usage): TreeFilter {
  const compiled = once(() => filters.map((filter) => new CompiledFilter(filter)));
  const forFiles = once(() => compiled().filter(({ appliesTo }) => appliesTo !== "folders"));
  const forFolders = once(() => compiled().filter(({ appliesTo }) => appliesTo !== "files"));
  const descendsInto = (folder: TreeEntry): boolean =>
    forFolders().findLast((filter) => filter.matches(folder))?.include ?? true;
  const selects = (entry: TreeEntry): boolean | "forced" => {
    if (entry.kind === "folder") return descendsInto(entry);
    const last = forFiles().findLast((filter) => filter.matches(entry));
    if (!last) return !forFiles()[0]?.include;
    return last.include && "forced";
  };
  return { selects, descendsInto, skips, followsLinks, exclusionHint };
}

/** A glob with a slash in it is matched against the path, and any other glob against the name. */
class CompiledFilter {
  readonly include: boolean;
  readonly appliesTo: Filter["appliesTo"];
  readonly #byPath: boolean;
  readonly #glob: Glob;

  constructor({ glob, include, appliesTo }: Filter) {
    const trimmed = glob.replace(/^(?:\*\*\/)+/, "").replace(/(?<=.)\/$/, "");
    const anywhere = glob.startsWith("**/") ? "*/" : "/";
    this.include = include;
    this.appliesTo = appliesTo;
    this.#byPath = trimmed.includes("/");
    this.#glob = new Glob(this.#byPath ? anywhere + trimmed.replace(/^\.?\//, "").replaceAll("/**/", "/*") : trimmed);
  }

  matches({ name, path }: TreeEntry): boolean {
    return this.#glob.matches(this.#byPath ? `/${path}` : name);
  }
}
