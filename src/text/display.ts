import { showHoles } from "../effects/holes.ts";

/** Control, direction-changing and invisible characters, except tabs and line feeds. */
const UNSAFE = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u200B\u2028\u2029\u2060\uFEFF]/gu;

/** Text that a terminal shows and does not obey. */
export const displayable = (text: string): string =>
  showHoles(text).replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
