import type { Cause } from "../effects/effect.ts";
import { isKnownButNumbers, startsArbitrary, UNKNOWN_TEXT } from "../effects/placeholders.ts";
import type { Shell } from "./shell.ts";
import type { Walk } from "./walk.ts";

/** Where a change of folder leads, with `..` and links left as they are. */
export const folderFrom = ({ line }: Walk, from: string, target: string): string =>
  startsArbitrary(target) ? UNKNOWN_TEXT : line.paths.absolute(target, from);

/** A program acts on its working folder. That only matters outside the project. */
export function workIn(walk: Walk, folder: string, access: "list" | "read" | "edit", cause: Cause): void {
  const { paths } = walk.line;
  if (folder === paths.cwd || walk.indirect?.source === "code") return;
  const location = paths.locate(isKnownButNumbers(folder) ? paths.real(folder) : folder);
  if (location.outside === "no") return;
  walk.line.record({ kind: "file", cause, access, location, by: "workdir" }, () => `in ${access} ${folder}`);
}

/** Whether a folder is there, or has been made by the line. */
export function isFolder({ line }: Walk, shell: Shell, absolute: string): boolean {
  const real = line.paths.real(absolute);
  if (line.drafts.mayBeDeleted(real) && !shell.madeFolders.includes(real)) return false;
  return line.paths.find(real) === "folder" || shell.madeFolders.some((made) => line.paths.contains(real, made));
}
