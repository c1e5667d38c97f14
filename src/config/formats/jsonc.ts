import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { type ConfigNode, lineFinder, type Parsed } from "./node.ts";

export function parseJsonc(text: string): Parsed {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const lineAt = lineFinder(text);
  const convert = (node: Node): ConfigNode => {
    const line = lineAt(node.offset);
    if (node.type !== "object") return { line, value: getNodeValue(node) };
    const entries = (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
      key && value ? [{ key: String(key.value), line: lineAt(key.offset), node: convert(value) }] : [],
    );
    return { line, entries };
  };
  const node = root && convert(root);
  const [first] = errors;
  if (!first) return { node };
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  const found = text.slice(first.offset, first.offset + Math.min(first.length, 30));
  const message = text.trim() ? `${cause} at ${found ? JSON.stringify(found) : "the end"}` : "the file is empty";
  return { node, error: { line: lineAt(first.offset), message, blank: !root && errors.length === 1 && !found } };
}
