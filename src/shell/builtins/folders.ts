import { isKnownButNumbers, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import { withStatus } from "../alternatives.ts";
import { folderFrom, isFolder } from "../folders.ts";
import type { Shell } from "../shell.ts";
import type { Walk } from "../walk.ts";
import { argumentsOf, type Builtin } from "./builtin.ts";

export const cd: Builtin = (walk, shell, call) => {
  const args = argumentsOf(call, "-L -P -e -@");
  const [target = shell.value("HOME"), extra] = args.operands;
  if (target === "-") shell.print(UNKNOWN_TEXT);
  const shells = enter(walk, shell.fork(), target === "-" ? shell.value("OLDPWD") : target, args.has("-P"));
  return extra === undefined ? shells : [...shells, ...withStatus(shell, "failed")];
};

export const pushd: Builtin = (walk, shell, { words }) => {
  const [, target = "+1", extra] = words.filter((word) => word !== "--");
  shell.print(UNKNOWN_TEXT);
  if (/^[+-]/.test(target) || extra !== undefined) return lose(shell);
  const { cwd, folderStack } = shell;
  const shells = enter(walk, shell, target, false);
  for (const one of shells) if (one.status === "ok") one.folderStack = [cwd, ...folderStack];
  return shells;
};

export const popd: Builtin = (_walk, shell, { words }) => {
  const [top, ...rest] = shell.folderStack;
  shell.print(UNKNOWN_TEXT);
  if (words.length > 1 || top === UNKNOWN_TEXT) return lose(shell);
  if (top === undefined) return withStatus(shell, "failed");
  shell.folderStack = rest;
  shell.moveTo(top);
  return withStatus(shell, "ok");
};

export const dirs: Builtin = (_walk, shell, { words }) => {
  shell.print(UNKNOWN_TEXT);
  if (words.includes("-c")) shell.folderStack = [];
  return withStatus(shell, undefined);
};

function lose(shell: Shell): Shell[] {
  shell.folderStack = [UNKNOWN_TEXT];
  shell.moveTo(UNKNOWN_TEXT);
  return withStatus(shell, undefined);
}

function enter(walk: Walk, shell: Shell, target: string, physical: boolean): Shell[] {
  const { paths } = walk.line;
  const stayed = shell.fork({ status: "failed" });
  const absolute = isSearchedFor(shell, target) ? UNKNOWN_TEXT : folderFrom(walk, shell.cwd, target);
  if (!isKnownButNumbers(absolute)) {
    shell.moveTo(absolute);
    return [...withStatus(shell, "ok"), stayed];
  }
  // Bash folds `..` as text, and only asks the disk if that leads nowhere.
  const logical = paths.fold(absolute);
  const byText = !physical && !shell.has("physical") && isFolder(walk, shell, logical);
  const folder = byText ? logical : paths.real(absolute);
  const steps = [...absolute.matchAll(/\/\.\.(?=\/|$)/g)].map(({ index }) => absolute.slice(0, index) || "/");
  const certain = [folder, ...steps].every((step) => isFolder(walk, shell, step));
  shell.moveTo(folder);
  return certain ? withStatus(shell, "ok") : [...withStatus(shell, "ok"), stayed];
}

function isSearchedFor(shell: Shell, target: string): boolean {
  const searches = Boolean(shell.items("CDPATH")?.[0]) || shell.has("cdable_vars") || shell.has("unknown");
  return searches && !/^(?:\/|\.\.?(?:\/|$))/.test(target);
}
