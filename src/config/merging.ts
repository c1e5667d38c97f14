import { isSpecific, type Rule } from "../policy/rule.ts";
import { RuleSet } from "../policy/rule-set.ts";
import { SURFACES } from "../policy/surfaces/table.ts";
import { EMPTY_RULE_MAP, type RuleMap, type WrittenSurface } from "./rule-map.ts";

/** Merges the rules that two files have for one surface. It returns nothing if the stronger replaces the weaker. */
type MergeSurface = (weaker: WrittenSurface, stronger: WrittenSurface) => readonly Rule[] | undefined;

/** The same relative path pattern means other paths in the config of another folder. */
const keyOf = ({ pattern, folder, source }: Rule): string | undefined =>
  folder && source?.surface !== "bash" ? `${folder}\0${pattern?.text}` : pattern?.text;

/** A repeated pattern keeps its old place, and new patterns go last. */
const overlay = (weaker: readonly Rule[], stronger: readonly Rule[]): Rule[] => [
  ...new Map([...weaker, ...stronger].map((rule) => [keyOf(rule), rule])).values(),
];

/** Between tiers, a map over a map is overlaid. If either is a single action, the stronger replaces the weaker. */
const betweenTiers: MergeSurface = (weaker, stronger) =>
  weaker.singleAction || stronger.singleAction ? undefined : overlay(weaker.rules, stronger.rules);

/** With `extends`, the rules are always overlaid, with three corrections. */
const overBase: MergeSurface = (base, { rules }) => {
  // A catch-all that the config puts first stays first, so that it does not hide the rules of the base.
  const leadingCatchAll = base.rules.every(isSpecific) && rules[0] && !isSpecific(rules[0]) ? [rules[0]] : [];
  // A repeated pattern gives up its old place where keeping it could change the order of the config's own rules.
  const ordered = rules.filter(({ pattern }) => pattern?.text !== "*");
  const firstOther = ordered.findIndex(({ action }) => action !== ordered[0]?.action);
  const moved = new Set(firstOther < 0 ? [] : ordered.slice(firstOther).map(({ pattern }) => pattern?.text));
  // Under a catch-all deny, a preset's asks become denies. Otherwise only the dangerous commands could be approved.
  const deniesTheRest = rules.some((rule) => !isSpecific(rule) && rule.action === "deny");
  const inherited = base.rules
    .filter(({ pattern }) => !moved.has(pattern?.text))
    .map(
      (rule): Rule =>
        deniesTheRest && rule.preset && rule.action === "ask"
          ? { ...rule, action: "deny", deniedByCatchAll: true }
          : rule,
    );
  return overlay([...leadingCatchAll, ...inherited], rules);
};

export const mergeTiers = (weaker: RuleMap, stronger: RuleMap): RuleMap => merge(weaker, stronger, betweenTiers);

/** Merges the rules of some tiers, the weakest first. */
export function mergeRuleMaps(ruleMaps: readonly RuleMap[]): RuleSet {
  const merged = ruleMaps.reduce(mergeTiers, EMPTY_RULE_MAP);
  return new RuleSet([...merged.surfaces.values()], merged.fallback);
}

/** Merges a config's rules over those that it extends. */
export function extendRuleMap(base: RuleMap, ruleMap: RuleMap): RuleMap {
  const surfaces = [...base.surfaces].map(([name, surface]) => [name, { ...surface, inherited: true }] as const);
  return merge({ ...base, surfaces: new Map(surfaces) }, ruleMap, overBase);
}

function merge(weaker: RuleMap, stronger: RuleMap, mergeSurface: MergeSurface): RuleMap {
  const surfaces = new Map(weaker.surfaces);
  for (const [key, surface] of stronger.surfaces) {
    const { directions, direction } = SURFACES.get(key) ?? {};
    if (directions && !direction) overrideInheritedDirections(surfaces, key, surface, mergeSurface);
  }
  for (const [key, surface] of stronger.surfaces) {
    const old = surfaces.get(key);
    const rules = old && mergeSurface(beneath(surface, old), surface);
    surfaces.set(key, rules ? { ...surface, rules, singleAction: false } : surface);
  }
  return { surfaces, fallback: stronger.fallback ?? weaker.fallback };
}

/** What is left of a weaker surface beneath a single ask or deny: nothing that is looser than that. */
function beneath({ overall }: WrittenSurface, weaker: WrittenSurface): WrittenSurface {
  if (!overall) return weaker;
  const firstDeny = weaker.rules.findIndex((rule) => isSpecific(rule) && rule.action === "deny");
  const rules = weaker.rules.flatMap((rule, index) => {
    if (!isSpecific(rule) || rule.action === "deny" || rule.action === overall.action) return rule;
    // An exception to a deny stays one, but asks.
    return overall.action === "ask" && firstDeny >= 0 && index > firstDeny ? { ...rule, action: overall.action } : [];
  });
  return { ...weaker, rules };
}

/** `path_read` normally wins over `path`. But the user's own `path` rules must win over a preset's `path_read`. */
function overrideInheritedDirections(
  surfaces: Map<string, WrittenSurface>,
  name: string,
  plain: WrittenSurface,
  mergeSurface: MergeSurface,
): void {
  for (const key of [`${name}_read`, `${name}_write`]) {
    const old = surfaces.get(key);
    if (!old?.inherited) continue;
    // A catch-all is not copied into a direction that has none, because it would hide the inherited plain rules.
    const copied = old.rules.every(isSpecific) ? plain.rules.filter(isSpecific) : plain.rules;
    const rules = mergeSurface(beneath(plain, old), { ...plain, rules: copied });
    if (rules) surfaces.set(key, { ...old, rules });
    else surfaces.delete(key);
  }
}
