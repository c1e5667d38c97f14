import type { Arguments } from "../../programs/arguments.ts";
import { optionTable, parseArguments } from "../../programs/option-parser.ts";
import type { Shell } from "../shell.ts";
import type { Call, Walk } from "../walk.ts";

/** Does to the shell what the builtin would, and returns the ways that it may stand afterwards. */
export type Builtin = (walk: Walk, shell: Shell, call: Call) => Shell[];

export function argumentsOf({ words }: Call, flags: string, values = ""): Arguments {
  return parseArguments(words.slice(1), {
    table: optionTable({ names: "", flags, values }),
    wholeOptions: false,
    inOrder: true,
  });
}
