import { isSpecific, type Rule, restricts } from "../policy/rule.ts";
import type { RuleSet } from "../policy/rule-set.ts";
import { allowExcept, mergeRuleMaps } from "./merging.ts";
import { EMPTY_RULE_MAP, type RuleMap } from "./rule-map.ts";
import { isTrusted, type TierSnapshot } from "./tier-watcher.ts";

const ALLOW_THE_REST: RuleMap = {
  ...EMPTY_RULE_MAP,
  fallback: { action: "allow", origin: "builtin", implicitAllow: true },
};

/**
 * Merges the tiers into rule sets. Usually there is one. A call must pass every rule set, so an untrusted or broken file
 * is held to tightening by a second rule set that leaves it out.
 */
export function ruleSetsOf(snapshots: readonly TierSnapshot[]): RuleSet[] {
  const merged = mergeRuleMaps(snapshots.map(({ current }) => current.ruleMap));
  const allTrusted = snapshots.every(isTrusted);
  const anyBroken = snapshots.some(({ current }) => current.broken);
  const kept = [
    ...baseRestrictions(snapshots, "current"),
    ...(allTrusted ? [] : baseRestrictions(snapshots, "trusted")),
  ];
  const recovered = [
    ...new Set(snapshots.flatMap(({ current, trusted }) => [...current.recovered, ...trusted.recovered])),
  ].map((ruleMap) => mergeRuleMaps([ALLOW_THE_REST, onlyRestricting(ruleMap)]));
  if (allTrusted && !anyBroken) return [merged, ...recovered, ...kept];
  const onlyTrusted = snapshots
    .filter(({ tier, trusted }) => tier.isBase || !trusted.broken)
    .map(({ trusted }) => trusted.ruleMap);
  return [anyBroken ? merged.withoutAllows() : merged, mergeRuleMaps(onlyTrusted), ...recovered, ...kept];
}

const onlyRestricting = (ruleMap: RuleMap): RuleMap => ({
  ...allowExcept(ruleMap, restricts),
  fallback: ruleMap.fallback && restricts(ruleMap.fallback) ? ruleMap.fallback : undefined,
});

const isDeliberate = (rule: Rule): boolean => !rule.preset && (isSpecific(rule) || rule.action === "deny");

/**
 * If a project extends a preset, the preset's `@read-only` must not override what the user denies globally. So the
 * user's restrictions get a rule set of their own, in which only the rules written in the other tiers override them.
 */
function baseRestrictions(snapshots: readonly TierSnapshot[], version: "current" | "trusted"): RuleSet[] {
  const base = snapshots.find(({ tier }) => tier.isBase)?.[version];
  const others = snapshots.filter(({ tier }) => !tier.isBase).map((snapshot) => snapshot[version]);
  if (!base || others.every(({ ruleMap, ownRules }) => ruleMap === ownRules)) return [];
  const overrides = others.map(({ ownRules }) => allowExcept(ownRules, () => false));
  return [mergeRuleMaps([ALLOW_THE_REST, allowExcept(base.ruleMap, isDeliberate), ...overrides])];
}
