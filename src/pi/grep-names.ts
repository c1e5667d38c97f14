import { MAX_ENTRIES } from "../paths/disk.ts";
import { joinPath } from "../paths/notation.ts";
import type { PathContext } from "../paths/path-context.ts";
import { TreeWalk } from "../paths/tree-walk.ts";
import { once } from "../util/memoise.ts";

/**
 * Finds the files that a name in the result of Pi's `grep` may stand for. Pi prints `/` for a backslash in a name, and
 * prints only the last name of a file whose path from the searched folder starts with `..`.
 */
export function printedNames(root: string, paths: PathContext): (name: string) => string[] {
  const printedByLastName = once(() => {
    const walk = new TreeWalk(paths, MAX_ENTRIES);
    const folders = paths.entries(root).filter(({ name, kind }) => name.startsWith("..") && kind === "folder");
    const entries = folders.flatMap(({ name }) => [...walk.entries(joinPath(root, name), { onlyFiles: true })]);
    if (walk.exhausted) throw new Error("a folder whose name starts with .. holds too many files");
    return entries;
  });
  return (name) => [
    ...filesAt(root, name, paths),
    ...printedByLastName().flatMap((entry) => (entry.name === name ? [entry.real] : [])),
  ];
}

function filesAt(folder: string, printed: string, paths: PathContext): string[] {
  return paths.entries(folder).flatMap(({ name }) => {
    const shown = name.replaceAll("\\", "/");
    const path = joinPath(folder, name);
    if (name === printed || shown === printed) return paths.fileOrFolder(path) === "file" ? [path] : [];
    return printed.startsWith(`${shown}/`) ? filesAt(path, printed.slice(shown.length + 1), paths) : [];
  });
}
