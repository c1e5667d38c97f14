import type { Cause } from "../../effects/effect.ts";
import { isKnownButNumbers, UNKNOWN_NUMBER } from "../../effects/placeholders.ts";
import { changesWhatRuns } from "../../programs/variables.ts";
import type { Cursor } from "../cursor.ts";
import { isArithmeticAlike } from "../dialects/zsh-variables.ts";
import type { Shell } from "../state/shell.ts";
import { isNumeric, UNKNOWN_ITEMS } from "../state/variables.ts";

const NAMES = /(?<![\w#])[A-Za-z_]\w*/g;
const OVERWRITTEN = /^\s*=(?!=)/;
const ASSIGNED = /^\s*(?:\[[^\]]{0,200}\]\s*)?(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)/;

/** Analyses arithmetic as it is written. Bash first expands it like a here-document, so quotes protect nothing. */
export function expandArithmetic(cursor: Cursor, shell: Shell, text: string, cause: Cause): void {
  if (/^[\d\s@*+-]*$/.test(text)) return;
  if (text.includes("$'")) cursor.recordUnknown(cause, "bash may expand what these quotes hold");
  const expanded = cursor.with({ outerSpan: cause.span }).expandText(shell, text, { arithmetic: true });
  evalArithmetic(cursor, shell, expanded, cause);
}

/**
 * Analyses arithmetic that has been expanded. It can still run commands: a name stands for its value, which is
 * arithmetic again, and a subscript is expanded once more, as in `a[$(cmd)]`. `seen` holds the names followed so far.
 */
export function evalArithmetic(cursor: Cursor, shell: Shell, text: string, cause: Cause, seen = new Set()): void {
  if (!isKnownButNumbers(text))
    cursor.recordUnknown(cause, "it evaluates unknown text as arithmetic, which can run commands");
  if (shell.mayBe("zsh") && !isArithmeticAlike(text)) cursor.recordDifference(cause);
  if (text.includes("[") && /[$`]/.test(text)) {
    const inner = cursor.deeper({ outerSpan: cause.span });
    const expanded = inner.expandText(shell, text, { arithmetic: true });
    evalArithmetic(inner, shell, expanded.replace(/[$`]/g, ""), cause, seen);
  }
  for (const { 0: name, index } of text.matchAll(NAMES)) {
    const after = text.slice(index + name.length, index + name.length + 256);
    if (!OVERWRITTEN.test(after) && !seen.has(name)) {
      seen.add(name);
      evalArithmetic(cursor.deeper(), shell, shell.items(name)?.join(" ") ?? "", cause, seen);
    }
    if (ASSIGNED.test(after) || /(?:\+\+|--)\s*$/.test(text.slice(Math.max(0, index - 8), index)))
      assignNumber(cursor, shell, name);
  }
}

function assignNumber({ analysis }: Cursor, shell: Shell, name: string): void {
  analysis.integers.add(name);
  const items = shell.items(name) ?? [];
  // The assignment may be in a branch that is not taken, so earlier text may still be there.
  shell.set(name, items.every(isNumeric) ? [UNKNOWN_NUMBER] : UNKNOWN_ITEMS);
  if (changesWhatRuns(name, UNKNOWN_NUMBER)) shell.markTampered(name);
}

/** Analyses text that bash uses as a variable's name. A subscript in it is arithmetic, and can run commands. */
export function evalVariableName(cursor: Cursor, shell: Shell, name: string, cause: Cause): void {
  if (!isKnownButNumbers(name))
    cursor.recordUnknown(cause, "it takes unknown text for a variable's name, which can run commands");
  else if (name.includes("["))
    expandArithmetic(cursor, shell, name.slice(name.indexOf("[") + 1).replace(/\]$/, ""), cause);
}

/** Analyses a subscript as it is written. It is arithmetic, unless the array is certain to be associative. */
export function evalSubscript(cursor: Cursor, shell: Shell, name: string, subscript: string, cause: Cause): void {
  const isVariable = /^"?\$(?:\w+|\{\w+\})"?$/.test(subscript);
  if (!(isVariable && shell.variables.get(name)?.associative)) expandArithmetic(cursor, shell, subscript, cause);
}
