import { restricts } from "../policy/rule.ts";
import type { RuleSet } from "../policy/rule-set.ts";
import type { ResolvedConfig } from "./extends.ts";
import { isDeliberate, isUsersRestriction, keepOnly, restrictionsBeneath } from "./locks/restrictions.ts";
import { extendRuleMap, mergeRuleMaps } from "./merging.ts";
import { isTrusted, type TierSnapshot } from "./tier-watcher.ts";
import type { ProjectFolder } from "./trust.ts";

/** The administrator's rules are defaults beneath the user's `config`. They lift no restriction of any tier. */
export function ruleSetsOver(
  admin: ResolvedConfig,
  snapshots: readonly TierSnapshot[],
  config: TierSnapshot,
): RuleSet[] {
  const own = ruleSetsOf(snapshots);
  if (!admin.ruleMap.surfaces.size && !admin.ruleMap.fallback) return own;
  const over = (one: ResolvedConfig): ResolvedConfig => ({
    ...one,
    ruleMap: extendRuleMap(admin.ruleMap, one.ruleMap),
  });
  const current = over(config.current);
  const extended = { ...config, current, trusted: isTrusted(config) ? current : over(config.trusted) };
  const allowsAny = [...admin.ruleMap.surfaces.values()].some(({ rules }) => !rules.every(restricts));
  return [
    ...ruleSetsOf(snapshots.map((one) => (one === config ? extended : one))),
    ...(allowsAny ? own.map((ruleSet) => keepOnly(ruleSet, isDeliberate)) : []),
  ];
}

/** A run's policy takes the place of every preset and allow. The other denies and specific asks stay. */
export const ruleSetsOfRun = (policy: TierSnapshot, snapshots: readonly TierSnapshot[]): RuleSet[] => [
  ...ruleSetsOf([policy]),
  ...ruleSetsOf(snapshots).map((ruleSet) => keepOnly(ruleSet, isUsersRestriction)),
];

/**
 * Merges the tiers into rule sets. Usually there is one. A call must pass every rule set, so an untrusted or broken file
 * is held to tightening by a second rule set that leaves it out.
 */
function ruleSetsOf(snapshots: readonly TierSnapshot[]): RuleSet[] {
  const merged = mergeRuleMaps(snapshots.map(({ current }) => current.ruleMap));
  const allTrusted = snapshots.every(isTrusted);
  const kept = [
    ...baseRestrictions(snapshots, "current"),
    ...(allTrusted ? [] : baseRestrictions(snapshots, "trusted")),
  ];
  const recovered = [
    ...new Set(snapshots.flatMap(({ current, trusted }) => [...current.recovered, ...trusted.recovered])),
  ].map((ruleMap) => keepOnly(mergeRuleMaps([ruleMap]), restricts));
  if (allTrusted && !snapshots.some(({ current }) => current.broken)) return [merged, ...recovered, ...kept];
  // The untrusted files of two folders must not lift each other's rules either.
  const untrustedFolders = new Set(snapshots.filter((one) => !isTrusted(one)).map(({ folder }) => folder));
  const byFolder = untrustedFolders.size > 1 ? [...untrustedFolders].map((one) => trustedWith(snapshots, one)) : [];
  return [merged, trustedWith(snapshots), ...byFolder, ...recovered, ...kept];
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

/**
 * If a project extends a preset, the preset's `@read-only` must not override what the user denies globally, or what a
 * config above the project denies. So the restrictions of each of those get a rule set of their own, in which only the
 * rules written in the stronger tiers override them.
 */
function baseRestrictions(snapshots: readonly TierSnapshot[], version: "current" | "trusted"): RuleSet[] {
  return snapshots.flatMap((base, index) => {
    const stronger = snapshots.slice(index + 1).map((one) => one[version]);
    if (!base.tier.isBase && !base[version].ruleMap.surfaces.size) return [];
    if (stronger.every(({ ruleMap, ownRules }) => ruleMap === ownRules)) return [];
    return restrictionsBeneath(
      base[version].ruleMap,
      stronger.map(({ ownRules }) => ownRules),
    );
  });
}
