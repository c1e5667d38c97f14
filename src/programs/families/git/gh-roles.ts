import type { Arguments } from "../../arguments.ts";
import type { Deeds } from "../../actions.ts";
import type { Program } from "../../spec.ts";
import { select } from "./pathspecs.ts";
import { makesClone } from "./remotes.ts";
import { storesCommand } from "./settings.ts";

/** A command with subcommands. Its options are those of them all, and one of them may give a letter another meaning. */
export function group(entry: Program): Program {
  const known = new Set(entry.subcommands?.flatMap(({ names }) => names.split(" ")));
  const unlisted = ([, ...words]: readonly string[], deeds: Deeds): void => {
    // gh takes any option before its subcommand, and then the option's value stands where we expect that.
    if (words.some((word) => known.has(word))) deeds.unknown("an option's value may hide the subcommand of gh");
  };
  return { ...entry, sharesOptions: true, harmless: "-R", rest: "text", unlisted };
}

/** `file#label`. gh expands wildcards by itself. */
export function uploads(word: string, deeds: Deeds): void {
  const [path = ""] = word.split("#", 1);
  if (path && path !== "-") select(deeds, { access: "read" }, [path]);
  if (path !== word) deeds.guess(word, "read");
}

/** `key=@file` */
export function fills(field: string, deeds: Deeds): void {
  const value = field.slice(field.indexOf("=") + 1);
  if (value.startsWith("@")) deeds.file("read", value.slice(1));
}

/** A file, or the name of something remote. */
export const readsArtifact = (word: string, deeds: Deeds): void => deeds.guess(word, "read");

export function copies(path: string, deeds: Deeds, { operands }: Arguments): void {
  if (!path.startsWith("remote:")) deeds.file(path === operands.at(-1) ? "write" : "read", path, { tree: {} });
}

const MILD_FOR_GIT = /^(?:--(?:depth|branch|single-branch|filter|quiet|bare|no-tags|recurse-submodules)\b|-[bq]$|[^-])/;

/** What follows `--` goes to `git clone`. */
export function passesToGit({ operands, beforeDashes = operands.length }: Arguments, deeds: Deeds): void {
  const words = operands.slice(beforeDashes);
  if (!words.every((word) => MILD_FOR_GIT.test(word))) deeds.run(["git", "clone", ...words]);
}

export function clones(args: Arguments, deeds: Deeds): void {
  const [address = "", folder] = args.operands;
  makesClone(address, folder?.startsWith("-") ? undefined : folder, deeds);
  passesToGit(args, deeds);
}

export function storesAlias(args: Arguments, deeds: Deeds): void {
  const [, expansion = ""] = args.operands;
  const isShell = args.has("--shell") || expansion.startsWith("!");
  storesCommand(isShell ? expansion.replace(/^!/, "") : `gh ${expansion}`, deeds);
}

export function storesSetting({ operands: [key = "", value = ""] }: Arguments, deeds: Deeds): void {
  if (/^(?:editor|pager|browser)$/.test(key)) storesCommand(value, deeds);
}
