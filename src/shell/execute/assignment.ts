import type { Cause } from "../../effects/effect.ts";
import { asOneWord, isKnown, UNKNOWN_NUMBER } from "../../effects/placeholders.ts";
import { changesWhatRuns, commandIn } from "../../programs/variables.ts";
import { shellQuote } from "../../text/quoting.ts";
import type { Cursor } from "../cursor.ts";
import { isAssignmentAlike } from "../dialects/zsh-variables.ts";
import { stepsForMap } from "../limits.ts";
import type { Shell } from "../state/shell.ts";
import { UNKNOWN_ITEMS } from "../state/variables.ts";
import { evalArithmetic, evalSubscript } from "../words/arithmetic.ts";
import { evalCode, exitShells } from "./nested-code.ts";

export interface ExpandedAssignment {
  readonly name: string;
  /** The value is a list when an array is assigned. */
  readonly value: string | readonly string[];
  readonly append?: boolean;
  readonly subscript?: string;
}

const ASSIGNMENT = /^([A-Za-z_]\w*)(?:\[(.*?)\])?(\+)?=(.*)$/s;

/** Reads `NAME=value` from a word that has been expanded already. */
export function parseAssignment(word: string): ExpandedAssignment | undefined {
  const [, name, subscript, append, value = ""] = ASSIGNMENT.exec(word) ?? [];
  return name ? { name, subscript, append: Boolean(append), value: asOneWord(value) } : undefined;
}

export function assign(cursor: Cursor, shell: Shell, assignment: ExpandedAssignment, cause: Cause): void {
  const { name, subscript, value } = assignment;
  cursor.budget.spend(stepsForMap(shell.variables) + (typeof value === "string" ? 0 : value.length >> 4));
  if (subscript !== undefined) evalSubscript(cursor, shell, name, subscript, cause);
  const integer = shell.variables.get(name)?.integer;
  if (integer) evalArithmetic(cursor, shell, typeof value === "string" ? value : value.join(" "), cause);
  shell.set(name, integer ? [UNKNOWN_NUMBER] : itemsAfter(assignment, shell.items(name)));
  if (shell.mayBe("zsh") && !isAssignmentAlike(name, shell.value(name), cursor.analysis.integers))
    cursor.recordDifference(cause, `zsh may run it, and treats the variable ${name} differently from bash`);
  applySpecialVariable(cursor, shell, name, cause);
}

function itemsAfter(assignment: ExpandedAssignment, old: readonly string[] | undefined): readonly string[] {
  const { value, append, subscript = "0" } = assignment;
  if (typeof value !== "string") return append ? [...(old ?? []), ...value] : value;
  // A variable that the line has not set may be an inherited scalar, so the result of appending to it is unknown.
  const items = old ?? (append ? UNKNOWN_ITEMS : []);
  const index = /^(?:0|[1-9]\d*)$/.test(subscript) ? Number(subscript) : undefined;
  if (index === undefined || index > items.length || (index > 0 && !items.every(isKnown))) return UNKNOWN_ITEMS;
  return items.toSpliced(index, 1, append ? asOneWord(items[index] ?? "") + value : value);
}

/** Applies the consequences of setting a variable that bash or another program acts on, such as `PATH` or `PS4`. */
function applySpecialVariable(cursor: Cursor, shell: Shell, name: string, cause: Cause): void {
  const value = shell.value(name);
  if (changesWhatRuns(name, value)) shell.markTampered(name);
  if (name === "GLOBIGNORE") shell.setOption("dotglob", true);
  if (name === "BASH_CMDS" || name === "BASH_ALIASES") cursor.recordUnknown(cause, `${name} redefines commands`);
  if (/^(?:PS[0-4]|BASH_ENV)$/.test(name)) cursor.expandText(shell.clone(), value);
  // The other prompts may be unknown: only an interactive shell shows them, and activation scripts add to them.
  if (/^(?:PS4|BASH_ENV)$/.test(name) && (value.includes("\\") || !isKnown(value)))
    cursor.recordUnknown(cause, `bash expands ${name} again`);
  const code = name === "BASH_ENV" && isKnown(value) ? `. ${shellQuote(value)}` : commandIn(name, value);
  if (code === undefined || cursor.callStack.includes(`${name}=${value}`)) return;
  const inner = cursor.inNewShell().inCall(`${name}=${value}`).with({ needsNoAllow: "all" });
  const child = shell.childProcess({ dialect: name === "BASH_ENV" ? "bash" : "sh" });
  exitShells(inner, evalCode(inner, child, code, cause), cause);
}
