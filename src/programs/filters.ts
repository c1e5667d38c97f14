import type { Tree, TreeEntry } from "../effects/effect.ts";
import { Glob } from "../text/glob.ts";
import { once } from "../thrift/remembering.ts";
import type { Filter } from "./deeds.ts";
import type { Usage } from "./form.ts";

/** The last filter that matches decides. A file that none matches is taken, unless the first filter is an include. */
export function filteredTree(filters: readonly Filter[], { skips, followsLinks, leaveOut }: Usage): Tree {
  const compiled = once(() => filters.map((filter) => ({ ...filter, matches: matcher(filter.glob) })));
  const forFiles = once(() => compiled().filter(({ on }) => on !== "folders"));
  const forFolders = once(() => compiled().filter(({ on }) => on !== "files"));
  const enters = (folder: TreeEntry): boolean => forFolders().findLast(({ matches }) => matches(folder))?.keep ?? true;
  const takes = (entry: TreeEntry): boolean | "insists" => {
    if (entry.kind === "folder") return enters(entry);
    const filter = forFiles().findLast(({ matches }) => matches(entry));
    if (!filter) return !forFiles()[0]?.keep;
    return filter.keep && "insists";
  };
  return { takes, enters, skips, followsLinks, leaveOut };
}

function matcher(pattern: string): (entry: TreeEntry) => boolean {
  const trimmed = pattern.replace(/^(?:\*\*\/)+/, "").replace(/(?<=.)\/$/, "");
  if (!trimmed.includes("/")) {
    const glob = new Glob(trimmed);
    return ({ name }) => glob.matches(name);
  }
  const anywhere = pattern.startsWith("**/") ? "*/" : "/";
  const glob = new Glob(anywhere + trimmed.replace(/^\.?\//, "").replaceAll("/**/", "/*"));
  return ({ path }) => glob.matches(`/${path}`);
}
