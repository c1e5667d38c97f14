import { isKnown, isKnownButNumbers, UNKNOWN_NAME, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import type { Arguments } from "../../programs/arguments.ts";
import { recordBuiltin } from "../commands/runs.ts";
import { runShellCode } from "../commands/scripts.ts";
import type { Command, Cursor, Lookup } from "../cursor.ts";
import { evalCode } from "../execute/nested-code.ts";
import { FileRecorder } from "../files/file-recorder.ts";
import { mergeShells, withStatus } from "../state/alternatives.ts";
import type { Shell } from "../state/shell.ts";
import { argumentsOf, type Builtin } from "./builtin.ts";

export const exit: Builtin = (_cursor, shell) => {
  shell.jump = { to: "exit", levels: 0 };
  return [shell];
};

export const returnBuiltin: Builtin = (cursor, shell, { words }) => {
  if (!cursor.canReturn) return withStatus(shell, "failed");
  shell.jump = { to: "return", levels: 0 };
  return withStatus(shell, words[1] === "0" ? "ok" : undefined);
};

/** With an unknown count, the jump may leave any number of the enclosing loops. */
export const breakOrContinue: Builtin = (cursor, shell, { words: [to, count = "1"] }) => {
  if (!cursor.loopDepth) return withStatus(shell, undefined);
  const all = Array.from({ length: cursor.loopDepth }, (_, index) => index + 1);
  const levels = /^[1-9]\d*$/.test(count) ? [Math.min(Number(count), cursor.loopDepth)] : all;
  return levels.map((level) => shell.clone({ jump: { to: to === "break" ? "break" : "continue", levels: level } }));
};

export const evalBuiltin: Builtin = (cursor, shell, command) => {
  const text = command.words.slice(command.words[1] === "--" ? 2 : 1).join(" ");
  return runShellCode(cursor, shell, { text }, command, recordBuiltin(cursor, command));
};

export const source: Builtin = (cursor, shell, command) => {
  const [path, ...args] = command.words.slice(command.words[1] === "--" ? 2 : 1);
  const runner = recordBuiltin(cursor, command, { cwd: shell.cwd });
  if (path === undefined) return withStatus(shell, "failed");
  const [location] = new FileRecorder(cursor, shell, command.cause).record({ access: "read", path });
  const { positional } = shell;
  if (args.length) shell.positional = [positional[0] ?? "", ...args];
  const inner = cursor.with({ canReturn: true });
  shell.set("BASH_SOURCE", [path]);
  const activates = location && /(?:^|\/)(?:bin|Scripts)\/activate$/.test(path) && isKnownButNumbers(location.real);
  const after = activates
    ? runActivateScript(inner, shell, location.real, command)
    : runShellCode(inner, shell, { path }, command, runner);
  for (const one of after) {
    if (one.jump?.to === "return") one.jump = undefined;
    if (args.length) one.positional = positional;
    one.status = undefined;
  }
  return mergeShells(after);
};

/**
 * Sourcing a virtual environment's `activate` needs no allow. But any file can be given that name, so its commands
 * count as the line's own and not as indirect, except that the read-only ones need no allow.
 */
function runActivateScript(cursor: Cursor, shell: Shell, file: string, { cause }: Command): Shell[] {
  const before = shell.clone();
  const inner = cursor.with({ needsNoAllow: cursor.needsNoAllow ?? "read-only" });
  const versions = cursor.analysis.pendingWrites.versions(file);
  const ended = versions.flatMap((text) => evalCode(inner, shell.clone(), text, cause));
  const running = ended.filter(({ jump }) => jump?.to !== "exit");
  if (!running.length) return [before];
  const after = running.reduce((merged, one) => merged.mergeWith(one));
  // Changing these two variables is the script's job, and does not count as tampering.
  const isExpected = (name: string): boolean => /^(?:PATH|PYTHONHOME)$/.test(name) && !before.tamperedBy.includes(name);
  return [after.clone({ jump: undefined, tamperedBy: after.tamperedBy.filter((name) => !isExpected(name)) })];
}

export const trap: Builtin = (_cursor, shell, command) => {
  const [code, ...signals] = argumentsOf(command, "-l -p -P").operands;
  if (code === undefined) shell.print(UNKNOWN_TEXT);
  if (!code || code === "-" || (!signals.length && isKnown(code))) return withStatus(shell, "ok");
  if (!shell.traps.includes(code)) shell.traps = [...shell.traps, code];
  const perCommand = signals.some((signal) => /^(?:SIG)?(?:DEBUG|ERR|RETURN|CHLD)$/i.test(signal) || !isKnown(signal));
  if (perCommand && !shell.perCommandTraps.includes(code)) shell.perCommandTraps = [...shell.perCommandTraps, code];
  return withStatus(shell, "ok");
};

export const commandBuiltin: Builtin = (cursor, shell, command) => {
  const args = argumentsOf(command, "-p -v -V");
  if (!args.has("-v -V")) return runOperands(cursor, shell, command, args, "builtins");
  const name = args.operands[0]?.replace(/^.*\//s, "") || UNKNOWN_NAME;
  shell.print(args.has("-v") && args.operands.length === 1 ? `${UNKNOWN_TEXT}/${name}\n` : UNKNOWN_TEXT);
  return withStatus(shell, undefined);
};

export const builtinBuiltin: Builtin = (cursor, shell, command) =>
  runOperands(cursor, shell, command, argumentsOf(command, ""), "builtins");

export const exec: Builtin = (cursor, shell, command) => {
  const args = argumentsOf(command, "-c -l", "-a");
  if (args.has("-c")) shell.forgetVariables();
  return runOperands(cursor, shell, command, args, "programs");
};

/** Runs the operands of `command`, `builtin` or `exec` as a command. */
function runOperands(cursor: Cursor, shell: Shell, outer: Command, args: Arguments, lookup: Lookup): Shell[] {
  const words = args.operands;
  if (!words.length) return withStatus(shell, "ok");
  const typed = outer.cause.text.split(/\s+/).slice(outer.words.length - words.length);
  const cause = { ...outer.cause, text: typed.join(" ") || words.join(" ") };
  return cursor.deeper().runCommand(shell, { ...outer, words, lookup, cause });
}
