import { bestOf, type Match } from "../effects/effect.ts";
import { startsUnknown } from "../effects/placeholders.ts";
import { memoise } from "../util/memoise.ts";
import { namesOf, type Option } from "./arguments.ts";
import { type Invocation, invocationOf, optionsOf } from "./invocation.ts";
import type { Program } from "./spec.ts";

type Matcher = (pattern: string, text: string) => Match;

/**
 * Parses a rule's pattern with the program's own grammar and compares it with a command, so that the order and the
 * synonyms of options do not matter. Options that the rule does not name are ignored if it has a wildcard for them.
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
  const { allowsOthers, wanted, rest } = parsePattern(program)(pattern);
  const { operands, beforeDashes } = command.args;
  const words = match(name + rest, [name, ...command.subcommands, ...operands].join(" "));
  if (words === "no") return words;
  const given = wanted.length || !allowsOthers ? optionsOf(command) : [];
  if (!allowsOthers && given.some((option) => !wanted.some((other) => matchOption(other, option, match) !== "no")))
    return "no";

  const absent: Match = operands.slice(0, beforeDashes).some(startsUnknown) ? "maybe" : "no";
  const answers = wanted.map((option) => bestOf([absent, ...given.map((other) => matchOption(option, other, match))]));
  answers.push(words);
  if (answers.includes("no")) return "no";
  return answers.includes("maybe") ? "maybe" : "yes";
}

/** A pattern's options, and the rest of its words after the program's name. */
const parsePattern = memoise((program: Program) =>
  memoise((pattern: string) => {
    const words = pattern.split(/ +/).slice(1);
    const rule = invocationOf(program, words.map(withoutClusterStar));
    const nonOptions = ["", ...rule.subcommands, ...rule.args.operands];
    if (pattern.endsWith("*") && !nonOptions.at(-1)?.endsWith("*")) nonOptions.push("*");
    const rest = nonOptions.join(" ").replace(/( \*)+/g, " *");
    return { allowsOthers: pattern.endsWith("*") || words.includes("*"), wanted: optionsOf(rule), rest };
  }),
);

/** In `-rf*` the star stands for more options, which a pattern that ends in a star allows anyway. */
const withoutClusterStar = (word: string): string => word.replace(/^(-[a-zA-Z]+)\*$/, "$1");

function matchOption(wanted: Option, given: Option, match: Matcher): Match {
  const nameMatch = bestOf(namesOf(wanted).flatMap((pattern) => namesOf(given).map((name) => match(pattern, name))));
  if (nameMatch !== "yes" || !wanted.values.length) return nameMatch;
  return match(wanted.values.join(" "), given.values.join(" "));
}
