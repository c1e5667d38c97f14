import type { ProgramActions } from "../../actions.ts";
import type { Arguments } from "../../arguments.ts";
import type { Program } from "../../spec.ts";
import { storesCommand } from "../git/config.ts";
import { select } from "../git/pathspecs.ts";
import { makesClone } from "../git/remotes.ts";

/** A command with subcommands. Its options are those of them all, and one of them may give a letter another meaning. */
export function group(entry: Program): Program {
  const known = new Set(entry.subcommands?.flatMap(({ names }) => names.split(" ")));
  const unlisted = ([, ...words]: readonly string[], actions: ProgramActions): void => {
    // gh takes any option before its subcommand, and then the option's value stands where we expect that.
    if (words.some((word) => known.has(word))) actions.unknown("an option's value may hide the subcommand of gh");
  };
  return { ...entry, sharesOptions: true, harmless: "-R", rest: "text", unlisted };
}

/** `file#label`. gh expands wildcards by itself. */
export function uploads(word: string, actions: ProgramActions): void {
  const [path = ""] = word.split("#", 1);
  if (path && path !== "-") select(actions, { access: "read" }, [path]);
  if (path !== word) actions.guess(word, "read");
}

/** `key=@file` */
export function fills(field: string, actions: ProgramActions): void {
  const value = field.slice(field.indexOf("=") + 1);
  if (value.startsWith("@")) actions.file("read", value.slice(1));
}

/** A file, or the name of something remote. */
export const readsArtifact = (word: string, actions: ProgramActions): void => actions.guess(word, "read");

export function copies(path: string, actions: ProgramActions, { operands }: Arguments): void {
  if (!path.startsWith("remote:")) actions.file(path === operands.at(-1) ? "write" : "read", path, { tree: {} });
}

const MILD_FOR_GIT = /^(?:--(?:depth|branch|single-branch|filter|quiet|bare|no-tags|recurse-submodules)\b|-[bq]$|[^-])/;

/** What follows `--` goes to `git clone`. */
export function passesToGit({ operands, beforeDashes = operands.length }: Arguments, actions: ProgramActions): void {
  const words = operands.slice(beforeDashes);
  if (!words.every((word) => MILD_FOR_GIT.test(word))) actions.run(["git", "clone", ...words]);
}

export function clones(args: Arguments, actions: ProgramActions): void {
  const [address = "", folder] = args.operands;
  makesClone(address, folder?.startsWith("-") ? undefined : folder, actions);
  passesToGit(args, actions);
}

export function storesAlias(args: Arguments, actions: ProgramActions): void {
  const [, expansion = ""] = args.operands;
  const isShell = args.has("--shell") || expansion.startsWith("!");
  storesCommand(isShell ? expansion.replace(/^!/, "") : `gh ${expansion}`, actions);
}

export function storesSetting({ operands: [key = "", value = ""] }: Arguments, actions: ProgramActions): void {
  if (/^(?:editor|pager|browser)$/.test(key)) storesCommand(value, actions);
}
