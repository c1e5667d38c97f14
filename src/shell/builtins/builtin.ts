import type { Arguments } from "../../programs/arguments.ts";
import { optionTable, parseArguments } from "../../programs/option-parser.ts";
import { memoise } from "../../util/memoise.ts";
import type { Command, Cursor } from "../cursor.ts";
import type { Shell } from "../state/shell.ts";

/** Changes the shell as the builtin would, and returns the states that it may be in afterwards. */
export type Builtin = (cursor: Cursor, shell: Shell, command: Command) => Shell[];

const tableOf = memoise((flags: string) => memoise((values: string) => optionTable({ names: "", flags, values })));

export const argumentsOf = ({ words }: Command, flags: string, values = ""): Arguments =>
  parseArguments(words.slice(1), { table: tableOf(flags)(values), singleDashOptions: false, optionsFirst: true });
