import type { ArithmeticFor, For, Select, While } from "unbash";
import { asOneWord, isKnown, UNKNOWN_NUMBER, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import type { Cursor } from "../cursor.ts";
import { MAX_ALTERNATIVES, TooComplexError } from "../limits.ts";
import { collapseShells, filterByStatus, filterJumping, mergeShells } from "../state/alternatives.ts";
import type { Shell } from "../state/shell.ts";
import { isNumeric } from "../state/variables.ts";
import { expandArithmetic } from "../words/arithmetic.ts";
import { Expander } from "../words/expander.ts";
import { assign } from "./assignment.ts";
import { runBranch } from "./control-flow.ts";

/** After this many iterations the states are collapsed into one, which loses detail but soon stops changing. */
const EXACT_ITERATIONS = 4;
const MAX_ITERATIONS = 32;

/** Runs a loop's iterations, and collects the shells that leave it. */
class Loop {
  readonly cursor: Cursor;
  readonly #isOutermost: boolean;
  #exited: Shell[] = [];

  constructor(outer: Cursor) {
    this.#isOutermost = !outer.loopBranches;
    const loopBranches = outer.loopBranches ?? { taken: new Set(), skipped: new Map() };
    this.cursor = outer.with({ loopDepth: outer.loopDepth + 1, loopBranches });
  }

  leave(shells: readonly Shell[]): void {
    this.#exited = mergeShells([...this.#exited, ...shells.map((shell) => shell.clone({ status: undefined }))]);
  }

  /** Returns the shells that left the loop, or `stillLooping` if none did. */
  end(stillLooping: Shell[]): Shell[] {
    // The outermost loop analyses the branches that were never taken, those of the loops inside it too.
    const branches = this.#isOutermost ? this.cursor.loopBranches : undefined;
    for (const [node, analyse] of branches?.skipped ?? []) if (!branches?.taken.has(node)) analyse();
    return this.#exited.length ? this.#exited : stillLooping;
  }

  /** Takes out the shells that jump out of the loop, and returns those that start another iteration. */
  applyJumps(shells: readonly Shell[]): Shell[] {
    const again: Shell[] = [];
    for (const shell of shells) {
      const { jump } = shell;
      const isLoopJump = jump?.to === "break" || jump?.to === "continue";
      if (isLoopJump) shell.jump = jump.levels > 1 ? { ...jump, levels: jump.levels - 1 } : undefined;
      if (shell.jump || jump?.to === "break") this.leave([shell]);
      else again.push(shell);
    }
    return mergeShells(again);
  }

  /** Iterates until no new state turns up, and returns every state in which an iteration may begin. */
  repeatUntilStable(start: Shell[], iterate: (shells: Shell[]) => Shell[]): Shell[] {
    let seen = start;
    let fresh = start;
    for (let iteration = 1; fresh.length; iteration++) {
      if (iteration > MAX_ITERATIONS) throw new TooComplexError();
      const after = this.applyJumps(iterate(fresh.map((shell) => shell.clone())));
      const candidates = iteration < EXACT_ITERATIONS ? after : collapseShells([...seen, ...after]);
      fresh = candidates.filter((shell) => !seen.some((other) => other.sameAs(shell)));
      seen = iteration < EXACT_ITERATIONS ? [...seen, ...fresh] : candidates;
    }
    return seen;
  }
}

export function runWhile(cursor: Cursor, node: While, shell: Shell): Shell[] {
  const loop = new Loop(cursor);
  const starts = loop.repeatUntilStable([shell], (shells) => {
    const tested = loop.cursor.run(node.clause, shells);
    loop.leave(filterByStatus(tested, node.kind === "while" ? "failed" : "ok"));
    const staying = filterByStatus(tested, node.kind === "while" ? "ok" : "failed");
    return [...runBranch(loop.cursor, node.body, staying, tested), ...filterJumping(tested)];
  });
  return loop.end(starts);
}

export function runArithmeticFor(cursor: Cursor, node: ArithmeticFor, shell: Shell): Shell[] {
  const loop = new Loop(cursor);
  const head = cursor.source.slice(node.pos, node.body.pos);
  const clauses = head.slice(head.indexOf("((") + 2, head.lastIndexOf("))"));
  const cause = cursor.cause(node, `for ((${clauses}))`);
  const starts = loop.repeatUntilStable([shell], (shells) => {
    for (const one of shells) expandArithmetic(cursor, one, clauses, cause);
    loop.leave(shells);
    return loop.cursor.run(node.body, shells);
  });
  return loop.end(starts);
}

export function runFor(cursor: Cursor, node: For | Select, shell: Shell): Shell[] {
  const loop = new Loop(cursor);
  const expander = new Expander(cursor, shell);
  const words = node.wordlist?.flatMap((word) => expander.fields(word)) ?? shell.positional.slice(1);
  const cause = cursor.cause(node.name);
  const aborted = expander.abortedShells();
  const iterate = (shells: Shell[], item: string): Shell[] => {
    for (const one of shells) {
      if (node.type === "Select") one.set("REPLY", [UNKNOWN_TEXT]);
      assign(loop.cursor, one, { name: node.name.value, value: asOneWord(item) }, cause);
    }
    return loop.cursor.run(node.body, shells);
  };
  // The body is analysed even if there is nothing to loop over, or every shell has left the loop.
  if (!words.length) iterate([shell.clone()], UNKNOWN_NUMBER);
  const items = words.length > MAX_ALTERNATIVES && words.every(isNumeric) ? [UNKNOWN_NUMBER] : words;
  let shells = [shell];
  for (const item of items) {
    if (!shells.length) iterate([shell.clone({ jump: undefined })], item);
    else if (isKnown(item) && node.type === "For") shells = loop.applyJumps(iterate(shells, item));
    else shells = loop.repeatUntilStable(shells, (some) => iterate(some, item));
  }
  loop.leave([...shells, ...aborted]);
  return loop.end(shells);
}
