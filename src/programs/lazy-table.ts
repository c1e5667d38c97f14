import type { Program } from "./spec.ts";

/** Each group of the catalog with the names of its programs, which have a space on both sides: `" sed gsed sd "`. */
type CatalogIndex = readonly (readonly [group: string, names: string])[];

/** The `require` that `src/bundle.ts` gives to a bundle. It runs another bundle of `dist/` and returns its exports. */
declare const require: (file: `${string}.bundle`) => { readonly entries: readonly Program[] };

/** Returns a lookup like that of `table.ts`, which loads a group only when one of its programs is asked for. */
export function lazyLookup(index: CatalogIndex): (name: string) => Program | undefined {
  const loaded = new Map<string, Program>();
  return (name) => {
    if (loaded.has(name) || name.includes(" ")) return loaded.get(name);
    const [group] = index.find(([, names]) => names.includes(` ${name} `)) ?? [];
    if (group === undefined) return undefined;
    for (const entry of require(`catalog-${group}.bundle`).entries)
      for (const entryName of entry.names.split(/\s+/)) loaded.set(entryName, entry);
    return loaded.get(name);
  };
}
