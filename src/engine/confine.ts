import type { Effect, FileAccess } from "../effects/effect.ts";
import { directionOf, isSpecific, type Ruling } from "../policy/rule.ts";

/** Whether confining the line answers an ask as well as a person would. */
export function isConfinable(ruling: Ruling): boolean {
  const { effect, rule, surface } = ruling;
  if (rule.guard === "floor") return false;
  if (effect.kind === "file") return isConfinableFile(ruling, effect);
  // Unknown code might touch any file.
  if (surface !== "bash") return effect.kind === "unknown";
  if (rule.guard || rule.action === "deny" || isSpecific(rule)) return false;
  return effect.kind === "run" ? !effect.dangers.size : effect.kind === "unknown" && !effect.unparsed && !effect.danger;
}

/** The kernel settles what only might happen. What the line certainly does is asked about, if it could only fail. */
function isConfinableFile(ruling: Ruling, { cause, location }: FileAccess): boolean {
  if (cause.hearsay) return true;
  if (ruling.surface === "external_directory" && location.outside === "yes") return false;
  return ruling.doubt !== undefined || isPlainRead(ruling);
}

/** Whether something that a person has approved would work in the sandbox too. */
export const survivesConfinement = (ruling: Ruling): boolean =>
  ruling.effect.kind !== "file" || isPlainRead(ruling) || (!ruling.effect.cause.hearsay && ruling.doubt === "unknown");

const isPlainRead = ({ rule, direction, surface }: Ruling): boolean =>
  !rule.guard && !isSpecific(rule) && (direction ?? directionOf(surface)) === "read";

/** Whether confining it would break it, even where it is allowed. */
export function needsFreedom(effect: Effect): boolean {
  if (effect.cause.hearsay) return false;
  return effect.kind === "run"
    ? effect.traits.has("network") || Boolean(effect.fragile)
    : effect.kind === "plumbing" && Boolean(effect.network);
}
