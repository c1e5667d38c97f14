import { once } from "../util/memoise.ts";
import { Edges } from "./edges.ts";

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
const EFFORT_TO_READ = 4;
const EFFORT_TO_SEARCH = 4;

export const escapeGlob = (text: string): string => text.replace(/[\\*?[\]!^-]/g, "\\$&");

export function hasWildcard(pattern: string): boolean {
  const bare = pattern.replace(/\\./gs, "_");
  return /[*?]/.test(bare) || (bare.includes("[") && bare.lastIndexOf("]") > bare.indexOf("[") + 1);
}

let effort = 0;

/** The work of all globs so far, in comparisons of a character. By it, a caller can ration patterns that it cannot see. */
export const globEffort = (): number => effort;

/** A shell pattern: `*`, `?`, `[…]` and backslash escapes. `/` is an ordinary character. It never backtracks. */
export class Glob {
  readonly #steps: Step[];
  readonly #ignoreCase: boolean;
  readonly #edges: Edges;
  /** Its longest stretch of plain characters, which turns away most names that the edges let by. */
  readonly #core: string;

  constructor(pattern: string, { ignoreCase = false } = {}) {
    this.#ignoreCase = ignoreCase;
    const tokens: string[] = (ignoreCase ? pattern.toLowerCase() : pattern).match(TOKEN) ?? [];
    this.#steps = tokens.filter((token, index) => token !== "*" || tokens[index - 1] !== "*").map(stepFor);
    const literals = tokens
      .map((token) => (/^[^*?]$/.test(token) ? token : "*"))
      .join("")
      .split("*");
    this.#edges = new Edges(literals);
    this.#core = literals.reduce((longest, one) => (one.length > longest.length ? one : longest));
    effort += EFFORT_TO_READ * (pattern.length + 1);
  }

  matches(text: string): boolean {
    const subject = this.#ignoreCase ? text.toLowerCase() : text;
    effort++;
    if (!this.#edges.admit(subject)) return false;
    effort += EFFORT_TO_SEARCH;
    return subject.includes(this.#core) && matchedLengths(this.#steps, subject).at(-1) === subject.length;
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

/** Whether any of some patterns matches. They are read at the first question, which for most files never comes. */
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
  if (token.length > 2 && token.startsWith("[")) return bracket(token.slice(1, -1));
  const wanted = token.length > 1 && token.startsWith("\\") ? token.slice(1) : token;
  return (char) => char === wanted;
}

function bracket(inside: string): Step {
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

function matchedLengths(steps: readonly Step[], chars: Iterable<string>): number[] {
  const lengths: number[] = [];
  let positions = reach(steps, [], 0);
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
    if (step === STAR) reach(steps, next, position);
    else if (step?.(char)) reach(steps, next, position + 1);
  }
  return next;
}

/** Adds a position, and those that stars let it skip to, to an ascending list. */
function reach(steps: readonly Step[], positions: number[], from: number): number[] {
  if (from <= (positions.at(-1) ?? -1)) return positions;
  positions.push(from);
  for (let position = from; steps[position] === STAR; position++) positions.push(position + 1);
  return positions;
}
