// Turns a regular expression into patterns with `*` and `?` that match at least the same texts.

const MAX_PATTERNS = 50;
const MAX_LENGTH = 2000;
/** Stand for the end of the text, and for the edge of a word. */
const [END, EDGE] = ["\uE000", "\uE001"];
const TOKEN =
  /\(\?[a-z]+\)|\((?:\?(?:[a-z]*:|P?<\w+>|<?[=!]))?|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\\(?:[pPx]\{\w*\}|x\w\w|[pP]\w|.)|./gs;
const REPEAT = /^(?:[*+?]|\{\d+,?\d*\})\??/;

export interface Approximation {
  readonly patterns: readonly string[];
  /** They match nothing that the expression does not. */
  readonly isExact: boolean;
}

/** The expression is matched from the start of a JSON string, so a quote in it is the end of the text. */
export const approximate = (expression: string): Approximation =>
  expression.length > MAX_LENGTH ? { patterns: ["*"], isExact: false } : new RegexReader(expression).read();

class RegexReader {
  readonly #source: string;
  #at = 0;
  #isExact = true;

  constructor(source: string) {
    this.#source = source;
  }

  read(): Approximation {
    const found = this.#alternatives();
    const patterns = (this.#at < this.#source.length ? this.#inexact("*") : found).map((one) => {
      const [text = ""] = one.split(END);
      const whole = one.includes(END) ? text : `${text.replace(new RegExp(`(?<=\\w)${EDGE}\\*?$`), " ")}*`;
      if (whole.includes(EDGE)) this.#isExact = false;
      return whole.replaceAll(EDGE, "").replace(/\*+/g, "*").replace(/ +/g, " ");
    });
    return { patterns: [...new Set(patterns)], isExact: this.#isExact };
  }

  #alternatives(): string[] {
    const all = this.#sequence();
    while (this.#source[this.#at] === "|") {
      this.#at++;
      all.push(...this.#sequence());
    }
    return all.length > MAX_PATTERNS ? this.#inexact("*") : all;
  }

  #sequence(): string[] {
    let starts = [""];
    while (this.#at < this.#source.length && !/[|)]/.test(this.#source.charAt(this.#at))) {
      const found = this.#repeated();
      const choices = starts.length * found.length > MAX_PATTERNS ? this.#inexact("*") : found;
      starts = starts.flatMap((start) => choices.map((choice) => start + choice));
    }
    return starts;
  }

  #repeated(): string[] {
    TOKEN.lastIndex = this.#at;
    const [token = ""] = TOKEN.exec(this.#source) ?? [];
    this.#at += token.length;
    const choices = this.#atom(token);
    const [repeat = ""] = REPEAT.exec(this.#source.slice(this.#at)) ?? [];
    this.#at += repeat.length;
    if (!repeat) return choices;
    if (repeat.startsWith("?")) return ["", ...choices];
    if (token === "." && /^[*+]/.test(repeat)) return [repeat.startsWith("*") ? "*" : "?*"];
    // Words are joined by single blanks before they are matched.
    if (choices.join() === " " && /^[*+]/.test(repeat)) return repeat.startsWith("*") ? ["", " "] : choices;
    return this.#inexact("*");
  }

  #atom(token: string): string[] {
    if (/^\(\?[a-z]+\)/.test(token)) return this.#inexact("");
    if (token.startsWith("(")) return this.#group(token);
    if (token === "^") return this.#inexact("");
    if (token === "$") return this.#inexact(END);
    if (token === '"') return [END];
    if (token === ".") return ["?"];
    if (token === "\\s") return [" "];
    if (token === "\\b") return [EDGE];
    if (/^\[\w{1,4}\]$/.test(token)) return [...token.slice(1, -1)];
    if (/^\\[dwDWS]$|^\[[^"]+\]$/.test(token)) return this.#inexact("?");
    return /^\\?[*?\\]$|^\\\w|^\[./.test(token) ? this.#inexact("*") : [token.slice(-1)];
  }

  #group(opening: string): string[] {
    const choices = this.#alternatives();
    if (this.#source[this.#at++] !== ")") this.#isExact = false;
    return /[=!]$/.test(opening) ? this.#inexact("") : choices;
  }

  #inexact(pattern: string): string[] {
    this.#isExact = false;
    return [pattern];
  }
}
