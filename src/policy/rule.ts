import type { RuleOrigin } from "../api.ts";
import type { Effect, Match } from "../effects/effect.ts";
import type { Pattern } from "./patterns/pattern.ts";

export type Action = "allow" | "ask" | "deny";

/** The config tier that a rule comes from, or `builtin` or `baseline` for a rule of the gate's own. */
export type Origin = Exclude<RuleOrigin, "session" | "yolo">;

export type Direction = "read" | "write";

export interface Rule {
  /** Absent for the fallback, which is the top-level `"*"` of a config. */
  readonly pattern?: Pattern;
  readonly action: Action;
  readonly reason?: string;
  readonly origin: Origin;
  readonly source?: { readonly file: string; readonly line: number; readonly surface: string };
  /** Where the relative paths in its pattern start, if it comes from a config above the working folder. It is a real path. */
  readonly folder?: string;
  /** The name of the preset that it comes from. */
  readonly preset?: string;
  /** A preset only asks here. It denies because the config that extends the preset denies all that it does not list. */
  readonly deniedByCatchAll?: boolean;
  /** It asks because a config is broken, so no allow would change that. */
  readonly whileBroken?: boolean;
  /** The locked file that makes it hold against every other rule, and against yolo mode. */
  readonly lockedBy?: string;
  /** Nobody wrote this allow. It fills a rule set that exists only to restrict, and is left out of the results. */
  readonly implicitAllow?: boolean;
  /** Set on the floor and on self-protection, which no config can change. The `reason` then completes "it …". */
  readonly guard?: "floor" | "own-files";
  /** It is the built-in ask about a command that would leave the sandbox. */
  readonly leavesSandbox?: boolean;
  /** It asks about a private address, which neither a catch-all nor yolo mode opens to a confined command. */
  readonly privateAddress?: boolean;
}

/** The rule that wins among some rules. */
export interface RuleMatch {
  readonly rule: Rule;
  /**
   * Set if the rule only might apply: its pattern matches `maybe` because of a placeholder, the effect is `indirect`,
   * or we can only `guess` that an unknown program writes the file.
   */
  readonly uncertainty?: "maybe" | "indirect" | "guess";
}

/** The rule that wins on one surface. */
export interface SurfaceMatch extends RuleMatch {
  readonly surface: string;
  readonly direction?: Direction;
  /** The command, path or name that was matched. */
  readonly value: string;
}

/** What one surface says about one effect. */
export interface RuleResult extends SurfaceMatch {
  readonly effect: Effect;
  /** The rule's action, except that a deny which only might apply becomes an ask. */
  readonly action: Action;
}

export function toResult({ rule, uncertainty, surface, direction, value }: SurfaceMatch, effect: Effect): RuleResult {
  const action = uncertainty && rule.action === "deny" ? "ask" : rule.action;
  return { rule, uncertainty, surface, direction, value, effect, action };
}

/** It is the same for results that give the same answer about the same value, by the same rule of a file. */
export const identityOfResult = ({ surface, direction, value, action, rule }: RuleResult): string =>
  [surface, direction, action, rule.action, rule.source?.file, rule.pattern?.text, value].join("\0");

export const ACTIONS: readonly Action[] = ["allow", "ask", "deny"];

/** The action that a value of a config names, in any letter case. */
export const actionNamed = (value: unknown): Action | undefined =>
  ACTIONS.find((action) => typeof value === "string" && action === value.trim().toLowerCase());

export const directionOf = (tool: string): Direction => (tool === "write" || tool === "edit" ? "write" : "read");

/** The surface's key in a config, such as `path_read`. */
export const surfaceKeyOf = ({ surface, direction }: RuleResult): string =>
  direction ? `${surface}_${direction}` : surface;

/** For example `/home/a/config.json:4`. A built-in rule has none. */
export const fileAndLineOf = ({ source }: Rule): string | undefined => source && `${source.file}:${source.line}`;

/** Whether its pattern is anything but `*`. */
export const isSpecific = (rule: Rule): boolean => rule.pattern !== undefined && !rule.pattern.isCatchAll;

export const restricts = (rule: Rule): boolean => rule.action !== "allow";

/** Whether a yes to its ask counts only once, and no approval answers it. */
export const asksEachTime = ({ guard, lockedBy, action }: Rule): boolean =>
  guard === "own-files" || (lockedBy !== undefined && action === "deny");

export function strictest(actions: readonly Action[]): Action {
  if (actions.includes("deny")) return "deny";
  return actions.includes("ask") ? "ask" : "allow";
}

/**
 * The last rule that matches wins, and otherwise the fallback. A later ask or deny that only might match wins instead,
 * marked as uncertain, unless the certain winner already denies.
 */
export function lastMatch(
  rules: readonly Rule[],
  match: (rule: Rule) => Match,
  fallback?: Rule,
): RuleMatch | undefined {
  let possible: Rule | undefined;
  let certain: Rule | undefined;
  for (let index = rules.length - 1; index >= 0 && !certain; index--) {
    const rule = rules[index] as Rule;
    const answer = match(rule);
    if (answer === "yes") certain = rule;
    else if (answer === "maybe" && restricts(rule) && possible?.action !== "deny") possible = rule;
  }
  certain ??= fallback;
  if (possible && certain?.action !== "deny") return { rule: possible, uncertainty: "maybe" };
  return certain && { rule: certain };
}
