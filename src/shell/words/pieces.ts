import { asOneWord, isKnown, TEXT, WORDS } from "../../effects/holes.ts";
import { escapeGlob } from "../../text/glob.ts";

/**
 * A stretch of an expanded word. `bare` text may be a glob, `expanded` text is split as well, `quoted` text is
 * neither, and a `gap` stands between the items of `$@`.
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
  const close = (force: boolean): void => {
    if (force || current.length) groups.push(current);
    current = [];
  };
  for (const piece of pieces) {
    if (piece.mode === "gap") close(false);
    else if (piece.mode !== "expanded") current.push(piece);
    else {
      for (const [index, text] of split(piece.text, separators).entries()) {
        if (index % 2) close(/\S/.test(text));
        else if (text) current.push({ text, mode: "bare" });
      }
    }
  }
  close(false);
  return groups.map(fieldOf);
}

function fieldOf(pieces: readonly Piece[]): Field {
  const text = pieces.map((piece) => piece.text).join("");
  return pieces.some((piece) => piece.mode === "bare" && /[*?[]/.test(piece.text))
    ? { text, pattern: patternOf(pieces) }
    : { text };
}

/** The stretches of text, with the separators between them. */
export function split(text: string, separators: string): string[] {
  if (!separators) return [text];
  if (!isKnown(separators)) return [text && WORDS];
  const set = (chars: string): string =>
    `[${[...chars].map((char) => `\\u{${char.codePointAt(0)?.toString(16)}}`).join("")}]`;
  const [blank, other] = [set(separators.replace(/[^ \t\n]/g, "")), set(separators.replace(/[ \t\n]/g, ""))];
  return text.replaceAll(TEXT, WORDS).split(new RegExp(`(${blank}+(?:${other}${blank}*)?|${other}${blank}*)`, "u"));
}
