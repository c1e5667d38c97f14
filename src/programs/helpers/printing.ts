import { isKnown, startsUnknown, UNKNOWN_NUMBER, UNKNOWN_TEXT, UNKNOWN_WORDS } from "../../effects/placeholders.ts";
import { decodeEscapes } from "../../text/escapes.ts";
import { shellQuote } from "../../text/quoting.ts";

const MAX_LENGTH = 1 << 21;

export function echoOutput(words: readonly string[]): string {
  const count = words.findIndex((word) => !/^-[neE]+$/.test(word));
  const letters = words.slice(0, count < 0 ? words.length : count).join("");
  const text = count < 0 ? "" : words.slice(count).join(" ");
  // Whether echo decodes escapes without being told depends on the shell.
  const decoded = letters.lastIndexOf("e") > letters.lastIndexOf("E") ? decodeEscapes(text) : text;
  const alternative = !/[eE]/.test(letters) && /\\[nx0-7]/.test(text) ? `\n${decodeEscapes(text)}` : "";
  return decoded + alternative + (letters.includes("n") ? "" : "\n");
}

/** What `printf` prints for a format and its arguments. */
export function printfOutput([format = "", ...args]: readonly string[]): string {
  if (
    startsUnknown(format) ||
    args.some((word) => word.includes(UNKNOWN_WORDS)) ||
    format.length * (args.length + 1) > MAX_LENGTH
  )
    return UNKNOWN_TEXT;
  const parts = format.split(/(%[-+ #\d.*]*(?:\([^)]{0,200}\))?.)/s);
  const directives = parts.filter((part, index) => index % 2 && part !== "%%");
  if (directives.some((directive) => directive.includes("*"))) return UNKNOWN_TEXT;
  let used = 0;
  const render = (part: string, index: number): string => {
    if (index % 2 === 0) return decodeEscapes(part);
    return part === "%%" ? "%" : formatDirective(part, args[used++] ?? "");
  };
  // The format is used again for as long as arguments are left.
  const rounds = directives.length ? Math.max(1, Math.ceil(args.length / directives.length)) : 1;
  return Array.from({ length: rounds }, () => parts.map(render).join("")).join("");
}

function formatDirective(directive: string, value: string): string {
  if (directive === "%s") return value;
  if (directive === "%b") return isKnown(value) ? decodeEscapes(value) : UNKNOWN_TEXT;
  if (directive === "%q") return isKnown(value) ? shellQuote(value) : UNKNOWN_TEXT;
  if (directive === "%d" && /^(?:0|[1-9]\d*)$/.test(value)) return value;
  return /^%0?\d*[diu]$/.test(directive) ? UNKNOWN_NUMBER : UNKNOWN_TEXT;
}

/** Stands for any number of lines that each start with a number and a separator, as `wc` and `grep -n` print. */
export const numberedLines = (separator: string): string => `${UNKNOWN_NUMBER}${separator}${UNKNOWN_TEXT}\n`;

export const numberSeparatorOf = (output: string): string | undefined =>
  [":", " ", "\t"].find((separator) => output === numberedLines(separator));

/** The first field of each line. */
export const firstFields = (input: string, separators: string): string =>
  input === `${UNKNOWN_NUMBER}\n` || separators.includes(numberSeparatorOf(input) ?? UNKNOWN_TEXT)
    ? `${UNKNOWN_NUMBER}\n`
    : UNKNOWN_TEXT;
