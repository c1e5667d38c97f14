import type { Arguments } from "../../programs/arguments.ts";
import { optionTable, parseArguments } from "../../programs/option-parser.ts";
import { memoised } from "../../util/memoise.ts";
import type { Shell } from "../shell.ts";
import type { Call, Walk } from "../walk.ts";

/** Does to the shell what the builtin would, and returns the ways that it may stand afterwards. */
export type Builtin = (walk: Walk, shell: Shell, call: Call) => Shell[];

const tableOf = memoised((flags: string) => memoised((values: string) => optionTable({ names: "", flags, values })));

export const argumentsOf = ({ words }: Call, flags: string, values = ""): Arguments =>
  parseArguments(words.slice(1), { table: tableOf(flags)(values), wholeOptions: false, inOrder: true });
