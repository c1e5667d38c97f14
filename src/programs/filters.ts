import type { TreeEntry, TreeFilter } from "../effects/effect.ts";
import { Glob } from "../text/glob.ts";
import { once } from "../util/memoise.ts";
import type { Filter } from "./actions.ts";
import type { Usage } from "./spec.ts";

/** The last filter that matches decides. A file that none matches is taken, unless the first filter is an include. */
export function filteredTree(filters: readonly Filter[], { skips, followsLinks, exclusionHint }: Usage): TreeFilter {
  const compiled = once(() => filters.map(compileFilter));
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
function compileFilter(filter: Filter): Filter & { matches(entry: TreeEntry): boolean } {
  const trimmed = filter.glob.replace(/^(?:\*\*\/)+/, "").replace(/(?<=.)\/$/, "");
  const anywhere = filter.glob.startsWith("**/") ? "*/" : "/";
  const byPath = trimmed.includes("/");
  const glob = new Glob(byPath ? anywhere + trimmed.replace(/^\.?\//, "").replaceAll("/**/", "/*") : trimmed);
  return { ...filter, matches: ({ name, path }) => glob.matches(byPath ? `/${path}` : name) };
}
