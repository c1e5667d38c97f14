import type { Effect, FileAccess, ToolUse, Unknown } from "../effects/effect.ts";
import { WORDS } from "../effects/holes.ts";
import type { Place } from "../paths/place.ts";
import { ruleOnPlumbing, ruleOnRun, ruleOnUnknown } from "./commands.ts";
import { FileRules } from "./files.ts";
import { ruleOnMcp } from "./mcp.ts";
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
import type { Rulebook } from "./rulebook.ts";

type Finding = Omit<Ruling, "effect" | "action">;

/**
 * The rules in force for one call. Each rulebook rules by itself and the strictest answer counts, which is how a file
 * that may only tighten is kept to that.
 */
export class Policy {
  readonly yolo: boolean;
  readonly #books: readonly { readonly book: Rulebook; readonly files: FileRules }[];
  readonly #place: Place;

  constructor(books: readonly Rulebook[], place: Place, yolo: boolean) {
    this.#books = books.map((book) => ({ book, files: new FileRules(book, place) }));
    this.#place = place;
    this.yolo = yolo;
  }

  rulingsOn(effect: Effect): Ruling[] {
    return this.#books.flatMap(({ book, files }) =>
      this.#findings(book, files, effect).map((finding) => ({ ...finding, effect, action: actionOf(finding) })),
    );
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
    return strictest(this.#books.map(({ book }) => book.catchAll(surface).action));
  }

  /** Which entries beneath a folder are worth judging. */
  concern(file: FileAccess): "all" | "links" | undefined {
    const concerns = this.#books.map(({ files }) => files.concern(file));
    return concerns.includes("all") ? "all" : concerns.find(Boolean);
  }

  #findings(book: Rulebook, files: FileRules, effect: Effect): Finding[] {
    const { text } = effect.cause;
    switch (effect.kind) {
      case "run":
        return found("bash", text, ruleOnRun(book, effect));
      case "plumbing":
        return found("bash", text, ruleOnPlumbing(book, effect));
      case "unknown":
        return [...found("bash", text, ruleOnUnknown(book, effect)), ...this.#anyFile(files, effect)];
      case "file":
        return files.ruleOn(effect).map((outcome) => ({ ...outcome, value: effect.location.given }));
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

const found = (surface: string, value: string, outcome: Outcome | undefined): Finding[] =>
  outcome ? [{ ...outcome, surface, value }] : [];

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
