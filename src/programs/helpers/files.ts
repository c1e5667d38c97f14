import { isKnown, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import type { Arguments, ProgramActions } from "../spec.ts";

/** Resolves a path against a folder, unless it is absolute or may turn out to be. */
export function resolveFrom(folder: string, path: string): string {
  if (folder === "." || /^[/\uFDD0\uFDD1]/.test(path)) return path;
  return folder.endsWith("/") ? folder + path : `${folder}/${path}`;
}

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1) || ".";

/** The role of a file that lists more files to read. */
export function readsFileList(list: string, actions: ProgramActions): void {
  actions.file("read", list);
  actions.file("read", UNKNOWN_TEXT);
}

/** The names that gzip tries for an input which is not there. */
export const gzipNames = (path: string, suffixes: readonly string[] = []): string[] =>
  [...suffixes.slice(-1), ".gz", ".z", "-z", ".Z"].map((suffix) => path + suffix);

/** The role of a variable that holds more arguments. Any but a level or a number of threads may name files. */
export function optionsInVariable(text: string, actions: ProgramActions): void {
  const isPlain = (word: string): boolean => /^(?:|\d+|-[\delqvnT]+|--(?:best|fast|threads=\d+))$/.test(word);
  if (!text.split(/\s/).every(isPlain)) actions.file("edit", UNKNOWN_TEXT);
}

/** `@file` stands for the arguments in that file. */
export function fileOrArgumentFile(word: string, actions: ProgramActions): void {
  if (word.startsWith("@")) {
    readsFileList(word.slice(1), actions);
    actions.markOtherEffects();
  } else actions.file("read", word);
}

/** The operands with their indexes among the words, for options that only apply to what follows them. */
export function indexedOperands({ words, options, operands, beforeDashes }: Arguments): [number, string][] {
  const taken = new Set(options.flatMap(({ from, to }) => Array.from({ length: to - from }, (_, at) => from + at)));
  const indexed = [...words.entries()].filter(([index]) => !taken.has(index));
  return indexed.length > operands.length ? indexed.filter((_, index) => index !== beforeDashes) : indexed;
}

/** Whether a clause of a mode lets everyone write. Without `o` or `a`, as in `+w`, the umask prevents that. */
function letsOthersWrite(clause: string): boolean {
  if (/^[+=]?[0-7]+$/.test(clause)) return /[2367]$/.test(clause);
  const [who = "", ...changes] = clause.split(/(?=[-+=])/);
  const last = changes.findLast((change) => /^=|[wug]/.test(change)) ?? "";
  return /^[ugoa]+$/.test(who) && /[oa]/.test(who) && /^[+=]/.test(last) && /[wug]/.test(last);
}

export function fileMode(mode: string, actions: ProgramActions): void {
  if (mode.split(",").filter(isKnown).some(letsOthersWrite)) actions.danger("world-writable");
}

/** Splits bundles such as tar's `czf` into options. Each letter that takes a value gets the next word in turn. */
export function splitBundles(
  words: readonly string[],
  isBundle: (word: string, index: number) => boolean,
  takesValue: (letter: string, next: string) => boolean,
): string[] {
  const result: string[] = [];
  let index = 0;
  while (index < words.length) {
    const word = words[index] ?? "";
    if (!isBundle(word, index++)) {
      result.push(word);
      continue;
    }
    for (const letter of word.replace(/^-/, "")) {
      result.push(`-${letter}`);
      if (index < words.length && takesValue(letter, words[index] ?? "")) result.push(words[index++] ?? "");
    }
  }
  return result;
}

/** The position of the `--` that ends the options, or else the number of words. */
export const endOfOptions = (words: readonly string[]): number =>
  words.includes("--") ? words.indexOf("--") : words.length;
