import type { Match } from "../effects/effect.ts";
import { isHole, isKnown, NUMBER, WORDS } from "../effects/holes.ts";

/** Marks stand in for `*` and `?`, so that text put into a pattern, such as the home folder, stays text. */
export const ANY = "\uFFFF";
const ONE = "\uFFFE";

export const marked = (pattern: string): string => pattern.replace(/\*+/g, ANY).replaceAll("?", ONE);

/** Matches whole texts against one marked pattern, without backtracking. */
export class Wildcards {
  readonly #pattern: string;
  readonly #segments: readonly string[];

  constructor(pattern: string) {
    this.#pattern = pattern;
    this.#segments = pattern.split(ANY);
  }

  match(text: string): Match {
    if (this.#fits(text)) return "yes";
    return !isKnown(text) && this.#mightFit(text) ? "maybe" : "no";
  }

  /** Taking each segment at its first place leaves the most room for the rest. */
  #fits(text: string): boolean {
    const segments = this.#segments;
    let at = endOf(segments[0] ?? "", text, 0);
    if (segments.length === 1) return at === text.length;
    for (let index = 1; index < segments.length - 1 && at >= 0; index++)
      at = endOfFirst(segments[index] ?? "", text, at);
    if (at < 0) return false;
    const last = segments.at(-1) ?? "";
    // `?` takes one or two code units.
    const earliest = text.length - (last.includes(ONE) ? 2 : 1) * last.length;
    for (let start = text.length - last.length; start >= Math.max(at, earliest); start--) {
      if (endOf(last, text, start) === text.length) return true;
    }
    return false;
  }

  /** Follows every position in the pattern that some filling of the holes leads to. */
  #mightFit(text: string): boolean {
    // Unquoted unknown text may vanish, and take its blank along.
    const subjects = new Set([text, text.replaceAll(`${WORDS} `, WORDS).replace(/ \uFDD0+$/, "")]);
    return [...subjects].some((subject) => {
      let positions = this.#spread([0]);
      for (let at = 0; at < subject.length && positions.length; at++)
        positions = this.#advance(positions, subject[at] ?? "");
      return positions.at(-1) === this.#pattern.length;
    });
  }

  #advance(positions: readonly number[], char: string): number[] {
    if (isHole(char)) return this.#spread(positions, char);
    const next = positions.flatMap((position) => {
      const wanted = this.#pattern[position];
      if (wanted === ANY) return [position];
      return wanted === char || wanted === ONE ? [position + 1] : [];
    });
    return this.#spread(next);
  }

  /** Adds the positions that stars, and what a hole may hold, lead on to. */
  #spread(positions: readonly number[], hole?: string): number[] {
    const reached: number[] = [];
    for (const start of positions) {
      let position = start;
      if (position <= (reached.at(-1) ?? -1)) continue;
      reached.push(position);
      while (mayPass(this.#pattern[position], hole)) reached.push(++position);
    }
    return reached;
  }
}

function mayPass(wanted: string | undefined, hole: string | undefined): boolean {
  if (wanted === ANY) return true;
  if (wanted === undefined || hole === undefined) return false;
  if (hole === NUMBER) return wanted === ONE || /\d/.test(wanted);
  return hole === WORDS || wanted !== " ";
}

/** Where a segment ends if it stands at a position, else -1. */
function endOf(segment: string, text: string, start: number): number {
  if (!segment.includes(ONE)) return text.startsWith(segment, start) ? start + segment.length : -1;
  let at = start;
  for (let index = 0; index < segment.length; index++) {
    const char = text[at];
    if (char === undefined || (segment[index] === ONE ? isHole(char) : segment[index] !== char)) return -1;
    at += segment[index] === ONE && (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  }
  return at;
}

function endOfFirst(segment: string, text: string, from: number): number {
  const lead = segment.split(ONE, 1)[0] ?? "";
  for (let start = text.indexOf(lead, from); start >= 0 && start < text.length; start = text.indexOf(lead, start + 1)) {
    const end = endOf(segment, text, start);
    if (end >= 0) return end;
  }
  return -1;
}
