// How a project's rules meet those that the same agent has for the user.
import type { RuleMap } from "../../config/rule-map.ts";
import { isSpecific, restricts } from "../../policy/rule.ts";
import { SURFACES } from "../../policy/surfaces/table.ts";
import type { ProbeRunner } from "../lint/probe-runner.ts";
import { spellsOut } from "./merging/guards.ts";
import { mayOverlap } from "./merging/overlap.ts";
import { EVERYTHING, type ImportedRule, isCatchAll, type RuleList, textOf } from "./rule-list.ts";

/**
 * Here, a project's allow is an exception to the user's catch-all, and its `*` takes the place of the user's `*`. There,
 * the user's ask about a whole tool may beat the allow, or be only a default that the project's own replaces.
 */
export function adaptToUser(list: RuleList, user: readonly ImportedRule[]): void {
  const wholeAsks = user.filter(({ pattern, action }) => pattern === EVERYTHING && action === "ask");
  for (const rule of list.rules.splice(0)) {
    const ask = rule.action === "allow" ? wholeAsks.find(({ surface }) => surface === rule.surface) : undefined;
    if (ask && !ask.isDefault)
      list.note("left-out", rule.origin, `Your ask of ${textOf(ask.origin)} overrides it.`, rule.action);
    else list.rules.push(ask && rule.pattern === "*" ? { ...rule, pattern: EVERYTHING } : rule);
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
