import type { AndOr, Case, If, ParsedScript, Pipeline, Statement, SyntaxNode } from "unbash";
import { TEXT } from "../effects/holes.ts";
import { ending, jumped, merged, revived, withStatus } from "./alternatives.ts";
import { inSubshell } from "./evaluation.ts";
import { recordBuiltin } from "./runs.ts";
import type { Shell, Stream } from "./shell.ts";
import type { Walk } from "./walk.ts";
import { Expander } from "./words/expander.ts";

export function script(walk: Walk, node: ParsedScript, shell: Shell): Shell[] {
  const inner = node.source === undefined ? walk : walk.into(node.source, walk.cause(node));
  inner.reportErrors(node);
  return sequence(inner, node.commands, shell);
}

export function sequence(walk: Walk, statements: readonly Statement[], shell: Shell): Shell[] {
  let live = [shell];
  let gone: Shell[] = [];
  let reachable = true;
  for (const statement of statements) {
    const after = walk.run(statement, live);
    if (reachable) gone = merged([...gone, ...jumped(after)]);
    live = after.filter((one) => !one.jump);
    if (live.length) continue;
    reachable = false;
    live = revived(after);
  }
  return reachable ? [...live, ...gone] : gone;
}

/** Runs a branch in the shells that take it. If none does, it is judged all the same. */
export function branch(walk: Walk, node: SyntaxNode, taking: Shell[], all: readonly Shell[]): Shell[] {
  if (taking.length) return walk.run(node, taking);
  walk.run(node, revived(all));
  return [];
}

export function andOr(walk: Walk, { commands, operators }: AndOr, shell: Shell): Shell[] {
  let shells = [shell];
  for (const [index, command] of commands.entries()) {
    const [taken, passed] = operators[index - 1] === "||" ? (["failed", "ok"] as const) : (["ok", "failed"] as const);
    shells =
      index === 0
        ? walk.run(command, shells)
        : merged([
            ...branch(walk, command, ending(shells, taken), shells),
            ...ending(shells, passed),
            ...jumped(shells),
          ]);
  }
  return shells;
}

export function conditional(walk: Walk, node: If, shell: Shell): Shell[] {
  const results: Shell[] = [];
  let open = [shell];
  for (const { clause, then } of [node, ...node.elif]) {
    const tested = branch(walk, clause, open, [shell]);
    results.push(...branch(walk, then, ending(tested, "ok"), [...tested, shell]), ...jumped(tested));
    open = ending(tested, "failed");
  }
  const otherwise = node.else ? branch(walk, node.else, open, [shell]) : open.flatMap((one) => withStatus(one, "ok"));
  return [...results, ...otherwise];
}

export function selection(walk: Walk, node: Case, shell: Shell): Shell[] {
  const expander = new Expander(walk, shell);
  expander.text(node.word);
  const results: Shell[] = [];
  let falling: Shell[] = [];
  let exhaustive = false;
  for (const item of node.items) {
    const patterns = item.pattern.map((pattern) => expander.pattern(pattern));
    exhaustive ||= patterns.includes("*");
    const after = walk.run(item.body, merged([shell.fork({ status: "ok" }), ...falling.map((one) => one.fork())]));
    results.push(...after);
    const onward = after.filter((one) => !one.jump);
    if (item.terminator === ";&" || item.terminator === ";;&") falling = merged([...falling, ...onward]);
  }
  return exhaustive ? results : [...results, ...withStatus(shell, "ok")];
}

export function subshell(walk: Walk, node: SyntaxNode, shell: Shell): Shell[] {
  shell.print(inSubshell(walk, shell, walk.cause(node), (copy) => walk.run(node, [copy])));
  shell.beginInput();
  return withStatus(shell, undefined);
}

export function pipeline(walk: Walk, node: Pipeline, shell: Shell): Shell[] {
  const [only] = node.commands;
  if (node.prefixes.some(({ type }) => type === "Time")) {
    const cause = walk.cause(node);
    recordBuiltin(walk, { words: [cause.text.replace(/^[!\s]+/, "")], cause });
  }
  const shells = only && node.commands.length === 1 ? walk.run(only, [shell]) : stages(walk, node, shell);
  if (node.prefixes.filter(({ type }) => type === "Negation").length % 2) {
    for (const one of shells) one.status &&= one.status === "ok" ? "failed" : "ok";
  }
  return shells;
}

function stages(walk: Walk, node: Pipeline, shell: Shell): Shell[] {
  const { runs } = walk.line;
  const start = runs.length;
  const spellings: string[][] = [];
  const results = [shell];
  let stdin: Stream = shell.stdin;
  for (const [index, stage] of node.commands.entries()) {
    const last = index === node.commands.length - 1;
    if (last && (shell.has("lastpipe") || shell.has("unknown"))) {
      results.push(...walk.run(stage, [shell.fork({ stdin })]).map((one) => one.fork({ stdin: { text: TEXT } })));
    }
    const before = runs.length;
    const text = inSubshell(walk, shell, walk.cause(stage), (copy) =>
      walk.run(stage, [Object.assign(copy, { stdin })]),
    );
    const own = runs.slice(before).filter(({ cause }) => cause.nesting === walk.nesting);
    const typed = walk.textOf(stage);
    spellings.push([
      typed,
      own[0]?.spellings[0] ?? typed,
      own.at(-1)?.disguises[0] ?? own.at(-1)?.spellings[0] ?? typed,
    ]);
    stdin = { text, feeders: [start, runs.length] };
  }
  const joined = [0, 1, 2].map((form) => spellings.map((forms) => forms[form]).join(" | "));
  const cause = walk.cause(node);
  walk.line.record(
    { kind: "plumbing", cause, operator: "|", spellings: [...new Set(joined)], dangers: new Set() },
    `|${joined[1]}`,
  );
  shell.print(stdin.text);
  shell.beginInput();
  shell.status = undefined;
  return results;
}
