import { isKnown, showPlaceholders } from "../effects/placeholders.ts";
import { askingResults, type Decision } from "../engine/decide.ts";
import { isSpecific, type RuleResult, surfaceKeyOf } from "../policy/rule.ts";
import { clip } from "../text/display.ts";

const MAX_PATTERNS = 6;

/** Where nobody can be asked, a sentence with the rules that would let the call through. It is empty if none would. */
export function suggestAllowRules(decision: Decision): string {
  const results = askingResults(decision);
  if (!results.every(canBeAllowedByRule)) return "";
  const bySurface = new Map<string, Set<string | undefined>>();
  for (const result of results) {
    const key = surfaceKeyOf(result);
    const value = exactValueOf(result);
    bySurface.set(key, (bySurface.get(key) ?? new Set()).add(value && clip(showPlaceholders(value, "*"), 200)));
  }
  const rules = [...bySurface].map(([surface, patterns]) => {
    const entries = [...patterns].slice(0, MAX_PATTERNS).map((pattern) => `${JSON.stringify(pattern)}: "allow"`);
    return `${JSON.stringify(surface)}: ${patterns.has(undefined) ? '"allow"' : `{${entries.join(", ")}}`}`;
  });
  return `The user can allow it with the rule${rules.length > 1 ? "s" : ""} ${rules.join(", ")}.`;
}

const canBeAllowedByRule = ({ uncertainty, effect, rule }: RuleResult): boolean =>
  !uncertainty &&
  !rule.guard &&
  (effect.kind !== "network" || isKnown(effect.host)) &&
  effect.kind !== "unknown" &&
  !(effect.kind === "run" && effect.tampered);

/** Only the exact value is suggested, because a wider rule could override a deny. Most tools have no value. */
function exactValueOf({ effect, value, rule }: RuleResult): string | undefined {
  switch (effect.kind) {
    case "run":
      return effect.canonicalForms[0] ?? value;
    case "file":
      return effect.location.real;
    case "network":
      return effect.by === "install" && !isSpecific(rule) ? "@registries" : value;
    case "tool":
      return effect.script;
    case "pipe-or-redirect":
    case "skill":
    case "mcp":
    case "unknown":
    case "over-limit":
      return value;
  }
}
