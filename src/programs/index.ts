import { lazyLookup } from "./lazy-table.ts";
import type { Program } from "./spec.ts";
import { findInTable } from "./table.ts";

/** JSON that `scripts/bundles.mjs` defines in the `check` and `hook` bundles only, which then leave the catalog out. */
declare const CATALOG_INDEX: string | undefined;

const findEntry = typeof CATALOG_INDEX === "string" ? lazyLookup(JSON.parse(CATALOG_INDEX)) : findInTable;

/** For a program without an entry, paths are guessed, and the first operand is taken for a subcommand or task. */
const UNKNOWN: Program = { names: "", task: 1 };

/** The entry for a program. A version (`python3.12`) or a file system (`mkfs.ext4`) after a known name is ignored. */
export const programNamed = (name: string): Program =>
  findEntry(name) ?? findEntry(name.replace(/(?<=^mkfs)\..*|(?<=^newfs)_.*|-?\d[\d.]{0,8}$/, "")) ?? UNKNOWN;
