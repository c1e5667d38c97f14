import type { ResolvedConfig } from "../../config/extends.ts";
import { restrictionsBeneath } from "../../config/locks/restrictions.ts";
import { mergeRuleMaps } from "../../config/merging.ts";
import type { RuleMap } from "../../config/rule-map.ts";
import { PathContext } from "../../paths/path-context.ts";
import { Policy } from "../../policy/policy.ts";
import { isSpecific, type RuleResult } from "../../policy/rule.ts";
import { type ProbeRunner, sampleOf } from "../lint/probe-runner.ts";
import { quotePresent } from "./merging/placement.ts";
import { presentRuleOf } from "./merging/target.ts";
import type { ImportedRule, RuleList } from "./rule-list.ts";

/** Each command costs a few milliseconds under so many rules. */
const MAX_JUDGED = 1000;

/**
 * Judges a command that each imported allow spells, under the configs as they will be, and lists the allows that do not
 * let it through. `tiers` are the global config and those of a project's folders, the weakest first.
 */
export function noteStoppedAllows(
  held: readonly ImportedRule[],
  list: RuleList,
  tiers: readonly ResolvedConfig[],
  runner: ProbeRunner,
): void {
  const ownRulesAfter = (index: number): RuleMap[] => tiers.slice(index + 1).map(({ ownRules }) => ownRules);
  const ruleSets = [
    mergeRuleMaps(tiers.map(({ ruleMap }) => ruleMap)),
    ...tiers.slice(0, -1).map(({ ruleMap }, index) => restrictionsBeneath(ruleMap, ownRulesAfter(index))),
    ...tiers.flatMap(({ locks }) => locks.flatMap((lock) => lock.ruleSets)),
  ];
  const policy = new Policy(ruleSets, new PathContext(runner.machine));
  // The other agent has these asks and denies too.
  const theirs = new Set(list.rules.flatMap(({ isDefault, pattern }) => (isDefault ? [] : pattern)));
  const stops = ({ action, uncertainty, surface, rule }: RuleResult): boolean =>
    action !== "allow" &&
    !uncertainty &&
    /^(?:bash|write|edit)$/.test(surface) &&
    !theirs.has(rule.pattern?.text ?? "");
  const allows = held.filter(
    ({ surface, action, pattern }) => surface === "bash" && action === "allow" && !/^(?:\*+$|@)/.test(pattern),
  );
  for (const { action, pattern, origin } of allows.slice(0, MAX_JUDGED)) {
    const effects = runner.effectsOf(sampleOf({ text: pattern }));
    // A pattern is matched against words, so it need not be a line that bash accepts.
    const stop = effects.flatMap((one) => (one.kind === "unknown" ? [] : policy.match(one))).find(stops);
    if (stop) list.note("stricter", origin, whyStopped(stop, runner.machine.home), action);
  }
}

const whyStopped = ({ surface, rule }: RuleResult, home: string): string =>
  surface === "bash" && !isSpecific(rule) && rule.action === "ask"
    ? "It does not match such a command as the gate reads it, or not the command inside."
    : `The ${surface} rule ${quotePresent(presentRuleOf(rule, home))} still applies.`;
