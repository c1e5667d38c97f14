import type { Effect, FileAccess, ToolUse, Unknown } from "../effects/effect.ts";
import { isKnown, WORDS } from "../effects/placeholders.ts";
import type { Place } from "../paths/path-context.ts";
import { seenFrom } from "./ancestors.ts";
import { ruleOnPlumbing, ruleOnRun, ruleOnUnknown } from "./surfaces/bash.ts";
import { FileRules } from "./surfaces/files.ts";
import { floorOn } from "./floor.ts";
import { ruleOnMcp } from "./surfaces/mcp.ts";
import { OwnFiles } from "./self-protection.ts";
import { patternsIn } from "./patterns/path-classes.ts";
import { PathMatcher } from "./patterns/path-matcher.ts";
import type { Pattern } from "./patterns/pattern.ts";
import {
  type Action,
  actionOf,
  isSpecific,
  lastMatch,
  type Outcome,
  type Ruling,
  restricts,
  strictest,
} from "./rule.ts";
import type { Rulebook } from "./rule-set.ts";

/** A name that no rule singles out. */
export const UNNAMED_FILE = "\u0001";

type Finding = Omit<Ruling, "effect" | "action">;

/** A session that the one being judged is a subagent of. */
export interface Ancestor {
  readonly books: readonly Rulebook[];
  readonly place: Place;
}

interface Circumstances {
  readonly yolo?: boolean;
  readonly ownFiles?: readonly string[];
  readonly ancestors?: readonly Ancestor[];
}

interface Reader {
  readonly book: Rulebook;
  readonly files: FileRules;
  readonly ancestor?: Place;
}

function ruling(finding: Finding, effect: Effect): Ruling {
  const { rule, doubt, surface, direction, value } = finding;
  return { rule, doubt, surface, direction, value, effect, action: actionOf(finding) };
}

/**
 * The rules in force for one call. Each rulebook rules by itself and the strictest answer counts, which is how a file
 * that may only tighten is kept to that.
 */
export class Policy {
  readonly yolo: boolean;
  readonly paths: PathMatcher;
  readonly #ownFiles: OwnFiles;
  readonly #books: readonly Reader[];
  readonly #place: Place;

  constructor(
    books: readonly Rulebook[],
    place: Place,
    { yolo = false, ownFiles = [], ancestors = [] }: Circumstances = {},
  ) {
    this.paths = new PathMatcher(place);
    this.#ownFiles = new OwnFiles(place, ownFiles);
    this.#books = [
      ...books.map((book) => ({ book, files: new FileRules(book, this.paths) })),
      ...ancestors.flatMap(({ books: theirs, place: ancestor }) =>
        theirs.map((book) => ({ book, files: new FileRules(book, new PathMatcher(ancestor)), ancestor })),
      ),
    ];
    this.#place = place;
    this.yolo = yolo;
  }

  /** What the floor and the guard on the gate's own files say, and then each rulebook. */
  rulingsOn(effect: Effect): Ruling[] {
    const sums = effect.kind === "file" && effect.sweeps;
    const guard = floorOn(effect, this.#place) ?? (sums ? undefined : this.#ownFiles.guardOn(effect));
    const rulings = sums ? [] : this.#books.flatMap((reader) => this.#rulingsOf(reader, effect));
    return guard ? [ruling(guarded(guard, effect), effect), ...rulings] : rulings;
  }

  /** Of an ancestor's rules the denies bind, with the ancestor's project for a boundary. */
  #rulingsOf({ book, files, ancestor }: Reader, effect: Effect): Ruling[] {
    const effects = ancestor ? seenFrom(ancestor, effect, this.#place) : [effect];
    const rulings = effects.flatMap((one) => this.#findings(book, files, one).map((finding) => ruling(finding, one)));
    return ancestor ? rulings.filter(({ rule }) => rule.action === "deny") : rulings.filter(({ rule }) => !rule.filler);
  }

  /** About how many comparisons of short texts it takes to rule on an effect. */
  weightOf(effect: Effect): number {
    const heaviest = this.#books.reduce((most, { book }) => Math.max(most, book.weightOf(effect)), 0);
    if (effect.kind === "file" && isKnown(effect.location.real))
      return heaviest * (1 + (effect.location.real.length >> 9));
    // A class of paths has a hundred patterns, and an unknown path could be any of them.
    if (effect.kind === "unknown") return heaviest + 200;
    if (effect.kind === "file") return (heaviest + 100) * (2 + (effect.location.given.length >> 9));
    const [text = ""] = "spellings" in effect ? effect.spellings : [];
    return heaviest * (1 + (text.length >> 9));
  }

  names(surface: string): boolean {
    return this.#books.some(({ book }) => book.on(surface).some(({ filler }) => !filler));
  }

  /** Whether no call on a surface could pass. */
  closes(surface: string): boolean {
    return this.#books.some(
      ({ book }) =>
        book.closes(surface) &&
        (surface !== "mcp" || book.on(surface).every((rule) => !isSpecific(rule) || rule.action === "deny")),
    );
  }

  /** What a surface says where no specific rule matches. */
  catchAll(surface: string): Action {
    const actions = this.#books.flatMap(({ book, ancestor }) => {
      const { action } = book.catchAll(surface);
      return ancestor && action !== "deny" ? [] : [action];
    });
    return strictest(actions);
  }

  /** Its own and its ancestors'. */
  get books(): Rulebook[] {
    return this.#books.map(({ book }) => book);
  }

  /** Every pattern that sets some paths apart from others, with the project that it is written for. */
  pathPatterns(): { pattern: Pattern; place: Place }[] {
    const own = [...patternsIn("runs-later", this.#place), ...this.#ownFiles.patterns];
    const written = this.#books.flatMap(({ book, ancestor: place = this.#place }) =>
      book.pathPatterns
        .flatMap((pattern) => (pattern.pathClass ? patternsIn(pattern.pathClass, place) : [pattern]))
        .map((pattern) => ({ pattern, place })),
    );
    return [...own.map((pattern) => ({ pattern, place: this.#place })), ...written];
  }

  /** Which entries beneath a folder are worth judging. */
  concern(file: FileAccess): "all" | "links" | undefined {
    if (this.#ownFiles.mayReach(file)) return "all";
    const concerns = this.#books.map(({ files }) => files.concern(file));
    return concerns.includes("all") ? "all" : concerns.find(Boolean);
  }

  #findings(book: Rulebook, files: FileRules, effect: Effect): Finding[] {
    const { text } = effect.cause;
    switch (effect.kind) {
      case "run":
        return found(
          "bash",
          text,
          ruleOnRun(book, effect, () => this.#readsProject(files)),
        );
      case "plumbing":
        return found("bash", text, ruleOnPlumbing(book, effect));
      case "unknown":
        return [...found("bash", text, ruleOnUnknown(book, effect)), ...this.#anyFile(files, effect)];
      case "file":
        return files.ruleOn(effect).map(({ rule, doubt, surface, direction }) => ({
          rule,
          doubt,
          surface,
          direction,
          value: effect.location.given,
        }));
      case "mcp":
        return [{ ...ruleOnMcp(book, effect), surface: "mcp" }];
      case "skill":
        return found(
          "skill",
          effect.name,
          lastMatch(book.on("skill"), ({ pattern }) => pattern?.match([effect.name]) ?? "yes", book.fallback),
        );
      case "tool":
        return found(effect.name, effect.name, ruleOnTool(book, effect));
      default:
        return found("bash", text, { rule: { action: "deny", origin: "builtin" } });
    }
  }

  /** Whether the `read` tool may read a file of the project that no rule names. */
  #readsProject(files: FileRules): boolean {
    const location = this.#place.locate(UNNAMED_FILE);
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
    if (cause.hearsay && cause.hearsay.source !== "draft") return [];
    const outcomes = files.ruleOn({
      kind: "file",
      cause,
      access: "edit",
      by: "guess",
      location: this.#place.locate(WORDS),
    });
    return outcomes
      .filter(({ rule }) => restricts(rule))
      .map((outcome) => ({ ...outcome, value: cause.text, doubt: "unknown" }));
  }
}

/** The floor speaks of the command, and the guard of the file. */
function guarded(outcome: Outcome, effect: Effect): Finding {
  const ofFile = effect.kind === "file" && (effect.by === "tool" || outcome.rule.guard === "own-files");
  return ofFile
    ? { ...outcome, surface: "path", direction: "write", value: effect.location.given }
    : { ...outcome, surface: "bash", value: effect.cause.text };
}

const found = (surface: string, value: string, outcome: Outcome | undefined): Finding[] =>
  outcome ? [{ rule: outcome.rule, doubt: outcome.doubt, surface, value }] : [];

/** A script that we do not parse is matched as text. A specific allow only holds for what is plainly one command. */
function ruleOnTool(book: Rulebook, { name, script }: ToolUse): Outcome | undefined {
  const texts = script === undefined ? [] : [script.trim()];
  const parts = script?.split(/[;|&(){}\n]/).map((part) => part.trim()) ?? [];
  const plain = !/[;|&(){}\n`$<>]/.test(script ?? "");
  return lastMatch(
    book.on(name),
    (rule) => rule.pattern?.match(["*", ...(restricts(rule) ? [...texts, ...parts] : plain ? texts : [])]) ?? "yes",
    book.fallback,
  );
}
