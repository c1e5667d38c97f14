import type { AndOr, Case, If, ParsedScript, Pipeline, Statement, SyntaxNode } from "unbash";
import { UNKNOWN_TEXT } from "../effects/placeholders.ts";
import { ending, jumped, merged, revived, withStatus } from "./alternatives.ts";
import { matchesPattern } from "./conditions.ts";
import { fire, inSubshell } from "./evaluation.ts";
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
  for (const [index, statement] of statements.entries()) {
    if (!live.length) {
      passOver(walk, statement, gone, (inner, start) => unreachable(inner, statements.slice(index), start));
      break;
    }
    walk.branches?.take(statement);
    const after = walk.run(statement, live);
    gone = merged([...gone, ...jumped(after)]);
    live = after.filter((one) => !one.jump);
  }
  return [...live, ...gone];
}

function unreachable(walk: Walk, statements: readonly Statement[], start: Shell[]): Shell[] {
  let shells = start;
  for (const statement of statements) shells = walk.run(statement, shells).map((one) => one.fork({ jump: undefined }));
  return shells;
}

/** Runs a branch in the shells that take it. If none does, it is judged all the same. */
export function branch(walk: Walk, node: SyntaxNode, taking: Shell[], all: readonly Shell[]): Shell[] {
  if (!taking.length) {
    passOver(walk, node, all, (inner, start) => inner.run(node, start));
    return [];
  }
  walk.branches?.take(node);
  return walk.run(node, taking);
}

function passOver(
  walk: Walk,
  node: SyntaxNode,
  shells: readonly Shell[],
  judge: (walk: Walk, start: Shell[]) => Shell[],
): void {
  const start = revived(shells);
  const inner = walk.with({ branches: undefined });
  const known = start[0]?.traps ?? [];
  const now = (): void => {
    // These shells go no further, so the traps that they have set fire here.
    for (const shell of judge(inner, start))
      fire(
        inner,
        shell,
        shell.traps.filter((code) => !known.includes(code)),
        walk.cause(node),
      );
  };
  if (walk.branches) walk.branches.pass(node, now);
  else now();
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
  const text = expander.text(node.word);
  const results: Shell[] = [];
  let falling: Shell[] = [];
  let matched = false;
  for (const { pattern, body, terminator } of node.items) {
    const truths = pattern.map((word) => matchesPattern(walk, shell, text, expander.pattern(word)));
    const entering = matched || truths.every((truth) => truth === false) ? [] : [shell.fork({ status: "ok" })];
    matched ||= truths.includes(true);
    const after = branch(walk, body, merged([...entering, ...falling.map((one) => one.fork())]), [shell]);
    results.push(...after);
    if (terminator === ";&" || terminator === ";;&")
      falling = merged([...falling, ...after.filter((one) => !one.jump)]);
  }
  return matched ? results : [...results, ...withStatus(shell, "ok")];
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
  const canonicalForms: string[][] = [];
  const results = [shell];
  let stdin: Stream = shell.stdin;
  for (const [index, stage] of node.commands.entries()) {
    const last = index === node.commands.length - 1;
    if (last && (shell.has("lastpipe") || shell.has("unknown"))) {
      results.push(
        ...walk.run(stage, [shell.fork({ stdin })]).map((one) => one.fork({ stdin: { text: UNKNOWN_TEXT } })),
      );
    }
    const before = runs.length;
    const text = inSubshell(walk, shell, walk.cause(stage), (copy) =>
      walk.run(stage, [Object.assign(copy, { stdin })]),
    );
    const own = runs.slice(before).filter(({ cause }) => cause.nesting === walk.nesting);
    const typed = walk.textOf(stage);
    canonicalForms.push([
      typed,
      own[0]?.canonicalForms[0] ?? typed,
      own.at(-1)?.aliasForms[0] ?? own.at(-1)?.canonicalForms[0] ?? typed,
    ]);
    stdin = { text, feeders: [start, runs.length] };
  }
  const joined = [0, 1, 2].map((form) => canonicalForms.map((forms) => forms[form]).join(" | "));
  const cause = walk.cause(node);
  walk.line.record(
    { kind: "pipe-or-redirect", cause, operator: "|", canonicalForms: [...new Set(joined)], dangers: new Set() },
    () => `|${joined.join("\0")}`,
  );
  shell.print(stdin.text);
  shell.beginInput();
  shell.status = undefined;
  return results;
}
