import { UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import { withStatus } from "../alternatives.ts";
import { recordBuiltin } from "../runs.ts";
import type { Status } from "../shell.ts";
import type { Builtin } from "./builtin.ts";
import { builtin, command, evalText, exec, exit, leaveFunction, leaveLoop, source, trap } from "./control.ts";
import { arithmetic, declare, test, unset } from "./declarations.ts";
import { cd, dirs, popd, pushd } from "./folders.ts";
import { getopts, mapfile, printf, read, wait } from "./input.ts";
import { alias, rebind, set, shift, shopt } from "./settings.ts";

const ends =
  (status: Status, printed = ""): Builtin =>
  (_walk, shell) => {
    shell.print(printed);
    return withStatus(shell, status);
  };

/** These only change the shell's state or hand on to another command, so they need no allow. */
const QUIET: Record<string, Builtin> = {
  ": true": ends("ok"),
  false: ends("failed"),
  "test [": test,
  cd,
  pushd,
  popd,
  dirs,
  "declare typeset local export readonly": declare,
  unset,
  let: arithmetic,
  read,
  "mapfile readarray": mapfile,
  getopts,
  wait,
  set,
  shopt,
  shift,
  alias,
  "hash enable": rebind,
  "umask ulimit unalias disown times caller": ends(undefined, UNKNOWN_TEXT),
  "exit logout": exit,
  return: leaveFunction,
  "break continue": leaveLoop,
  trap,
  command,
  builtin,
  exec,
};

/** Without a name to work on, these print every variable, credentials included. */
const printsVariables = (words: readonly string[]): boolean =>
  /^(?:set|export|declare|typeset|readonly)$/.test(words[0] ?? "") &&
  (words[0] === "set"
    ? words.length === 1
    : words.slice(1).every((word) => word.startsWith("-")) || words.includes("-p"));

const recorded =
  (run: Builtin): Builtin =>
  (walk, shell, call) => {
    const needsAllow = printsVariables(call.words);
    recordBuiltin(walk, call, { needsAllow });
    if (needsAllow) shell.print(UNKNOWN_TEXT);
    return run(walk, shell, call);
  };

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map([
  ...Object.entries(QUIET).flatMap(([names, run]) => names.split(" ").map((name) => [name, recorded(run)] as const)),
  ["eval", evalText],
  ["source", source],
  [".", source],
  ["printf", printf],
]);
