import type { SyntaxNode } from "unbash";
import type { Cause, Indirect } from "../../effects/effect.ts";
import { isArbitrary, showPlaceholders, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import type { Cursor } from "../cursor.ts";
import { MAX_SCRIPT_STEPS, OverLimitError, TooComplexError } from "../limits.ts";
import { parseCode, stepsToParse } from "../parsing.ts";
import { combinedOutput, mergeShells } from "../state/alternatives.ts";
import type { Shell } from "../state/shell.ts";

/** Runs text as shell code in the given shell, as `eval` does. If it is partly unknown, the known parts still count. */
export function evalCode(cursor: Cursor, shell: Shell, text: string, cause: Cause): Shell[] {
  if (isArbitrary(text)) {
    cursor.recordUnknown(cause, "it runs shell code that is only known when it runs");
    shell.print(UNKNOWN_TEXT);
    if (!showPlaceholders(text, "").trim()) return [shell];
  }
  cursor.budget.spend(stepsToParse(text));
  return cursor.inSource(text, cause).run(parseCode(text), [shell]);
}

/** Ends the shells, which runs their traps, and returns what they printed. */
export function exitShells(cursor: Cursor, shells: readonly Shell[], cause: Cause): string {
  return combinedOutput(shells.flatMap((shell) => runTraps(cursor, shell, shell.traps, cause)));
}

/** Each trap may or may not run, so the result holds the states for both. */
export function runTraps(cursor: Cursor, shell: Shell, traps: readonly string[], cause: Cause): Shell[] {
  let shells = [shell];
  for (const code of traps) {
    if (cursor.callStack.includes(`trap ${code}`)) continue;
    const inner = cursor.inCall(`trap ${code}`);
    const afterTrap = shells.flatMap((one) => evalCode(inner, one.clone({ jump: undefined }), code, cause));
    const { status, stdin, jump } = shell;
    shells = mergeShells([...shells, ...afterTrap.map((one) => one.clone({ status, stdin, jump: one.jump ?? jump }))]);
  }
  return shells;
}

/** Runs a node in a copy of the shell, and returns what it printed. */
export function subshellOutput(cursor: Cursor, shell: Shell, node: SyntaxNode, cause: Cause): string {
  return exitShells(cursor, cursor.run(node, [shell.clone({ traps: [], stdout: "" })]), cause);
}

/** Runs a job on code from a script or another language. Code that is too large is unknown, and the line goes on. */
export function asIndirect(cursor: Cursor, indirect: Indirect, shell: Shell, job: (inner: Cursor) => Shell[]): Shell[] {
  const inner = cursor.with({ indirect: cursor.indirect ?? indirect, loopBranches: undefined });
  const before = shell.clone();
  try {
    return cursor.budget.withLimit(MAX_SCRIPT_STEPS, () => job(inner));
  } catch (error) {
    if (!(error instanceof TooComplexError || error instanceof OverLimitError)) throw error;
    inner.recordUnknown({ ...indirect.runner.cause, indirect: inner.indirect }, "the script is too large to follow");
    before.print(UNKNOWN_TEXT);
    return [before];
  }
}
