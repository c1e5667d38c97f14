import path from "node:path";
import { realDisk } from "../paths/disk.ts";
import { foldersAround } from "../paths/native.ts";

const MAX_POINTER_BYTES = 4096;

/**
 * The real folders above the working folder, up to the root of its repository, the farthest first. Outside a repository
 * there are none. A submodule counts as a part of the repository around it.
 */
export function foldersAbove(cwd: string, home: string): string[] {
  const around = foldersAround(realDisk.real(cwd) ?? cwd);
  let root = 0;
  for (const [index, folder] of around.entries()) {
    const git = path.join(folder, ".git");
    if (!realDisk.kind(git)) continue;
    root = index;
    if (!pointsToSubmodule(git)) break;
  }
  if (!root) return [];
  // Many people keep their dotfiles in a repository at home, but `~/.pi` is Pi's own folder and no project's.
  const atHome = around.indexOf(realDisk.real(home) ?? home);
  return around.slice(1, atHome < 0 ? root + 1 : Math.min(atHome, root + 1)).reverse();
}

/** The `.git` of a linked worktree is a file too, but points into `worktrees`. */
function pointsToSubmodule(git: string): boolean {
  const pointer = realDisk.readBytes(git, MAX_POINTER_BYTES)?.toString().trim() ?? "";
  return pointer.includes("/modules/") && !/\/worktrees\/[^/]+$/.test(pointer);
}
