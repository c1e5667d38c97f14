import type { TreeEntry, TreeFilter } from "../effects/effect.ts";
import { Glob } from "../text/glob.ts";
import { once } from "../util/memoise.ts";
import type { Filter } from "./actions.ts";
import type { Usage } from "./spec.ts";

/** The last filter that matches decides. A file that none matches is taken, unless the first filter is an include. */
export function filteredTree(filters: readonly Filter[], { skips, followsLinks, exclusionHint }: Usage): TreeFilter {
  const sieves = once(() => filters.map((filter) => new Sieve(filter)));
  const forFiles = once(() => sieves().filter(({ on }) => on !== "folders"));
  const forFolders = once(() => sieves().filter(({ on }) => on !== "files"));
  const descendsInto = (folder: TreeEntry): boolean =>
    forFolders().findLast((sieve) => sieve.matches(folder))?.keep ?? true;
  const selects = (entry: TreeEntry): boolean | "forced" => {
    if (entry.kind === "folder") return descendsInto(entry);
    const last = forFiles().findLast((sieve) => sieve.matches(entry));
    if (!last) return !forFiles()[0]?.keep;
    return last.keep && "forced";
  };
  return { selects, descendsInto, skips, followsLinks, exclusionHint };
}

/** A filter whose pattern has been read. With a slash in it, it is held against the path, and else against the name. */
class Sieve {
  readonly keep: boolean;
  readonly on: Filter["on"];
  readonly #byPath: boolean;
  readonly #glob: Glob;

  constructor({ glob, keep, on }: Filter) {
    const trimmed = glob.replace(/^(?:\*\*\/)+/, "").replace(/(?<=.)\/$/, "");
    const anywhere = glob.startsWith("**/") ? "*/" : "/";
    this.keep = keep;
    this.on = on;
    this.#byPath = trimmed.includes("/");
    this.#glob = new Glob(this.#byPath ? anywhere + trimmed.replace(/^\.?\//, "").replaceAll("/**/", "/*") : trimmed);
  }

  matches({ name, path }: TreeEntry): boolean {
    return this.#glob.matches(this.#byPath ? `/${path}` : name);
  }
}
