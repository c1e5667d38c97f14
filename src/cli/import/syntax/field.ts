import { type JSONPath, visit } from "jsonc-parser";
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { readSettings, readText } from "../../../hosts/setup/settings-file.ts";
import { withoutMark } from "../../../text/byte-order-mark.ts";
import { clip } from "../../../text/display.ts";
import { asObject } from "../../../util/json.ts";
import type { ImportOrigin } from "../rule-list.ts";

interface Document {
  readonly file: string;
  /** The lines of each value, by its path. A key that is repeated has several. */
  readonly lines: Map<string, number[]>;
}

const idOf = (path: JSONPath): string => path.join("\0");

function addLine({ lines }: Document, path: JSONPath, line: number): void {
  lines.set(idOf(path), [lines.get(idOf(path))?.[0] ?? [], line].flat());
}

/** A missing file has no fields. A broken one throws, with its line. */
export const readJson = (file: string): Field => readWith(parseJson, file);

export const readToml = (file: string): Field => readWith(parseToml, file);

function readWith(parse: (file: string) => Field, file: string): Field {
  try {
    return parse(file);
  } catch (error) {
    if (error instanceof ParseError) throw new Error(`${file}:${error.lineNumber}: ${error.message}.`);
    throw error instanceof RangeError ? new Error(`${file} is nested too deeply.`) : error;
  }
}

function parseJson(file: string): Field {
  const text = readText(file);
  const value = readSettings(file, text);
  const document = { file, lines: new Map() };
  const onValue = (...args: [number, number, number, number, () => JSONPath]): void =>
    addLine(document, args[4](), args[2] + 1);
  visit(text, { onObjectBegin: onValue, onArrayBegin: onValue, onLiteralValue: (_, ...args) => onValue(...args) });
  return new Field(document, [], value);
}

function parseToml(file: string): Field {
  const document = { file, lines: new Map() };
  function addLines(node: AST.TOMLNode, path: JSONPath): void {
    if (node.type === "TOMLKeyValue") return void addLines(node.value, [...path, ...getStaticTOMLValue(node.key)]);
    const own = node.type === "TOMLTable" ? node.resolvedKey : path;
    addLine(document, own, node.loc.start.line);
    if (node.type === "TOMLArray") for (const [index, item] of node.elements.entries()) addLines(item, [...own, index]);
    else if ("body" in node) for (const child of node.body) addLines(child, own);
  }
  const program = parseTOML(withoutMark(readText(file)));
  addLines(program.body[0], []);
  return new Field(document, [], getStaticTOMLValue(program));
}

/** A value in another agent's settings, which may be missing. A value of the wrong kind throws, with its line. */
export class Field {
  readonly value: unknown;
  readonly #document: Document;
  readonly #path: JSONPath;

  constructor(document: Document, path: JSONPath, value: unknown) {
    this.#document = document;
    this.#path = path;
    this.value = value ?? undefined;
  }

  get exists(): boolean {
    return this.value !== undefined;
  }

  get key(): string {
    return String(this.#path.at(-1));
  }

  get isObject(): boolean {
    return typeof this.value === "object" && !Array.isArray(this.value);
  }

  get isRepeated(): boolean {
    return (this.#document.lines.get(idOf(this.#path))?.length ?? 0) > 1;
  }

  /** Keys match in any letter case. Of a repeated key only one would count, so that is an error. */
  get(key: string, ...deeper: string[]): Field {
    const [found, other] = this.fields().filter((field) => field.key.toLowerCase() === key.toLowerCase());
    if (other ?? found?.isRepeated) (other ?? found)?.fail("appears twice");
    const field = found ?? new Field(this.#document, [...this.#path, key], undefined);
    return deeper.reduce((parent, next) => parent.get(next), field);
  }

  fields(): Field[] {
    if (this.exists && !this.isObject) this.fail("should be an object");
    return Object.entries(asObject(this.value)).map(([key, value]) => this.#child(key, value));
  }

  /** A single value counts as a list of one. */
  items(): Field[] {
    if (Array.isArray(this.value)) return this.value.map((value, index) => this.#child(index, value));
    return this.exists ? [this] : [];
  }

  text(): string {
    return typeof this.value === "string"
      ? this.value
      : this.fail(this.#document.lines.has(idOf(this.#path)) ? "should be text" : "is missing");
  }

  texts(): string[] {
    return this.items().map((item) => item.text());
  }

  optionalText(): string | undefined {
    return this.exists ? this.text() : undefined;
  }

  isOn(): boolean | undefined {
    return typeof this.value === "boolean" || this.value === undefined
      ? this.value
      : this.fail("should be true or false");
  }

  /** What its text, in any letter case, stands for. */
  oneOf<Meaning>(meanings: Readonly<Record<string, Meaning>>): Meaning {
    const given = this.text().trim().toLowerCase();
    const found = Object.entries(meanings).find(([name]) => name.toLowerCase() === given);
    return found ? found[1] : this.fail(`should be one of ${Object.keys(meanings).join(", ")}`);
  }

  /** By default its text is the setting's name and value. */
  origin(text = `${this.#name} = ${JSON.stringify(this.value)}`): ImportOrigin {
    return { file: this.#document.file, line: this.#line, text };
  }

  fail(problem: string): never {
    const { file, line } = this.origin("");
    throw new Error(`${file}:${line}: '${clip(this.#name, 100)}' ${problem}.`);
  }

  get #name(): string {
    return this.#path.filter((part) => typeof part === "string").join(".");
  }

  /** A value that is missing has the line of the nearest one around it. */
  get #line(): number {
    const around = this.#path.map((_, index) => this.#document.lines.get(idOf(this.#path.slice(0, index + 1))));
    return around.findLast(Boolean)?.at(-1) ?? 1;
  }

  #child(key: string | number, value: unknown): Field {
    return new Field(this.#document, [...this.#path, key], value);
  }
}
