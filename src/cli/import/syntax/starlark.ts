// Reads the calls of a Starlark program that uses only text, lists, `+`, variables and `for`. It runs nothing else.
import { readText } from "../../../hosts/setup/settings-file.ts";
import { clip } from "../../../text/display.ts";
import { type ImportOrigin, MAX_IMPORTED_RULES } from "../rule-list.ts";
import { type Statement, statementsOf, syntaxError, type Token } from "./starlark-tokens.ts";

export type Value = string | readonly Value[];

export interface Call {
  readonly name: string;
  readonly positional: readonly Value[];
  /** By their names in lower case. */
  readonly named: ReadonlyMap<string, Value>;
  readonly origin: ImportOrigin;
}

const MAX_DEPTH = 20;
const MAX_STEPS = 5_000_000;
const KEYWORD = /^(?:and|def|elif|else|for|if|in|lambda|load|not|or|return)$/;

/** The statement is valid for all we know, but its meaning is not known. */
class NotUnderstood extends Error {}

export function readStarlark(file: string): { calls: Call[]; skipped: ImportOrigin[] } {
  const program = new Program(file);
  for (const statement of statementsOf(file, readText(file))) program.run(statement);
  return program;
}

class Program {
  readonly calls: Call[] = [];
  readonly skipped: ImportOrigin[] = [];
  readonly #file: string;
  /** One whose value is not known has none. */
  readonly #variables = new Map<string, Value | undefined>();
  #steps = 0;
  #tokens: readonly Token[] = [];
  #at = 0;

  constructor(file: string) {
    this.#file = file;
  }

  run(statement: Statement): void {
    const origin = { file: this.#file, line: statement.line, text: statement.source.replace(/\s*\n\s*/g, " ") };
    this.#count(statement.source.length, statement.line);
    [this.#tokens, this.#at] = [statement.tokens, 0];
    try {
      this.#statement(statement, origin);
    } catch (error) {
      if (!(error instanceof NotUnderstood)) throw error;
      this.skipped.push(origin);
      this.#forget(statement);
    }
  }

  /** What was skipped may have changed any variable that it names. */
  #forget({ tokens, block }: Statement): void {
    for (const { kind, text } of tokens) if (kind === "word") this.#variables.set(text, undefined);
    for (const inner of block) this.#forget(inner);
  }

  #statement({ tokens, block }: Statement, origin: ImportOrigin): void {
    // Text by itself is a comment.
    if (tokens.length === 1 && tokens[0]?.kind === "string") return;
    if (this.#take("for")) {
      this.#loop(block);
      return;
    }
    const name = this.#name();
    const call = this.#take("(") && { name, origin, ...this.#arguments() };
    if (!call) this.#expect("=");
    const value = call ? undefined : this.#sum(0);
    this.#expect(undefined);
    if (call) this.calls.push(call);
    else this.#variables.set(name, value ?? "");
  }

  #loop(block: readonly Statement[]): void {
    const name = this.#name();
    this.#expect("in");
    const list = this.#sum(0);
    this.#expect(":");
    if (typeof list === "string" || !block.length) throw new NotUnderstood();
    // A `break` or a `continue` would change which of the other statements run.
    if (block.some(mayLeaveLoop)) throw new NotUnderstood();
    for (const item of list) {
      this.#variables.set(name, item);
      for (const statement of block) this.run(statement);
    }
  }

  #arguments(): Pick<Call, "positional" | "named"> {
    const positional: Value[] = [];
    const named = new Map<string, Value>();
    this.#each(")", () => {
      const next = this.#tokens[this.#at + 1];
      const name = next?.kind === "symbol" && next.text === "=" ? this.#name().toLowerCase() : undefined;
      if (name === undefined) return void positional.push(this.#sum(0));
      if (named.has(name)) throw syntaxError(this.#file, next?.line ?? 1, `'${name}' is given twice`);
      this.#expect("=");
      named.set(name, this.#sum(0));
    });
    return { positional, named };
  }

  #sum(depth: number): Value {
    let value = this.#term(depth);
    while (this.#take("+")) {
      const more = this.#term(depth);
      if (typeof value !== typeof more || value.length + more.length > MAX_IMPORTED_RULES) throw new NotUnderstood();
      value = typeof value === "string" ? value + more : value.concat(more);
      this.#count(value.length, this.#tokens[0]?.line ?? 1);
    }
    return value;
  }

  #term(depth: number): Value {
    const token = this.#tokens[this.#at];
    if (token?.kind === "string") return this.#tokens[this.#at++]?.text ?? "";
    if (depth < MAX_DEPTH && this.#take("[")) {
      const items: Value[] = [];
      this.#each("]", () => void items.push(this.#sum(depth + 1)));
      return items;
    }
    if (token?.kind === "symbol" && /[,)\]=]/.test(token.text)) throw this.#unexpected(token);
    const value = token?.kind === "word" ? this.#variables.get(token.text) : undefined;
    if (value === undefined) throw token && this.#isUndefined(token) ? this.#unexpected(token) : new NotUnderstood();
    this.#at++;
    return value;
  }

  /** As in `decision = forbidden`. In `[a for a in b]`, the name comes before its definition. */
  #isUndefined({ kind, text }: Token): boolean {
    const isAlone = /^[,)\]]$/.test(this.#tokens[this.#at + 1]?.text ?? ")");
    const isDefinedLater = this.#tokens.some((token) => token.kind === "word" && token.text === "for");
    const isName = kind === "word" && !/^(?:\d|(?:True|False|None)$)/.test(text);
    return isName && isAlone && !isDefinedLater && !this.#variables.has(text);
  }

  #each(closing: string, read: () => void): void {
    while (!this.#take(closing)) {
      read();
      if (!this.#take(",")) return void this.#expect(closing);
    }
  }

  #name(): string {
    const token = this.#tokens[this.#at++];
    if (token?.kind !== "word" || KEYWORD.test(token.text)) throw new NotUnderstood();
    return token.text;
  }

  #take(text: string): boolean {
    const token = this.#tokens[this.#at];
    const isThere = token?.kind !== "string" && token?.text === text;
    if (isThere) this.#at++;
    return isThere;
  }

  /** An operator may be Starlark that is not read here. But two values never follow each other. */
  #expect(text: string | undefined): void {
    const token = this.#tokens[this.#at];
    if (text === undefined ? !token : this.#take(text)) return;
    const isValue = token?.kind === "string" || (token?.kind === "word" && !KEYWORD.test(token.text));
    throw token && isValue ? this.#unexpected(token) : new NotUnderstood();
  }

  #unexpected({ text, line }: Token): Error {
    return syntaxError(this.#file, line, `${JSON.stringify(clip(text, 30))} is not expected here`);
  }

  #count(steps: number, line: number): void {
    this.#steps += steps;
    if (this.#steps > MAX_STEPS) throw syntaxError(this.#file, line, "the program is too long to import");
  }
}

const mayLeaveLoop = ({ tokens, block }: Statement): boolean =>
  tokens.some(({ kind, text }) => kind === "word" && /^(?:break|continue)$/.test(text)) || block.some(mayLeaveLoop);
