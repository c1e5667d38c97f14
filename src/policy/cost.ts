import type { Effect, FileAccess } from "../effects/effect.ts";
import { isKnown } from "../effects/placeholders.ts";
import type { Direction } from "./rule.ts";
import type { RuleSet } from "./rule-set.ts";

/** A class of paths has about this many patterns, and an unknown path is compared with all of them. */
const PATTERNS_IN_CLASS = 100;

/** About how many comparisons of short texts it takes to match an effect against the largest of some rule sets. */
export function costOf(effect: Effect, ruleSets: readonly RuleSet[]): number {
  const largest = (count: (ruleSet: RuleSet) => number): number => Math.max(0, ...ruleSets.map(count));
  switch (effect.kind) {
    case "run":
      return largest(({ commandIndex }) => commandIndex.costOf(effect)) * sizeOf(effect.canonicalForms[0]);
    case "pipe-or-redirect":
      return largest(({ commandIndex }) => 4 * commandIndex.operatorRules.length) * sizeOf(effect.canonicalForms[0]);
    case "file": {
      const direction = effect.access === "read" || effect.access === "list" ? "read" : "write";
      return costOfFile(
        effect,
        largest((ruleSet) => countFileRules(ruleSet, direction)),
      );
    }
    case "unknown":
      return largest(costOfEveryRule) + 2 * PATTERNS_IN_CLASS;
    case "network":
      return largest((ruleSet) => 4 * ruleSet.on("network").length) * sizeOf(effect.host);
    case "tool":
    case "skill":
    case "mcp":
    case "over-limit":
      return largest(costOfEveryRule);
  }
}

/** In units of 512 characters. */
const sizeOf = (text = ""): number => 1 + (text.length >> 9);

const costOfFile = ({ location: { real, given } }: FileAccess, rules: number): number =>
  isKnown(real) ? rules * sizeOf(real) : (rules + PATTERNS_IN_CLASS) * (1 + sizeOf(given));

const costOfEveryRule = (ruleSet: RuleSet): number =>
  4 * ruleSet.on("bash").length + countFileRules(ruleSet, "read") + countFileRules(ruleSet, "write");

function countFileRules(ruleSet: RuleSet, direction: Direction): number {
  const tools = ruleSet.on(direction).length + (direction === "write" ? ruleSet.on("edit").length : 0);
  return tools + ruleSet.on("path", direction).length + ruleSet.on("external_directory", direction).length;
}
