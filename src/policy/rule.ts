import type { Effect, Match } from "../effects/effect.ts";
import type { Pattern } from "./patterns/pattern.ts";

export type Action = "allow" | "ask" | "deny";

export type Origin = "global" | "project" | "agent" | "project-agent" | "builtin" | "baseline";

export type Direction = "read" | "write";

export interface Rule {
  /** Absent for the fallback. */
  readonly pattern?: Pattern;
  readonly action: Action;
  readonly reason?: string;
  readonly origin: Origin;
  readonly source?: { readonly file: string; readonly line: number; readonly surface: string };
  /** The name of the preset that it comes from. */
  readonly preset?: string;
  /** It only fills a rulebook that is there to restrict, and says nothing. */
  readonly implicitAllow?: boolean;
  /** Set on the two rules that no config can change. The `reason` then completes "it …". */
  readonly guard?: "floor" | "own-files";
}

/** What one surface's rules say about one effect. */
export interface RuleResult {
  readonly effect: Effect;
  readonly surface: string;
  readonly direction?: Direction;
  /** The command, path or name that was judged. */
  readonly value: string;
  readonly action: Action;
  readonly rule: Rule;
  /** Why it is not certain that the rule applies. A deny then asks. */
  readonly uncertainty?: "unknown" | "indirect" | "guess";
}

export const directionOf = (tool: string): Direction => (tool === "write" || tool === "edit" ? "write" : "read");

/** The surface as a config names it, with its direction. */
export const surfaceOf = ({ surface, direction }: RuleResult): string =>
  direction ? `${surface}_${direction}` : surface;

/** The rule that decides on a surface, and whether it only might match. */
export type RuleMatch = Pick<RuleResult, "rule" | "uncertainty">;

export const isSpecific = (rule: Rule): boolean => rule.pattern !== undefined && !rule.pattern.isCatchAll;

export const restricts = (rule: Rule): boolean => rule.action !== "allow";

export const actionOf = ({ rule, uncertainty }: RuleMatch): Action =>
  uncertainty && rule.action === "deny" ? "ask" : rule.action;

export function strictest(actions: readonly Action[]): Action {
  if (actions.includes("deny")) return "deny";
  return actions.includes("ask") ? "ask" : "allow";
}

/**
 * The last rule that matches wins. A later restricting rule that might match takes its place, unless the winner denies.
 * Without either, the fallback decides if there is one.
 */
export function lastMatch(
  rules: readonly Rule[],
  match: (rule: Rule) => Match,
  fallback?: Rule,
): RuleMatch | undefined {
  let doubted: Rule | undefined;
  let certain: Rule | undefined;
  for (let index = rules.length - 1; index >= 0 && !certain; index--) {
    const rule = rules[index] as Rule;
    const answer = match(rule);
    if (answer === "yes") certain = rule;
    else if (answer === "maybe" && restricts(rule) && doubted?.action !== "deny") doubted = rule;
  }
  certain ??= fallback;
  if (doubted && certain?.action !== "deny") return { rule: doubted, uncertainty: "unknown" };
  return certain && { rule: certain };
}
