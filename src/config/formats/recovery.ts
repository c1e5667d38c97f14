import { SURFACES } from "../../policy/surfaces/table.ts";
import { type ConfigNode, type Entry, lineFinder } from "./node.ts";

/** A key that opens a map or has a single word as its value, in JSON or in YAML. */
const PAIR =
  /(?:"((?:[^"\\\n]|\\.){1,500})"|'([^'\n]{1,500})'|^[ \t]{0,80}([^\s"'#/{][^\n]{0,500}?))[ \t]{0,80}:[ \t]{0,80}(?:\{|\r?$|["']?([a-z]+)["']?(?=[ \t]*(?:[,}"#\r]|\/[/*]|$)))/gim;

/**
 * The denies in a file that does not parse, as entries of `permission`. Braces and indentation are unreliable there.
 * So a deny is taken to belong to the last map that was opened, and also to deny a whole surface if it names one.
 */
export function recoverDenies(text: string): Entry[] {
  const lineAt = lineFinder(text);
  const entries: Entry[] = [];
  const maps: string[] = [];
  for (const { 1: double, 2: single, 3: bare, 4: value, index } of text.matchAll(PAIR)) {
    const key = double?.replace(/\\(["\\])/g, "$1") ?? single ?? bare ?? "";
    if (value === undefined) maps.push(key);
    if (value?.toLowerCase() !== "deny" || isCommentedOut(text, index)) continue;
    const name = key === "action" ? (maps.pop() ?? "") : key;
    entries.push(...denyEntries(maps.at(-1), name, lineAt(index)));
  }
  return entries;
}

const isCommentedOut = (text: string, index: number): boolean =>
  /^\s*(?:\/[/*]|#)/.test(text.slice(text.lastIndexOf("\n", index) + 1, index));

/** A catch-all deny is not recovered, because only the parser could tell which allows are exceptions to it. */
function denyEntries(map: string | undefined, name: string, line: number): Entry[] {
  if (name === "*") return [];
  const deny: ConfigNode = { line, value: "deny" };
  const within = (surface: string, pattern: string): Entry => ({
    key: surface,
    line,
    node: { line, entries: [{ key: pattern, line, node: deny }] },
  });
  const inMap = map !== undefined && map !== "permission";
  return [...(inMap ? [within(map, name)] : []), ...(!inMap || SURFACES.has(name) ? [within(name, "*")] : [])];
}
