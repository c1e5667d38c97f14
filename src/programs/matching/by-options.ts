import { bestOf, type Match } from "../../effects/effect.ts";
import { startsUnknown } from "../../effects/placeholders.ts";
import { memoise } from "../../util/memoise.ts";
import { namesOf, type Option } from "../arguments.ts";
import { type Invocation, invocationOf, optionsOf } from "../invocation.ts";
import type { Program } from "../spec.ts";
import type { Matcher } from "./hints.ts";

/** A pattern's words, where an option between stars is a word of its own: `*--force*main` is `* --force* *main`. */
export const wordsOfPattern = memoise((pattern: string): readonly string[] =>
  pattern
    .replace(/\*(?=--?[a-zA-Z])/g, "* ")
    .replace(/( --?[a-zA-Z][\w-]*\*)(?=[\w./:]{3})/g, "$1 *")
    .split(/ +/),
);

/**
 * Parses a rule's pattern with the program's own grammar and compares it with a command's arguments, so that the order
 * and the synonyms of options do not matter. Options that the rule does not name are ignored if it has a wildcard for
 * them, or with `anyOptions`.
 */
export function matchByOptions(
  program: Program,
  command: Invocation,
  pattern: string,
  match: Matcher,
  anyOptions = false,
): Match {
  const { hasRoomForOptions, wanted, rest, isLost } = parsePattern(program)(pattern);
  if (isLost) return "no";
  const { operands, beforeDashes } = command.args;
  const words = match(rest, [PROGRAM, ...command.subcommands, ...operands].join(" "));
  if (words === "no") return words;
  const allowsOthers = anyOptions || hasRoomForOptions;
  const given = wanted.length || !allowsOthers ? optionsOf(command) : [];
  if (!allowsOthers && given.some((option) => !wanted.some((other) => matchOption(other, option, match) !== "no")))
    return "no";

  const absent: Match = operands.slice(0, beforeDashes).some(startsUnknown) ? "maybe" : "no";
  const answers = wanted.map((option) => bestOf([absent, ...given.map((other) => matchOption(option, other, match))]));
  answers.push(words);
  if (answers.includes("no")) return "no";
  return answers.includes("maybe") ? "maybe" : "yes";
}

/** Whether a pattern names options that the program itself reads, as opposed to a script that it runs. */
export const namesOwnOptions = (program: Program, pattern: string): boolean =>
  parsePattern(program)(pattern).wanted.length > 0;

/** Stands for the program's name, which has been matched already. */
const PROGRAM = "program";

interface WantedOption {
  readonly option: Option;
  /** Patterns for the names of the options that it stands for. */
  readonly names: readonly string[];
}

/** A pattern's options, and the rest of its words. */
const parsePattern = memoise((program: Program) =>
  memoise((pattern: string) => {
    const [first = "", ...others] = wordsOfPattern(pattern);
    // The star in `*--force` or `git*--force` also stands for the words between the program and the option.
    const words = first.endsWith("*") && !pattern.startsWith(`${first} `) ? ["*", ...others] : others;
    const rule = invocationOf(program, words.map(withoutClusterStar));
    const nonOptions = [PROGRAM, ...rule.subcommands, ...rule.args.operands];
    if (pattern.endsWith("*") && !nonOptions.at(-1)?.endsWith("*")) nonOptions.push("*");
    const withoutStars = words.map((word) => word.replace(/\*$/, ""));
    const listed = optionsOf(invocationOf(program, withoutStars)).flatMap(({ spec }) => spec?.names ?? []);
    return {
      // An entry may discard words that have no effect, as that of `test` does.
      isLost: /\w/.test(words.join("")) && !optionsOf(rule).length && !/\w/.test(nonOptions.slice(1).join("")),
      hasRoomForOptions: pattern.endsWith("*") || wordsOfPattern(pattern).slice(1).some(endsInStar) || words[0] === "*",
      wanted: optionsOf(rule).map((option): WantedOption => ({ option, names: namePatterns(option, listed) })),
      rest: nonOptions.join(" ").replace(/( \*(?= |$))+/g, " *"),
    };
  }),
);

const endsInStar = (word: string): boolean => word.endsWith("*");

/** In `-rf*` the star stands for more options, which a pattern that ends in a star allows anyway. */
const withoutClusterStar = (word: string): string => word.replace(/^(-[a-zA-Z]+)\*$/, "$1");

/** If `--pre` is an option, then `--pre*` is about that and `--pre-glob`, and not about the short form of `--pretty`. */
function namePatterns(option: Option, listed: readonly string[]): readonly string[] {
  const stem = option.name.slice(0, -1);
  return option.name.endsWith("*") && listed.includes(stem) ? [stem, `${stem}-*`] : namesOf(option);
}

function matchOption({ option, names }: WantedOption, given: Option, match: Matcher): Match {
  const nameMatch = bestOf([
    match(option.name, given.name),
    ...names.flatMap((pattern) => namesOf(given).map((name) => match(pattern, name))),
    !given.spec && mayAbbreviate(given.name, option.name) ? "maybe" : "no",
  ]);
  if (nameMatch === "no" || !option.values.length) return nameMatch;
  const valueMatch = match(option.values.join(" "), given.values.join(" "));
  return valueMatch === "yes" ? nameMatch : valueMatch;
}

/** Many programs take `--forc` for `--force`. But `--force` is more likely an option of its own than `--force-all`. */
const mayAbbreviate = (short: string, long: string): boolean =>
  /^--\w./.test(short) && long.startsWith(short) && /\w/.test(long[short.length] ?? "");
