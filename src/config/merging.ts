import { isSpecific, type Rule } from "../policy/rule.ts";
import { RuleSet } from "../policy/rule-set.ts";
import { EMPTY_RULE_MAP, type RuleMap, type WrittenSurface } from "./rule-map.ts";

/** Nothing if the weaker surface is to be dropped. */
type Pairing = (weaker: WrittenSurface, stronger: WrittenSurface) => readonly Rule[] | undefined;

/** A repeated pattern keeps its old place, and new ones go last. */
const overlaid = (weaker: readonly Rule[], stronger: readonly Rule[]): Rule[] => [
  ...new Map([...weaker, ...stronger].map((rule) => [rule.pattern?.text, rule])).values(),
];

const asScopes: Pairing = (weaker, stronger) =>
  weaker.bare || stronger.bare ? undefined : overlaid(weaker.rules, stronger.rules);

/**
 * A leading catch-all stays in the lead, so that it erases nothing. A repeated pattern gives up its old place where that
 * would undo the order of the config's own rules.
 */
const asExtension: Pairing = (base, { rules }) => {
  const leads = base.rules.every(isSpecific) && rules[0] && !isSpecific(rules[0]);
  const own = rules.filter(isSpecific);
  const firstOther = own.findIndex(({ action }) => action !== own[0]?.action);
  const moved = new Set(own.slice(firstOther < 0 ? own.length : firstOther).map(({ pattern }) => pattern?.text));
  // Under a catch-all deny, a preset's ask would make an exception of just what is dangerous.
  const closed = rules.some((rule) => !isSpecific(rule) && rule.action === "deny");
  const inherited = base.rules
    .filter(({ pattern }) => !moved.has(pattern?.text))
    .map((rule): Rule => (closed && rule.preset && rule.action === "ask" ? { ...rule, action: "deny" } : rule));
  return overlaid([...rules.slice(0, leads ? 1 : 0), ...inherited], rules);
};

/** Merges scopes, weakest first. A map over a map is overlaid; any other pairing replaces the surface. */
export function mergeRuleMaps(scopes: readonly RuleMap[]): RuleSet {
  const { surfaces, fallback } = scopes.reduce((weaker, stronger) => merge(weaker, stronger, asScopes), EMPTY_RULE_MAP);
  return new RuleSet([...surfaces.values()], fallback);
}

/** A config's rules over those that it extends. */
export function extendRuleMap(base: RuleMap, ruleMap: RuleMap): RuleMap {
  const surfaces = [...base.surfaces].map(([name, surface]) => [name, { ...surface, inherited: true }] as const);
  return merge({ ...base, surfaces: new Map(surfaces) }, ruleMap, asExtension);
}

function merge(weaker: RuleMap, stronger: RuleMap, pairing: Pairing): RuleMap {
  const surfaces = new Map(weaker.surfaces);
  for (const [name, surface] of stronger.surfaces) {
    if (/^(?:path|external_directory)$/.test(name)) reachDirections(surfaces, name, surface, pairing);
  }
  for (const [name, surface] of stronger.surfaces) {
    const old = surfaces.get(name);
    const rules = old && pairing(old, surface);
    surfaces.set(name, rules ? { ...surface, rules, bare: false } : surface);
  }
  return { surfaces, fallback: stronger.fallback ?? weaker.fallback };
}

/** Rules for one direction win over the plain ones, but not those that were inherited over those that were written. */
function reachDirections(
  surfaces: Map<string, WrittenSurface>,
  name: string,
  plain: WrittenSurface,
  pairing: Pairing,
): void {
  for (const directed of [`${name}_read`, `${name}_write`]) {
    const old = surfaces.get(directed);
    if (!old?.inherited) continue;
    // A catch-all that is new here would hide the inherited plain rules.
    const reaching = old.rules.every(isSpecific) ? plain.rules.filter(isSpecific) : plain.rules;
    const rules = pairing(old, { ...plain, rules: reaching });
    if (rules) surfaces.set(directed, { ...old, rules });
    else surfaces.delete(directed);
  }
}

/** The same patterns, which allow wherever `keeps` does not hold. */
export function allowingUnless({ surfaces }: RuleMap, keeps: (rule: Rule) => boolean): RuleMap {
  const relaxed = (rule: Rule): Rule => (keeps(rule) ? rule : { ...rule, action: "allow", implicitAllow: true });
  return {
    surfaces: new Map(
      [...surfaces].map(([name, surface]) => [name, { ...surface, rules: surface.rules.map(relaxed) }]),
    ),
  };
}
