import type { Effect } from "../effects/effect.ts";
import { isKnownButNumbers } from "../effects/placeholders.ts";
import type { PathContext } from "../paths/path-context.ts";

/** A subagent's effect as its ancestor sees it. Starting it in another folder must not move the project's boundary. */
export function seenFrom(ancestor: PathContext, effect: Effect, own: PathContext): Effect[] {
  if (ancestor.realCwd === own.realCwd) return [effect];
  if (effect.kind === "run" && effect.needsAllow && !effect.cause.indirect) {
    const [location, access] = [ancestor.locate(own.realCwd), effect.readOnly ? "read" : "edit"] as const;
    return [effect, { kind: "file", cause: effect.cause, access, by: "workdir", location }];
  }
  if (effect.kind !== "file") return [effect];
  const { given, real, found, aliases } = effect.location;
  const seen = isKnownButNumbers(real) ? ancestor.at(given, aliases[0] ?? real, real, found) : ancestor.locate(real);
  return [{ ...effect, location: { ...effect.location, ...seen, given, aliases: [...seen.aliases, ...aliases] } }];
}
