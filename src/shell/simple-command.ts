import type { Assignment, Command, CommandArgument } from "unbash";
import type { Cause } from "../effects/effect.ts";
import { shellQuoted } from "../text/quoting.ts";
import { withStatus } from "./alternatives.ts";
import { assign, settingOf } from "./assignment.ts";
import { evaluate, fire } from "./evaluation.ts";
import { redirected } from "./redirections.ts";
import { RESERVED_WORDS } from "./reserved-words.ts";
import type { Shell } from "./shell.ts";
import { UNKNOWN_ITEMS } from "./variables.ts";
import type { Call, Walk } from "./walk.ts";
import { Expander } from "./words/expander.ts";

export function simpleCommand(walk: Walk, node: Command, shell: Shell): Shell[] {
  walk.line.countCommand(walk.anchor ? undefined : node.pos);
  walk.line.spend(node.suffix.length >> 2);
  const cause = walk.cause(node, typedText(walk, node));
  if (skipsText(walk, node) || hidesReservedWord(node)) walk.unparsed(walk.cause(node), "it does not parse");
  const aliased = throughAlias(walk, node, shell, cause);

  const { runs } = walk.line;
  const before = runs.length;
  const expander = new Expander(walk, shell);
  const words = node.name ? [node.name, ...node.args].flatMap((word) => wordsOf(walk, shell, expander, word)) : [];
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  const call: Call = { words, cause, substituted: runs.slice(before), lookup: "functions" };
  const run = (inner: Shell): Shell[] =>
    words.length ? withAssignments(walk, inner, assignments, call) : onlyAssign(walk, inner, assignments);
  const lasting = words.length === 1 && words[0] === "exec";
  const after = node.redirects.length
    ? redirected(walk, shell, node.redirects, words.join(" "), run, { lasting, runs: before })
    : run(shell);
  const traps = /^(?:p?kill|killall)$/.test(words[0] ?? "") ? "traps" : "watchers";
  return after.concat(aliased).flatMap((one) => (one[traps].length ? fire(walk, one, one[traps], cause) : [one]));
}

function wordsOf(walk: Walk, shell: Shell, expander: Expander, word: CommandArgument): string[] {
  if (word.type === "Word") return expander.fields(word);
  // The argument of `declare` and its kin. The builtin gets it as bash would print it.
  const { name, subscript, append, value } = settingOf(walk, shell, expander, word);
  const text = typeof value === "string" ? value : `(${value.map(shellQuoted).join(" ")})`;
  return [`${name}${subscript === undefined ? "" : `[${subscript}]`}${append ? "+" : ""}=${text}`];
}

function onlyAssign(walk: Walk, shell: Shell, assignments: readonly Assignment[]): Shell[] {
  const before = walk.line.runs.length;
  const expander = new Expander(walk, shell);
  for (const node of assignments) assign(walk, shell, settingOf(walk, shell, expander, node), walk.cause(node));
  return withStatus(shell, assignments.length && walk.line.runs.length === before ? "ok" : undefined);
}

/** Assignments in front of a command hold for that command alone. */
function withAssignments(walk: Walk, shell: Shell, assignments: readonly Assignment[], call: Call): Shell[] {
  if (!assignments.length) return walk.interpreter.call(walk, shell, call);
  const { variables, tampering } = shell;
  onlyAssign(walk, shell, assignments);
  for (const { name } of assignments) shell.declare(name, { exported: true });
  const during = shell.fork();
  const after = walk.interpreter.call(walk, shell, call);
  for (const one of after) {
    for (const name of new Set(assignments.map((node) => node.name))) {
      // What the command itself assigned may or may not outlast it.
      if (one.variables.get(name) !== during.variables.get(name)) one.declare(name, { items: UNKNOWN_ITEMS });
      else {
        one.restore(name, variables.get(name));
        if (!tampering.includes(name)) one.tampering = one.tampering.filter((other) => other !== name);
      }
    }
  }
  return after;
}

/** Whether aliases are expanded depends on how bash was started, so both readings count. */
function throughAlias(walk: Walk, node: Command, shell: Shell, cause: Cause): Shell[] {
  const name = node.name;
  if (!name || !shell.aliases.has(name.text) || walk.entered.includes(`alias ${name.text}`)) return [];
  const alias = shell.aliases.get(name.text) ?? "";
  const next = node.args[0];
  const chained = next && /\s$/.test(alias) ? shell.aliases.get(next.text) : undefined;
  const rest = walk.source.slice(chained === undefined ? name.end : (next?.end ?? name.end), node.end);
  const text = walk.source.slice(node.pos, name.pos) + alias + (chained ?? "") + rest;
  if (node.redirects.some(({ type }) => type === "HereDoc")) walk.unknown(cause, "an alias is given a here-document");
  return evaluate(walk.with({ entered: [...walk.entered, `alias ${name.text}`] }), shell.fork(), text, cause);
}

/** The command as typed, without the assignments before it and the redirections around it. */
function typedText(walk: Walk, node: Command): string {
  if (!node.name) return walk.textOf(node);
  return walk.source.slice(node.name.pos, (node.args.at(-1) ?? node.name).end);
}

/** The parser passes over a stray `(` without an error. */
function skipsText(walk: Walk, { name, suffix }: Command): boolean {
  let end = name?.end;
  for (const item of suffix) {
    if (end !== undefined && item.pos > end && /[^\s\\]/.test(walk.source.slice(end, item.pos))) return true;
    end = item.type === "HereDoc" ? item.delimiter?.end : item.end;
  }
  return false;
}

/** Bash prints a substitution and parses it again, which moves `>x ! a` to `! a >x`. */
const hidesReservedWord = ({ prefix, name }: Command): boolean =>
  prefix.length > 0 &&
  prefix.every(({ type }) => type !== "Assignment") &&
  name?.text !== "time" &&
  RESERVED_WORDS.has(name?.text ?? "");
