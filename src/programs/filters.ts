import type { TreeEntry, TreeFilter } from "../effects/effect.ts";
import { anyGlob } from "../text/glob.ts";
import { expandBraces, isPortable, widestName } from "../text/portable-globs.ts";
import { once } from "../util/memoise.ts";
import type { Filter } from "./actions.ts";
import type { Usage } from "./spec.ts";

/**
 * The filters of `grep`, `diff` and their like, which are matched against names. The last one that matches decides. A
 * file that none matches is taken, unless the first filter is an include.
 */
export function filteredTree(filters: readonly Filter[], { skips, followsLinks, exclusionHint }: Usage): TreeFilter {
  const compiled = once(() => filters.map((filter) => ({ ...filter, matches: matcherOf(filter) })));
  const forFiles = once(() => compiled().filter(({ appliesTo }) => appliesTo !== "folders"));
  const forFolders = once(() => compiled().filter(({ appliesTo }) => appliesTo !== "files"));
  const descendsInto = ({ name }: TreeEntry): boolean =>
    forFolders().findLast((filter) => filter.matches(name))?.include ?? true;
  const selects = (entry: TreeEntry): boolean => {
    if (entry.kind === "folder") return descendsInto(entry);
    return forFiles().findLast((filter) => filter.matches(entry.name))?.include ?? !forFiles()[0]?.include;
  };
  return { selects, descendsInto, skips, followsLinks, exclusionHint };
}

/** Some versions hold a glob against the whole path too, and some know braces. That can only include more. */
function matcherOf({ glob, include, appliesTo }: Filter): (name: string) => boolean {
  const pattern = appliesTo === "folders" ? glob.replace(/\/$/, "") : glob;
  const globs = include
    ? [...expandBraces(pattern).map(widestName), ...(pattern.includes("{") ? [pattern] : [])]
    : [pattern].filter(isPortable);
  const matches = anyGlob(() => globs);
  // The locale decides whether `?` stands for a character or for a byte.
  return pattern.includes("?") ? (name) => (/[^ -~]/.test(name) ? include : matches(name)) : matches;
}
