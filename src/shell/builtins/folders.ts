import { isKnownButNumbers, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import type { Cursor } from "../cursor.ts";
import { folderFrom, isFolder } from "../files/folders.ts";
import { withStatus } from "../state/alternatives.ts";
import type { Shell } from "../state/shell.ts";
import { argumentsOf, type Builtin } from "./builtin.ts";

export const cd: Builtin = (cursor, shell, command) => {
  const args = argumentsOf(command, "-L -P -e -@");
  const [target = shell.value("HOME"), extra] = args.operands;
  if (target === "-") shell.print(UNKNOWN_TEXT);
  const shells = changeFolder(cursor, shell.clone(), target === "-" ? shell.value("OLDPWD") : target, args.has("-P"));
  return extra === undefined ? shells : [...shells, ...withStatus(shell, "failed")];
};

export const pushd: Builtin = (cursor, shell, { words }) => {
  const [, target = "+1", extra] = words.filter((word) => word !== "--");
  shell.print(UNKNOWN_TEXT);
  if (/^[+-]/.test(target) || extra !== undefined) return moveToUnknown(shell);
  const { cwd, folderStack } = shell;
  const shells = changeFolder(cursor, shell, target, false);
  for (const one of shells) if (one.status === "ok") one.folderStack = [cwd, ...folderStack];
  return shells;
};

export const popd: Builtin = (_cursor, shell, { words }) => {
  const [top, ...rest] = shell.folderStack;
  shell.print(UNKNOWN_TEXT);
  if (words.length > 1 || top === UNKNOWN_TEXT) return moveToUnknown(shell);
  if (top === undefined) return withStatus(shell, "failed");
  shell.folderStack = rest;
  shell.moveTo(top);
  return withStatus(shell, "ok");
};

export const dirs: Builtin = (_cursor, shell, { words }) => {
  shell.print(UNKNOWN_TEXT);
  if (words.includes("-c")) shell.folderStack = [];
  return withStatus(shell, undefined);
};

function moveToUnknown(shell: Shell): Shell[] {
  shell.folderStack = [UNKNOWN_TEXT];
  shell.moveTo(UNKNOWN_TEXT);
  return withStatus(shell, undefined);
}

function changeFolder(cursor: Cursor, shell: Shell, target: string, physical: boolean): Shell[] {
  const { paths } = cursor;
  const stayed = shell.clone({ status: "failed" });
  const absolute = mayUseCdpath(shell, target) ? UNKNOWN_TEXT : folderFrom(cursor, shell.cwd, target);
  if (!isKnownButNumbers(absolute)) {
    shell.moveTo(absolute);
    return [...withStatus(shell, "ok"), stayed];
  }
  // Bash resolves `..` as text, and follows links only if that path does not exist.
  const logical = paths.normalise(absolute);
  const isLogical = !physical && !shell.hasOption("physical") && isFolder(cursor, shell, logical);
  const folder = isLogical ? logical : paths.real(absolute);
  const passed = [...absolute.matchAll(/\/\.\.(?=\/|$)/g)].map(({ index }) => absolute.slice(0, index) || "/");
  const succeeds = [folder, ...passed].every((path) => isFolder(cursor, shell, path));
  shell.moveTo(folder);
  return succeeds ? withStatus(shell, "ok") : [...withStatus(shell, "ok"), stayed];
}

function mayUseCdpath(shell: Shell, target: string): boolean {
  const searches = Boolean(shell.items("CDPATH")?.[0]) || shell.mayHaveOption("cdable_vars");
  return searches && !/^(?:\/|\.\.?(?:\/|$))/.test(target);
}
