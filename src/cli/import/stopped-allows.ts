import type { ResolvedConfig } from "../../config/extends.ts";
import { restrictionsBeneath } from "../../config/locks/restrictions.ts";
import { mergeRuleMaps } from "../../config/merging.ts";
import { PathContext } from "../../paths/path-context.ts";
import { Policy } from "../../policy/policy.ts";
import { isSpecific, type RuleResult } from "../../policy/rule.ts";
import { type ProbeRunner, sampleOf } from "../lint/probe-runner.ts";
import { quotePresent } from "./merging/placement.ts";
import { presentRuleOf } from "./merging/target.ts";
import { type ImportedRule, isCatchAll, type RuleList } from "./rule-list.ts";

/**
 * Judges a command that each imported allow spells, under the configs as they will be, and lists the allows that do not
 * let it through. `expected` are the asks and denies that the other agent has too.
 */
export function noteStoppedAllows(
  { held, expected, list }: { held: readonly ImportedRule[]; expected: readonly ImportedRule[]; list: RuleList },
  [global, project]: readonly [ResolvedConfig, ResolvedConfig?],
  runner: ProbeRunner,
): void {
  const tiers = project ? [global, project] : [global];
  const ruleSets = [
    mergeRuleMaps(tiers.map(({ ruleMap }) => ruleMap)),
    ...(project ? [restrictionsBeneath(global.ruleMap, [project.ownRules])] : []),
    ...tiers.flatMap(({ locks }) => locks.flatMap((lock) => lock.ruleSets)),
  ];
  const policy = new Policy(ruleSets, new PathContext(runner.machine));
  const theirs = new Set(expected.flatMap(({ isDefault, pattern }) => (isDefault ? [] : pattern)));
  const stops = ({ action, uncertainty, surface, rule }: RuleResult): boolean =>
    action !== "allow" &&
    !uncertainty &&
    /^(?:bash|write|edit)$/.test(surface) &&
    !theirs.has(rule.pattern?.text ?? "");
  for (const { surface, action, pattern, origin } of held) {
    if (surface !== "bash" || action !== "allow" || isCatchAll(pattern) || pattern.startsWith("@")) continue;
    const effects = runner.effectsOf(sampleOf({ text: pattern }));
    // A pattern is matched against words, so it need not be a line that bash accepts.
    const stop = effects.flatMap((one) => (one.kind === "unknown" ? [] : policy.match(one))).find(stops);
    if (stop) list.note("stricter", origin, whyStopped(stop, runner.machine.home), action);
  }
}

const whyStopped = ({ surface, rule }: RuleResult, home: string): string =>
  surface === "bash" && !isSpecific(rule) && !rule.lockedBy
    ? "It does not match such a command as the gate reads it, or not the command inside."
    : `The ${surface} rule ${quotePresent(presentRuleOf(rule, home))} still applies.`;
