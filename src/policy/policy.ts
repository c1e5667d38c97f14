import type { Effect, FileAccess, ToolUse, Unknown } from "../effects/effect.ts";
import { isKnown, UNKNOWN_WORDS } from "../effects/placeholders.ts";
import type { PathContext } from "../paths/path-context.ts";
import { seenFrom } from "./ancestors.ts";
import { floorOn } from "./floor.ts";
import { patternsIn } from "./patterns/path-classes.ts";
import { PathMatcher } from "./patterns/path-matcher.ts";
import type { Pattern } from "./patterns/pattern.ts";
import {
  type Action,
  actionOf,
  isSpecific,
  lastMatch,
  type RuleMatch,
  type RuleResult,
  restricts,
  strictest,
} from "./rule.ts";
import type { RuleSet } from "./rule-set.ts";
import { SelfProtection } from "./self-protection.ts";
import { ruleOnPlumbing, ruleOnRun, ruleOnUnknown } from "./surfaces/bash.ts";
import { FileRules } from "./surfaces/files.ts";
import { ruleOnMcp } from "./surfaces/mcp.ts";

/** A name that no rule singles out. */
export const UNNAMED_FILE = "\u0001";

type Finding = Omit<RuleResult, "effect" | "action">;

/** A session that the one being judged is a subagent of. */
export interface Ancestor {
  readonly ruleSets: readonly RuleSet[];
  readonly paths: PathContext;
}

interface Circumstances {
  readonly yolo?: boolean;
  readonly ownFiles?: readonly string[];
  readonly ancestors?: readonly Ancestor[];
}

interface Reader {
  readonly ruleSet: RuleSet;
  readonly files: FileRules;
  readonly ancestor?: PathContext;
}

function result(finding: Finding, effect: Effect): RuleResult {
  const { rule, uncertainty, surface, direction, value } = finding;
  return { rule, uncertainty, surface, direction, value, effect, action: actionOf(finding) };
}

/**
 * The rules in force for one call. Each rulebook rules by itself and the strictest answer counts, which is how a file
 * that may only tighten is kept to that.
 */
export class Policy {
  readonly yolo: boolean;
  readonly pathMatcher: PathMatcher;
  readonly #ownFiles: SelfProtection;
  readonly #ruleSets: readonly Reader[];
  readonly #paths: PathContext;

  constructor(
    ruleSets: readonly RuleSet[],
    paths: PathContext,
    { yolo = false, ownFiles = [], ancestors = [] }: Circumstances = {},
  ) {
    this.pathMatcher = new PathMatcher(paths);
    this.#ownFiles = new SelfProtection(paths, ownFiles);
    this.#ruleSets = [
      ...ruleSets.map((ruleSet) => ({ ruleSet, files: new FileRules(ruleSet, this.pathMatcher) })),
      ...ancestors.flatMap(({ ruleSets: theirs, paths: ancestor }) =>
        theirs.map((ruleSet) => ({ ruleSet, files: new FileRules(ruleSet, new PathMatcher(ancestor)), ancestor })),
      ),
    ];
    this.#paths = paths;
    this.yolo = yolo;
  }

  /** What the floor and the guard on the gate's own files say, and then each rulebook. */
  rulingsOn(effect: Effect): RuleResult[] {
    const sums = effect.kind === "file" && effect.floorOnly;
    const guard = floorOn(effect, this.#paths) ?? (sums ? undefined : this.#ownFiles.guardOn(effect));
    const results = sums ? [] : this.#ruleSets.flatMap((reader) => this.#rulingsOf(reader, effect));
    return guard ? [result(guarded(guard, effect), effect), ...results] : results;
  }

  /** Of an ancestor's rules the denies bind, with the ancestor's project for a boundary. */
  #rulingsOf({ ruleSet, files, ancestor }: Reader, effect: Effect): RuleResult[] {
    const effects = ancestor ? seenFrom(ancestor, effect, this.#paths) : [effect];
    const results = effects.flatMap((one) =>
      this.#findings(ruleSet, files, one).map((finding) => result(finding, one)),
    );
    return ancestor
      ? results.filter(({ rule }) => rule.action === "deny")
      : results.filter(({ rule }) => !rule.implicitAllow);
  }

  /** About how many comparisons of short texts it takes to rule on an effect. */
  weightOf(effect: Effect): number {
    const heaviest = this.#ruleSets.reduce((most, { ruleSet }) => Math.max(most, ruleSet.weightOf(effect)), 0);
    if (effect.kind === "file" && isKnown(effect.location.real))
      return heaviest * (1 + (effect.location.real.length >> 9));
    // A class of paths has a hundred patterns, and an unknown path could be any of them.
    if (effect.kind === "unknown") return heaviest + 200;
    if (effect.kind === "file") return (heaviest + 100) * (2 + (effect.location.given.length >> 9));
    const [text = ""] = "canonicalForms" in effect ? effect.canonicalForms : [];
    return heaviest * (1 + (text.length >> 9));
  }

  names(surface: string): boolean {
    return this.#ruleSets.some(({ ruleSet }) => ruleSet.on(surface).some(({ implicitAllow }) => !implicitAllow));
  }

  /** Whether no call on a surface could pass. */
  deniesAll(surface: string): boolean {
    return this.#ruleSets.some(
      ({ ruleSet }) =>
        ruleSet.deniesAll(surface) &&
        (surface !== "mcp" || ruleSet.on(surface).every((rule) => !isSpecific(rule) || rule.action === "deny")),
    );
  }

  /** What a surface says where no specific rule matches. */
  catchAll(surface: string): Action {
    const actions = this.#ruleSets.flatMap(({ ruleSet, ancestor }) => {
      const { action } = ruleSet.catchAll(surface);
      return ancestor && action !== "deny" ? [] : [action];
    });
    return strictest(actions);
  }

  /** Its own and its ancestors'. */
  get ruleSets(): RuleSet[] {
    return this.#ruleSets.map(({ ruleSet }) => ruleSet);
  }

  /** Every pattern that sets some paths apart from others, with the project that it is written for. */
  pathPatterns(): { pattern: Pattern; paths: PathContext }[] {
    const own = [...patternsIn("runs-later", this.#paths), ...this.#ownFiles.patterns];
    const written = this.#ruleSets.flatMap(({ ruleSet, ancestor: paths = this.#paths }) =>
      ruleSet.pathPatterns
        .flatMap((pattern) => (pattern.pathClass ? patternsIn(pattern.pathClass, paths) : [pattern]))
        .map((pattern) => ({ pattern, paths })),
    );
    return [...own.map((pattern) => ({ pattern, paths: this.#paths })), ...written];
  }

  /** Which entries beneath a folder are worth judging. */
  concern(file: FileAccess): "all" | "links" | undefined {
    if (this.#ownFiles.mayReach(file)) return "all";
    const concerns = this.#ruleSets.map(({ files }) => files.concern(file));
    return concerns.includes("all") ? "all" : concerns.find(Boolean);
  }

  #findings(ruleSet: RuleSet, files: FileRules, effect: Effect): Finding[] {
    const { text } = effect.cause;
    switch (effect.kind) {
      case "run":
        return found(
          "bash",
          text,
          ruleOnRun(ruleSet, effect, () => this.#readsProject(files)),
        );
      case "pipe-or-redirect":
        return found("bash", text, ruleOnPlumbing(ruleSet, effect));
      case "unknown":
        return [...found("bash", text, ruleOnUnknown(ruleSet, effect)), ...this.#anyFile(files, effect)];
      case "file":
        return files.ruleOn(effect).map(({ rule, uncertainty, surface, direction }) => ({
          rule,
          uncertainty,
          surface,
          direction,
          value: effect.location.given,
        }));
      case "mcp":
        return [{ ...ruleOnMcp(ruleSet, effect), surface: "mcp" }];
      case "skill":
        return found(
          "skill",
          effect.name,
          lastMatch(ruleSet.on("skill"), ({ pattern }) => pattern?.match([effect.name]) ?? "yes", ruleSet.fallback),
        );
      case "tool":
        return found(effect.name, effect.name, ruleOnTool(ruleSet, effect));
      default:
        return found("bash", text, { rule: { action: "deny", origin: "builtin" } });
    }
  }

  /** Whether the `read` tool may read a file of the project that no rule names. */
  #readsProject(files: FileRules): boolean {
    const location = this.#paths.locate(UNNAMED_FILE);
    const outcomes = files.ruleOn({
      kind: "file",
      cause: { text: "" },
      access: "read",
      by: "tool",
      tool: "read",
      location,
    });
    return outcomes.every(({ surface, rule }) => surface !== "read" || !restricts(rule));
  }

  /** Unknown code might touch any file, though it is not certain to touch one. */
  #anyFile(files: FileRules, { cause }: Unknown): Finding[] {
    if (cause.indirect && cause.indirect.source !== "pending-script") return [];
    const outcomes = files.ruleOn({
      kind: "file",
      cause,
      access: "edit",
      by: "guess",
      location: this.#paths.locate(UNKNOWN_WORDS),
    });
    return outcomes
      .filter(({ rule }) => restricts(rule))
      .map((outcome) => ({ ...outcome, value: cause.text, uncertainty: "unknown" }));
  }
}

/** The floor speaks of the command, and the guard of the file. */
function guarded(outcome: RuleMatch, effect: Effect): Finding {
  const ofFile = effect.kind === "file" && (effect.by === "tool" || outcome.rule.guard === "own-files");
  return ofFile
    ? { ...outcome, surface: "path", direction: "write", value: effect.location.given }
    : { ...outcome, surface: "bash", value: effect.cause.text };
}

const found = (surface: string, value: string, outcome: RuleMatch | undefined): Finding[] =>
  outcome ? [{ rule: outcome.rule, uncertainty: outcome.uncertainty, surface, value }] : [];

/** A script that we do not parse is matched as text. A specific allow only holds for what is plainly one command. */
function ruleOnTool(ruleSet: RuleSet, { name, script }: ToolUse): RuleMatch | undefined {
  const texts = script === undefined ? [] : [script.trim()];
  const parts = script?.split(/[;|&(){}\n]/).map((part) => part.trim()) ?? [];
  const plain = !/[;|&(){}\n`$<>]/.test(script ?? "");
  return lastMatch(
    ruleSet.on(name),
    (rule) => rule.pattern?.match(["*", ...(restricts(rule) ? [...texts, ...parts] : plain ? texts : [])]) ?? "yes",
    ruleSet.fallback,
  );
}
