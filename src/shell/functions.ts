import type { Function as Definition } from "unbash";
import { UNKNOWN_TEXT, UNKNOWN_WORDS } from "../effects/placeholders.ts";
import { sameList } from "../util/lists.ts";
import { merged, withStatus } from "./alternatives.ts";
import { isForkBomb } from "./fork-bomb.ts";
import { asIndirect } from "./indirect.ts";
import { stepsFor } from "./limits.ts";
import { recordBuiltin } from "./runs.ts";
import type { Shell, ShellFunction } from "./shell.ts";
import type { Call, Walk } from "./walk.ts";

const EXACT_RECURSIONS = 3;

export function define(walk: Walk, node: Definition, shell: Shell): Shell[] {
  const name = node.name.value;
  walk.line.spend(stepsFor(shell.functions));
  const own = {
    body: node.body,
    source: walk.source,
    indirect: walk.indirect,
    exported: shell.functions.get(name)?.exported,
  };
  shell.functions = new Map(shell.functions).set(name, own);
  if (name === "command_not_found_handle") rehearse(walk, shell, own, [name, UNKNOWN_WORDS], walk.cause(node));
  return withStatus(shell, "ok");
}

/** Judges a function that something we cannot see may call. */
export function rehearse(walk: Walk, shell: Shell, own: ShellFunction, words: string[], cause: Call["cause"]): void {
  callFunction(walk, shell.fork(), own, { words, cause, substituted: [], lookup: "functions" });
}

export function callFunction(walk: Walk, shell: Shell, own: ShellFunction, call: Call): Shell[] {
  if (own.body && isForkBomb(call.words[0] ?? "", own.body)) recordBuiltin(walk, call, { floorViolation: "fork-bomb" });
  if (!own.indirect || walk.indirect) return enter(walk, shell, own, call);
  // To the user, a function from a sourced file is a program like any other.
  const runner = recordBuiltin(walk, call, { needsAllow: true });
  return asIndirect(walk, { source: own.indirect.source, runner }, shell, (inner) => enter(inner, shell, own, call));
}

function enter(walk: Walk, shell: Shell, { body, source }: ShellFunction, call: Call): Shell[] {
  const [name = "", ...given] = call.words;
  const recursions = walk.entered.filter((other) => other === `function ${name}`).length;
  if (!body) walk.unknown(call.cause, `the function ${name} may have been defined in several ways`);
  if (!body || recursions > EXACT_RECURSIONS) {
    shell.print(UNKNOWN_TEXT);
    return withStatus(shell, undefined);
  }
  const { positional, hidden } = shell;
  const last = recursions === EXACT_RECURSIONS;
  // The last round stands for all deeper ones.
  if (last) shell.forgetVariables();
  shell.positional = [
    positional[0] ?? "",
    ...(last && !sameList(given, positional.slice(1)) ? [UNKNOWN_WORDS] : given),
  ];
  shell.hidden = new Map();
  const inner = walk.deeper({
    source,
    anchor: source === walk.source ? walk.anchor : call.cause.span,
    loops: 0,
    inFunction: true,
    mayReturn: true,
    entered: [...walk.entered, `function ${name}`],
  });
  const after = inner.run(body, [shell]);
  for (const one of after) {
    for (const [local, outer] of one.hidden) one.restore(local, outer);
    Object.assign(one, { positional, hidden, jump: one.jump?.to === "exit" ? one.jump : undefined });
  }
  return merged(after);
}
