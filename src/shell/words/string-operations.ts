import { firstUnknown, isArbitrary, isKnown, UNKNOWN_NAME, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import { Glob } from "../../text/glob.ts";

/** Replacing tries the pattern at every position, so its cost is the square of the length. */
const MAX_REPLACED_LENGTH = 1000;
const MAX_PATTERN_LENGTH = 200;

const isSimple = (pattern: string): boolean =>
  isKnown(pattern) && pattern.length <= MAX_PATTERN_LENGTH && !/[@+!?*]\(/.test(pattern);

/** `${x#pattern}`, `${x%pattern}` and their doubled forms. */
export function removePattern(text: string, operator: "#" | "##" | "%" | "%%", pattern: string): string {
  if (!isSimple(pattern)) return UNKNOWN_TEXT;
  const fromEnd = operator.startsWith("%");
  if (!isKnown(text)) return removeFromUnknown(text, fromEnd, operator + pattern);
  const glob = new Glob(pattern);
  const length = (fromEnd ? glob.suffixes(text) : glob.prefixes(text)).at(operator.length === 2 ? -1 : 0) ?? 0;
  return fromEnd ? text.slice(0, text.length - length) : text.slice(length);
}

/** Removing the extension or the folder from an unknown path leaves an unknown name, not arbitrary text. */
function removeFromUnknown(text: string, fromEnd: boolean, operation: string): string {
  if (operation === "##*/") return UNKNOWN_NAME;
  if (isArbitrary(text)) return UNKNOWN_TEXT;
  if (fromEnd && firstUnknown(text) >= 0 && /^%\.[\w.]+$/.test(operation))
    return text.slice(0, text.lastIndexOf("/", firstUnknown(text)) + 1) + UNKNOWN_NAME;
  return operation === "#./" ? text.replace(/^\.\//, "") : UNKNOWN_TEXT;
}

/** `${x/pattern/replacement}` in all its forms. */
export function replacePattern(
  text: string,
  operator: "/" | "//" | "/#" | "/%",
  pattern: string,
  replacement: string,
): string {
  // Since version 5.2, bash puts the match in place of `&`.
  if (!isKnown(text) || !isSimple(pattern) || text.length > MAX_REPLACED_LENGTH || replacement.includes("&"))
    return UNKNOWN_TEXT;
  const glob = new Glob(pattern);
  if (operator === "/#" || operator === "/%") {
    const length = (operator === "/#" ? glob.prefixes(text) : glob.suffixes(text)).at(-1);
    if (length === undefined) return text;
    return operator === "/#" ? replacement + text.slice(length) : text.slice(0, text.length - length) + replacement;
  }
  if (text === "") return pattern && glob.matches("") ? replacement : "";
  return replaceInside(text, glob, replacement, operator === "//");
}

function replaceInside(text: string, glob: Glob, replacement: string, all: boolean): string {
  let result = "";
  let at = 0;
  while (at < text.length) {
    const length = glob.prefixes(text.slice(at)).at(-1);
    result += length ? replacement : text[at];
    at += length || 1;
    if (length && !all) break;
  }
  return result + text.slice(at);
}

export function changeCase(text: string, operator: "^" | "^^" | "," | ",,"): string {
  if (!isKnown(text)) return UNKNOWN_TEXT;
  const end = operator.length === 2 ? text.length : 1;
  const start = text.slice(0, end);
  return (operator.startsWith("^") ? start.toUpperCase() : start.toLowerCase()) + text.slice(end);
}

/** `${x:offset:length}`, where both are plain numbers. */
export function slice<T>(items: readonly T[], offset: string, length: string | undefined): T[] | undefined {
  const from = parseInteger(offset);
  const count = length === undefined ? items.length : parseInteger(length);
  if (from === undefined || count === undefined) return undefined;
  const start = from < 0 ? items.length + from : from;
  return start < 0 ? [] : items.slice(start, count < 0 ? count : start + count);
}

function parseInteger(text: string): number | undefined {
  const [, digits] = /^[\s(]{0,99}(-?(?:0|[1-9]\d*)|)[\s)]*$/.exec(text) ?? [];
  return digits === undefined ? undefined : Number(digits);
}
