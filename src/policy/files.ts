import { bestOf, type FileAccess, type Location, type Match } from "../effects/effect.ts";
import { isKnownButNumbers } from "../effects/holes.ts";
import { beneath, joinPath } from "../paths/notation.ts";
import type { Place } from "../paths/place.ts";
import type { Pattern } from "./pattern.ts";
import { type Direction, isSpecific, lastMatch, type Outcome, type Rule, restricts } from "./rule.ts";
import type { Rulebook } from "./rulebook.ts";

export interface FileOutcome extends Outcome {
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
  readonly #book: Rulebook;
  readonly #place: Place;
  readonly #realFolders = new Map<string, string>();

  constructor(book: Rulebook, place: Place) {
    this.#book = book;
    this.#place = place;
  }

  ruleOn(file: FileAccess): FileOutcome[] {
    const named = file.by !== "presence" && !file.listing;
    const outcomes = [
      ...DIRECTIONS[file.access].flatMap((direction) => [
        ...on("path", direction, named ? this.#path(file, direction) : undefined),
        ...on("external_directory", direction, this.#outside(file, direction)),
      ]),
      ...(named ? this.#tools(file) : []),
    ];
    return file.cause.hearsay ? outcomes.filter((outcome) => bindsHearsay(outcome, file)).map(asHearsay) : outcomes;
  }

  /** Whether a walk beneath a folder could turn up something that the rules on the folder itself do not. */
  concern({ access, listing, tree }: FileAccess): "all" | "links" | undefined {
    const directions = DIRECTIONS[access];
    const tools =
      access === "list" ? [] : directions.flatMap((direction) => (direction === "read" ? ["read"] : ["write", "edit"]));
    const inside = [
      ...directions.flatMap((direction) => this.#book.on("path", direction)),
      ...tools.flatMap((tool) => this.#book.on(tool)),
    ];
    const outside = directions.flatMap((direction) => this.#book.on("external_directory", direction));
    if (inside.some((rule) => restricts(rule) && (listing || isSpecific(rule)))) return "all";
    if (outside.some((rule) => restricts(rule) && isSpecific(rule))) return "all";
    return (listing ?? tree?.followsLinks) && [this.#book.fallback, ...outside].some(restricts) ? "links" : undefined;
  }

  #path({ location, implied }: FileAccess, direction: Direction): Outcome | undefined {
    const outcome = this.#winner(this.#book.on("path", direction), location);
    return outcome && (!implied || isSpecific(outcome.rule)) ? outcome : undefined;
  }

  #outside({ location, exemption }: FileAccess, direction: Direction): Outcome | undefined {
    if (location.outside === "no" || exemption === "infrastructure") return undefined;
    const outcome = this.#winner(this.#book.on("external_directory", direction), location, this.#book.fallback);
    if (!outcome || (exemption && !(isSpecific(outcome.rule) && outcome.rule.action === "deny"))) return undefined;
    return location.outside === "maybe" && restricts(outcome.rule) ? { ...outcome, doubt: "unknown" } : outcome;
  }

  #tools(file: FileAccess): FileOutcome[] {
    const { by, tool, access, location } = file;
    const redirected = by === "redirection" && access !== "read" && !file.cause.hearsay;
    const own = redirected ? "write" : tool;
    const outcomes = on(
      own ?? "",
      undefined,
      own ? this.#winner(this.#book.on(own), location, this.#book.fallback) : undefined,
    );
    if (by === "tool") return outcomes;
    const others = toolsBinding(file).filter((other) => other !== own);
    return [...outcomes, ...others.flatMap((other) => on(other, undefined, this.#binding(other, file)))];
  }

  /** Of a file tool's rules, the denies and the specific asks bind the shell. */
  #binding(tool: string, { by, location }: FileAccess): Outcome | undefined {
    const outcome = this.#winner(this.#book.on(tool), location);
    if (!outcome || !restricts(outcome.rule)) return undefined;
    // A redirection is the write tool's business, so only a rule that names the file reaches it from `edit`.
    const onlySpecific = outcome.rule.action === "ask" || (by === "redirection" && tool === "edit");
    if (onlySpecific && !isSpecific(outcome.rule)) return undefined;
    return by === "guess" && tool !== "read" ? { doubt: "guess", ...outcome } : outcome;
  }

  #winner(rules: readonly Rule[], location: Location, fallback?: Rule): Outcome | undefined {
    return lastMatch(rules, (rule) => this.#match(rule, location), fallback);
  }

  #match(rule: Rule, location: Location): Match {
    if (!rule.pattern || rule.pattern.isCatchAll) return "yes";
    const pattern = rule.pattern.asPath(this.#place.notation);
    const direct = pattern.match(location.realNames);
    if (direct === "yes") return direct;
    const { aliases = [], suspects = [] } = restricts(rule) ? location : {};
    return bestOf([
      direct,
      pattern.match([...aliases, ...this.#throughLinks(pattern, location, restricts(rule))]),
      pattern.match(suspects) === "no" ? "no" : "maybe",
    ]);
  }

  /** The path as the rule would spell it, if the rule's own fixed folders are links. */
  #throughLinks(pattern: Pattern, { real, outside, found }: Location, lastToo: boolean): string[] {
    const { fixedStart } = pattern;
    const whole = !pattern.hasWildcard && (lastToo || found === "folder");
    const folder = whole ? fixedStart : fixedStart.slice(0, Math.max(0, fixedStart.lastIndexOf("/")));
    // `../*` is about leaving the project, although the project lies beneath its own parent.
    if (!folder || (outside === "no" && /^\.\.(?:\/|$)/.test(folder))) return [];
    const { notation } = this.#place;
    if (!this.#realFolders.has(folder)) this.#realFolders.set(folder, this.#place.real(this.#place.absolute(folder)));
    const rest = beneath(this.#realFolders.get(folder) ?? folder, real, notation);
    if (rest === undefined) return [];
    return [rest === "." ? folder : joinPath(folder, notation.comparable(rest))];
  }
}

const on = (surface: string, direction: Direction | undefined, outcome: Outcome | undefined): FileOutcome[] =>
  outcome ? [{ ...outcome, surface, direction }] : [];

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

function bindsHearsay({ rule, doubt, surface }: FileOutcome, { cause, location, by }: FileAccess): boolean {
  const source = cause.hearsay?.source;
  if (!restricts(rule)) return false;
  // Running a tool from the home folder, or naming a path in a string, is too common to ask about as being outside.
  if ((by === "execution" || source === "code") && rule.action === "ask" && !isSpecific(rule)) return false;
  if (source === "draft") return true;
  if (doubt === "unknown") return false;
  return (
    isSpecific(rule) || (isKnownButNumbers(location.real) && (surface === "external_directory" || source === "script"))
  );
}

const asHearsay = (outcome: FileOutcome): FileOutcome => ({
  ...outcome,
  doubt: outcome.doubt === "unknown" ? "unknown" : "hearsay",
});
