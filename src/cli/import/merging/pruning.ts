// Imported rules that would change nothing.
import { Pattern } from "../../../policy/patterns/pattern.ts";
import { restricts } from "../../../policy/rule.ts";
import { memoise } from "../../../util/memoise.ts";
import { type ImportedRule, isCatchAll, type RuleList } from "../rule-list.ts";
import { isStricter } from "./placement.ts";
import type { Target } from "./target.ts";

/** Drops a rule that a later one overrides: by the same pattern, by a catch-all, or by a wider and stricter rule. */
export function withoutOverridden(rules: readonly ImportedRule[], list?: RuleList): ImportedRule[] {
  const start = rules.findLastIndex(({ pattern }) => isCatchAll(pattern));
  const last = new Map(rules.map((rule) => [rule.pattern, rule]));
  const patternOf = memoise((text: string) => new Pattern(text, "~"));
  const wide = rules.flatMap((rule, index) =>
    list && rule.action !== "allow" && rule.pattern.includes("*") ? { rule, index, own: patternOf(rule.pattern) } : [],
  );
  const widerThan = (rule: ImportedRule, at: number): ImportedRule | undefined =>
    wide.find(
      ({ rule: other, index, own }) =>
        index > at &&
        rule.pattern.startsWith(own.fixedStart.trimEnd()) &&
        isStricter(other, rule) &&
        own.includes(patternOf(rule.pattern)),
    )?.rule;
  return rules.filter((rule, index) => {
    const winner =
      index < start ? rules[start] : ((rule.isDefault ? undefined : widerThan(rule, index)) ?? last.get(rule.pattern));
    const isLost = winner?.action !== rule.action && !rule.isDefault;
    if (isLost) list?.note("left-out", rule.origin, "Another of the imported rules always overrides it.", rule.action);
    return winner === rule;
  });
}

/** Drops the first rules while they only say what the preset says. */
export function withoutInherited(rules: ImportedRule[], target: Target): ImportedRule[] {
  const first = rules.findIndex(({ surface, pattern, action }) => {
    const inherited = target.inherited.on(surface);
    if (pattern === "*") return target.inheritedCatchAll(surface) !== action;
    if (action !== "allow") return true;
    if (/^(?:grep|find|ls)$/.test(surface)) return !inherited.length || inherited.some(restricts);
    return !inherited.some((rule) => rule.preset && rule.pattern?.text === pattern && !restricts(rule));
  });
  return first < 0 ? [] : rules.slice(first);
}
