import { sanitize, UNKNOWN_TEXT } from "../effects/placeholders.ts";

const SIMPLE: Record<string, string> = {
  a: "\x07",
  b: "\b",
  e: "\x1b",
  E: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "\\": "\\",
};

/** Decodes the escapes of `echo -e` and `printf`. Those on which the two disagree become placeholders. */
export function decodeEscapes(text: string): string {
  return text.replace(/\\(x[\da-f]{1,2}|[0-7]{1,4}|.)/gis, (whole, code: string) => {
    if (code === "0") return "\0";
    if (/^x./.test(code)) return ascii(Number.parseInt(code.slice(1), 16));
    if (/^0[0-7]{1,2}$/.test(code)) return ascii(Number.parseInt(code, 8));
    return SIMPLE[code] ?? (/^[0-7cuU"'?]/.test(code) ? UNKNOWN_TEXT : whole);
  });
}

const ascii = (code: number): string => (code < 128 ? sanitize(String.fromCharCode(code)) : UNKNOWN_TEXT);
