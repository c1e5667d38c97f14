import type { Effect } from "../../effects/effect.ts";
import type { PathContext } from "../../paths/path-context.ts";
import type { PathMatcher } from "../patterns/path-matcher.ts";
import type { RuleMatch, SurfaceMatch } from "../rule.ts";
import type { RuleSet } from "../rule-set.ts";

/** One rule set, with what is needed to match its path patterns. */
export interface Rules {
  readonly ruleSet: RuleSet;
  readonly paths: PathContext;
  readonly pathMatcher: PathMatcher;
}

export type EffectsByKind = { [E in Effect as E["kind"]]: E };

/** Finds the winning rules of a surface. It has a function for each kind of effect that the surface concerns. */
export type Matcher = {
  readonly [Kind in keyof EffectsByKind]?: (effect: EffectsByKind[Kind], rules: Rules) => SurfaceMatch[];
};

/** Says on which surface, and for which value, a rule has won. Without a winner the surface has no opinion. */
export const onSurface = (surface: string, value: string, match: RuleMatch | undefined): SurfaceMatch[] =>
  match ? [{ rule: match.rule, uncertainty: match.uncertainty, surface, value }] : [];
