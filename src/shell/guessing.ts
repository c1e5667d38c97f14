import { isHole, isKnownButNumbers, NUMBER } from "../effects/placeholders.ts";
import { MAX_PATH_LENGTH, type Place } from "../paths/path-context.ts";

/** The path in an argument whose meaning we do not know: `x`, `@x` or `key=x`. */
export function guessedPath(place: Place, word: string, cwd: string): string | undefined {
  if (word.length > MAX_PATH_LENGTH || /^[a-z][\w+.-]+:\/\/|\n/i.test(word)) return undefined;
  const candidates = new Set([word.replace(/^[\w.-]*=/, ""), word.replace(/^(?:[\w.-]*=)?@/, ""), word]);
  return [...candidates].find((candidate) => candidate && seemsPath(place, candidate, cwd));
}

/** It exists, or it looks like a path and its first folder exists or is a hidden one. */
function seemsPath(place: Place, word: string, cwd: string): boolean {
  const start = word.slice(0, 1);
  if ((isHole(start) && start !== NUMBER) || place.find(place.absolute(word, cwd))) return true;
  const [, first] = /^(\/?[^/]+)\//.exec(place.notation.standard(word)) ?? [];
  if (first === undefined) return /^\.[\w.-]+$/.test(word) && !/^\.[\d.]*$/.test(word);
  return /^\.\w[\w.-]*$/.test(first) || !isKnownButNumbers(cwd) || place.find(place.absolute(first, cwd)) === "folder";
}
