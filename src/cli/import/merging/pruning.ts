// Imported rules that would change nothing.
import { restricts } from "../../../policy/rule.ts";
import { type ImportedRule, isCatchAll, type RuleList } from "../rule-list.ts";
import { isStricter } from "./placement.ts";
import type { Target } from "./target.ts";

const SEARCHES = /^(?:grep|find|ls)$/;

/** Drops a rule that a later one overrides: by the same pattern, by a catch-all, or by a wider and stricter rule. */
export function withoutOverridden(rules: readonly ImportedRule[], list?: RuleList): ImportedRule[] {
  const start = rules.findLastIndex(({ pattern }) => isCatchAll(pattern));
  const last = new Map(rules.map((rule) => [rule.pattern, rule]));
  const wide = new Map(
    rules.flatMap((rule, index) =>
      list && rule.action !== "allow" && rule.pattern.endsWith("*") ? [[rule.pattern, index]] : [],
    ),
  );
  // Only a pattern that is the start of this one and a star is looked for, which keeps the cost linear.
  const widerThan = (rule: ImportedRule, at: number): ImportedRule | undefined =>
    [...`${rule.pattern} `.matchAll(/[ /:]/g)]
      .map(({ index, 0: separator }) => wide.get(`${rule.pattern.slice(0, index)}${separator}*`) ?? -1)
      .filter((index) => index > at)
      .map((index) => rules[index])
      .find((other) => other && isStricter(other, rule));
  return rules.filter((rule, index) => {
    const winner =
      index < start ? rules[start] : ((rule.isDefault ? undefined : widerThan(rule, index)) ?? last.get(rule.pattern));
    // An allow of a path is still worth something without the tools that search.
    const isMinor = rule.isDefault || (rule.action === "allow" && SEARCHES.test(rule.surface));
    const isLost = winner?.action !== rule.action && !isMinor;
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
    if (SEARCHES.test(surface)) return !inherited.length || inherited.some(restricts);
    return !inherited.some((rule) => rule.preset && rule.pattern?.text === pattern && !restricts(rule));
  });
  return first < 0 ? [] : rules.slice(first);
}
