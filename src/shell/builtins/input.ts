import type { Cause } from "../../effects/effect.ts";
import {
  asOneWord,
  isArbitrary,
  isKnown,
  isListing,
  UNKNOWN_NUMBER,
  UNKNOWN_TEXT,
} from "../../effects/placeholders.ts";
import type { Arguments } from "../../programs/arguments.ts";
import { printfOutput } from "../../programs/helpers/printing.ts";
import { runProgram } from "../commands/program.ts";
import { recordBuiltin } from "../commands/runs.ts";
import type { Cursor } from "../cursor.ts";
import { assign, parseAssignment } from "../execute/assignment.ts";
import { evalCode } from "../execute/nested-code.ts";
import { MAX_ALTERNATIVES } from "../limits.ts";
import { withStatus } from "../state/alternatives.ts";
import type { Shell, Status } from "../state/shell.ts";
import { UNKNOWN_ITEMS } from "../state/variables.ts";
import { evalVariableName } from "../words/arithmetic.ts";
import { splitKeepingSeparators } from "../words/pieces.ts";
import { argumentsOf, type Builtin } from "./builtin.ts";

/** Assigns to a variable whose name is an argument. */
function store(cursor: Cursor, shell: Shell, name: string, value: string | readonly string[], cause: Cause): void {
  cursor.analysis.valuesAreExact = false;
  const assignment = parseAssignment(`${name}=`);
  if (assignment && isKnown(name)) assign(cursor, shell, { ...assignment, value }, cause);
  else evalVariableName(cursor, shell, name, cause);
}

/** The lines of the input, or `undefined` if they are unknown. */
function linesOf(text: string, delimiter = "\n"): string[] | undefined {
  if (isArbitrary(text)) return undefined;
  // A listing is always stored as lines, whatever delimiter the program was told to print.
  const lines = text.split(isKnown(text) ? delimiter.slice(0, 1) || "\0" : /[\n\0]/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

/** The position in the input is not tracked, so `read` may get any of its lines, or reach its end. */
export const read: Builtin = (cursor, shell, command) => {
  const args = argumentsOf(command, "-r -s -e -E", "-a -d -i -n -N -p -t -u");
  const { text, partlyRead } = shell.stdin;
  const isUntracked = args.has("-n -N -u") || (!args.has("-r") && text.includes("\\"));
  const lines = isUntracked ? undefined : linesOf(text, args.value("-d"));
  const distinct = [...new Set(lines ?? [UNKNOWN_TEXT])];
  const hasOneResult = !partlyRead && distinct.length === 1 && isKnown(text) && text.endsWith("\n");
  if (args.has("-n -N") || (args.has("-d") && !isListing(text))) shell.stdin = { text: UNKNOWN_TEXT };
  shell.markInputRead();
  const afterReading = (line: string, status?: Status): Shell =>
    assignFields(cursor, shell.clone({ status }), args, line, command.cause);
  const shells = (distinct.length < MAX_ALTERNATIVES ? distinct : [UNKNOWN_TEXT]).map((line) => afterReading(line));
  return hasOneResult || !lines ? shells : [...shells, afterReading("", "failed")];
};

function assignFields(cursor: Cursor, shell: Shell, args: Arguments, line: string, cause: Cause): Shell {
  cursor.budget.spend(args.operands.length);
  const array = args.value("-a");
  const { separators } = shell;
  if (array) store(cursor, shell, array, fieldsIn(line, separators, Number.POSITIVE_INFINITY), cause);
  else if (!args.operands.length) store(cursor, shell, "REPLY", line, cause);
  const fields = array ? [] : fieldsIn(line, separators, args.operands.length || 1);
  for (const [index, name] of args.operands.entries())
    store(cursor, shell, name, asOneWord(fields[index] ?? (isArbitrary(line) ? UNKNOWN_TEXT : "")), cause);
  return shell;
}

/** Splits a line into at most `count` fields, of which the last takes the rest. */
function fieldsIn(line: string, separators: string, count: number): string[] {
  const segments = splitKeepingSeparators(line, separators);
  if (segments[0] === "" && segments[1]?.trim() === "") segments.splice(0, 2);
  if (segments.length === 1 && segments[0] === "") return [];
  if (segments.at(-1) === "") {
    // A final separator is dropped, unless the last field takes several. Then it stays, without its blanks.
    const [separator = ""] = segments.splice(-2);
    if (segments.length >= 2 * count && separator.trim()) segments.push(separator.trimEnd());
  }
  const whole = segments.splice(0, 2 * (count - 1)).filter((_, index) => index % 2 === 0);
  return segments.length ? [...whole, segments.join("")] : whole;
}

export const mapfile: Builtin = (cursor, shell, command) => {
  const args = argumentsOf(command, "-t", "-d -n -O -s -u -C -c");
  const lines = args.hasOnly("-t -d") ? linesOf(shell.input, args.value("-d")) : undefined;
  const callback = args.value("-C");
  shell.markInputRead();
  const shells = callback
    ? [shell, ...evalCode(cursor, shell.clone(), `${callback} ${UNKNOWN_NUMBER} "$_"`, command.cause)]
    : [shell];
  const items = lines?.map((line) => (args.has("-t") || !isKnown(line) ? line : `${line}\n`));
  for (const one of shells) store(cursor, one, args.operands[0] ?? "MAPFILE", items ?? UNKNOWN_ITEMS, command.cause);
  return shells.flatMap((one) => withStatus(one, "ok"));
};

export const getopts: Builtin = (cursor, shell, { words, cause }) => {
  store(cursor, shell, words[2] ?? "_", UNKNOWN_TEXT, cause);
  shell.set("OPTARG", [UNKNOWN_TEXT]);
  return withStatus(shell, undefined);
};

export const wait: Builtin = (cursor, shell, command) => {
  for (const name of argumentsOf(command, "-n -f", "-p").values("-p"))
    store(cursor, shell, name, UNKNOWN_NUMBER, command.cause);
  return withStatus(shell, undefined);
};

export const printf: Builtin = (cursor, shell, command) => {
  const args = argumentsOf(command, "", "-v");
  const name = args.value("-v");
  if (/%\d*n/.test(args.operands[0] ?? "")) cursor.recordUnknown(command.cause, "printf's %n assigns to a variable");
  if (name === undefined) return runProgram(cursor, shell, command);
  recordBuiltin(cursor, command);
  store(cursor, shell, name, asOneWord(printfOutput(args.operands)).replaceAll("\0", UNKNOWN_TEXT), command.cause);
  return withStatus(shell, "ok");
};
