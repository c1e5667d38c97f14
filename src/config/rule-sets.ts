import { isSpecific, type Rule } from "../policy/rule.ts";
import type { RuleSet } from "../policy/rule-set.ts";
import { allowingUnless, mergeRuleMaps } from "./merging.ts";
import { EMPTY_RULE_MAP, type RuleMap } from "./rule-map.ts";
import type { TierSnapshot } from "./tier-watcher.ts";

const ALLOW_THE_REST: RuleMap = {
  ...EMPTY_RULE_MAP,
  fallback: { action: "allow", origin: "builtin", implicitAllow: true },
};

/**
 * The rulebooks for some scopes, the global one first. A call must pass every book, so a file that is left out of one
 * of them can only tighten.
 */
export function ruleSetsOf(views: readonly TierSnapshot[]): RuleSet[] {
  const current = mergeRuleMaps(views.map(({ now }) => now.ruleMap));
  const kept = [
    ...keptFromGlobal(views, "now"),
    ...(views.every(isTrustedUnchanged) ? [] : keptFromGlobal(views, "trusted")),
  ];
  if (views.every((view) => isTrustedUnchanged(view) && !view.now.broken)) return [current, ...kept];
  const vetted = views
    .filter(({ trusted }, index) => index === 0 || !trusted.broken)
    .map(({ trusted }) => trusted.ruleMap);
  const recovered = views
    .flatMap(({ now }) => now.recovered)
    .map((ruleMap) => mergeRuleMaps([ALLOW_THE_REST, ruleMap]));
  const broken = views.some(({ now }) => now.broken);
  return [broken ? current.grantingNothing() : current, mergeRuleMaps(vetted), ...recovered, ...kept];
}

export const isTrustedUnchanged = ({ now, trusted }: TierSnapshot): boolean => now === trusted;

const isDeliberate = (rule: Rule): boolean => !rule.preset && (isSpecific(rule) || rule.action === "deny");

/** What a project merely extends must not lift the user's global restrictions, as a preset's `@read-only` would. */
function keptFromGlobal([global, ...others]: readonly TierSnapshot[], when: "now" | "trusted"): RuleSet[] {
  if (!global || others.every((view) => view[when].ruleMap === view[when].own)) return [];
  const written = others.map((view) => allowingUnless(view[when].own, () => false));
  return [mergeRuleMaps([ALLOW_THE_REST, allowingUnless(global[when].ruleMap, isDeliberate), ...written])];
}
