import { isSpecific, type Rule, restricts } from "../policy/rule.ts";
import type { RuleSet } from "../policy/rule-set.ts";
import { allowExcept, mergeRuleMaps } from "./merging.ts";
import { EMPTY_RULE_MAP, type RuleMap } from "./rule-map.ts";
import { isTrusted, type TierSnapshot } from "./tier-watcher.ts";
import type { ProjectFolder } from "./trust.ts";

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
  // The untrusted files of two folders must not lift each other's rules either.
  const untrustedFolders = new Set(snapshots.filter((one) => !isTrusted(one)).map(({ folder }) => folder));
  const byFolder = untrustedFolders.size > 1 ? [...untrustedFolders].map((one) => trustedWith(snapshots, one)) : [];
  return [anyBroken ? merged.withoutAllows() : merged, trustedWith(snapshots), ...byFolder, ...recovered, ...kept];
}

/** Merges what is trusted, and the files of one folder as they are now. */
function trustedWith(snapshots: readonly TierSnapshot[], folder?: ProjectFolder): RuleSet {
  return mergeRuleMaps(
    snapshots.flatMap((snapshot) => {
      const { tier, current, trusted } = snapshot;
      if (tier.needsTrust && snapshot.folder === folder) return current.ruleMap;
      return tier.isBase || !trusted.broken ? trusted.ruleMap : [];
    }),
  );
}

const onlyRestricting = (ruleMap: RuleMap): RuleMap => ({
  ...allowExcept(ruleMap, restricts),
  fallback: ruleMap.fallback && restricts(ruleMap.fallback) ? ruleMap.fallback : undefined,
});

const isDeliberate = (rule: Rule): boolean => !rule.preset && (isSpecific(rule) || rule.action === "deny");

/**
 * If a project extends a preset, the preset's `@read-only` must not override what the user denies globally, or what a
 * config above the project denies. So the restrictions of each of those get a rule set of their own, in which only the
 * rules written in the stronger tiers override them.
 */
function baseRestrictions(snapshots: readonly TierSnapshot[], version: "current" | "trusted"): RuleSet[] {
  return snapshots.flatMap((base, index) => {
    const stronger = snapshots.slice(index + 1);
    if (!base.tier.isBase && !base[version].ruleMap.surfaces.size) return [];
    if (stronger.every((one) => one[version].ruleMap === one[version].ownRules)) return [];
    const overrides = stronger.map((one) => allowExcept(one[version].ownRules, () => false));
    return [mergeRuleMaps([ALLOW_THE_REST, allowExcept(base[version].ruleMap, isDeliberate), ...overrides])];
  });
}
