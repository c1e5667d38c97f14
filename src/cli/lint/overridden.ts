import type { ParsedFile } from "../../config/config-file.ts";
import type { Lock } from "../../config/locks/lock.ts";
import { isDeliberate } from "../../config/locks/restrictions.ts";
import { TIERS } from "../../config/tiers.ts";
import type { Pattern } from "../../policy/patterns/pattern.ts";
import { plainPatterns } from "../../policy/patterns/plain-patterns.ts";
import { fileAndLineOf, isSpecific, type Rule, restricts } from "../../policy/rule.ts";
import type { Section } from "../../policy/rule-set.ts";
import { SURFACES } from "../../policy/surfaces/table.ts";
import { type Diagnosis, type Finding, findingAt, isClass, isUserRule, quoteRule, type UserRule } from "./finding.ts";
import { type ProbeRunner, sampleOf } from "./probe-runner.ts";

const NOT_DANGERS = /^(?:read-only|edits|checks|network)$/;

/** Finds the rules that never win, because a later rule matches everything that they do. */
export function findOverridden({ key, rules }: Section, locks: readonly Lock[]): Finding[] {
  const findings: Finding[] = [];
  // A pattern can only include one that starts with its own fixed text, so the later rules are indexed by that.
  const laterByStart = new Map<string, Rule[]>();
  for (const rule of rules.toReversed()) {
    const start = !rule.pattern || isClass(rule.pattern) ? "" : rule.pattern.fixedStart.trimEnd();
    if (isUserRule(rule)) {
      const later = Array.from({ length: start.length + 1 }, (_, end) => laterByStart.get(start.slice(0, end)) ?? []);
      const winner = later.flat().find((other) => isAccident(rule, other, locks) && overrides(other, rule, key.text));
      if (winner) findings.push(findingAt(rule, key.text, neverWins(rule, winner)));
    }
    const sameStart = laterByStart.get(start) ?? [];
    laterByStart.set(start, sameStart);
    sameStart.push(rule);
  }
  return findings;
}

const neverWins = (rule: UserRule, winner: Rule): Diagnosis => ({
  kind: "never-wins",
  message: `${describeOverride(rule, winner)}, which counts later and matches all that it spells.`,
  fix: winner.action === rule.action ? "Remove it." : adviseMove(rule, winner),
});

/** The default preset stands in for the global config. */
export const tierOf = (rule: Rule): number =>
  TIERS.findIndex(({ origin, isBase }) => origin === rule.origin || (isBase && rule.origin === "builtin"));

/**
 * Overriding is no accident if it comes from a stronger tier, or from a config that extends the rule's own. A locked
 * restriction is only overridden from within its lock.
 */
function isAccident(rule: UserRule, later: Rule, locks: readonly Lock[]): boolean {
  const laterFile = later.source?.file ?? "";
  if (isDeliberate(rule) && locks.some(({ files }) => files.has(rule.source.file) && !files.has(laterFile)))
    return false;
  return (
    laterFile === rule.source.file ||
    tierOf(later) < tierOf(rule) ||
    Boolean(later.preset && later.origin === rule.origin)
  );
}

function overrides(later: Rule, rule: UserRule, surface: string): boolean {
  const [outer, inner] = [later.pattern, rule.pattern];
  if (!outer || !isSpecific(later)) return !surface.startsWith("mcp") || !isSpecific(rule);
  if (isClass(outer) || isClass(inner))
    return outer.commandClass === "dangerous" && restricts(later) && !NOT_DANGERS.test(inner.commandClass ?? "edits");
  if (SURFACES.get(surface)?.patterns === "path")
    return plainPatterns(rule).all.every((one) => plainPatterns(later).all.some((other) => other.includes(one)));
  if (!outer.includes(inner)) return false;
  if (surface !== "bash") return true;
  // A rule with an operator also matches pipelines and redirections, and an ask or deny matches options in any order.
  const operators = ({ text }: Pattern): string => [..."<>|"].filter((sign) => text.includes(sign)).join();
  const isPrefix = /^[^*?]+\*+$/.test(outer.text) && (restricts(later) || !outer.text.includes(" -"));
  return operators(outer) === operators(inner) && (!restricts(rule) || isPrefix);
}

const positionOf = (rule: Rule, beside: UserRule): string | undefined =>
  rule.source?.file === beside.source.file ? `line ${rule.source.line}` : fileAndLineOf(rule);

const describeOverride = (rule: UserRule, winner: Rule): string =>
  `${quoteRule(rule)} is overridden by ${quoteRule(winner)} (${positionOf(winner, rule)})`;

const adviseMove = (rule: UserRule, winner: Rule): string =>
  winner.source?.file === rule.source.file && winner.source.line >= rule.source.line
    ? `The last rule that matches wins, so move it below ${positionOf(winner, rule)}.`
    : `A weaker config holds this pattern too, and that fixes its place. Put it below ${JSON.stringify(winner.pattern?.text)} there.`;

/** Finds the denies for which a later class asks about or allows the simplest command that they match. */
export function findOverriddenByClass(runner: ProbeRunner): Finding[] {
  const rules = runner.ruleSet.on("bash");
  const isLooserClass = ({ pattern, action }: Rule): boolean => Boolean(pattern?.commandClass) && action !== "deny";
  const earlier = rules.slice(0, Math.max(0, rules.findLastIndex(isLooserClass))).filter(isUserRule);
  return earlier.flatMap((rule) => {
    if (rule.action !== "deny" || !isSpecific(rule) || isClass(rule.pattern)) return [];
    const sample = sampleOf(rule.pattern);
    const winner = runner.winningRule(sample);
    if (!winner || !isLooserClass(winner)) return [];
    if (rules.indexOf(winner) <= rules.indexOf(rule) || !isAccident(rule, winner, runner.locks)) return [];
    const message = `${describeOverride(rule, winner)} for the commands of that class.`;
    const fix = adviseMove(rule, winner);
    return findingAt(rule, "bash", { kind: "lifted-by-class", message, examples: [sample], fix });
  });
}

/** Finds the rules whose pattern comes again in the same surface of the same file. */
export function findDuplicates({ ruleMap }: ParsedFile): Finding[] {
  return [...ruleMap.surfaces].flatMap(([surface, { rules, repeated = [] }]) => {
    const lastLines = new Map(rules.map(({ pattern, source }) => [pattern?.text, source?.line]));
    return repeated.filter(isUserRule).map((rule) => {
      const message = `${quoteRule(rule)} never wins, because its pattern comes again in line ${lastLines.get(rule.pattern.text)}.`;
      return findingAt(rule, surface, { kind: "never-wins", message, fix: "Keep one of the two." });
    });
  });
}
