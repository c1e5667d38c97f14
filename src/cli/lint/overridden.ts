import type { Reading } from "../../config/policy-file.ts";
import type { Pattern } from "../../policy/pattern.ts";
import { isSpecific, type Rule, restricts } from "../../policy/rule.ts";
import type { Section } from "../../policy/rulebook.ts";
import { type Finding, findingOn, isClass, isWritten, quoted, type Written } from "./finding.ts";

const SCOPES = ["global", "project", "agent", "project-agent"];
const NOT_DANGERS = /^(?:read-only|edits|checks|network)$/;

/** The rules that a later one matches all of. */
export function overridden({ key, rules }: Section): Finding[] {
  const findings: Finding[] = [];
  // A pattern can only include one that starts as it does.
  const laterByStart = new Map<string, Rule[]>();
  for (const rule of rules.toReversed()) {
    const start = startOf(rule.pattern);
    if (isWritten(rule)) {
      const rivals = Array.from({ length: start.length + 1 }, (_, end) => laterByStart.get(start.slice(0, end)) ?? []);
      const winner = rivals.flat().find((later) => isAccident(rule, later) && overrides(later, rule, key.text));
      if (winner) findings.push(findingFor(rule, winner, key.text));
    }
    const alike = laterByStart.get(start) ?? [];
    laterByStart.set(start, alike);
    alike.push(rule);
  }
  return findings;
}

const startOf = (pattern: Pattern | undefined): string =>
  !pattern || isClass(pattern) ? "" : pattern.fixedStart.trimEnd();

/** It is what a stronger scope, or a config that extends another, is for. */
const isAccident = (rule: Written, later: Rule): boolean =>
  later.source?.file === rule.source.file ||
  SCOPES.indexOf(later.origin) < SCOPES.indexOf(rule.origin) ||
  Boolean(later.preset && later.origin === rule.origin);

function overrides(later: Rule, rule: Written, surface: string): boolean {
  const [outer, inner] = [later.pattern, rule.pattern];
  if (!outer || !isSpecific(later)) return !surface.startsWith("mcp") || !isSpecific(rule);
  if (isClass(outer) || isClass(inner))
    return outer.commandClass === "dangerous" && restricts(later) && !NOT_DANGERS.test(inner.commandClass ?? "edits");
  if (!outer.includes(inner)) return false;
  if (surface !== "bash") return true;
  // A rule with an operator also sees pipelines and redirections, and a restricting one sees options in any order.
  const operators = ({ text }: Pattern): string => [..."<>|"].filter((sign) => text.includes(sign)).join();
  const isPrefix = /^[^*?]+\*+$/.test(outer.text) && (restricts(later) || !outer.text.includes(" -"));
  return operators(outer) === operators(inner) && (!restricts(rule) || isPrefix);
}

function findingFor(rule: Written, winner: Rule, surface: string): Finding {
  const { file, line } = winner.source ?? rule.source;
  const elsewhere = file !== rule.source.file;
  const where = elsewhere ? `${file}:${line}` : `line ${line}`;
  const move = elsewhere
    ? `Repeat ${JSON.stringify(winner.pattern?.text)} in this file, or narrow it: a pattern that both files hold keeps its first place.`
    : `The last rule that matches wins, so move it below ${where}, or remove it.`;
  return findingOn(rule, surface, {
    kind: "never-wins",
    message: `${quoted(rule)} is overridden by ${quoted(winner)} (${where}), which comes later and matches all that it spells.`,
    fix: winner.action === rule.action ? "Remove it." : move,
  });
}

export function repeated({ scope }: Reading): Finding[] {
  return [...scope.surfaces].flatMap(([surface, { rules, repeated: lost = [] }]) => {
    const winners = new Map(rules.map((rule) => [rule.pattern?.text, rule]));
    return lost.filter(isWritten).map((rule) =>
      findingOn(rule, surface, {
        kind: "never-wins",
        message: `${quoted(rule)} never wins, because its pattern comes again in line ${winners.get(rule.pattern.text)?.source?.line}.`,
        fix: "Keep one of the two.",
      }),
    );
  });
}
