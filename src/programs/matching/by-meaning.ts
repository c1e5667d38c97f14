import { bestOf, type Match } from "../../effects/effect.ts";
import { isKnown } from "../../effects/placeholders.ts";
import { type Invocation, invocationOf } from "../invocation.ts";
import type { Program } from "../spec.ts";
import { matchByOptions, namesOwnOptions, wordsOfPattern } from "./by-options.ts";
import type { Matcher, Reading, Readings } from "./hints.ts";
import { matchUnlistedOptions, withTaskFirst } from "./unlisted-options.ts";

export interface ParsedCommand {
  readonly program: Program;
  /** Every name by which a rule can call the program. */
  readonly names: readonly string[];
  readonly words: readonly string[];
  readonly invocation: Invocation;
  readonly readings: readonly Readings[];
}

/** Matches the pattern of an ask or a deny against what a command means, however its arguments are written. */
export function matchByMeaning(command: ParsedCommand, pattern: string, match: Matcher, base?: string): Match {
  const { program, names, words, invocation } = command;
  const [first = ""] = wordsOfPattern(pattern);
  const isNamed = names.some((name) => isKnown(name) && !name.includes(" ") && match(first, name) === "yes");
  if (!isNamed && !startsInArguments(pattern, first, words)) return "no";
  const own = isNamed ? matchArguments(program, invocation, pattern, match) : "no";
  if (own === "yes") return own;

  const matchReading = (reading: Reading): Match => {
    const texts = names.map((name) => match(pattern, [name, ...reading.words].join(" ")));
    const parsed = isNamed && invocationOf(program, reading.words);
    const answer = bestOf(parsed ? [...texts, matchArguments(program, parsed, pattern, match, reading)] : texts);
    return answer === "yes" && !reading.certain ? "maybe" : answer;
  };
  const readings = command.readings.flatMap((readingsFor) => readingsFor(pattern, match, base));
  const reordered = (isNamed ? [{ words, certain: true }, ...readings] : []).flatMap((reading) =>
    withTaskFirst(reading.words, invocation, pattern, match).map((one) => ({
      ...one,
      certain: one.certain && reading.certain,
    })),
  );
  return bestOf([own, ...readings.map(matchReading), ...reordered.map(matchReading)]);
}

/** Whether a pattern's first word reaches past the program's name, as in `*push*main*`, or is a path between stars. */
const startsInArguments = (pattern: string, first: string, words: readonly string[]): boolean =>
  first.includes("*") && (first === pattern || first.split("*").some((part) => part && words.includes(part)));

function matchArguments(
  program: Program,
  invocation: Invocation,
  pattern: string,
  match: Matcher,
  reading?: Reading,
): Match {
  const { subcommands, args } = invocation;
  if (!program.names) return matchUnlistedOptions(args.words, pattern, match);
  const answer = matchByOptions(program, invocation, pattern, match, reading?.anyOptions);
  if (answer !== "no" || args.beforeDashes !== undefined || namesOwnOptions(program, pattern)) return answer;
  // The options of a script are operands of its interpreter.
  return matchUnlistedOptions([...subcommands, ...args.operands], pattern, match);
}
