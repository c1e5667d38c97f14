import { parse } from "unbash";
import type { Cause } from "../effects/effect.ts";
import { isArbitrary, TEXT } from "../effects/holes.ts";
import { printedBy } from "./alternatives.ts";
import type { Shell } from "./shell.ts";
import type { Walk } from "./walk.ts";

/** Judges text as shell code in the given shell. The known parts of partly unknown text still count. */
export function evaluate(walk: Walk, shell: Shell, text: string, cause: Cause): Shell[] {
  if (isArbitrary(text)) {
    walk.unknown(cause, "it runs shell code that is only known when it runs");
    shell.print(TEXT);
    if (/^[\s\uFDD0\uFDD1]*$/.test(text)) return [shell];
  }
  walk.line.spend(1 + (text.length >> 8));
  return walk.into(text, cause).run(parse(text), [shell]);
}

/** Lets shells end, which runs their traps, and returns what they printed. */
export function finish(walk: Walk, shells: readonly Shell[], cause: Cause): string {
  const ended = shells.flatMap((shell) =>
    shell.traps.reduce(
      (alive, trap) => alive.flatMap((one) => runTrap(walk, one, trap, cause)),
      [shell.fork({ traps: [] })],
    ),
  );
  return printedBy(ended);
}

function runTrap(walk: Walk, shell: Shell, trap: string, cause: Cause): Shell[] {
  return evaluate(walk, shell.fork({ jump: undefined }), trap, cause);
}

/** Runs something in a copy of the shell, and returns what it printed. */
export function inSubshell(walk: Walk, shell: Shell, cause: Cause, job: (subshell: Shell) => Shell[]): string {
  return finish(walk, job(shell.fork({ traps: [], stdout: "" })), cause);
}
