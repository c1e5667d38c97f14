import { isPlaceholder, UNKNOWN_NUMBER, UNKNOWN_WORDS } from "../../effects/placeholders.ts";

/** Marks stand in for `*` and `?`, so that text put into a pattern, such as the home folder, stays text. */
export const ANY = "\uFFFF";
const ONE = "\uFFFE";

export const marked = (pattern: string): string => pattern.replace(/\*+/g, ANY).replaceAll("?", ONE);

/** Matches whole texts against one marked pattern, without backtracking. */
export class Wildcards {
  readonly #pattern: string;
  /** The stretches between the stars. */
  readonly #segments: readonly string[];
  readonly #hasOne: boolean;

  constructor(pattern: string) {
    this.#pattern = pattern;
    this.#segments = pattern.split(ANY);
    this.#hasOne = pattern.includes(ONE);
  }

  /** Whatever its holes turn out to be. Taking each segment at its first place leaves the most room for the rest. */
  fits(text: string): boolean {
    const segments = this.#segments;
    let at = this.#endOf(segments[0] ?? "", text, 0);
    if (segments.length === 1) return at === text.length;
    for (let index = 1; index < segments.length - 1 && at >= 0; index++)
      at = this.#endOfFirst(segments[index] ?? "", text, at);
    if (at < 0) return false;
    const last = segments[segments.length - 1] ?? "";
    // `?` takes one or two code units.
    const earliest = text.length - (this.#hasOne ? 2 : 1) * last.length;
    for (let start = text.length - last.length; start >= Math.max(at, earliest); start--) {
      if (this.#endOf(last, text, start) === text.length) return true;
    }
    return false;
  }

  /** Where a segment ends if it stands at a position, else -1. */
  #endOf(segment: string, text: string, start: number): number {
    if (!this.#hasOne) return text.startsWith(segment, start) ? start + segment.length : -1;
    let at = start;
    for (let index = 0; index < segment.length; index++) {
      const char = text[at];
      if (char === undefined || (segment[index] === ONE ? isPlaceholder(char) : segment[index] !== char)) return -1;
      at += segment[index] === ONE && (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
    }
    return at;
  }

  #endOfFirst(segment: string, text: string, from: number): number {
    const lead = this.#hasOne ? (segment.split(ONE, 1)[0] ?? "") : segment;
    for (
      let start = text.indexOf(lead, from);
      start >= 0 && start < text.length;
      start = text.indexOf(lead, start + 1)
    ) {
      const end = this.#endOf(segment, text, start);
      if (end >= 0) return end;
    }
    return -1;
  }

  mightFit(text: string): boolean {
    if (this.#someFillingFits(text)) return true;
    // Unquoted unknown text may vanish, and take its blank along.
    const shorter = text.includes(UNKNOWN_WORDS)
      ? text.replaceAll(`${UNKNOWN_WORDS} `, UNKNOWN_WORDS).replace(/ \uFDD0+$/, "")
      : text;
    return shorter !== text && this.#someFillingFits(shorter);
  }

  /** Follows every position in the pattern that some filling of the holes leads to. */
  #someFillingFits(text: string): boolean {
    const pattern = this.#pattern;
    const [last = "", wanted] = [text.at(-1), pattern.at(-1)];
    if (!isPlaceholder(last) && wanted !== last && wanted !== ANY && wanted !== ONE) return false;
    let positions = this.#spread([0]);
    for (let at = 0; at < text.length && positions.length; at++) {
      const [first = 0] = positions;
      const rests = positions.length === 2 && pattern[first] === ANY;
      if (rests && first === pattern.length - 1) return true;
      if (rests) at = nextOfNote(text, at, pattern[first + 1] ?? "");
      positions = this.#advance(positions, text[at] ?? "");
    }
    return positions.at(-1) === pattern.length;
  }

  #advance(positions: readonly number[], char: string): number[] {
    if (isPlaceholder(char)) return this.#spread(positions, char);
    const next: number[] = [];
    for (const position of positions) {
      const wanted = this.#pattern[position];
      if (wanted === ANY) next.push(position);
      else if (wanted === char || wanted === ONE) next.push(position + 1);
    }
    return this.#spread(next);
  }

  /** Adds the positions that stars, and what a hole may hold, lead on to. A star makes those before it needless. */
  #spread(positions: readonly number[], placeholder?: string): number[] {
    const reached: number[] = [];
    let position = -1;
    for (const start of positions) {
      if (start <= position) continue;
      for (position = start; ; position++) {
        const wanted = this.#pattern[position];
        if (wanted === ANY) reached.length = 0;
        reached.push(position);
        if (!mayPass(wanted, placeholder)) break;
      }
    }
    return reached;
  }
}

function mayPass(wanted: string | undefined, placeholder: string | undefined): boolean {
  if (wanted === ANY) return true;
  if (wanted === undefined || placeholder === undefined) return false;
  if (placeholder === UNKNOWN_NUMBER) return wanted === ONE || (wanted >= "0" && wanted <= "9");
  return placeholder === UNKNOWN_WORDS || wanted !== " ";
}

/** Behind a star, nothing changes until the wanted character or a hole comes. Stops at the text's last character. */
function nextOfNote(text: string, from: number, wanted: string): number {
  if (wanted === ONE) return from;
  const code = wanted.charCodeAt(0);
  let at = from;
  while (at < text.length - 1 && text.charCodeAt(at) !== code && text.charCodeAt(at) < UNKNOWN_WORDS.charCodeAt(0))
    at++;
  return at;
}
