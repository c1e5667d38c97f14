import { isKnownButNumbers, isPlaceholder, UNKNOWN_NUMBER } from "../../effects/placeholders.ts";
import { MAX_PATH_LENGTH, type PathContext } from "../../paths/path-context.ts";

/** A path that starts at the top of the git work tree, as one that can be resolved from `cwd`. */
export function pathFromRepositoryTop(paths: PathContext, path: string, cwd: string): string {
  const real = isKnownButNumbers(cwd) ? paths.real(cwd) : undefined;
  const top = real && paths.repositoryAround(real);
  return !top || top === real ? path : paths.absolute(path, top);
}

/** The path in an argument whose meaning we do not know: `x`, `@x` or `key=x`. */
export function guessPath(paths: PathContext, word: string, cwd: string): string | undefined {
  if (word.length > MAX_PATH_LENGTH || /^[a-z][\w+.-]+:\/\/|\n/i.test(word)) return undefined;
  const candidates = new Set([word.replace(/^[\w.-]*=/, ""), word.replace(/^(?:[\w.-]*=)?@/, ""), word]);
  return [...candidates].find((candidate) => candidate && looksLikePath(paths, candidate, cwd));
}

/** A word counts as a path if it exists, if it is a hidden name, or if its first folder exists or is hidden. */
function looksLikePath(paths: PathContext, word: string, cwd: string): boolean {
  const start = word.slice(0, 1);
  if ((isPlaceholder(start) && start !== UNKNOWN_NUMBER) || paths.fileOrFolder(paths.absolute(word, cwd))) return true;
  const [, first] = /^(\/?[^/]+)\//.exec(paths.notation.standard(word)) ?? [];
  if (first === undefined) return /^\.[\w.-]+$/.test(word) && !/^\.[\d.]*$/.test(word);
  return (
    /^\.\w[\w.-]*$/.test(first) ||
    !isKnownButNumbers(cwd) ||
    paths.fileOrFolder(paths.absolute(first, cwd)) === "folder"
  );
}
