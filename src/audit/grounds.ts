// The fields of a log entry that say which rules or approvals a call's verdict rests on.
import { askingResults, type Reason } from "../engine/decide.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import { patternFor } from "../messages/approvals.ts";
import { exactRulesFor, usualRuleFor } from "../messages/suggested-rules.ts";
import { fileAndLineOf, isSpecific, surfaceKeyOf } from "../policy/rule.ts";
import type { JsonObject } from "../util/json.ts";

/** Of each list. A line can have thousands of parts. */
const MAX_ITEMS = 10;

/** An allow on `path` only passes a call on, and `cd` needs no rule. */
const isGround = ({ result: { rule, surface } }: Reason): boolean =>
  rule.action !== "allow" || (rule.source ? surface !== "path" || isSpecific(rule) : rule.pattern !== undefined);

function firstDistinct<T>(all: readonly T[], describe: (one: T) => JsonObject): JsonObject[] {
  const found = new Map<string, JsonObject>();
  for (const one of all) {
    const described = describe(one);
    if (found.set(JSON.stringify(described), described).size === MAX_ITEMS) break;
  }
  return [...found.values()];
}

/** The first of the `reasons` also fills the fields `origin`, `matchedPattern` and `ruleSource`. */
export function groundsOf(reasons: readonly Reason[], { approved }: Evaluation): JsonObject {
  const rules = firstDistinct(reasons.filter(isGround), ({ result }) => {
    const { pattern, action, origin, guard, lockedBy } = result.rule;
    const written = { pattern: pattern?.text, action, origin, source: fileAndLineOf(result.rule) };
    return { surface: surfaceKeyOf(result), ...written, guard, lockedBy };
  });
  const used = reasons.flatMap(({ result }) => {
    const approval = approved.get(result);
    if (!approval) return [];
    const lifetime = approval.lifetime();
    return approval.grants.map((grant) => ({ surface: surfaceKeyOf(result), pattern: patternFor(grant), lifetime }));
  });
  const { origin, pattern: matchedPattern, source: ruleSource } = rules[0] ?? {};
  const approvals = used.length ? firstDistinct(used, (one) => one) : undefined;
  return { origin, matchedPattern, ruleSource, rules, approvals };
}

/** For each part that asks, the rules that would stop it from asking. `pi-permit log --summary` counts these. */
export const asksOf = (evaluation: Evaluation): JsonObject[] =>
  firstDistinct(askingResults(evaluation), (result) => ({
    surface: surfaceKeyOf(result),
    value: result.value,
    exactRule: exactRulesFor([result])[0],
    widerRule: usualRuleFor(result, evaluation),
    lockedBy: result.rule.lockedBy,
  }));
