import { isKnownButNumbers, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import type { ProgramActions } from "../actions.ts";

const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|#[^\n]*|\\\n|[\w$.]+|\|[|&]?|>>|[<>]=?|\+\+|--|[^ \t]/sy;
/** Each item is taken by a lookahead, which is never tried again in another way. */
const REGULAR_EXPRESSION = /\/(?:(?=(\[\^?\]?(?:\[:\w{1,9}:\]|[^\]\n]){0,256}\]|\\.|[^/\\\n]))\1){0,2000}\//y;
/** Each string or expression that is left open costs a look at the rest of the program. */
const MAX_OPEN = 20;
const ENDS_STATEMENT = /^[;}\n]$/;

/** Finds what an awk program does besides printing: `system`, pipes, `getline <` and `print >`. */
export function readAwkProgram(program: string, actions: ProgramActions): void {
  if (!isKnownButNumbers(program)) actions.changes();
  const tokens = tokensOf(program, actions);
  const reader = new Reader(tokens, actions);
  for (const index of tokens.keys()) reader.read(index);
}

function tokensOf(program: string, actions: ProgramActions): string[] {
  const tokens: string[] = [];
  let open = 0;
  for (let at = 0; at < program.length && open <= MAX_OPEN; ) {
    // A slash after a value divides, and anywhere else it opens a regular expression.
    const previous = tokens.at(-1) ?? "";
    const afterValue =
      /[\w$.)\]"]$|^(?:\+\+|--)$/.test(previous) && !/^(?:print|printf|return|case|do|else)$/.test(previous);
    const pattern = program[at] === "/" && !afterValue ? REGULAR_EXPRESSION : TOKEN;
    pattern.lastIndex = at;
    const [token = program[at] ?? ""] = pattern.exec(program) ?? [];
    at += token.length;
    open += Number(token === '"' || (token === "/" && !afterValue));
    if (!/^(?:[ \t#]|\\\n)/.test(token)) tokens.push(token);
  }
  if (open > MAX_OPEN) actions.unknown("its awk program cannot be followed");
  return tokens;
}

class Reader {
  readonly #tokens: readonly string[];
  readonly #actions: ProgramActions;
  #depth = 0;
  /** The depth of parentheses at which a `print` began. */
  #printing: number | undefined;
  #getting = false;

  constructor(tokens: readonly string[], actions: ProgramActions) {
    this.#tokens = tokens;
    this.#actions = actions;
  }

  read(index: number): void {
    const token = this.#tokens[index] ?? "";
    this.#follow(token, this.#tokens[index - 1]);
    if (token === "system") this.#command(this.#operand(index + 2));
    else if (token === "|" || token === "|&") this.#pipe(index);
    else if (token === "<" && this.#getting) this.#actions.file("read", this.#operand(index + 1));
    else if (/^>>?$/.test(token) && this.#printing === this.#depth)
      this.#actions.file("write", this.#operand(index + 1));
    else if (token === "@") this.#actions.unknown("awk loads or calls code by name");
    else if (token === "ARGV" && this.#tokens.slice(index, index + 8).includes("="))
      this.#actions.file("read", UNKNOWN_TEXT);
  }

  #follow(token: string, previous: string | undefined): void {
    if (token === "(") this.#depth++;
    else if (token === ")") this.#depth--;
    else if (token === "print" || token === "printf") this.#printing = this.#depth;
    if (ENDS_STATEMENT.test(token) && !(token === "\n" && /^[,&|]/.test(previous ?? ""))) this.#printing = undefined;
    this.#getting = token === "getline" || (this.#getting && !/^[;}\n)]$/.test(token));
  }

  #pipe(index: number): void {
    if (this.#tokens[index + 1] !== "getline") {
      const command = this.#operand(index + 1);
      this.#command(/^\S*sh\b/.test(command) ? UNKNOWN_TEXT : command);
    } else
      this.#command(/^[(;{\n]$/.test(this.#tokens[index - 2] ?? ";") ? literal(this.#tokens[index - 1]) : UNKNOWN_TEXT);
  }

  #command(text: string): void {
    if (isKnownButNumbers(text)) this.#actions.possibleCommand(text);
    else this.#actions.unknown("awk runs a command that it builds");
  }

  /** The string at an index, if it is the whole expression. */
  #operand(index: number): string {
    return /^[;}\n)>]?$/.test(this.#tokens[index + 1] ?? "") ? literal(this.#tokens[index]) : UNKNOWN_TEXT;
  }
}

const literal = (token = ""): string =>
  /^"(?:[^\\]|\\["\\/])*"$/.test(token) ? token.slice(1, -1).replace(/\\(.)/g, "$1") : UNKNOWN_TEXT;
