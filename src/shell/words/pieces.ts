import { asOneWord, isKnown, UNKNOWN_TEXT, UNKNOWN_WORDS } from "../../effects/placeholders.ts";
import { escapeGlob } from "../../text/glob.ts";

/**
 * A part of an expanded word. `bare` text may be a glob, `expanded` text is also split into fields, and `quoted` text
 * is neither. A `gap` separates fields, such as the items of `$@`.
 */
export interface Piece {
  readonly text: string;
  readonly mode: "quoted" | "bare" | "expanded" | "gap";
}

export interface Field {
  text: string;
  /** The text as a glob, with what was quoted escaped. Absent if nothing in it could be a wildcard. */
  pattern?: string;
}

export const GAP: Piece = { text: " ", mode: "gap" };

export const textOf = (pieces: readonly Piece[]): string => asOneWord(pieces.map(({ text }) => text).join(""));

export const patternOf = (pieces: readonly Piece[]): string =>
  pieces.map(({ text, mode }) => (mode === "quoted" ? escapeGlob(text) : text)).join("");

/** Splits a word into fields at the characters of `IFS`. */
export function fieldsOf(pieces: readonly Piece[], separators: string): Field[] {
  const groups: Piece[][] = [];
  let current: Piece[] = [];
  for (const piece of pieces.flatMap((one) => (one.mode === "expanded" ? splitPiece(one, separators) : [one]))) {
    if (piece.mode !== "gap") current.push(piece);
    // A separator that is not a blank ends a field even if the field is empty.
    else if (current.length || piece.text.trim()) {
      groups.push(current);
      current = [];
    }
  }
  return [...groups, ...(current.length ? [current] : [])].map(fieldOf);
}

const splitPiece = ({ text }: Piece, separators: string): Piece[] =>
  splitKeepingSeparators(text, separators)
    .map((segment, index): Piece => ({ text: segment, mode: index % 2 ? "gap" : "bare" }))
    .filter((piece) => piece.text);

function fieldOf(pieces: readonly Piece[]): Field {
  const text = pieces.map((piece) => piece.text).join("");
  return pieces.some((piece) => piece.mode === "bare" && /[*?[]/.test(piece.text))
    ? { text, pattern: patternOf(pieces) }
    : { text };
}

/** Returns the segments of the text at the even indexes, and the separators between them at the odd ones. */
export function splitKeepingSeparators(text: string, separators: string): string[] {
  if (!separators) return [text];
  if (!isKnown(separators)) return [text && UNKNOWN_WORDS];
  return text
    .replaceAll(UNKNOWN_TEXT, UNKNOWN_WORDS)
    .split(separators === " \t\n" ? /([ \t\n]+)/ : separatorPattern(separators));
}

function separatorPattern(separators: string): RegExp {
  const charClass = (chars: string): string =>
    `[${[...chars].map((char) => `\\u{${char.codePointAt(0)?.toString(16)}}`).join("")}]`;
  const blank = charClass(separators.replace(/[^ \t\n]/g, ""));
  const other = charClass(separators.replace(/[ \t\n]/g, ""));
  return new RegExp(`(${blank}+(?:${other}${blank}*)?|${other}${blank}*)`, "u");
}
