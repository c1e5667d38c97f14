import type { CommandExpansionPart, HereDoc, ProcessSubstitutionPart, Word, WordPart } from "unbash";
import { sanitize, UNKNOWN_NAME, UNKNOWN_NUMBER, UNKNOWN_TEXT, UNKNOWN_WORDS } from "../../effects/placeholders.ts";
import { inSubshell } from "../evaluation.ts";
import { breaksIn } from "../parsing.ts";
import type { Shell } from "../shell.ts";
import type { Walk } from "../walk.ts";
import { calculate } from "./arithmetic.ts";
import { expandBraces, exposesBraces } from "./braces.ts";
import { expandGlob } from "./globs.ts";
import { Parameters } from "./parameters.ts";
import { fieldsOf, type Piece, patternOf, textOf } from "./pieces.ts";

const PLAIN = /^[^\\~*?[]*$/;
const LONG_WORD = 64 * 1024;

/** Expands words as bash would, and judges what runs on the way. */
export class Expander {
  readonly #walk: Walk;
  readonly #shell: Shell;
  readonly #arithmetic: boolean;

  constructor(walk: Walk, shell: Shell, { arithmetic = false } = {}) {
    this.#walk = walk;
    this.#shell = shell;
    this.#arithmetic = arithmetic;
  }

  /** The words that a word becomes in a command. */
  fields(word: Word): string[] {
    this.#payFor(word.text);
    if (!word.parts && PLAIN.test(word.text)) return [word.text];
    const quoted = plainlyQuoted(word);
    if (quoted !== undefined) return [quoted];
    if (exposesBraces(word)) this.#walk.unknown(this.#walk.cause(word), "bash may expand the braces in these quotes");
    if (!word.parts?.some(({ type }) => type === "BraceExpansion")) return this.#fields(word);
    const expanded = expandBraces(word);
    if (!expanded) {
      this.pieces(word, false);
      return [/^\{-?\d+\.\.-?\d+(?:\.\.\d+)?\}$/.test(word.text) ? UNKNOWN_NUMBER : UNKNOWN_WORDS];
    }
    this.#walk.line.spend(expanded.words.length >> 2);
    const inner = new Expander(this.#walk.into(expanded.source, this.#walk.cause(word)), this.#shell);
    return expanded.words.flatMap((one) => inner.#fields(one));
  }

  /** The parser takes a word apart when it is first asked to, which for a million parts is too late to stop. */
  #payFor(text: string): void {
    if (text.length > LONG_WORD) this.#walk.line.spend(breaksIn(text, /["$`]/g) >> 2);
  }

  #fields(word: Word): string[] {
    const pieces = this.pieces(word, false, /^\w+=/.test(word.text));
    const separators = this.#shell.items("IFS")?.[0] ?? " \t\n";
    return fieldsOf(pieces, separators).flatMap((field) =>
      expandGlob(this.#walk, this.#shell, field, this.#walk.cause(word)),
    );
  }

  /** A word that is neither split nor globbed. */
  text(word: Word): string {
    this.#payFor(word.text);
    return textOf(this.pieces(word, false));
  }

  assigned(word: Word): string {
    this.#payFor(word.text);
    return textOf(this.pieces(word, false, true));
  }

  pattern(word: Word): string {
    return patternOf(this.pieces(word, false));
  }

  document({ body, delimiter, operator }: HereDoc): string {
    if (!delimiter?.quoted) this.#payFor(body.text);
    const literal = (text: string): string => text.replace(/\\([$`\\])|\\\n/g, "$1");
    const pieces = delimiter?.quoted ? undefined : body.parts?.flatMap((part) => this.#part(part, true));
    const text = pieces ? textOf(pieces) : delimiter?.quoted ? body.text : literal(body.text);
    return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
  }

  /** In an assignment, `~` also expands after `=` and `:`. */
  pieces(word: Word, quoted: boolean, assignment = false): Piece[] {
    const parts = word.parts ?? [{ type: "Literal", text: word.text, value: word.value, pos: word.pos, end: word.end }];
    return parts.flatMap((part, index) => {
      if (part.type !== "Literal" || quoted || !part.text.includes("~")) return this.#part(part, quoted);
      const stretches = part.text.split(tildePrefix(index === 0, index === parts.length - 1, assignment));
      return stretches.flatMap((text, at): Piece[] =>
        at % 2 ? [{ text: this.#tilde(text), mode: "quoted" }] : unquoted(text),
      );
    });
  }

  #tilde(prefix: string): string {
    const name = { "~": "HOME", "~+": "PWD", "~-": "OLDPWD" }[prefix];
    const { home } = this.#walk.line.paths;
    // A user's home folder is called after them, nearly always.
    if (!name) return home.endsWith(`/${prefix.slice(1)}`) ? home : UNKNOWN_TEXT;
    return name === "HOME" && !this.#shell.items(name)?.length ? home : this.#shell.value(name);
  }

  #part(part: WordPart, quoted: boolean): Piece[] {
    const expanded = (text: string): Piece[] => [{ text, mode: quoted ? "quoted" : "expanded" }];
    switch (part.type) {
      case "Literal":
        return quoted ? [{ text: part.value, mode: "quoted" }] : unquoted(part.text);
      case "SingleQuoted":
      case "AnsiCQuoted":
        return [{ text: this.#singleQuoted(part, quoted), mode: "quoted" }];
      case "DoubleQuoted":
      case "LocaleString":
        return part.parts.length
          ? part.parts.flatMap((child) => this.#part(child, true))
          : [{ text: "", mode: "quoted" }];
      case "Glob":
      case "BraceExpansion":
        return this.#enclosed(part, quoted);
      case "ExtendedGlob":
        for (const child of part.parts ?? []) this.#part(child, quoted);
        return [{ text: UNKNOWN_NAME, mode: "quoted" }];
      case "SimpleExpansion":
      case "ParameterExpansion":
        return new Parameters(
          this.#walk.deeper(),
          this.#shell,
          this.#arithmetic,
          (walk) => new Expander(walk, this.#shell, { arithmetic: this.#arithmetic }),
        ).expand(part, quoted);
      case "ArithmeticExpansion":
        calculate(
          this.#walk,
          this.#shell,
          part.text.replace(/^\$(?:\(\((.*)\)\)|\[(.*)\])$/s, "$1$2"),
          this.#walk.cause(part),
        );
        return expanded(/^\$\(\(\s*(\d+)\s*\)\)$/.exec(part.text)?.[1] ?? UNKNOWN_NUMBER);
      case "CommandExpansion":
        return expanded(withoutFinalNewlines(this.#substitute(part).replaceAll("\0", "")));
      case "ProcessSubstitution":
        return [{ text: this.#walk.line.drafts.pipe(this.#substitute(part)), mode: "quoted" }];
      default:
        this.#walk.unparsed(this.#walk.cause(part), "a part of a word is not understood");
        return expanded(UNKNOWN_TEXT);
    }
  }

  /** Inside double quotes, as in `"${x:-'…'}"`, single quotes do not quote. */
  #singleQuoted(part: Extract<WordPart, { type: "SingleQuoted" | "AnsiCQuoted" }>, quoted: boolean): string {
    const value =
      part.type === "AnsiCQuoted" && part.text.includes("\\")
        ? sanitize(part.value.split("\0", 1)[0] ?? "")
        : part.value;
    if (!quoted) return value;
    if (/[$`]/.test(value)) {
      this.#walk.interpreter.expand(this.#walk, this.#shell, value, false);
      this.#walk.unknown(this.#walk.cause(part), "bash may expand what these quotes hold");
    }
    return UNKNOWN_TEXT;
  }

  /** Brackets, and braces that are not expanded, are text around their parts. */
  #enclosed({ text, parts }: Extract<WordPart, { type: "Glob" | "BraceExpansion" }>, quoted: boolean): Piece[] {
    const edge = (char: string): Piece => ({ text: char, mode: quoted ? "quoted" : "bare" });
    if (!parts) return quoted ? [edge(text)] : unquoted(text);
    return [edge(text.slice(0, 1)), ...parts.flatMap((child) => this.#part(child, quoted)), edge(text.slice(-1))];
  }

  #substitute(part: CommandExpansionPart | ProcessSubstitutionPart): string {
    const { script, text, type } = part;
    const cause = this.#walk.cause(part);
    const walk = this.#walk.deeper({
      nesting: type === "CommandExpansion" ? "command_substitution" : "process_substitution",
    });
    // `${ …; }` runs in the shell itself in bash 5.3, and the parser accepts it unclosed.
    if (!script || text.startsWith("${")) walk.unparsed(cause, "a substitution is not understood");
    this.#walk.line.valuesAreExact = false;
    if (!script) return UNKNOWN_TEXT;
    const start = text.startsWith(">") ? this.#shell.fork({ stdin: { text: UNKNOWN_TEXT } }) : this.#shell;
    const inner = script.source === undefined ? walk : walk.with({ anchor: cause.span });
    const printed = inSubshell(walk, start, cause, (subshell) => inner.run(script, [subshell]));
    if (text.startsWith(">")) this.#shell.print(printed && UNKNOWN_TEXT);
    this.#shell.beginInput();
    return /^(?:\$\(|`)\s*0?</.test(text) || text.startsWith(">") ? UNKNOWN_TEXT : this.#walk.line.afford(printed);
  }
}

/** The text of a word that is one pair of quotes with nothing to expand in them, as most quoted words are. */
function plainlyQuoted({ parts }: Word): string | undefined {
  const only = parts?.length === 1 ? parts[0] : undefined;
  const inner = only?.type === "DoubleQuoted" && only.parts.length === 1 ? only.parts[0] : undefined;
  if (only?.type === "SingleQuoted") return only.value;
  return inner?.type === "Literal" ? inner.value : undefined;
}

function tildePrefix(first: boolean, last: boolean, assignment: boolean): RegExp {
  const starts = [first && "^", assignment && ":", first && assignment && "^\\w+="].filter(Boolean);
  const ends = ["/", assignment && ":", last && "$"].filter(Boolean);
  return new RegExp(`(?<=${starts.join("|") || "(?!)"})(~[\\w.+-]*)(?=${ends.join("|")})`);
}

function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}

function unquoted(text: string): Piece[] {
  if (!text.includes("\\")) return text ? [{ text, mode: "bare" }] : [];
  return text.split(/\\(.)/su).flatMap((stretch, index): Piece[] => {
    if (index % 2 === 0) return stretch ? [{ text: stretch, mode: "bare" }] : [];
    return stretch === "\n" ? [] : [{ text: stretch, mode: "quoted" }];
  });
}
