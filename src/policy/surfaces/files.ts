import type { FileAccess } from "../../effects/effect.ts";
import { isKnownButNumbers } from "../../effects/placeholders.ts";
import type { PathMatcher } from "../patterns/path-matcher.ts";
import { type Direction, directionOf, isSpecific, lastMatch, type Rule, type RuleMatch, restricts } from "../rule.ts";
import type { RuleSet } from "../rule-set.ts";

export interface FileOutcome extends RuleMatch {
  readonly surface: string;
  readonly direction?: Direction;
}

const DIRECTIONS: Record<FileAccess["access"], readonly Direction[]> = {
  list: ["read"],
  read: ["read"],
  write: ["write"],
  delete: ["write"],
  edit: ["read", "write"],
};

/** Puts an access to a file before every surface that it concerns. */
export class FileRules {
  readonly #ruleSet: RuleSet;
  readonly #matcher: PathMatcher;

  constructor(ruleSet: RuleSet, matcher: PathMatcher) {
    this.#ruleSet = ruleSet;
    this.#matcher = matcher;
  }

  ruleOn(file: FileAccess): FileOutcome[] {
    const named = file.by !== "workdir" && !file.listing;
    const outcomes = [
      ...DIRECTIONS[file.access].flatMap((direction) => [
        ...on("path", direction, named ? this.#path(file, direction) : undefined),
        ...on("external_directory", direction, this.#outside(file, direction)),
      ]),
      ...(named ? this.#tools(file) : []),
    ];
    return file.cause.indirect
      ? outcomes.filter((outcome) => appliesToIndirect(outcome, file)).map(asIndirect)
      : outcomes;
  }

  /** Whether a walk beneath a folder could turn up something that the rules on the folder itself do not. */
  concern({ access, listing, tree }: FileAccess): "all" | "links" | undefined {
    const directions = DIRECTIONS[access];
    const tools =
      access === "list" ? [] : directions.flatMap((direction) => (direction === "read" ? ["read"] : ["write", "edit"]));
    const inside = [
      ...directions.flatMap((direction) => this.#ruleSet.on("path", direction)),
      ...tools.flatMap((tool) => this.#ruleSet.on(tool)),
    ];
    const outside = directions.flatMap((direction) => this.#ruleSet.on("external_directory", direction));
    if (inside.some((rule) => restricts(rule) && (listing || isSpecific(rule)))) return "all";
    if (outside.some((rule) => restricts(rule) && isSpecific(rule))) return "all";
    return (listing ?? tree?.followsLinks) && [this.#ruleSet.fallback, ...outside].some(restricts)
      ? "links"
      : undefined;
  }

  #path(file: FileAccess, direction: Direction): RuleMatch | undefined {
    const outcome = this.#winner(this.#ruleSet.on("path", direction), file, direction);
    return outcome && (!file.implied || isSpecific(outcome.rule)) ? outcome : undefined;
  }

  #outside(file: FileAccess, direction: Direction): RuleMatch | undefined {
    const { location, exemption } = file;
    if (location.outside === "no" || exemption === "infrastructure") return undefined;
    const outcome = this.#winner(
      this.#ruleSet.on("external_directory", direction),
      file,
      direction,
      this.#ruleSet.fallback,
    );
    if (!outcome || (exemption && !(isSpecific(outcome.rule) && outcome.rule.action === "deny"))) return undefined;
    return location.outside === "maybe" && restricts(outcome.rule) ? { ...outcome, uncertainty: "unknown" } : outcome;
  }

  #tools(file: FileAccess): FileOutcome[] {
    const { by, tool, access } = file;
    const redirected = by === "redirection" && access !== "read" && !file.cause.indirect;
    const own = redirected ? "write" : tool;
    const outcomes = on(
      own ?? "",
      undefined,
      own ? this.#winner(this.#ruleSet.on(own), file, directionOf(own), this.#ruleSet.fallback) : undefined,
    );
    if (by === "tool") return outcomes;
    const others = toolsBinding(file).filter((other) => other !== own);
    return [...outcomes, ...others.flatMap((other) => on(other, undefined, this.#binding(other, file)))];
  }

  /** Of a file tool's rules, the denies and the specific asks bind the shell. */
  #binding(tool: string, file: FileAccess): RuleMatch | undefined {
    const { by } = file;
    const outcome = this.#winner(this.#ruleSet.on(tool), file, directionOf(tool));
    if (!outcome || !restricts(outcome.rule)) return undefined;
    // A redirection is the write tool's business, so only a rule that names the file reaches it from `edit`.
    const onlySpecific = outcome.rule.action === "ask" || (by === "redirection" && tool === "edit");
    if (onlySpecific && !isSpecific(outcome.rule)) return undefined;
    return by === "guess" && tool !== "read" ? { uncertainty: "guess", ...outcome } : outcome;
  }

  #winner(rules: readonly Rule[], file: FileAccess, direction: Direction, fallback?: Rule): RuleMatch | undefined {
    return lastMatch(rules, (rule) => this.#matcher.match(rule, file, direction), fallback);
  }
}

const on = (surface: string, direction: Direction | undefined, outcome: RuleMatch | undefined): FileOutcome[] =>
  outcome ? [{ rule: outcome.rule, uncertainty: outcome.uncertainty, surface, direction }] : [];

/** The file tools that could do the same. Changing a file that is there is editing, whatever it is called. */
function toolsBinding({ access, location }: FileAccess): string[] {
  if (access === "list") return [];
  if (access === "read") return ["read"];
  const exists = location.found === "file" || !isKnownButNumbers(location.real);
  return [
    ...(access === "edit" ? ["read"] : []),
    "write",
    ...(exists || (access === "edit" && !location.found) ? ["edit"] : []),
  ];
}

function appliesToIndirect({ rule, uncertainty, surface }: FileOutcome, { cause, location, by }: FileAccess): boolean {
  const source = cause.indirect?.source;
  if (!restricts(rule)) return false;
  // Running a tool from the home folder, or naming a path in a string, is too common to ask about as being outside.
  if ((by === "execution" || source === "code") && rule.action === "ask" && !isSpecific(rule)) return false;
  if (source === "pending-script") return true;
  if (uncertainty === "unknown") return false;
  return (
    isSpecific(rule) || (isKnownButNumbers(location.real) && (surface === "external_directory" || source === "script"))
  );
}

const asIndirect = (outcome: FileOutcome): FileOutcome => ({
  ...outcome,
  uncertainty: outcome.uncertainty === "unknown" ? "unknown" : "indirect",
});
