import type { Effect } from "../effects/effect.ts";
import { identityOfResult, type RuleResult } from "../policy/rule.ts";
import type { EvaluationContext } from "./context.ts";

/**
 * A setting such as `commandEffects` changes which effects a call has. So each lock also judges the call as its own
 * settings understand it. This returns what the locks then say and had not said among the `matched`.
 */
export function hiddenFromLocks(
  context: EvaluationContext,
  matched: readonly RuleResult[],
  effectsIn: (context: EvaluationContext) => readonly Effect[],
): RuleResult[] {
  return context.config.locksToJudgeApart.flatMap(({ file, settings }) => {
    const own = context.withSettings(settings);
    const isOfLock = ({ rule }: RuleResult): boolean => rule.lockedBy === file;
    const known = new Set(matched.filter(isOfLock).map(identityOfResult));
    return effectsIn(own)
      .flatMap((effect) => own.policy.match(effect))
      .filter((result) => isOfLock(result) && !known.has(identityOfResult(result)));
  });
}
