import { COMMAND_CLASSES, type CommandClass, PATH_CLASSES, type PathClass } from "../effects/classes.ts";
import { bestOf, type Match } from "../effects/effect.ts";
import type { Notation } from "../paths/notation.ts";
import { ANY, marked, Wildcards } from "./wildcards.ts";

const HOME = /(?<=^| )(?:~|\$HOME|\$\{HOME\})(?=[/\\ ]|$)/g;

const classIn = <Id extends string>(text: string, classes: Record<Id, string>): Id | undefined =>
  text.startsWith("@") && Object.hasOwn(classes, text.slice(1)) ? (text.slice(1) as Id) : undefined;

/** The form, and what is left of it if its final blank and star match nothing. */
const withoutTail = (form: string): string[] => (form.endsWith(` ${ANY}`) ? [form, form.slice(0, -2)] : [form]);

/** A rule's pattern: `*` is any text, `?` is one character, and a final blank and `*` may be left out. */
export class Pattern {
  /** As the user wrote it. */
  readonly text: string;
  /** Set where the pattern is `@` and the id of a class. */
  readonly commandClass: CommandClass | undefined;
  readonly pathClass: PathClass | undefined;
  /** The part before the first wildcard, with the home folder in place. */
  readonly fixedStart: string;
  readonly #home: string;
  readonly #rewrite: (form: string) => string;
  readonly #forms: readonly string[];
  readonly #matchers: readonly Wildcards[];
  #asPath: Pattern | undefined;
  #asIdentifier: Pattern | undefined;

  constructor(text: string, home: string, rewrite = (form: string): string => form) {
    this.text = text;
    this.#home = home;
    this.#rewrite = rewrite;
    const written = marked(text);
    this.#forms = [...new Set([written.replace(HOME, () => home), written].map(rewrite))];
    this.#matchers = this.#forms.flatMap(withoutTail).map((form) => new Wildcards(form));
    this.fixedStart = this.#forms[0]?.split(/[\uFFFE\uFFFF]/, 1)[0] ?? "";
    this.commandClass = classIn(text, COMMAND_CLASSES);
    this.pathClass = classIn(text, PATH_CLASSES);
  }

  get isCatchAll(): boolean {
    return this.#forms[0] === ANY;
  }

  get hasWildcard(): boolean {
    return /[*?]/.test(this.text);
  }

  /** Texts of which a match must hold at least one. */
  get landmarks(): string[] {
    const longest = (parts: string[]): string =>
      parts.reduce((best, part) => (part.length > best.length ? part : best));
    return this.#forms.map((form) => longest(form.split(/ ?[\uFFFE\uFFFF]/)));
  }

  /** The best answer for any of the texts. */
  match(texts: readonly string[]): Match {
    let best: Match = "no";
    for (const text of texts) {
      for (const matcher of this.#matchers) {
        best = bestOf([best, matcher.match(text)]);
        if (best === "yes") return best;
      }
    }
    return best;
  }

  /** Whether it matches every text that the other does. Some that do are missed. */
  includes(other: Pattern): boolean {
    if (this.text.includes("?") && other.text.includes("*")) return false;
    return withoutTail(other.#forms[0] ?? "").every((form) => this.match([form]) === "yes");
  }

  /** Another pattern for the same user. */
  sibling(text: string): Pattern {
    return new Pattern(text, this.#home);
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
