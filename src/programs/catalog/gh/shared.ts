import type { Arguments, Program, ProgramActions } from "../../spec.ts";
import { recordPathspecs } from "../git/pathspecs.ts";
import { recordCloneFolder } from "../git/remotes/remotes.ts";

/** A gh command with subcommands. It lists the options of them all, and a subcommand may redefine a letter. */
export function commandGroup(entry: Program): Program {
  const known = new Set(entry.subcommands?.flatMap(({ names }) => names.split(" ")));
  const unlisted = ([, ...words]: readonly string[], actions: ProgramActions): void => {
    // gh accepts any option before the subcommand, so what looks like the subcommand may be an option's value.
    if (words.some((word) => known.has(word))) actions.unknown("an option's value may hide the subcommand of gh");
  };
  return { ...entry, sharesOptions: true, harmless: "-R", rest: "text", unlisted };
}

/** `file#label`. gh expands wildcards by itself. */
export function uploadedFile(word: string, actions: ProgramActions): void {
  const [path = ""] = word.split("#", 1);
  if (path && path !== "-") recordPathspecs(actions, { access: "read" }, [path]);
  if (path !== word) actions.guess(word, "read");
}

/** `key=@file` */
export function fieldValue(field: string, actions: ProgramActions): void {
  const value = field.slice(field.indexOf("=") + 1);
  if (value.startsWith("@")) actions.file("read", value.slice(1));
}

export function codespacePath(path: string, actions: ProgramActions, { operands }: Arguments): void {
  if (!path.startsWith("remote:")) actions.file(path === operands.at(-1) ? "write" : "read", path, { tree: {} });
}

const HARMLESS_FOR_GIT =
  /^(?:--(?:depth|branch|single-branch|filter|quiet|bare|no-tags|recurse-submodules)\b|-[bq]$|[^-])/;

/** What follows `--` goes to `git clone`. */
export function recordGitArgs({ operands, beforeDashes = operands.length }: Arguments, actions: ProgramActions): void {
  const words = operands.slice(beforeDashes);
  if (!words.every((word) => HARMLESS_FOR_GIT.test(word))) actions.run(["git", "clone", ...words]);
}

export function recordRepoClone(args: Arguments, actions: ProgramActions): void {
  const [address = "", folder] = args.operands;
  recordCloneFolder(address, folder?.startsWith("-") ? undefined : folder, actions);
  recordGitArgs(args, actions);
}

export function recordAlias(args: Arguments, actions: ProgramActions): void {
  const [, expansion = ""] = args.operands;
  const isShell = args.has("--shell") || expansion.startsWith("!");
  actions.possibleCommand(isShell ? expansion.replace(/^!/, "") : `gh ${expansion}`);
}

export function recordSetting({ operands: [key = "", value = ""] }: Arguments, actions: ProgramActions): void {
  if (/^(?:editor|pager|browser)$/.test(key)) actions.possibleCommand(value);
}
