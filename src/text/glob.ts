import { once } from "../util/memoise.ts";

const STAR = Symbol("*");
type Step = typeof STAR | ((char: string) => boolean);

const CLASSES: Record<string, RegExp> = {
  alnum: /[\p{L}\d]/u,
  alpha: /\p{L}/u,
  blank: /[ \t]/,
  digit: /\d/,
  lower: /\p{Ll}/u,
  punct: /[!-/:-@[-`{-~]/,
  space: /\s/,
  upper: /\p{Lu}/u,
  word: /\w/,
  xdigit: /[\da-f]/i,
};
const TOKEN = /\\.|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\]){0,256}\]|./gsu;
const MEMBER = /\[:(\w+):\]|\\?(.)(?:-\\?(.))?/gsu;
const EFFORT_TO_PARSE = 4;
const EFFORT_TO_SEARCH = 4;

export const escapeGlob = (text: string): string => text.replace(/[\\*?[\]!^-]/g, "\\$&");

export function hasWildcard(pattern: string): boolean {
  const bare = pattern.replace(/\\./gs, "_");
  return /[*?]/.test(bare) || (bare.includes("[") && bare.lastIndexOf("]") > bare.indexOf("[") + 1);
}

let effort = 0;

/** The work of all globs so far, in character comparisons. It lets a caller limit the globs inside a filter. */
export const globEffort = (): number => effort;

/** A shell pattern: `*`, `?`, `[…]` and backslash escapes. `/` is an ordinary character. It never backtracks. */
export class Glob {
  readonly #steps: Step[];
  readonly #ignoreCase: boolean;
  /** The codes of the characters that a match must start and end with, unless a wildcard stands there. */
  readonly #first: number | undefined;
  readonly #last: number | undefined;
  /** This and the two codes reject most texts early. That lowers `globEffort`, on which verdicts depend. */
  readonly #longestLiteral: string;

  constructor(pattern: string, { ignoreCase = false } = {}) {
    this.#ignoreCase = ignoreCase;
    const tokens: string[] = (ignoreCase ? pattern.toLowerCase() : pattern).match(TOKEN) ?? [];
    this.#steps = tokens.filter((token, index) => token !== "*" || tokens[index - 1] !== "*").map(stepFor);
    const literals = tokens
      .map((token) => (/^[^*?]$/.test(token) ? token : "*"))
      .join("")
      .split("*");
    this.#first = literals[0]?.[0]?.charCodeAt(0);
    this.#last = literals.at(-1)?.at(-1)?.charCodeAt(0);
    this.#longestLiteral = literals.reduce((longest, one) => (one.length > longest.length ? one : longest));
    effort += EFFORT_TO_PARSE * (pattern.length + 1);
  }

  matches(text: string): boolean {
    const subject = this.#ignoreCase ? text.toLowerCase() : text;
    effort++;
    if (this.#first !== undefined && subject.charCodeAt(0) !== this.#first) return false;
    if (this.#last !== undefined && subject.charCodeAt(subject.length - 1) !== this.#last) return false;
    effort += EFFORT_TO_SEARCH;
    return subject.includes(this.#longestLiteral) && matchedLengths(this.#steps, subject).at(-1) === subject.length;
  }

  /** The lengths of the beginnings of the text that match, shortest first. */
  prefixes(text: string): number[] {
    return matchedLengths(this.#steps, text);
  }

  /** The lengths of the endings of the text that match, shortest first. */
  suffixes(text: string): number[] {
    return matchedLengths(this.#steps.toReversed(), [...text].reverse());
  }
}

/** Tests whether any of the patterns matches. They are parsed on first use, which for most commands never comes. */
export function anyGlob(
  patterns: () => readonly string[],
  options?: { ignoreCase?: boolean },
): (text: string) => boolean {
  const globs = once(() => patterns().map((pattern) => new Glob(pattern, options)));
  return (text) => globs().some((glob) => glob.matches(text));
}

function stepFor(token: string): Step {
  if (token === "*") return STAR;
  if (token === "?") return () => true;
  if (token.length > 2 && token.startsWith("[")) return bracketStep(token.slice(1, -1));
  const wanted = token.length > 1 && token.startsWith("\\") ? token.slice(1) : token;
  return (char) => char === wanted;
}

function bracketStep(inside: string): Step {
  const negated = inside.length > 1 && /^[!^]/.test(inside);
  const members = [...inside.slice(negated ? 1 : 0).matchAll(MEMBER)];
  return (char) => {
    effort += members.length;
    const listed = members.some(([, name, from = "", to = from]) =>
      name ? (CLASSES[name]?.test(char) ?? true) : char >= from && char <= to,
    );
    return listed !== negated;
  };
}

/** Tracks every position in the pattern that the text so far can lead to, in place of backtracking. */
function matchedLengths(steps: readonly Step[], chars: Iterable<string>): number[] {
  const lengths: number[] = [];
  let positions = addPosition(steps, [], 0);
  let length = 0;
  for (const char of chars) {
    if (positions.at(-1) === steps.length) lengths.push(length);
    positions = advance(steps, positions, char);
    if (!positions.length) return lengths;
    length += char.length;
  }
  if (positions.at(-1) === steps.length) lengths.push(length);
  return lengths;
}

function advance(steps: readonly Step[], positions: readonly number[], char: string): number[] {
  const next: number[] = [];
  effort += positions.length;
  for (const position of positions) {
    const step = steps[position];
    if (step === STAR) addPosition(steps, next, position);
    else if (step?.(char)) addPosition(steps, next, position + 1);
  }
  return next;
}

/** Adds a position, and those that stars let it skip to, to an ascending list. */
function addPosition(steps: readonly Step[], positions: number[], from: number): number[] {
  if (from <= (positions.at(-1) ?? -1)) return positions;
  positions.push(from);
  for (let position = from; steps[position] === STAR; position++) positions.push(position + 1);
  return positions;
}
