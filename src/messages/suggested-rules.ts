import type { Grant } from "../approvals/grant.ts";
import { isKnown, showPlaceholders } from "../effects/placeholders.ts";
import { askingResults } from "../engine/decide.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import { isSpecific, type RuleResult, surfaceKeyOf } from "../policy/rule.ts";
import { fromHome } from "../text/display.ts";
import { patternFor } from "./approvals.ts";
import { explainLock } from "./explanations.ts";

const MAX_PATTERNS = 6;
/** Nobody wants a longer pattern in a config, and one that is cut would not match. */
const MAX_LENGTH = 400;

/** Without a pattern, it allows the whole tool. */
export interface AllowRule {
  readonly surface: string;
  readonly pattern?: string;
}

/** Where nobody can be asked, a sentence with the rules that would let the call through, or with the lock against them. */
export function suggestAllowRules(evaluation: Evaluation): string {
  const results = askingResults(evaluation);
  const locked = results.find(({ rule }) => rule.lockedBy);
  if (locked) return explainLock(locked.rule);
  const rules = writeRules(exactRulesFor(results));
  const places = [...new Set(results.flatMap((result) => placeOfRule(result, evaluation) ?? []))];
  const where = places.length ? ` in ${places.join(" and ")}` : "";
  return rules.length
    ? `The user can allow it with the rule${rules.length > 1 ? "s" : ""} ${rules.join(", ")}${where}.`
    : "";
}

/** Under `--permit`, an allow in the user's config grants nothing, and one in the run's policy lifts no rule of theirs. */
export function placeOfRule({ rule }: RuleResult, { runPolicy, paths }: Evaluation): string | undefined {
  if (!runPolicy) return undefined;
  return rule.source && rule.origin !== "run" ? fromHome(rule.source.file, paths.home) : "the run's policy";
}

/** There are none unless rules could allow all of the results. */
export function exactRulesFor(results: readonly RuleResult[]): AllowRule[] {
  if (!results.every(canBeAllowedByRule)) return [];
  const rules = results.map((result) => {
    const value = exactValueOf(result);
    return { surface: surfaceKeyOf(result), pattern: value && showPlaceholders(value, "*") };
  });
  return rules.some(({ pattern = "" }) => pattern.length > MAX_LENGTH) ? [] : rules;
}

/** A rule about as wide as a yes for always, if there is one. A specific ask is deliberate, so it gets none. */
export function usualRuleFor(result: RuleResult, { grants }: Evaluation): AllowRule | undefined {
  if (!canBeAllowedByRule(result) || isSpecific(result.rule)) return undefined;
  const [grant] = grants.grantsFor(result, "saved");
  return grant && isLikeRule(grant)
    ? { surface: surfaceKeyOf(result), pattern: showPlaceholders(patternFor(grant), "*") }
    : undefined;
}

/** A pattern cannot say that only the reading forms of a command or of a server are meant. */
function isLikeRule(grant: Grant): boolean {
  if (grant.kind === "prefix") return !grant.readOnly;
  return grant.kind === "class" || grant.kind === "folder" || (grant.kind === "server" && grant.surface === "mcp");
}

/** As they stand in a config, one text for each surface. */
export function writeRules(rules: readonly AllowRule[]): string[] {
  const bySurface = new Map<string, Set<string | undefined>>();
  for (const { surface, pattern } of rules) bySurface.set(surface, (bySurface.get(surface) ?? new Set()).add(pattern));
  return [...bySurface].map(([surface, patterns]) => {
    const entries = [...patterns].slice(0, MAX_PATTERNS).map((pattern) => `${JSON.stringify(pattern)}: "allow"`);
    return `${JSON.stringify(surface)}: ${patterns.has(undefined) ? '"allow"' : `{${entries.join(", ")}}`}`;
  });
}

const canBeAllowedByRule = ({ uncertainty, effect, rule }: RuleResult): boolean =>
  !uncertainty &&
  !rule.guard &&
  !rule.lockedBy &&
  !rule.whileBroken &&
  (effect.kind !== "network" || isKnown(effect.host)) &&
  effect.kind !== "unknown" &&
  effect.kind !== "over-limit" &&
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
