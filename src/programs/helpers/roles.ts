import { shellQuote } from "../../text/quoting.ts";
import type { ProgramActions, ValueRole } from "../spec.ts";

/** The text before and after the first separator. */
export function splitAt(text: string, separator: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + separator.length)];
}

/** The role of an argument that makes an otherwise read-only command do more. */
export const otherEffect: ValueRole = (_, actions) => actions.markOtherEffects();

/** The role of a settings file that can make the program do more, such as run code. */
export function settingsFile(path: string, actions: ProgramActions): void {
  actions.file("read", path);
  actions.markOtherEffects();
}

export const isUrl = (word: string): boolean => /^[a-z][\w+.-]+:\/\//i.test(word);

/** The role of a word that may be a mere name, and is read if it looks like a path. */
export const mayRead = (word: string, actions: ProgramActions): void => actions.guess(word, "read");

/** A word that is read only if there is such a file. */
export const readsIfExists = (word: string, actions: ProgramActions): void =>
  actions.file("read", word, { ifExists: true });

/** A file that is read, unless it is given by a remote address. */
export function fileOrUrl(word: string, actions: ProgramActions): void {
  const path = word.replace(/^file:\/\//, "");
  if (!isUrl(path)) actions.file("read", path);
}

/** A package is text, unless it is taken from a folder or an archive on this disk. */
export function packageSpec(spec: string, actions: ProgramActions): void {
  const path = spec.replace(/^(?:[@\w./-]{1,214} ?@ ?)?(?:file:(?:\/\/)?|link:)/, "").replace(/\[[\w,-]{0,200}\]$/, "");
  if (!isUrl(path) && /^\.{0,2}\/|^\.\.?$|\.(?:tgz|tar\.gz|whl|zip|gem)$/.test(path)) actions.file("read", path);
}

/** The role of a value such as `--python`'s, which is a name or version, or else the path of a program to run. */
export function programIfPath(word: string, actions: ProgramActions): void {
  if (word.includes("/")) actions.run([word]);
  else actions.markOtherEffects();
}

function escapeWord(word: string): string {
  if (!word || word.includes("\n")) return shellQuote(word);
  return word.replace(/[\s;|&<>()'"`$\\#]/g, "\\$&");
}

/** Records that the program may run these words, which are part of the prefix that an approval remembers. */
export const recordPossibleRun = (words: readonly string[], actions: ProgramActions): void =>
  actions.possibleCommand(words.map(escapeWord).join(" "), { inPrefix: true });
