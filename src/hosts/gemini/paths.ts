import { MAX_ENTRIES } from "../../paths/disk.ts";
import { joinPath } from "../../paths/notation.ts";
import type { PathContext } from "../../paths/path-context.ts";
import { TreeWalk } from "../../paths/tree-walk.ts";

function decode(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** Gemini CLI drops a leading `@` unless there is such a file, and URL-decodes a path each time it resolves it. */
export function candidatePaths(given: string, paths: PathContext): string[] {
  const clean = given.replaceAll("\0", "");
  const meant = paths.fileOrFolder(paths.absolute(clean)) ? [clean] : [clean, clean.replace(/^@[\\/]*(?=.)/, "")];
  return meant.flatMap((path) => {
    const once = decode(path.replace(/^file:\/\/(?:localhost)?/, ""));
    return [path, once, decode(once), decode(decode(once))];
  });
}

/** If a relative path does not exist, the `replace` tool edits a file of the project whose path ends the same way. */
export function filesWithSameEnding(candidates: readonly string[], paths: PathContext): string[] {
  if (candidates.some((path) => paths.notation.root(path) || paths.fileOrFolder(paths.absolute(path)))) return [];
  const endings = candidates.map((path) => path.replaceAll("\\", "/"));
  const names = new Set(endings.map((ending) => ending.slice(ending.lastIndexOf("/") + 1)));
  const found = new TreeWalk(paths, MAX_ENTRIES).entries(paths.realCwd, {
    selects: ({ name, path }) =>
      names.has(name) && endings.some((ending) => joinPath(paths.realCwd, path).endsWith(ending)),
  });
  return [...found].map(({ path }) => path);
}
