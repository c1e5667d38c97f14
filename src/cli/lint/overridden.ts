import type { ParsedFile } from "../../config/config-file.ts";
import type { Pattern } from "../../policy/patterns/pattern.ts";
import { isSpecific, type Rule, restricts } from "../../policy/rule.ts";
import type { RuleSet, Section } from "../../policy/rule-set.ts";
import { type Finding, findingOn, isClass, isWritten, quoted, type Written } from "./finding.ts";
import { sampleOf, type Trial } from "./trial.ts";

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
  // `dir/` also matches the folder itself.
  if (surface !== "bash") return !inner.text.endsWith("/");
  // A rule with an operator also sees pipelines and redirections, and a restricting one sees options in any order.
  const operators = ({ text }: Pattern): string => [..."<>|"].filter((sign) => text.includes(sign)).join();
  const isPrefix = /^[^*?]+\*+$/.test(outer.text) && (restricts(later) || !outer.text.includes(" -"));
  return operators(outer) === operators(inner) && (!restricts(rule) || isPrefix);
}

function findingFor(rule: Written, winner: Rule, surface: string): Finding {
  return findingOn(rule, surface, {
    kind: "never-wins",
    message: `${quoted(rule)} is overridden by ${quoted(winner)} (${placeOf(winner, rule)}), which counts later and matches all that it spells.`,
    fix: winner.action === rule.action ? "Remove it." : moveBelow(rule, winner),
  });
}

const placeOf = ({ source }: Rule, beside: Written): string =>
  source?.file === beside.source.file ? `line ${source.line}` : `${source?.file}:${source?.line}`;

function moveBelow(rule: Written, winner: Rule): string {
  const optionsFirst = winner.source?.file === rule.source.file && winner.source.line >= rule.source.line;
  return optionsFirst
    ? `The last rule that matches wins, so move it below ${placeOf(winner, rule)}.`
    : `A weaker config holds this pattern too, and that fixes its place. Put it below ${JSON.stringify(winner.pattern?.text)} there.`;
}

/** The denies whose plainest command a later class asks about or allows. */
export function liftedByClass(ruleSet: RuleSet, trial: Trial): Finding[] {
  const rules = ruleSet.on("bash");
  const last = rules.findLastIndex(({ pattern, action }) => pattern?.commandClass && action !== "deny");
  const denies = rules
    .slice(0, Math.max(0, last))
    .filter(isWritten)
    .filter((rule) => rule.action === "deny" && isSpecific(rule) && !isClass(rule.pattern));
  return denies.flatMap((rule) => {
    const sample = sampleOf(rule.pattern, "x");
    const winner = trial.winner(ruleSet, sample);
    const lifts =
      winner?.pattern?.commandClass && winner.action !== "deny" && rules.indexOf(winner) > rules.indexOf(rule);
    if (!lifts || !isAccident(rule, winner)) return [];
    return findingOn(rule, "bash", {
      kind: "lifted-by-class",
      message: `${quoted(rule)} is overridden by ${quoted(winner)} (${placeOf(winner, rule)}) for the commands of that class.`,
      examples: [sample],
      fix: moveBelow(rule, winner),
    });
  });
}

export function repeated({ ruleMap }: ParsedFile): Finding[] {
  return [...ruleMap.surfaces].flatMap(([surface, { rules, repeated: lost = [] }]) => {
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
