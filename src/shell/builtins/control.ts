import { isKnown, isKnownButNumbers, UNKNOWN_NAME, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import { merged, withStatus } from "../alternatives.ts";
import { evaluate } from "../evaluation.ts";
import { Files } from "../files.ts";
import { recordBuiltin } from "../runs.ts";
import { runShellCode } from "../scripts.ts";
import type { Shell } from "../shell.ts";
import type { Call, Walk } from "../walk.ts";
import { argumentsOf, type Builtin } from "./builtin.ts";

export const exit: Builtin = (_walk, shell) => {
  shell.jump = { to: "exit", levels: 0 };
  return [shell];
};

export const leaveFunction: Builtin = (walk, shell, { words }) => {
  if (!walk.mayReturn) return withStatus(shell, "failed");
  shell.jump = { to: "return", levels: 0 };
  return withStatus(shell, words[1] === "0" ? "ok" : undefined);
};

/** `break` and `continue`. */
export const leaveLoop: Builtin = (walk, shell, { words: [to, count = "1"] }) => {
  if (!walk.loops) return withStatus(shell, undefined);
  const all = Array.from({ length: walk.loops }, (_, index) => index + 1);
  const levels = /^[1-9]\d*$/.test(count) ? [Math.min(Number(count), walk.loops)] : all;
  return levels.map((level) => shell.fork({ jump: { to: to === "break" ? "break" : "continue", levels: level } }));
};

export const evalText: Builtin = (walk, shell, call) => {
  const text = call.words.slice(call.words[1] === "--" ? 2 : 1).join(" ");
  return runShellCode(walk, shell, { text }, call, recordBuiltin(walk, call));
};

export const source: Builtin = (walk, shell, call) => {
  const [path, ...args] = call.words.slice(call.words[1] === "--" ? 2 : 1);
  const runner = recordBuiltin(walk, call);
  if (path === undefined) return withStatus(shell, "failed");
  const [location] = new Files(walk, shell, call.cause).touch({ access: "read", path });
  const { positional } = shell;
  if (args.length) shell.positional = [positional[0] ?? "", ...args];
  const inner = walk.with({ mayReturn: true });
  shell.set("BASH_SOURCE", [path]);
  const activates = location && /(?:^|\/)(?:bin|Scripts)\/activate$/.test(path) && isKnownButNumbers(location.real);
  const after = activates
    ? activate(inner, shell, location.real, call)
    : runShellCode(inner, shell, { path }, call, runner);
  for (const one of after) {
    if (one.jump?.to === "return") one.jump = undefined;
    if (args.length) one.positional = positional;
    one.status = undefined;
  }
  return merged(after);
};

/**
 * A virtual environment's script needs no allow and costs none. Any file can be given that name, so it is judged like
 * the line's own text, except that its read-only helpers need no allow.
 */
function activate(walk: Walk, shell: Shell, file: string, { cause }: Call): Shell[] {
  const before = shell.fork();
  const inner = walk.with({ excused: walk.excused ?? "read-only" });
  const ended = walk.line.drafts.versions(file).flatMap((text) => evaluate(inner, shell.fork(), text, cause));
  const after = ended
    .filter(({ jump }) => jump?.to !== "exit")
    .reduce<Shell | undefined>((all, one) => all?.or(one) ?? one, undefined);
  if (after)
    after.tampering = after.tampering.filter(
      (name) => before.tampering.includes(name) || !/^(?:PATH|PYTHONHOME)$/.test(name),
    );
  return [after?.fork({ jump: undefined }) ?? before];
}

export const trap: Builtin = (_walk, shell, call) => {
  const [code, ...signals] = argumentsOf(call, "-l -p -P").operands;
  if (code === undefined) shell.print(UNKNOWN_TEXT);
  if (code === undefined || code === "-" || code === "" || (!signals.length && isKnown(code)))
    return withStatus(shell, "ok");
  if (!shell.traps.includes(code)) shell.traps = [...shell.traps, code];
  const watches = signals.some((signal) => /^(?:SIG)?(?:DEBUG|ERR|RETURN|CHLD)$/i.test(signal) || !isKnown(signal));
  if (watches && !shell.watchers.includes(code)) shell.watchers = [...shell.watchers, code];
  return withStatus(shell, "ok");
};

export const command: Builtin = (walk, shell, call) => {
  const args = argumentsOf(call, "-p -v -V");
  if (!args.has("-v -V")) return delegate(walk, shell, call, args.operands, "builtins");
  shell.print(
    args.has("-v") && args.operands.length === 1
      ? `${UNKNOWN_TEXT}/${args.operands[0]?.replace(/^.*\//s, "") || UNKNOWN_NAME}\n`
      : UNKNOWN_TEXT,
  );
  return withStatus(shell, undefined);
};

export const builtin: Builtin = (walk, shell, call) =>
  delegate(walk, shell, call, argumentsOf(call, "").operands, "builtins");

export const exec: Builtin = (walk, shell, call) => {
  const args = argumentsOf(call, "-c -l", "-a");
  if (args.has("-c")) shell.forgetVariables();
  return delegate(walk, shell, call, args.operands, "programs");
};

function delegate(walk: Walk, shell: Shell, call: Call, words: readonly string[], lookup: Call["lookup"]): Shell[] {
  if (!words.length) return withStatus(shell, "ok");
  const text =
    call.cause.text
      .split(/\s+/)
      .slice(call.words.length - words.length)
      .join(" ") || words.join(" ");
  const inner = walk.deeper();
  return walk.interpreter.call(inner, shell, { ...call, words, lookup, cause: { ...call.cause, text } });
}
