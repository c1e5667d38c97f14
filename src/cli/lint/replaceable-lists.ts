import { type CommandClass, EVERY_POSSIBLE_CLASS } from "../../effects/classes.ts";
import { runIsIn } from "../../policy/patterns/command-classes.ts";
import { Pattern } from "../../policy/patterns/pattern.ts";
import { type Action, isSpecific, type Rule, restricts } from "../../policy/rule.ts";
import type { RuleSet } from "../../policy/rule-set.ts";
import { programNamed } from "../../programs/index.ts";
import { invocationOf } from "../../programs/invocation.ts";
import { type Finding, findingAt, isClass, isUserRule, type UserRule } from "./finding.ts";
import { type ProbeRunner, sampleOf } from "./probe-runner.ts";

const DANGERS = EVERY_POSSIBLE_CLASS.filter((id) => id !== "network");
/** The classes that may replace a list of rules with each action. */
const CANDIDATES: Record<Action, readonly CommandClass[]> = {
  allow: ["read-only", "checks", "edits"],
  ask: DANGERS,
  deny: DANGERS,
};
const MIN_LENGTH = { allow: 4, ask: 3, deny: 3 };
const MAX_NAMED = 4;

/** Finds the lists of commands that one class would replace without overriding any ask or deny. */
export function findReplaceableLists(runner: ProbeRunner): Finding[] {
  const rules = runner.ruleSet.on("bash").filter(isUserRule);
  const listed = rules.filter((rule) => isSpecific(rule) && !isClass(rule.pattern));
  return (["allow", "ask", "deny"] as const).flatMap((action) => {
    // Under a catch-all deny, a list of allows is meant to be all that may run.
    if (action === "allow" && runner.ruleSet.catchAll("bash").action === "deny") return [];
    const unreplaced = new Set(listed.filter((rule) => rule.action === action && namesOneKind(rule, runner)));
    return CANDIDATES[action].flatMap((id) => tryClass(id, unreplaced, runner) ?? []);
  });
}

/** Reports the rules that a class would replace, and removes them from `unreplaced`. */
function tryClass(id: CommandClass, unreplaced: Set<UserRule>, runner: ProbeRunner): Finding | undefined {
  const rules = runner.ruleSet.on("bash");
  const members = [...unreplaced].filter((rule) => isInClass(rule, id, runner));
  const [first] = members;
  const anchor = first && members.length >= MIN_LENGTH[first.action] && findAnchor(first, rules);
  if (!anchor) return undefined;
  const name = `@${id}`;
  const hasClass = rules.some(({ pattern }) => pattern?.text === name);
  const replace = (list: readonly Rule[]): RuleSet => {
    const added = hasClass ? [] : list.slice(0, 1).map((rule) => ({ ...rule, pattern: new Pattern(name, "") }));
    const removed = new Set(list);
    return runner.ruleSet.with("bash", (all) =>
      all.flatMap((rule) => (rule === anchor ? [...added, rule] : rule)).filter((rule) => !removed.has(rule)),
    );
  };
  const alike = members.filter(({ source, reason }) => source.file === first.source.file && reason === first.reason);
  // A member that is an exception to another rule has to stay.
  const allReplaced = replace(alike);
  const replaced = alike.filter((rule) => keepsVerdict(rule, allReplaced, runner));
  const proposed = replace(replaced);
  const [head] = replaced;
  if (!head || replaced.length < MIN_LENGTH[head.action]) return undefined;
  if (!rules.filter(isUserRule).every((rule) => keepsVerdict(rule, proposed, runner))) return undefined;
  for (const rule of replaced) unreplaced.delete(rule);
  const insert = `Put "${name}": "${head.action}" above line ${anchor.source.line}, and`;
  const fix = `${hasClass ? `"${name}" is in force already, so` : insert} remove the rules in ${linesOf(replaced)}.`;
  return findingAt(head, "bash", { kind: "class-would-replace", message: messageFor(name, replaced), fix });
}

/** The rule that the class must go above: the first stricter one, or else the first of the list. */
function findAnchor(first: UserRule, rules: readonly Rule[]): UserRule | undefined {
  const isStricter = ({ action }: Rule): boolean => action !== first.action && (action === "deny" || !restricts(first));
  const anchor = rules.find((rule) => rule === first || (isSpecific(rule) && !rule.preset && isStricter(rule)));
  return anchor && isUserRule(anchor) && anchor.source.file === first.source.file ? anchor : undefined;
}

function isInClass({ pattern }: UserRule, id: CommandClass, runner: ProbeRunner): boolean {
  // `ls*` also matches all that `ls *` does, so both must be in the class.
  return [pattern, pattern.withText(pattern.text.replace(/(?<=[^ *])\*+$/, " *"))].every((variant) => {
    const [run] = runner.runsOf(sampleOf(variant));
    return run && runIsIn(id, run, false) === "yes";
  });
}

/**
 * Whether a rule is about one kind of command. `timeout *` and `git -C *` are not, as they lead to any command. Nor is
 * `rm -r /tmp/*`, which is about a path, or `git clean *`, which has harmless forms that a class would let through.
 */
function namesOneKind(rule: UserRule, runner: ProbeRunner): boolean {
  const { text, hasWildcard } = rule.pattern;
  const [run, ...others] = runner.runsOf(sampleOf(rule.pattern));
  if (!run?.needsAllow || others.length) return false;
  if (restricts(rule)) return / [-+\d]/.test(text) && !/ [^ ]*[/~.]/.test(text);
  const [name = "", ...words] = run.words;
  const { entries, args } = invocationOf(programNamed(name), words);
  return !(hasWildcard && entries.at(-1)?.subcommands && !args.operands.length);
}

/** Whether a command that the rule matches gets the same action from the `proposed` rules as it does now. */
const keepsVerdict = ({ pattern }: UserRule, proposed: RuleSet, runner: ProbeRunner): boolean =>
  runner.winningRule(sampleOf(pattern), proposed)?.action === runner.winningRule(sampleOf(pattern))?.action;

function messageFor(name: string, rules: readonly UserRule[]): string {
  const named = rules.slice(0, MAX_NAMED).map(({ pattern }) => JSON.stringify(pattern.text));
  const wider = rules.some(restricts)
    ? "It holds every spelling, and other programs that do the same."
    : "It holds more programs, and of each only the forms that belong in it.";
  return `${name} would replace ${rules.length} rules (${named.join(", ")}${rules.length > MAX_NAMED ? ", …" : ""}). ${wider}`;
}

/** For example `lines 3-5, 9`. */
function linesOf(rules: readonly UserRule[]): string {
  const lines = new Set(rules.map(({ source }) => source.line).sort((a, b) => a - b));
  const spans = [...lines]
    .filter((line) => !lines.has(line - 1))
    .map((start) => {
      let end = start;
      while (lines.has(end + 1)) end++;
      return end > start ? `${start}-${end}` : start;
    });
  return `line${lines.size > 1 ? "s" : ""} ${spans.join(", ")}`;
}
