import type { Cause } from "../../effects/effect.ts";
import { isKnownButNumbers, UNKNOWN_NUMBER } from "../../effects/placeholders.ts";
import { changesWhatRuns } from "../../programs/variables.ts";
import type { Shell } from "../shell.ts";
import { isNumeric, UNKNOWN_ITEMS } from "../variables.ts";
import type { Walk } from "../walk.ts";

const NAMES = /(?<![\w#])[A-Za-z_]\w*/g;
const PLAINLY_ASSIGNED = /^\s*=(?!=)/;
const ASSIGNED = /^\s*(?:\[[^\]]{0,200}\]\s*)?(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)/;

/** Judges arithmetic as it is written. No quotes protect anything there, just as in a here-document. */
export function calculate(walk: Walk, shell: Shell, text: string, cause: Cause): void {
  if (/^[\d\s@*+-]*$/.test(text)) return;
  if (text.includes("$'")) walk.unknown(cause, "bash may expand what these quotes hold");
  reckon(walk, shell, walk.interpreter.expand(walk.with({ anchor: cause.span }), shell, text, true), cause);
}

/**
 * Judges text that bash takes for arithmetic after expanding it. A name in it stands for its value, which is
 * arithmetic again, and a subscript anywhere is expanded once more.
 */
export function reckon(walk: Walk, shell: Shell, text: string, cause: Cause, followed = new Set<string>()): void {
  if (!isKnownButNumbers(text)) walk.unknown(cause, "it evaluates unknown text as arithmetic, which can run commands");
  if (text.includes("[") && /[$`]/.test(text)) {
    const inner = walk.deeper({ anchor: cause.span });
    reckon(inner, shell, inner.interpreter.expand(inner, shell, text, true).replace(/[$`]/g, ""), cause, followed);
  }
  for (const { 0: name, index } of text.matchAll(NAMES)) {
    const after = text.slice(index + name.length, index + name.length + 256);
    if (!PLAINLY_ASSIGNED.test(after) && !followed.has(name)) {
      followed.add(name);
      reckon(walk.deeper(), shell, shell.items(name)?.join(" ") ?? "", cause, followed);
    }
    if (ASSIGNED.test(after) || /(?:\+\+|--)\s*$/.test(text.slice(Math.max(0, index - 8), index))) count(shell, name);
  }
}

function count(shell: Shell, name: string): void {
  const items = shell.items(name) ?? [];
  // The assignment may sit in a branch that is not taken, so text that was there may still be.
  shell.set(name, items.every(isNumeric) ? [UNKNOWN_NUMBER] : UNKNOWN_ITEMS);
  if (changesWhatRuns(name, UNKNOWN_NUMBER)) shell.tamper(name);
}

/** Judges text that bash takes for a variable's name, which may have a subscript. */
export function reckonSubscript(walk: Walk, shell: Shell, name: string, cause: Cause): void {
  if (!isKnownButNumbers(name))
    walk.unknown(cause, "it takes unknown text for a variable's name, which can run commands");
  else if (name.includes("[")) calculate(walk, shell, name.slice(name.indexOf("[") + 1).replace(/\]$/, ""), cause);
}

/** Judges a subscript as it is written. It is arithmetic, unless the array is certain to be associative. */
export function judgeSubscript(walk: Walk, shell: Shell, name: string, subscript: string, cause: Cause): void {
  const plain = /^"?\$(?:\w+|\{\w+\})"?$/.test(subscript);
  if (!(plain && shell.variables.get(name)?.associative)) calculate(walk, shell, subscript, cause);
}
