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
import { formatted } from "../../programs/helpers/printing.ts";
import { withStatus } from "../alternatives.ts";
import { assign, settingIn } from "../assignment.ts";
import { evaluate } from "../evaluation.ts";
import { MAX_ALTERNATIVES } from "../limits.ts";
import { runProgram } from "../program.ts";
import { recordBuiltin } from "../runs.ts";
import type { Shell, Status } from "../shell.ts";
import { UNKNOWN_ITEMS } from "../variables.ts";
import type { Walk } from "../walk.ts";
import { reckonSubscript } from "../words/arithmetic.ts";
import { split } from "../words/pieces.ts";
import { argumentsOf, type Builtin } from "./builtin.ts";

/** Assigns to a variable whose name is an argument. */
function store(walk: Walk, shell: Shell, name: string, value: string | readonly string[], cause: Cause): void {
  walk.line.valuesAreExact = false;
  const setting = settingIn(`${name}=`);
  if (setting && isKnown(name)) assign(walk, shell, { ...setting, value }, cause);
  else reckonSubscript(walk, shell, name, cause);
}

/** The lines of the input, if they can be told. */
function linesOf(text: string, delimiter = "\n"): string[] | undefined {
  if (isArbitrary(text)) return undefined;
  // A listing is kept as lines, whatever it was printed with.
  const lines = text.split(isKnown(text) ? delimiter.slice(0, 1) || "\0" : /[\n\0]/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

/** How far the input has been read is not followed: `read` may get any of its lines, or its end. */
export const read: Builtin = (walk, shell, call) => {
  const args = argumentsOf(call, "-r -s -e -E", "-a -d -i -n -N -p -t -u");
  const partial = args.has("-n -N -u") || (!args.has("-r") && shell.stdin.text.includes("\\"));
  const lines = partial ? undefined : linesOf(shell.stdin.text, args.value("-d"));
  const distinct = [...new Set(lines ?? [UNKNOWN_TEXT])];
  const once =
    !shell.stdin.begun && distinct.length === 1 && isKnown(shell.stdin.text) && shell.stdin.text.endsWith("\n");
  if (args.has("-n -N") || (args.has("-d") && !isListing(shell.stdin.text))) shell.stdin = { text: UNKNOWN_TEXT };
  shell.beginInput();
  const reading = (line: string, status?: Status): Shell => fill(walk, shell.fork({ status }), args, line, call.cause);
  const got = (distinct.length < MAX_ALTERNATIVES ? distinct : [UNKNOWN_TEXT]).map((line) => reading(line));
  return once || !lines ? got : [...got, reading("", "failed")];
};

function fill(walk: Walk, shell: Shell, args: Arguments, line: string, cause: Cause): Shell {
  walk.line.spend(args.operands.length);
  const array = args.value("-a");
  const separators = shell.items("IFS")?.[0] ?? " \t\n";
  if (array) store(walk, shell, array, fieldsIn(line, separators, Number.POSITIVE_INFINITY), cause);
  else if (!args.operands.length) store(walk, shell, "REPLY", line, cause);
  const fields = array ? [] : fieldsIn(line, separators, args.operands.length || 1);
  for (const [index, name] of args.operands.entries()) {
    store(walk, shell, name, asOneWord(fields[index] ?? (isArbitrary(line) ? UNKNOWN_TEXT : "")), cause);
  }
  return shell;
}

/** Splits a line into at most `count` fields, of which the last takes the rest. */
function fieldsIn(line: string, separators: string, count: number): string[] {
  const stretches = split(line, separators);
  if (stretches[0] === "" && stretches[1]?.trim() === "") stretches.splice(0, 2);
  if (stretches.length === 1 && stretches[0] === "") return [];
  if (stretches.at(-1) === "") {
    // A final separator ends the last field. It stays only in a rest of several fields, and then without its blanks.
    const [separator = ""] = stretches.splice(-2);
    if (stretches.length >= 2 * count && separator.trim()) stretches.push(separator.trimEnd());
  }
  const whole = stretches.splice(0, 2 * (count - 1)).filter((_, index) => index % 2 === 0);
  return stretches.length ? [...whole, stretches.join("")] : whole;
}

export const mapfile: Builtin = (walk, shell, call) => {
  const args = argumentsOf(call, "-t", "-d -n -O -s -u -C -c");
  const lines = args.hasOnly("-t -d") ? linesOf(shell.input, args.value("-d")) : undefined;
  const callback = args.value("-C");
  shell.beginInput();
  const shells = callback
    ? [shell, ...evaluate(walk, shell.fork(), `${callback} ${UNKNOWN_NUMBER} "$_"`, call.cause)]
    : [shell];
  const items = lines?.map((line) => (args.has("-t") || !isKnown(line) ? line : `${line}\n`));
  for (const one of shells) store(walk, one, args.operands[0] ?? "MAPFILE", items ?? UNKNOWN_ITEMS, call.cause);
  return shells.flatMap((one) => withStatus(one, "ok"));
};

export const getopts: Builtin = (walk, shell, { words, cause }) => {
  store(walk, shell, words[2] ?? "_", UNKNOWN_TEXT, cause);
  shell.set("OPTARG", [UNKNOWN_TEXT]);
  return withStatus(shell, undefined);
};

export const wait: Builtin = (walk, shell, call) => {
  for (const name of argumentsOf(call, "-n -f", "-p").values("-p"))
    store(walk, shell, name, UNKNOWN_NUMBER, call.cause);
  return withStatus(shell, undefined);
};

export const printf: Builtin = (walk, shell, call) => {
  const args = argumentsOf(call, "", "-v");
  const name = args.value("-v");
  if (/%\d*n/.test(args.operands[0] ?? "")) walk.unknown(call.cause, "printf's %n assigns to a variable");
  if (name === undefined) return runProgram(walk, shell, call);
  recordBuiltin(walk, call);
  store(walk, shell, name, asOneWord(formatted(args.operands)).replaceAll("\0", UNKNOWN_TEXT), call.cause);
  return withStatus(shell, "ok");
};
