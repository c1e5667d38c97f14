// Rule sets that can only restrict. A call must pass them besides the merged rules, so no later rule lifts theirs.
import { isSpecific, type Rule, restricts } from "../../policy/rule.ts";
import { RuleSet } from "../../policy/rule-set.ts";
import { SURFACES } from "../../policy/surfaces/table.ts";
import { mergeRuleMaps } from "../merging.ts";
import type { RuleMap, WrittenSurface } from "../rule-map.ts";

const ALLOW_THE_REST: Rule = { action: "allow", origin: "builtin", implicitAllow: true };

/** It keeps its pattern, so that it is still an exception to the rules before it. */
const relaxed = (rule: Rule): Rule => ({ ...rule, action: "allow", implicitAllow: true });

/** A deny or a specific ask. A tool has no patterns, so its name makes an ask specific: `"deploy_tool": "ask"`. */
export function isDeliberate(rule: Rule): boolean {
  if (!restricts(rule)) return false;
  return rule.action === "deny" || isSpecific(rule) || /^[^*?]/.test(toolKeyOf(rule) ?? "");
}

const toolKeyOf = ({ source }: Rule): string | undefined =>
  source && !SURFACES.has(source.surface) ? source.surface : undefined;

/** The same, unless it is a preset's. */
export const isUsersRestriction = (rule: Rule): boolean =>
  isDeliberate(rule) && (!rule.preset || Boolean(rule.deniedByCatchAll));

/** A copy that has no opinion wherever a rule that is not to be kept would win. */
export function keepOnly({ sections, fallback }: RuleSet, keep: (rule: Rule) => boolean, lockedBy?: string): RuleSet {
  const kept = (rule: Rule): Rule => (lockedBy ? { ...rule, lockedBy } : rule);
  return new RuleSet(
    sections.map(({ key, rules }) => ({ key, rules: rules.map((rule) => (keep(rule) ? kept(rule) : relaxed(rule))) })),
    fallback.source && keep(fallback) ? kept(fallback) : ALLOW_THE_REST,
  );
}

/** The restrictions of one file, with the exceptions that the rules of some stronger files make to them. */
export function restrictionsBeneath(base: RuleMap, stronger: readonly RuleMap[]): RuleSet {
  const asExceptions = ({ surfaces }: RuleMap): RuleMap => ({
    surfaces: new Map([...surfaces].map(([key, surface]) => [key, withoutRestrictions(surface)])),
  });
  return keepOnly(mergeRuleMaps([{ surfaces: base.surfaces }, ...stronger.map(asExceptions)]), isUsersRestriction);
}

const withoutRestrictions = (surface: WrittenSurface): WrittenSurface => ({
  ...surface,
  rules: surface.rules.map(relaxed),
  overall: undefined,
});
