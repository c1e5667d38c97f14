import type { Cause } from "../effects/effect.ts";
import { isArbitrary, showPlaceholders, UNKNOWN_TEXT } from "../effects/placeholders.ts";
import { merged, printedBy } from "./alternatives.ts";
import { parseCode, stepsToParse } from "./parsing.ts";
import type { Shell } from "./shell.ts";
import type { Walk } from "./walk.ts";

/** Judges text as shell code in the given shell. The known parts of partly unknown text still count. */
export function evaluate(walk: Walk, shell: Shell, text: string, cause: Cause): Shell[] {
  if (isArbitrary(text)) {
    walk.unknown(cause, "it runs shell code that is only known when it runs");
    shell.print(UNKNOWN_TEXT);
    if (!showPlaceholders(text, "").trim()) return [shell];
  }
  walk.line.spend(stepsToParse(text));
  return walk.into(text, cause).run(parseCode(text), [shell]);
}

/** Lets shells end, which runs their traps, and returns what they printed. */
export function finish(walk: Walk, shells: readonly Shell[], cause: Cause): string {
  return printedBy(shells.flatMap((shell) => (shell.traps.length ? fire(walk, shell, shell.traps, cause) : [shell])));
}

/** Any of the traps may fire, or none. Returns the ways that the shell may stand afterwards. */
export function fire(walk: Walk, shell: Shell, traps: readonly string[], cause: Cause): Shell[] {
  let shells = [shell];
  for (const code of traps.filter((one) => !walk.entered.includes(`trap ${one}`))) {
    const inner = walk.with({ entered: [...walk.entered, `trap ${code}`] });
    const fired = shells.flatMap((one) => evaluate(inner, one.fork({ jump: undefined }), code, cause));
    const { status, stdin, jump } = shell;
    shells = merged([...shells, ...fired.map((one) => one.fork({ status, stdin, jump: one.jump ?? jump }))]);
  }
  return shells;
}

/** Runs something in a copy of the shell, and returns what it printed. */
export function inSubshell(walk: Walk, shell: Shell, cause: Cause, job: (subshell: Shell) => Shell[]): string {
  return finish(walk, job(shell.fork({ traps: [], stdout: "" })), cause);
}
