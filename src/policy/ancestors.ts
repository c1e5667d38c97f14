import type { Effect } from "../effects/effect.ts";
import { isKnownButNumbers } from "../effects/placeholders.ts";
import type { PathContext } from "../paths/path-context.ts";
import type { RuleSet } from "./rule-set.ts";

/** A session that started this one as a subagent, directly or through others. */
export interface Ancestor {
  readonly ruleSets: readonly RuleSet[];
  readonly paths: PathContext;
}

/**
 * A subagent's effect, relative to its ancestor's project. Otherwise an agent could escape a deny on outside folders
 * by starting a subagent in one.
 */
export function asSeenByAncestor(effect: Effect, ancestor: PathContext, own: PathContext): Effect[] {
  if (ancestor.realCwd === own.realCwd) return [effect];
  if (effect.kind === "run" && effect.needsAllow && !effect.cause.indirect) {
    const access = effect.readOnly ? "read" : "edit";
    const location = ancestor.locate(own.realCwd);
    return [effect, { kind: "file", cause: effect.cause, access, by: "workdir", location }];
  }
  if (effect.kind !== "file") return [effect];
  const { given, real, found, aliases } = effect.location;
  const seen = isKnownButNumbers(real)
    ? ancestor.locateResolved(given, aliases[0] ?? real, real, found)
    : ancestor.locate(real);
  return [{ ...effect, location: { ...effect.location, ...seen, given, aliases: [...seen.aliases, ...aliases] } }];
}
