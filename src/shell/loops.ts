import type { ArithmeticFor, For, Select, While } from "unbash";
import { asOneWord, isKnown, UNKNOWN_NUMBER, UNKNOWN_TEXT } from "../effects/placeholders.ts";
import { collapsed, ending, jumped, merged } from "./alternatives.ts";
import { assign } from "./assignment.ts";
import { Branches } from "./branches.ts";
import { branch } from "./flow.ts";
import { ExhaustedError, MAX_ALTERNATIVES } from "./limits.ts";
import type { Shell } from "./shell.ts";
import { isNumeric } from "./variables.ts";
import type { Walk } from "./walk.ts";
import { calculate } from "./words/arithmetic.ts";
import { Expander } from "./words/expander.ts";

const EXACT_ROUNDS = 4;
const MAX_ROUNDS = 32;

/** Runs a loop's rounds, and collects the shells that leave it. */
class Loop {
  readonly walk: Walk;
  /** The outermost loop keeps the branches of those inside it too. */
  readonly #branches: Branches | undefined;
  #left: Shell[] = [];

  constructor(walk: Walk) {
    this.#branches = walk.branches ? undefined : new Branches();
    this.walk = walk.with({ loops: walk.loops + 1, branches: walk.branches ?? this.#branches });
  }

  leave(shells: readonly Shell[]): void {
    this.#left = merged([...this.#left, ...shells.map((shell) => shell.fork({ status: undefined }))]);
  }

  /** Returns the ways that the shell may stand after the loop. If none leaves it, those that go round. */
  end(circling: Shell[]): Shell[] {
    this.#branches?.judgeUntaken();
    return this.#left.length ? this.#left : circling;
  }

  /** Lets go of the shells that jump out, and returns those that go round again. */
  settle(shells: readonly Shell[]): Shell[] {
    const again: Shell[] = [];
    for (const shell of shells) {
      const { jump } = shell;
      const mine = jump?.to === "break" || jump?.to === "continue";
      if (mine) shell.jump = jump.levels > 1 ? { ...jump, levels: jump.levels - 1 } : undefined;
      if (shell.jump || jump?.to === "break") this.leave([shell]);
      else again.push(shell);
    }
    return merged(again);
  }

  /** Goes round until nothing new turns up, and returns every way that a round may begin. */
  repeat(start: Shell[], round: (shells: Shell[]) => Shell[]): Shell[] {
    let seen = start;
    let fresh = start;
    for (let count = 1; fresh.length; count++) {
      if (count > MAX_ROUNDS) throw new ExhaustedError();
      const after = this.settle(round(fresh.map((shell) => shell.fork())));
      const candidates = count < EXACT_ROUNDS ? after : collapsed([...seen, ...after]);
      fresh = candidates.filter((shell) => !seen.some((other) => other.sameAs(shell)));
      seen = count < EXACT_ROUNDS ? [...seen, ...fresh] : candidates;
    }
    return seen;
  }
}

export function whileLoop(walk: Walk, node: While, shell: Shell): Shell[] {
  const loop = new Loop(walk);
  const [stays, leaves] = node.kind === "while" ? (["ok", "failed"] as const) : (["failed", "ok"] as const);
  const starts = loop.repeat([shell], (shells) => {
    const tested = loop.walk.run(node.clause, shells);
    loop.leave(ending(tested, leaves));
    return [...branch(loop.walk, node.body, ending(tested, stays), tested), ...jumped(tested)];
  });
  return loop.end(starts);
}

export function countingLoop(walk: Walk, node: ArithmeticFor, shell: Shell): Shell[] {
  const loop = new Loop(walk);
  const head = walk.source.slice(node.pos, node.body.pos);
  const clauses = head.slice(head.indexOf("((") + 2, head.lastIndexOf("))"));
  const cause = walk.cause(node, `for ((${clauses}))`);
  const starts = loop.repeat([shell], (shells) => {
    for (const one of shells) calculate(walk, one, clauses, cause);
    loop.leave(shells);
    return loop.walk.run(node.body, shells);
  });
  return loop.end(starts);
}

export function forLoop(walk: Walk, node: For | Select, shell: Shell): Shell[] {
  const loop = new Loop(walk);
  const expander = new Expander(walk, shell);
  const listed = node.wordlist?.flatMap((word) => expander.fields(word)) ?? shell.positional.slice(1);
  const round = (shells: Shell[], item: string): Shell[] => runBody(loop.walk, node, shells, item);
  // The body is judged even if there is nothing to loop over.
  if (!listed.length) round([shell.fork()], UNKNOWN_NUMBER);
  const items = listed.length > MAX_ALTERNATIVES && listed.every(isNumeric) ? [UNKNOWN_NUMBER] : listed;
  let shells = [shell];
  for (const item of items) {
    if (!shells.length) round([shell.fork({ jump: undefined })], item);
    else if (isKnown(item) && node.type === "For") shells = loop.settle(round(shells, item));
    else shells = loop.repeat(shells, (some) => round(some, item));
  }
  loop.leave(shells);
  return loop.end(shells);
}

function runBody(walk: Walk, node: For | Select, shells: Shell[], item: string): Shell[] {
  const cause = walk.cause(node.name);
  for (const shell of shells) {
    if (node.type === "Select") shell.set("REPLY", [UNKNOWN_TEXT]);
    assign(walk, shell, { name: node.name.value, value: asOneWord(item) }, cause);
  }
  return walk.run(node.body, shells);
}
