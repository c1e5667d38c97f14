// Guesses about the options that the program table does not list: those of an unknown program, or of a script.
import type { Match } from "../../effects/effect.ts";
import { type Invocation, invocationOf, optionsOf } from "../invocation.ts";
import type { Program } from "../spec.ts";
import { matchByOptions, wordsOfPattern } from "./by-options.ts";
import type { Matcher, Reading } from "./hints.ts";

const WHOLE_WORDS: Program = { names: "", singleDashOptions: true };
const CLUSTERS: Program = { names: "" };

const isOption = (word: string): boolean => /^--?[^-]/.test(word);
const nameOf = (word: string): string => word.split("=", 1)[0] ?? "";

/** Matches options in any order. `-xf` might be `-x -f`, while a word as long as `-config` is taken for one option. */
export function matchUnlistedOptions(words: readonly string[], pattern: string, match: Matcher): Match {
  if (!wordsOfPattern(pattern).some(isOption) || !words.some(isOption)) return "no";
  const answer = matchByOptions(WHOLE_WORDS, invocationOf(WHOLE_WORDS, words), pattern, match);
  if (answer !== "no") return answer;
  const short = words.filter((word) => !/^-[a-zA-Z]{5}/.test(word));
  return matchByOptions(CLUSTERS, invocationOf(CLUSTERS, short), pattern, match) === "no" ? "no" : "maybe";
}

/**
 * The arguments without the unlisted options that stand before the words which a pattern names. Such an option may or
 * may not take the next word as its value. One that the pattern names too is moved to the end.
 */
export function withTaskFirst(
  words: readonly string[],
  invocation: Invocation,
  pattern: string,
  match: Matcher,
): Reading[] {
  const named = wordsOfPattern(pattern).filter((word, index) => index > 0 && /\w/.test(word));
  if (!named.some((word) => !isOption(word))) return [];
  const isUnlisted = unlistedOptionsOf(invocation);
  const first = words.findIndex(isUnlisted);
  if (first < 0) return [];
  const isNamed = (word: string): boolean => named.some((part) => match(nameOf(part), nameOf(word)) === "yes");
  const end = words.findLastIndex((word) => !isOption(word) && isNamed(word));
  if (end < first) return [];
  const head = words.slice(0, end);
  const certain = head.every((word) => !isUnlisted(word) || word.includes("="));
  const mayBeValue = (word: string, before = ""): boolean =>
    isUnlisted(before) && !before.includes("=") && !isOption(word);
  const without = (isValue: (word: string) => boolean): Reading => {
    const optionAt = (word: string, index: number): string | undefined => {
      if (isUnlisted(word)) return word;
      return mayBeValue(word, head[index - 1]) && isValue(word) ? head[index - 1] : undefined;
    };
    const options = head.map(optionAt);
    const moved = head.filter((_, index) => options[index] && isNamed(options[index]));
    return { words: [...head.filter((_, index) => !options[index]), ...words.slice(end), ...moved], certain };
  };
  return certain ? [without(() => false)] : [() => false, () => true, (word: string) => !isNamed(word)].map(without);
}

/** Two things count as such an option too: `NAME=value`, and an option whose value is optional, as in `make -j 4`. */
function unlistedOptionsOf(invocation: Invocation): (word: string) => boolean {
  const listed = new Set(
    optionsOf(invocation).flatMap(({ spec, name, values }) =>
      spec && (!spec.attachedOnly || values.length) ? [name] : [],
    ),
  );
  const assignments = new Set(invocation.args.operands.filter((word) => /^[A-Z_][A-Z\d_]*=/.test(word)));
  return (word) =>
    assignments.has(word) || (isOption(word) && !listed.has(nameOf(word)) && !listed.has(word.slice(0, 2)));
}
