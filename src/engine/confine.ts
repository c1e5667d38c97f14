import type { Effect, FileAccess } from "../effects/effect.ts";
import { directionOf, isSpecific, type RuleResult } from "../policy/rule.ts";

/** Whether confining the line answers an ask as well as a person would. */
export function isConfinable(result: RuleResult): boolean {
  const { effect, rule, surface } = result;
  if (rule.guard === "floor") return false;
  if (effect.kind === "file") return isConfinableFile(result, effect);
  // Unknown code might touch any file.
  if (surface !== "bash") return effect.kind === "unknown";
  if (rule.guard || rule.action === "deny" || isSpecific(rule)) return false;
  return effect.kind === "run" ? !effect.dangers.size : effect.kind === "unknown" && !effect.unparsed && !effect.danger;
}

/** The kernel settles what only might happen. What the line certainly does is asked about, if it could only fail. */
function isConfinableFile(result: RuleResult, { cause, location }: FileAccess): boolean {
  if (cause.indirect) return true;
  if (result.surface === "external_directory" && location.outside === "yes") return false;
  return result.uncertainty !== undefined || isPlainRead(result);
}

/** Whether something that a person has approved would work in the sandbox too. */
export const survivesConfinement = (result: RuleResult): boolean =>
  result.effect.kind !== "file" ||
  isPlainRead(result) ||
  (!result.effect.cause.indirect && result.uncertainty === "unknown");

const isPlainRead = ({ rule, direction, surface }: RuleResult): boolean =>
  !rule.guard && !isSpecific(rule) && (direction ?? directionOf(surface)) === "read";

/** Whether confining it would break it, even where it is allowed. */
export function needsFreedom(effect: Effect): boolean {
  if (effect.cause.indirect) return false;
  return effect.kind === "run"
    ? effect.traits.has("network") || Boolean(effect.needsWritableTree)
    : effect.kind === "pipe-or-redirect" && Boolean(effect.network);
}
