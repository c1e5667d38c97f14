import type { Function as Definition, SyntaxNode } from "unbash";
import type { Cause } from "../../effects/effect.ts";
import { UNKNOWN_TEXT, UNKNOWN_WORDS } from "../../effects/placeholders.ts";
import { sameList } from "../../util/lists.ts";
import { recordBuiltin } from "../commands/runs.ts";
import type { Command, Cursor } from "../cursor.ts";
import { isZshCommand } from "../dialects/zsh-builtins.ts";
import { stepsForMap } from "../limits.ts";
import { mergeShells, withStatus } from "../state/alternatives.ts";
import type { Shell, ShellFunction } from "../state/shell.ts";
import { asIndirect } from "./nested-code.ts";

const EXACT_RECURSIONS = 3;

export function defineFunction(cursor: Cursor, node: Definition, shell: Shell): Shell[] {
  const name = node.name.value;
  cursor.budget.spend(stepsForMap(shell.functions));
  const { source, indirect } = cursor;
  const fn = { body: node.body, source, indirect, exported: shell.functions.get(name)?.exported };
  shell.functions = new Map(shell.functions).set(name, fn);
  // Claude Code calls `pwd` after the line, and its own functions call builtins.
  const isCalledByHost = shell.embeddedSearch && isZshCommand(name);
  if (name === "command_not_found_handle" || isCalledByHost)
    analyseUncalled(cursor, shell, fn, [name, UNKNOWN_WORDS], cursor.cause(node));
  return withStatus(shell, "ok");
}

/** Records the effects of a function that may be called where we cannot see it, by bash or by a child process. */
export function analyseUncalled(cursor: Cursor, shell: Shell, fn: ShellFunction, words: string[], cause: Cause): void {
  callFunction(cursor, shell.clone(), fn, { words, cause, substitutions: [], lookup: "functions" });
}

export function callFunction(cursor: Cursor, shell: Shell, fn: ShellFunction, command: Command): Shell[] {
  const name = command.words[0] ?? "";
  if (fn.body && isForkBomb(name, fn.body)) recordBuiltin(cursor, command, { floorViolation: "fork-bomb" });
  if (!fn.indirect || cursor.indirect) return runBody(cursor, shell, fn, command);
  // To the user, a function from a sourced file is a program like any other.
  const runner = recordBuiltin(cursor, command, { needsAllow: true });
  const indirect = { source: fn.indirect.source, runner };
  return asIndirect(cursor, indirect, shell, (inner) => runBody(inner, shell, fn, command));
}

function runBody(cursor: Cursor, shell: Shell, { body, source }: ShellFunction, command: Command): Shell[] {
  const [name = "", ...args] = command.words;
  const recursions = cursor.callStack.filter((frame) => frame === `function ${name}`).length;
  if (!body) cursor.recordUnknown(command.cause, `the function ${name} may have been defined in several ways`);
  if (!body || recursions > EXACT_RECURSIONS) {
    shell.print(UNKNOWN_TEXT);
    return withStatus(shell, undefined);
  }
  const { positional, shadowed } = shell;
  // The deepest call that is followed stands for all deeper ones, so what may differ between them is unknown.
  const isDeepest = recursions === EXACT_RECURSIONS;
  if (isDeepest) shell.forgetVariables();
  const argsAreUnknown = isDeepest && !sameList(args, positional.slice(1));
  shell.positional = [positional[0] ?? "", ...(argsAreUnknown ? [UNKNOWN_WORDS] : args)];
  shell.shadowed = new Map();
  const inner = cursor.deeper({
    source,
    outerSpan: source === cursor.source ? cursor.outerSpan : command.cause.span,
    loopDepth: 0,
    inFunction: true,
    canReturn: true,
    callStack: [...cursor.callStack, `function ${name}`],
  });
  const after = inner.run(body, [shell]);
  for (const one of after) {
    for (const [local, outer] of one.shadowed) one.putVariable(local, outer);
    Object.assign(one, { positional, shadowed, jump: one.jump?.to === "exit" ? one.jump : undefined });
  }
  return mergeShells(after);
}

/** Whether a function calls itself twice before anything could stop it, at least once without waiting. */
function isForkBomb(name: string, body: SyntaxNode): boolean {
  const calls: boolean[] = [];
  for (const { program, concurrent } of commandsInOrder(body, false)) {
    if (program === undefined || /^(?:return|exit)$/.test(program)) break;
    if (program === name) calls.push(concurrent);
  }
  return calls.length > 1 && calls.includes(true);
}

/** An entry without a program stands for a branch or a loop. */
function commandsInOrder(node: SyntaxNode, concurrent: boolean): { program?: string; concurrent: boolean }[] {
  switch (node.type) {
    case "Command":
      return [{ program: node.name?.value ?? "", concurrent }];
    case "Statement":
      return commandsInOrder(node.command, concurrent || Boolean(node.background));
    case "Redirected":
      return commandsInOrder(node.command, concurrent);
    case "Pipeline":
      return node.commands.flatMap((stage) => commandsInOrder(stage, concurrent || node.commands.length > 1));
    case "CompoundList":
      return node.commands.flatMap((statement) => commandsInOrder(statement, concurrent));
    case "BraceGroup":
    case "Subshell":
      return commandsInOrder(node.body, concurrent);
    default:
      return [{ concurrent }];
  }
}
