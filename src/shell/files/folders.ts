import type { Cause } from "../../effects/effect.ts";
import { isKnownButNumbers, startsArbitrary, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import type { Cursor } from "../cursor.ts";
import type { Shell } from "../state/shell.ts";

/** Where a change of folder leads, with `..` and links left as they are. */
export const folderFrom = ({ paths }: Cursor, from: string, target: string): string =>
  startsArbitrary(target) ? UNKNOWN_TEXT : paths.absolute(target, from);

/** Records that a command works in a folder. That only matters if the folder may be outside the project. */
export function recordWorkdir(cursor: Cursor, folder: string, access: "list" | "read" | "edit", cause: Cause): void {
  const { paths } = cursor;
  if (folder === paths.cwd || cursor.indirect?.source === "code") return;
  const location = paths.locate(isKnownButNumbers(folder) ? paths.real(folder) : folder);
  if (location.outside === "no") return;
  cursor.analysis.record({ kind: "file", cause, access, location, by: "workdir" }, () => `in ${access} ${folder}`);
}

/** Whether a folder is there, or has been made by the line. */
export function isFolder({ analysis, paths }: Cursor, shell: Shell, absolute: string): boolean {
  const real = paths.real(absolute);
  if (analysis.pendingWrites.mayBeDeleted(real) && !shell.madeFolders.includes(real)) return false;
  return paths.fileOrFolder(real) === "folder" || shell.madeFolders.some((made) => paths.contains(real, made));
}
