import type { Access, Effect, FileAccess } from "../effects/effect.ts";
import type { PathContext } from "../paths/path-context.ts";
import { type Ancestor, asSeenByAncestor } from "./ancestors.ts";
import { matchFloor } from "./floor.ts";
import { patternsIn } from "./patterns/path-classes.ts";
import { PathMatcher } from "./patterns/path-matcher.ts";
import type { Pattern } from "./patterns/pattern.ts";
import {
  type Action,
  identityOfResult,
  isSpecific,
  type RuleMatch,
  type RuleResult,
  strictest,
  toResult,
} from "./rule.ts";
import type { RuleSet } from "./rule-set.ts";
import { SelfProtection } from "./self-protection.ts";
import { entriesToCheck, patternsToWalkFor, specificPathPatterns } from "./surfaces/files.ts";
import type { Rules } from "./surfaces/matcher.ts";
import { matchSurfaces } from "./surfaces/table.ts";

interface Options {
  /** The gate's own files, beyond those that are known by their names. */
  readonly ownFiles?: readonly string[];
  readonly ancestors?: readonly Ancestor[];
}

interface Source extends Rules {
  /** Set if the rules belong to an ancestor of this subagent: the ancestor's project. */
  readonly ancestor?: PathContext;
}

/**
 * Everything that can restrict one call: the floor, self-protection and the rule sets. Each rule set is matched by
 * itself and the strictest result counts. That is how an untrusted project's config can tighten but never loosen.
 */
export class Policy {
  /** Its own rule sets, and then those of its ancestors. */
  readonly ruleSets: readonly RuleSet[];
  readonly pathMatcher: PathMatcher;
  readonly #paths: PathContext;
  readonly #selfProtection: SelfProtection;
  readonly #sources: readonly Source[];

  constructor(ruleSets: readonly RuleSet[], paths: PathContext, { ownFiles = [], ancestors = [] }: Options = {}) {
    this.pathMatcher = new PathMatcher(paths);
    this.#paths = paths;
    this.#selfProtection = new SelfProtection(paths, ownFiles);
    this.#sources = [
      ...ruleSets.map((ruleSet) => ({ ruleSet, paths, pathMatcher: this.pathMatcher })),
      ...ancestors.flatMap(({ ruleSets: inherited, paths: ancestor }) =>
        inherited.map((ruleSet) => ({ ruleSet, paths, pathMatcher: new PathMatcher(ancestor), ancestor })),
      ),
    ];
    this.ruleSets = this.#sources.map(({ ruleSet }) => ruleSet);
  }

  /** What the floor or self-protection says about an effect, and then each surface of each rule set. */
  match(effect: Effect): RuleResult[] {
    const floor = matchFloor(effect, this.#paths);
    if (effect.kind === "file" && effect.floorOnly) return floor ? [guardResult(floor, effect)] : [];
    const guard = floor ?? this.#selfProtection.match(effect);
    const results = guard ? [guardResult(guard, effect)] : [];
    for (const source of this.#sources) results.push(...matchRuleSet(effect, source));
    return this.#sources.length > 1 ? lockedFirst(results) : results;
  }

  /** Whether a config has a rule for a surface or a tool. */
  hasRulesFor(surface: string): boolean {
    return this.ruleSets.some((ruleSet) => ruleSet.on(surface).some(({ implicitAllow }) => !implicitAllow));
  }

  /** Whether no call on a surface could pass. Under `mcp` a specific rule beats a catch-all wherever it stands. */
  deniesAll(surface: string): boolean {
    return this.ruleSets.some(
      (ruleSet) =>
        ruleSet.deniesAll(surface) &&
        (surface !== "mcp" || ruleSet.on(surface).every((rule) => !isSpecific(rule) || rule.action === "deny")),
    );
  }

  /** What a surface says where no specific rule matches. */
  catchAll(surface: string): Action {
    const actions = this.#sources.flatMap(({ ruleSet, ancestor }) => {
      const { action } = ruleSet.catchAll(surface);
      return ancestor && action !== "deny" ? [] : [action];
    });
    return strictest(actions);
  }

  /**
   * Every pattern that treats some paths differently from others, with the project that it is relative to. Given an
   * access, only those that a walk for that access has to heed.
   */
  pathPatterns(access?: Access): { pattern: Pattern; paths: PathContext }[] {
    const changes = access !== "read" && access !== "list";
    const builtIn = changes ? [...patternsIn("runs-later", this.#paths), ...this.#selfProtection.patterns] : [];
    const written = this.#sources.flatMap(({ ruleSet, ancestor: paths = this.#paths }) =>
      (access ? patternsToWalkFor(access, ruleSet) : specificPathPatterns(ruleSet))
        .filter(({ pathClass }) => changes || pathClass !== "runs-later")
        .flatMap((pattern) => (pattern.pathClass ? patternsIn(pattern.pathClass, paths) : [pattern]))
        .map((pattern) => ({ pattern, paths })),
    );
    return [...builtIn.map((pattern) => ({ pattern, paths: this.#paths })), ...written];
  }

  /** Which entries beneath a folder might be restricted although the folder itself is not. */
  entriesToCheck(folder: FileAccess): "all" | "links" | undefined {
    if (this.#selfProtection.mayReachOwnFile(folder)) return "all";
    const answers = this.ruleSets.map((ruleSet) => entriesToCheck(folder, ruleSet));
    return answers.includes("all") ? "all" : answers.find(Boolean);
  }
}

/** A locked rule that nothing has lifted also wins among the merged rules. It is reported once, and first. */
function lockedFirst(results: RuleResult[]): RuleResult[] {
  const locked = results.filter(({ rule }) => rule.lockedBy);
  if (!locked.length) return results;
  const said = locked.map(identityOfResult);
  return [...locked, ...results.filter((result) => !result.rule.lockedBy && !said.includes(identityOfResult(result)))];
}

/** Of an ancestor's rules only the denies and the locked asks apply. */
function matchRuleSet(effect: Effect, source: Source): RuleResult[] {
  const { ancestor, paths } = source;
  if (!ancestor) return matchSurfaces(effect, source).filter(({ rule }) => !rule.implicitAllow);
  return asSeenByAncestor(effect, ancestor, paths)
    .flatMap((seen) => matchSurfaces(seen, source))
    .filter(({ rule }) => rule.action === "deny" || rule.lockedBy);
}

/** The floor is reported against the command if there is one, and self-protection against the file. */
function guardResult(match: RuleMatch, effect: Effect): RuleResult {
  if (effect.kind === "file" && (effect.by === "tool" || match.rule.guard === "own-files"))
    return toResult({ ...match, surface: "path", direction: "write", value: effect.location.given }, effect);
  return toResult({ ...match, surface: "bash", value: effect.cause.text }, effect);
}
