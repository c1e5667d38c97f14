import {
  COMMAND_CLASSES,
  type CommandClass,
  HOST_CLASSES,
  type HostClass,
  PATH_CLASSES,
  type PathClass,
} from "../../effects/classes.ts";
import type { Match } from "../../effects/effect.ts";
import { isKnown } from "../../effects/placeholders.ts";
import type { Notation } from "../../paths/notation.ts";
import { memoise } from "../../util/memoise.ts";
import { ANY, markWildcards, Wildcards } from "./wildcards.ts";

const HOME = /(?<=^| )(?:~|\$HOME|\$\{HOME\})(?=[/\\ ]|$)/g;

const classIn = <Id extends string>(text: string, classes: Record<Id, string>): Id | undefined =>
  text.startsWith("@") && Object.hasOwn(classes, text.slice(1)) ? (text.slice(1) as Id) : undefined;

/** `git *` also matches a bare `git`. */
const withOptionalTail = (form: string): string[] => (form.endsWith(` ${ANY}`) ? [form, form.slice(0, -2)] : [form]);

const cachedPattern = memoise((home: string) => memoise((text: string) => new Pattern(text, home)));

/** A rule's pattern: `*` is any text, `?` is one character, and a final ` *` may also match nothing. */
export class Pattern {
  /** As the user wrote it. */
  readonly text: string;
  /** Set where the pattern is `@` and the id of a class. */
  readonly commandClass: CommandClass | undefined;
  readonly pathClass: PathClass | undefined;
  readonly hostClass: HostClass | undefined;
  /** The part before the first wildcard, with the home folder in place. */
  readonly fixedStart: string;
  /** The folders in that part. */
  readonly fixedFolder: string;
  readonly isCatchAll: boolean;
  readonly hasWildcard: boolean;
  readonly #home: string;
  readonly #rewrite: (form: string) => string;
  readonly #forms: readonly string[];
  #compiled: readonly Wildcards[] | undefined;
  #asPath: Pattern | undefined;
  #asIdentifier: Pattern | undefined;

  constructor(text: string, home: string, rewrite = (form: string): string => form) {
    this.text = text;
    this.#home = home;
    this.#rewrite = rewrite;
    const written = markWildcards(text);
    this.#forms = /[~$]/.test(text)
      ? [...new Set([written.replace(HOME, () => home), written].map(rewrite))]
      : [rewrite(written)];
    this.fixedStart = this.literals[0] ?? "";
    this.fixedFolder = this.fixedStart.slice(0, Math.max(0, this.fixedStart.lastIndexOf("/")));
    this.isCatchAll = this.#forms[0] === ANY;
    this.hasWildcard = /[*?]/.test(text);
    this.commandClass = classIn(text, COMMAND_CLASSES);
    this.pathClass = classIn(text, PATH_CLASSES);
    this.hostClass = classIn(text, HOST_CLASSES);
  }

  get #matchers(): readonly Wildcards[] {
    this.#compiled ??= this.#forms.flatMap(withOptionalTail).map((form) => new Wildcards(form));
    return this.#compiled;
  }

  /** The longest literal text that every match contains. It assumes that a `~` stands only at the start. */
  get requiredText(): string {
    const literals = (this.#forms.at(-1) ?? "").replace(/^~|\/(?=\uFFFF$)/g, "").split(/ ?[\uFFFE\uFFFF]/);
    return literals.reduce((best, literal) => (literal.length > best.length ? literal : best), "");
  }

  /** The texts between the wildcards. */
  get literals(): string[] {
    return (this.#forms[0] ?? "").split(/[\uFFFE\uFFFF]/);
  }

  /** The words that a match can start with, or nothing if that could be any word. */
  get firstWords(): string[] | undefined {
    const words = this.#forms.map((form) => form.split(" ", 1)[0] ?? "");
    return this.commandClass || words.some((word) => /[\uFFFE\uFFFF]/.test(word)) ? undefined : [...new Set(words)];
  }

  /** The best answer for any of the texts. */
  match(texts: readonly string[]): Match {
    if (this.matchesCertainly(texts)) return "yes";
    for (const text of texts) {
      if (!isKnown(text) && this.#matchers.some((matcher) => matcher.mightMatch(text))) return "maybe";
    }
    return "no";
  }

  /** Whether one of the texts matches, whatever its placeholders turn out to be. */
  matchesCertainly(texts: readonly string[]): boolean {
    for (const text of texts) for (const matcher of this.#matchers) if (matcher.matchesCertainly(text)) return true;
    return false;
  }

  /** Whether it matches every text that the other does. It may wrongly say no, but never wrongly yes. */
  includes(other: Pattern): boolean {
    if (this.text.includes("?") && other.text.includes("*")) return false;
    return withOptionalTail(other.#forms[0] ?? "").every((form) => this.matchesCertainly([form]));
  }

  /** Another pattern with the same home folder. They are cached, so the text must come from the config. */
  withText(text: string): Pattern {
    return cachedPattern(this.#home)(text);
  }

  asPath(notation: Notation): Pattern {
    if (!notation.windows) return this;
    this.#asPath ??= new Pattern(this.text, this.#home, (form) =>
      notation.comparable(notation.standard(this.#rewrite(form))),
    );
    return this.#asPath;
  }

  /** With `_` for the characters that Pi does not keep in the name of an MCP tool. */
  asIdentifier(): Pattern {
    this.#asIdentifier ??= new Pattern(this.text, this.#home, (form) => form.replace(/[^\w:\uFFFE\uFFFF]/g, "_"));
    return this.#asIdentifier;
  }
}
