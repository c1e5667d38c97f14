import { isKnownButNumbers, isPlaceholder, UNKNOWN_NUMBER } from "../effects/placeholders.ts";
import { MAX_PATH_LENGTH, type PathContext } from "../paths/path-context.ts";

/** The path in an argument whose meaning we do not know: `x`, `@x` or `key=x`. */
export function guessedPath(paths: PathContext, word: string, cwd: string): string | undefined {
  if (word.length > MAX_PATH_LENGTH || /^[a-z][\w+.-]+:\/\/|\n/i.test(word)) return undefined;
  const candidates = new Set([word.replace(/^[\w.-]*=/, ""), word.replace(/^(?:[\w.-]*=)?@/, ""), word]);
  return [...candidates].find((candidate) => candidate && seemsPath(paths, candidate, cwd));
}

/** It exists, or it looks like a path and its first folder exists or is a hidden one. */
function seemsPath(paths: PathContext, word: string, cwd: string): boolean {
  const start = word.slice(0, 1);
  if ((isPlaceholder(start) && start !== UNKNOWN_NUMBER) || paths.find(paths.absolute(word, cwd))) return true;
  const [, first] = /^(\/?[^/]+)\//.exec(paths.notation.standard(word)) ?? [];
  if (first === undefined) return /^\.[\w.-]+$/.test(word) && !/^\.[\d.]*$/.test(word);
  return /^\.\w[\w.-]*$/.test(first) || !isKnownButNumbers(cwd) || paths.find(paths.absolute(first, cwd)) === "folder";
}
