// How a project's rules meet those that the same agent has for the user.
import type { ResolvedConfig } from "../../config/extends.ts";
import type { RuleMap } from "../../config/rule-map.ts";
import { isSpecific, restricts } from "../../policy/rule.ts";
import { SURFACES } from "../../policy/surfaces/table.ts";
import type { ProbeRunner } from "../lint/probe-runner.ts";
import { spellsOut } from "./merging/guards.ts";
import { mayOverlap } from "./merging/overlap.ts";
import { isStricter, quotePresent } from "./merging/placement.ts";
import { presentRuleOf } from "./merging/target.ts";
import { EVERYTHING, FALLBACK, type ImportedRule, isCatchAll, type RuleList, textOf } from "./rule-list.ts";

/**
 * Here, a project's allow is an exception to the user's catch-all, and its `*` takes the place of the user's `*`. There,
 * the user's ask about a whole tool may beat the allow, or be only a default that the project's own replaces.
 */
export function adaptToUser(list: RuleList, user: readonly ImportedRule[]): void {
  const wholes = user.filter(({ pattern, action }) => pattern === EVERYTHING && action !== "allow");
  for (const rule of list.rules.splice(0)) {
    const whole = rule.action === "allow" ? wholes.find(({ surface }) => surface === rule.surface) : undefined;
    const replaces = whole && rule.pattern === "*";
    if (whole && (!whole.isDefault || (replaces && whole.action === "deny")))
      list.note("left-out", rule.origin, `Your ${whole.action} of ${textOf(whole.origin)} overrides it.`, rule.action);
    else list.rules.push(replaces ? { ...rule, pattern: EVERYTHING } : rule);
  }
}

/** A trusted project's own rules, and the catch-alls of its preset, can lift what the user's import restricts. */
export function noteLiftedByProject(
  held: readonly ImportedRule[],
  list: RuleList,
  project: ResolvedConfig,
  home: string,
): void {
  for (const rule of held.filter(({ action, isRepeated }) => action !== "allow" && !isRepeated)) {
    const { surface, pattern, origin, action } = rule;
    const own = project.ownRules.surfaces.get(surface)?.rules ?? [];
    const { fallback, surfaces } = project.ruleMap;
    const catchAlls = surface === FALLBACK ? [fallback ?? []].flat() : (surfaces.get(surface)?.rules ?? []);
    const lifting = [
      ...(rule.isDefault ? [] : own.filter(isSpecific)),
      ...(pattern === "*" ? catchAlls.filter((one) => one.preset && !isSpecific(one)) : []),
    ].find((one) => isStricter(rule, one) && mayOverlap(surface, one.pattern?.text ?? "*", pattern));
    const why =
      lifting && `In this project, ${quotePresent(presentRuleOf(lifting, home))} may make an exception to it.`;
    if (why) list.note("remark", origin, why, action);
  }
}

/**
 * The project's allows that are exceptions to a default of the user's, such as `mkdir *` where edits ask. Only a rule in
 * the project's config itself can be one. It could lift any other rule too, so it must be clear of those.
 */
export function exceptionsTo(
  defaults: readonly ImportedRule[],
  held: readonly ImportedRule[],
  global: RuleMap,
  runner: ProbeRunner,
): ImportedRule[] {
  const keysOf = ({ surface }: ImportedRule): string[] => [surface, SURFACES.get(surface)?.name ?? surface];
  const isStopped = (rule: ImportedRule): boolean =>
    defaults.some(
      ({ surface, pattern, action }) =>
        keysOf(rule).includes(surface) &&
        (isCatchAll(pattern) ? action === "deny" : action !== "allow" && spellsOut(rule.pattern, pattern, runner)),
    );
  const patterns = new Set(defaults.map(({ pattern }) => pattern));
  const mayLiftMore = (rule: ImportedRule): boolean =>
    keysOf(rule)
      .flatMap((key) => global.surfaces.get(key)?.rules ?? [])
      .filter((one) => restricts(one) && isSpecific(one) && !one.preset && !patterns.has(one.pattern?.text ?? ""))
      .some(({ pattern }) => mayOverlap(rule.surface, pattern?.text ?? "*", rule.pattern));
  return held.filter((rule) => rule.action === "allow" && !rule.isDefault && isStopped(rule) && !mayLiftMore(rule));
}
