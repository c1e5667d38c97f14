import { createScanner, findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";

// Edits of JSON with comments that leave every other byte alone. The library's own `modify` reformats nearby lines.

const COMMA = 5;

function nodeAt(text: string, path: JSONPath): Node {
  const root = parseTree(text.replace(/^\uFEFF/, " "), [], { allowTrailingComma: true });
  const node = root && findNodeAtLocation(root, path);
  if (!node) throw new Error(`'${path.join(".")}' is not where it was expected`);
  return node;
}

const endOf = ({ offset, length }: Node): number => offset + length;
const splice = (text: string, from: number, to: number, added = ""): string =>
  text.slice(0, from) + added + text.slice(to);

function commaAfter(text: string, node: Node | undefined): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(node ? endOf(node) : text.length);
  return Number(scanner.scan()) === COMMA ? scanner.getTokenOffset() : undefined;
}

/** The value in the file's own indentation and line ends, to stand `depth` levels deep. */
function format(text: string, value: unknown, depth: number): { lead: string; body: string } {
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const lead = (text.includes("\r\n") ? "\r\n" : "\n") + unit.repeat(depth);
  return { lead, body: JSON.stringify(value, null, unit).replaceAll("\n", lead) };
}

/** Adds a last item to the list at a path, or with a `key` a last entry to the object. */
export function appendAt(text: string, path: JSONPath, value: unknown, key?: string): string {
  const parent = nodeAt(text, path);
  const last = parent.children?.at(-1);
  const { lead, body } = format(text, value, path.length + 1);
  const item = lead + (key === undefined ? "" : `${JSON.stringify(key)}: `) + body;
  const close = endOf(parent) - 1;
  const position = text.slice(0, close).trimEnd().length;
  if (!last)
    return splice(text, position, position, item + (position === close ? format(text, 0, path.length).lead : ""));
  if (commaAfter(text, last) !== undefined) return splice(text, position, position, `${item},`);
  return splice(splice(text, position, position, item), endOf(last), endOf(last), ",");
}

/** An entry of an object as it is to be written, without its comma. */
export interface NewEntry {
  readonly code: string;
  readonly comment?: string;
}

/** Puts entries into the object at a path, after some or all of those that it has. Each gets a line of its own. */
export function insertEntries(text: string, path: JSONPath, at: number | "last", entries: readonly NewEntry[]): string {
  const parent = nodeAt(text, path);
  const { children = [] } = parent;
  const count = at === "last" ? children.length : at;
  const previous = children[count - 1];
  const comma = previous && commaAfter(text, previous);
  const lacksComma = previous !== undefined && comma === undefined;
  const start = lacksComma ? endOf(previous) : (comma ?? parent.offset) + 1;
  const [restOfLine] = /^(?:[ \t]*\/\*(?:(?!\*\/).)*\*\/)*[ \t]*(?:\/\/.*)?(?=\r?\n)/.exec(text.slice(start)) ?? [];
  const { lead } = format(text, 0, path.length + 1);
  // In an object that holds only comments, those may be entries that are switched off.
  const endsBare =
    count === children.length && (lacksComma || /^\{\s*\}$/.test(text.slice(parent.offset, endOf(parent))));
  const lines = entries.map(({ code, comment }, index) => {
    const end = endsBare && index === entries.length - 1 ? "" : ",";
    return `${lead}${code}${end}${comment ? ` // ${comment}` : ""}`;
  });
  const closing = count === children.length ? format(text, 0, path.length).lead : lead;
  const position = start + (restOfLine?.length ?? 0);
  const rest = restOfLine === undefined ? closing + text.slice(position).trimStart() : text.slice(position);
  return text.slice(0, start) + (lacksComma ? "," : "") + (restOfLine ?? "") + lines.join("") + rest;
}

export function replaceAt(text: string, path: JSONPath, value: unknown): string {
  const node = nodeAt(text, path);
  return splice(text, node.offset, endOf(node), format(text, value, path.length).body);
}

export function removeAt(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  return without(text, value.parent?.type === "property" ? value.parent : value);
}

/** Removes an entry of the object at a path by its index, which also tells two entries with one key apart. */
export function removeEntry(text: string, path: JSONPath, index: number): string {
  const node = nodeAt(text, path).children?.[index];
  return node ? without(text, node) : text;
}

function without(text: string, node: Node): string {
  const siblings = node.parent?.children ?? [];
  const before = text.slice(0, node.offset).trimEnd();
  const comma = commaAfter(text, node) ?? commaAfter(text, siblings[siblings.indexOf(node) - 1]);
  const rest = text.slice(endOf(node));
  // A comment that runs to the end of the line before must keep that end.
  const gap = /\/\/.*$/.test(before.slice(before.lastIndexOf("\n") + 1)) && !/^,?[ \t]*\r?\n/.test(rest) ? "\n" : "";
  if (comma === undefined) return before + gap + (/[[{]$/.test(before) ? rest.replace(/^\s+(?=[\]}])/, "") : rest);
  if (comma < node.offset) return splice(before, comma, comma + 1) + gap + rest;
  return before + gap + splice(rest, comma - endOf(node), comma - endOf(node) + 1);
}
