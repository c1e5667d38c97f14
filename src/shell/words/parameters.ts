import type {
  ParameterDefaultOperation,
  ParameterExpansionPart,
  ParameterSliceOperation,
  SimpleExpansionPart,
  Word,
} from "unbash";
import {
  asOneWord,
  holdsListing,
  isArbitrary,
  isKnown,
  showPlaceholders,
  UNKNOWN_NUMBER,
  UNKNOWN_TEXT,
  UNKNOWN_WORDS,
} from "../../effects/placeholders.ts";
import { shellQuoted } from "../../text/quoting.ts";
import { assign } from "../assignment.ts";
import type { Shell } from "../shell.ts";
import { isNumeric, UNKNOWN_ITEMS } from "../variables.ts";
import type { Walk } from "../walk.ts";
import { calculate, judgeSubscript, reckonSubscript } from "./arithmetic.ts";
import { GAP, type Piece, patternOf, textOf } from "./pieces.ts";
import { changeCase, remove, replace, slice } from "./string-operations.ts";

interface Operands {
  pieces(word: Word, quoted: boolean): Piece[];
}

interface Value {
  /** None if it is unset. */
  readonly items: readonly string[];
  /** `@` keeps the items apart, and `*` joins them. */
  readonly list?: "@" | "*";
}

/** Expands `$x` and `${x…}`. */
export class Parameters {
  readonly #walk: Walk;
  readonly #shell: Shell;
  readonly #operands: Operands;
  readonly #inherited: readonly string[];

  constructor(walk: Walk, shell: Shell, arithmetic: boolean, operands: (walk: Walk) => Operands) {
    this.#walk = walk;
    this.#shell = shell;
    this.#operands = operands(walk);
    // The user's own environment is no trap, so in arithmetic it is taken to hold numbers.
    this.#inherited = arithmetic ? [UNKNOWN_NUMBER] : UNKNOWN_ITEMS;
  }

  expand(part: SimpleExpansionPart | ParameterExpansionPart, quoted: boolean): Piece[] {
    this.#walk.line.spend(2);
    if (part.type === "SimpleExpansion")
      return this.#pieces(this.#lookUp(part.text.slice(1).replaceAll("\\\n", "")), quoted);
    const { operation, prefix, index } = part;
    if (index) judgeSubscript(this.#walk, this.#shell, part.parameter, index.text, this.#walk.cause(part));
    const value = prefix === "!" ? this.#indirect(part) : this.#lookUp(part.parameter, index?.text);
    if (operation?.type === "Default") return this.#default(part, operation, value, quoted);
    const result = this.#operate(part, value);
    return this.#pieces(prefix === "#" ? { items: [lengthOf(result)] } : result, quoted);
  }

  #lookUp(name: string, index = "0"): Value {
    const { positional } = this.#shell;
    if (name === "@" || name === "*") return { items: positional.slice(1), list: name };
    if (name === "#") return { items: [lengthOf({ items: positional.slice(1), list: "@" })] };
    if (/^\d+$/.test(name)) return { items: itemAt(positional, name) };
    const items = this.#shell.items(name) ?? this.#inherited;
    return index === "@" || index === "*" ? { items, list: index } : { items: itemAt(items, this.#simplified(index)) };
  }

  #simplified(index: string): string {
    const [, name] = /^"?\$?\{?([A-Za-z_]\w*)\}?"?$/.exec(index) ?? [];
    return name ? this.#shell.value(name) : index;
  }

  #indirect(part: ParameterExpansionPart): Value {
    const { parameter, index, operation } = part;
    if (operation?.type === "Names") return { items: UNKNOWN_ITEMS, list: operation.operator };
    if (index?.text === "@" || index?.text === "*") {
      const items = this.#shell.items(parameter) ?? UNKNOWN_ITEMS;
      return { items: items.every(isKnown) ? items.map((_, key) => String(key)) : UNKNOWN_ITEMS, list: index.text };
    }
    const target = this.#lookUp(parameter, index?.text).items.join(" ");
    reckonSubscript(this.#walk, this.#shell, target, this.#walk.cause(part));
    const [, name, subscript] = /^(\w+|[@*#])(?:\[(.*)\])?$/s.exec(target) ?? [];
    return name ? this.#lookUp(name, subscript) : { items: UNKNOWN_ITEMS };
  }

  #default(
    part: ParameterExpansionPart,
    { operator, operand }: ParameterDefaultOperation,
    value: Value,
    quoted: boolean,
  ): Piece[] {
    const other = this.#operands
      .pieces(operand, quoted)
      .map((piece): Piece => (piece.mode === "bare" ? { ...piece, mode: "expanded" } : piece));
    const text = value.items.join(" ");
    const empty = operator.startsWith(":") ? text === "" : value.items.length === 0;
    if (operator.endsWith("?")) return this.#pieces(guarded(value, operator, ""), quoted);
    const doubtful =
      (text !== "" && showPlaceholders(text, "") === "") ||
      holdsListing(text) ||
      this.#walk.line.perhapsPrinted.has(text);
    const unknown = { items: [isNumeric(text + textOf(other)) ? UNKNOWN_NUMBER : UNKNOWN_WORDS] };
    if (operator.endsWith("=") && (empty || doubtful)) {
      const assigned = doubtful ? asOneWord(unknown.items.join("")) : textOf(other);
      assign(
        this.#walk,
        this.#shell,
        { name: part.parameter, subscript: part.index?.text, value: assigned },
        this.#walk.cause(part),
      );
    }
    if (doubtful) return this.#pieces(guarded(unknown, operator, textOf(other)), quoted);
    if (empty === operator.endsWith("+")) return this.#pieces(value, quoted);
    return other.length ? other : this.#pieces({ items: [] }, quoted);
  }

  #operate(part: ParameterExpansionPart, value: Value): Value {
    const { operation } = part;
    const each = (change: (item: string) => string): Value => ({ ...value, items: value.items.map(change) });
    const pattern = (word: Word): string => patternOf(this.#operands.pieces(word, false));
    this.#walk.line.spend(value.items.reduce((sum, item) => sum + item.length, 0) >> 8);
    switch (operation?.type) {
      case undefined:
      case "Names":
        return value;
      case "Remove": {
        const glob = pattern(operation.operand);
        return each((item) => remove(item, operation.operator, glob));
      }
      case "Replace": {
        const [glob, replacement] = [
          pattern(operation.pattern),
          textOf(this.#operands.pieces(operation.replacement, false)),
        ];
        return each((item) => replace(item, operation.operator, glob, replacement));
      }
      case "CaseModification": {
        const limited = operation.operand && pattern(operation.operand);
        return each((item) => (limited ? UNKNOWN_WORDS : changeCase(item, operation.operator)));
      }
      case "Slice":
        return this.#slice(part, operation, value);
      case "Transform":
        return each((item) => this.#transform(part, operation.operand.text, item));
      default:
        this.#walk.unparsed(this.#walk.cause(part), "an expansion is not understood");
        return each(() => UNKNOWN_WORDS);
    }
  }

  #slice(part: ParameterExpansionPart, { offset, length }: ParameterSliceOperation, value: Value): Value {
    for (const word of length ? [offset, length] : [offset])
      calculate(this.#walk, this.#shell, word.text, this.#walk.cause(part));
    const all = /^[@*]$/.test(part.parameter) ? this.#shell.positional : value.items;
    if (!value.list)
      return {
        items: all.map(
          (item) => (isKnown(item) ? slice([...item], offset.text, length?.text)?.join("") : undefined) ?? UNKNOWN_TEXT,
        ),
      };
    return {
      ...value,
      items: (all.every(isKnown) ? slice(all, offset.text, length?.text) : undefined) ?? UNKNOWN_ITEMS,
    };
  }

  #transform(part: ParameterExpansionPart, letter: string, item: string): string {
    const operator = ({ U: "^^", u: "^", L: ",," } as const)[letter];
    if (operator) return changeCase(item, operator);
    if (letter === "P" || letter.length !== 1) {
      this.#walk.interpreter.expand(this.#walk, this.#shell, item, false);
      this.#walk.unknown(this.#walk.cause(part), "it expands a value as a prompt, which can run commands");
    }
    return letter === "Q" && isKnown(item) ? shellQuoted(item) : UNKNOWN_WORDS;
  }

  #pieces({ items, list }: Value, quoted: boolean): Piece[] {
    const { line } = this.#walk;
    const mode = quoted ? "quoted" : "expanded";
    if (list === "@" || (list && !quoted)) {
      line.spend(items.length >> 4);
      return items.flatMap((item, index): Piece[] => [...(index ? [GAP] : []), { text: line.afford(item), mode }]);
    }
    const separator = (this.#shell.items("IFS")?.[0] ?? " ").slice(0, 1);
    return [{ text: line.afford(asOneWord(items.join(separator))), mode }];
  }
}

/** A hole may stand for several items or none, and then what follows it has no certain place. */
function itemAt(items: readonly string[], index: string): readonly string[] {
  const standsForAll = (item: string): boolean => (item.length === 1 ? !isKnown(item) : holdsListing(item));
  if (items.length && items.every((item) => item === items[0] && standsForAll(item))) return items.slice(0, 1);
  if (!/^\s*-?(?:0|[1-9]\d*)\s*$/.test(index)) return items.every(isNumeric) ? [UNKNOWN_NUMBER] : UNKNOWN_ITEMS;
  const at = Number(index);
  const passed = at < 0 ? items : items.slice(0, at + 1);
  const shifting = passed.findIndex((item) => item.includes(UNKNOWN_WORDS) || holdsListing(item));
  if (shifting >= 0 && shifting < items.length - 1) return UNKNOWN_ITEMS;
  const item = items.at(shifting < 0 || at < 0 ? at : shifting);
  return item === undefined ? [] : [isArbitrary(item) && shifting >= 0 && shifting !== at ? UNKNOWN_WORDS : item];
}

function lengthOf({ items, list }: Value): string {
  if (!items.every(isKnown)) return UNKNOWN_NUMBER;
  return String(list ? items.length : [...(items[0] ?? "")].length);
}

/**
 * After `:?`, or with a default, a value is not empty. A number fits whatever the hole before it does, and is still
 * there when the floor asks what an empty variable would do.
 */
function guarded(value: Value, operator: string, fallback: string): Value {
  if (operator !== ":?" && !(/^:[-=]/.test(operator) && showPlaceholders(fallback, ""))) return value;
  return { ...value, items: value.items.map((item) => (isArbitrary(item.slice(-1)) ? item + UNKNOWN_NUMBER : item)) };
}
