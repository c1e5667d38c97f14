import { isKnown, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import type { ProgramActions } from "../actions.ts";
import type { Arguments } from "../arguments.ts";

/** A path as it is seen from a folder. */
export function beneath(folder: string, path: string): string {
  if (folder === "." || /^[/\uFDD0\uFDD1]/.test(path)) return path;
  return folder.endsWith("/") ? folder + path : `${folder}/${path}`;
}

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1) || ".";

/** A file that names the files to read. */
export function readsListed(list: string, actions: ProgramActions): void {
  actions.file("read", list);
  actions.file("read", UNKNOWN_TEXT);
}

/** `@file` stands for the arguments in that file. */
export function readsOrExpands(word: string, actions: ProgramActions): void {
  if (word.startsWith("@")) {
    readsListed(word.slice(1), actions);
    actions.changes();
  } else actions.file("read", word);
}

/** The operands with their places among the words, for options that only apply to what follows them. */
export function placedOperands({ words, options, operands, beforeDashes }: Arguments): [number, string][] {
  const taken = new Set(options.flatMap(({ from, to }) => Array.from({ length: to - from }, (_, at) => from + at)));
  const placed = [...words.entries()].filter(([index]) => !taken.has(index));
  return placed.length > operands.length ? placed.filter((_, index) => index !== beforeDashes) : placed;
}

/** A mode without `o` or `a`, like `+w`, is held back by the umask. */
function letsOthersWrite(clause: string): boolean {
  if (/^[+=]?[0-7]+$/.test(clause)) return /[2367]$/.test(clause);
  const [who = "", ...changes] = clause.split(/(?=[-+=])/);
  const last = changes.findLast((change) => /^=|[wug]/.test(change)) ?? "";
  return /^[ugoa]+$/.test(who) && /[oa]/.test(who) && /^[+=]/.test(last) && /[wug]/.test(last);
}

/** The role of a file mode. */
export function setsMode(mode: string, actions: ProgramActions): void {
  if (mode.split(",").filter(isKnown).some(letsOthersWrite)) actions.danger("world-writable");
}

/** Spells out bundles like tar's `czf`, in which each letter that has a value takes the next word in its turn. */
export function unbundled(
  words: readonly string[],
  isBundle: (word: string, index: number) => boolean,
  takes: (letter: string, next: string) => boolean,
): string[] {
  const spelt: string[] = [];
  let index = 0;
  while (index < words.length) {
    const word = words[index] ?? "";
    if (!isBundle(word, index++)) {
      spelt.push(word);
      continue;
    }
    for (const letter of word.replace(/^-/, "")) {
      spelt.push(`-${letter}`);
      if (index < words.length && takes(letter, words[index] ?? "")) spelt.push(words[index++] ?? "");
    }
  }
  return spelt;
}
