import { MAX_ENTRIES } from "../../paths/disk.ts";
import { joinPath } from "../../paths/notation.ts";
import type { PathContext } from "../../paths/path-context.ts";
import { TreeWalk } from "../../paths/tree-walk.ts";

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** Its tools drop a leading `@` unless there is such a file, and decode a path like a URL each time they resolve it. */
export function readingsOf(given: string, paths: PathContext): string[] {
  const clean = given.replaceAll("\0", "");
  const meant = paths.find(paths.absolute(clean)) ? [clean] : [clean, clean.replace(/^@[\\/]*(?=.)/, "")];
  return meant.flatMap((path) => {
    const once = decoded(path.replace(/^file:\/\/(?:localhost)?/, ""));
    return [path, once, decoded(once), decoded(decoded(once))];
  });
}

/** Where a relative path is not there, `replace` takes a file of the project whose path ends like it. */
export function lookalikes(readings: readonly string[], paths: PathContext): string[] {
  if (readings.some((path) => paths.notation.root(path) || paths.find(paths.absolute(path)))) return [];
  const endings = readings.map((path) => path.replaceAll("\\", "/"));
  const names = new Set(endings.map((ending) => ending.slice(ending.lastIndexOf("/") + 1)));
  const found = new TreeWalk(paths, MAX_ENTRIES).beneath(paths.realCwd, {
    selects: ({ name, path }) =>
      names.has(name) && endings.some((ending) => joinPath(paths.realCwd, path).endsWith(ending)),
  });
  return [...found].map(({ path }) => path);
}
