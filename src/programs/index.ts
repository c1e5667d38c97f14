import type { Program } from "./spec.ts";
import { entryNamed } from "./table.ts";

/** Its arguments are guessed at, and its first operand is taken for a subcommand or task. */
const UNKNOWN: Program = { names: "", task: 1 };

/** A version at the end of a name, as in `python3.12`, makes no other program. Nor does the file system of `mkfs.x`. */
export const programNamed = (name: string): Program =>
  entryNamed(name) ?? entryNamed(name.replace(/(?<=^mkfs)\..*|(?<=^newfs)_.*|-?\d[\d.]{0,8}$/, "")) ?? UNKNOWN;
