import { showPlaceholders } from "../effects/placeholders.ts";

/** Control, direction-changing and invisible characters, except tabs, line feeds and the joiners in normal text. */
const UNSAFE = /[\p{Cc}\p{Cf}\u2028\u2029](?<![\t\n\u200C]|\u200D)/gu;

const unicodeEscape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Escapes the characters that a terminal would act on, or would not show. */
export const displayable = (text: string): string =>
  showPlaceholders(text).replace(UNSAFE, (char) => char.split("").map(unicodeEscape).join(""));

export const oneLine = (text: string): string =>
  displayable(text)
    .replace(/\s+/g, (blanks) => (blanks.includes("\n") ? " ↵ " : blanks))
    .replaceAll("\t", " ");

export const fromHome = (path: string, home: string): string =>
  path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

/** Formats a time like `2026-01-31 14:05`. */
export const localTime = (iso: string): string => new Date(iso).toLocaleString("sv").slice(0, 16);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
