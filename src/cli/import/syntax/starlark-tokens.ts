import { lineFinder } from "../../../config/formats/node.ts";
import { withoutMark } from "../../../text/byte-order-mark.ts";

export interface Token {
  readonly kind: "string" | "word" | "symbol";
  /** For a string, its value. */
  readonly text: string;
  readonly line: number;
}

/** One logical line, with the lines that are indented beneath it. */
export interface Statement {
  readonly tokens: Token[];
  readonly line: number;
  readonly indent: number;
  readonly block: Statement[];
  source: string;
}

const STRING = String.raw`"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?:\\[^]|[^\\"\n])*"|'(?:\\[^]|[^\\'\n])*'`;
const TOKEN = new RegExp(String.raw`(?<skip>[ \t]+|#.*|\\\n)|(?<raw>r)?(?<string>${STRING})|(?<word>\w+)|[^]`, "g");
const CLOSING: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };
const ESCAPES: Readonly<Record<string, string>> = {
  n: "\n",
  t: "\t",
  r: "\r",
  "\n": "",
  "\\": "\\",
  '"': '"',
  "'": "'",
};

export const syntaxError = (file: string, line: number, problem: string): Error =>
  new Error(`${file}:${line}: ${problem}.`);

/** Throws, with the line, for a quote or a bracket that is not closed. */
export function statementsOf(file: string, content: string): Statement[] {
  const text = withoutMark(content).replace(/\r\n?/g, "\n");
  const lineAt = lineFinder(text);
  const statements: Statement[] = [];
  const open: Token[] = [];
  let current: (Statement & { start: number }) | undefined;
  for (const { 0: whole, index, groups = {} } of text.matchAll(TOKEN)) {
    if (whole === "\n" && !open.length) current = undefined;
    if (whole === "\n" || groups.skip) continue;
    const token = tokenOf(whole, groups, lineAt(index));
    if (token.kind === "symbol") checkSymbol(file, token, open);
    if (!current) {
      const indent = index - text.lastIndexOf("\n", index) - 1;
      current = { tokens: [], line: token.line, indent, block: [], source: "", start: index };
      blockFor(statements, indent).push(current);
    }
    current.tokens.push(token);
    current.source = text.slice(current.start, index + whole.length);
  }
  const unclosed = open.at(-1);
  if (unclosed) throw syntaxError(file, unclosed.line, `the ${unclosed.text} is not closed`);
  return statements;
}

function tokenOf(whole: string, { string, raw, word }: Record<string, string | undefined>, line: number): Token {
  if (string === undefined) return { kind: word ? "word" : "symbol", text: whole, line };
  const quotes = /^(?:"""|''')/.test(string) ? 3 : 1;
  const inner = string.slice(quotes, -quotes);
  const unescaped = (match: string, code: string): string =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? match);
  return { kind: "string", text: raw ? inner : inner.replace(/\\(x[\da-f]{2}|u[\da-f]{4}|.)/gis, unescaped), line };
}

function checkSymbol(file: string, token: Token, open: Token[]): void {
  const { text, line } = token;
  if (/["']/.test(text)) throw syntaxError(file, line, "a quote is not closed");
  if (CLOSING[text]) open.push(token);
  if (/[)\]}]/.test(text) && CLOSING[open.pop()?.text ?? ""] !== text)
    throw syntaxError(file, line, `the ${text} closes nothing`);
  const code = text.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  if (/[^ -~]/.test(text)) throw syntaxError(file, line, `the character U+${code} is not expected here`);
}

/** A line belongs to the block of the line before if that ends in a colon and is indented less. */
function blockFor(statements: Statement[], indent: number): Statement[] {
  const last = statements.at(-1);
  const end = last?.tokens.at(-1);
  const opensBlock = end?.kind === "symbol" && end.text === ":";
  return last && opensBlock && last.indent < indent ? blockFor(last.block, indent) : statements;
}
