import { bestOf, type Match } from "../effects/effect.ts";
import { startsUnknown } from "../effects/placeholders.ts";
import { memoised } from "../util/memoise.ts";
import { namesOf, type Option } from "./arguments.ts";
import { type Invocation, invocationOf } from "./invocation.ts";
import type { Program } from "./spec.ts";

type Matcher = (pattern: string, text: string) => Match;

/**
 * Reads a rule's pattern with the program's own grammar and compares it with a command, so that the order and the
 * synonyms of options do not matter. Options that the rule does not name are passed over if it has a wildcard for them.
 */
export function matchByOptions(
  program: Program,
  names: readonly string[],
  command: Invocation,
  pattern: string,
  match: Matcher,
): Match {
  const name = names.find((one) => !one.includes(" ") && pattern.startsWith(`${one} `));
  if (!name) return "no";
  const { open, wanted, rest } = readingOf(program)(pattern);
  const { operands, beforeDashes } = command.args;
  const words = match(name + rest, [name, ...command.subcommands, ...operands].join(" "));
  if (words === "no") return words;
  const given = wanted.length || !open ? optionsOf(command) : [];
  if (!open && given.some((option) => !wanted.some((other) => sameOption(other, option, match) !== "no"))) return "no";

  const absent: Match = operands.slice(0, beforeDashes).some(startsUnknown) ? "maybe" : "no";
  const answers = wanted.map((option) => bestOf([absent, ...given.map((other) => sameOption(option, other, match))]));
  answers.push(words);
  if (answers.includes("no")) return "no";
  return answers.includes("maybe") ? "maybe" : "yes";
}

/** A pattern's options, and the rest of its words after the program's name. */
const readingOf = memoised((program: Program) =>
  memoised((pattern: string) => {
    const words = pattern.split(/ +/).slice(1);
    const rule = invocationOf(program, words.map(withoutClusterStar));
    const plain = ["", ...rule.subcommands, ...rule.args.operands];
    if (pattern.endsWith("*") && !plain.at(-1)?.endsWith("*")) plain.push("*");
    const rest = plain.join(" ").replace(/( \*)+/g, " *");
    return { open: pattern.endsWith("*") || words.includes("*"), wanted: optionsOf(rule), rest };
  }),
);

/** In `-rf*` the star stands for more letters, which an open pattern passes over anyway. */
const withoutClusterStar = (word: string): string => word.replace(/^(-[a-zA-Z]+)\*$/, "$1");

const optionsOf = ({ globals, args }: Invocation): Option[] => [...new Set([...globals, ...args.options])];

function sameOption(wanted: Option, given: Option, match: Matcher): Match {
  const named = bestOf(namesOf(wanted).flatMap((pattern) => namesOf(given).map((name) => match(pattern, name))));
  if (named !== "yes" || !wanted.values.length) return named;
  return match(wanted.values.join(" "), given.values.join(" "));
}
