import type * as Yaml from "yaml";
import { dependency } from "../../package-files.ts";
import { type ConfigNode, lineFinder, type Parsed, plainValue } from "./node.ts";

/** A longer line is not repaired, because the regular expressions for that are slow on long lines. */
const MAX_REPAIRED_LENGTH = 1000;

/** Reads the `permission` key of an agent file. The other keys are not ours, and need not be valid YAML. */
export function parseFrontMatter(text: string): Parsed {
  const lines = text.split(/\r\n?|\n/);
  const opening = lines.findIndex((line) => line.trim());
  if (!lines[opening]?.startsWith("---")) return { node: undefined };
  const closing = lines.findIndex((line, index) => index > opening && line.startsWith("---"));
  let inside = false;
  // Other lines are blanked, so that the rest keep their numbers.
  const kept = lines.slice(0, closing < 0 ? undefined : closing).map((line) => {
    if (/^[^\s#}]/.test(line)) inside = /^(["']?)permissions?\1\s*:/i.test(line);
    return inside ? repairLine(line) : "";
  });
  if (!kept.some(Boolean)) return { node: undefined };
  const parsed = parseYaml(kept.join("\n"));
  return closing < 0
    ? { ...parsed, error: { line: opening + 1, message: "the front matter has no closing ---" } }
    : parsed;
}

/** People write `*: ask`, `git *:deny` and tabs, which YAML refuses. */
function repairLine(line: string): string {
  const spaced = line.trimEnd().replace(/^\s+/, (indent) => indent.replaceAll("\t", "    ").replace(/\s/g, " "));
  const [, indent = "", rest = ""] = /^( *)(.*)$/s.exec(spaced) ?? [];
  if (/^(?:[#{}]|$)/.test(rest)) return spaced;
  if (rest.length > MAX_REPAIRED_LENGTH) return spaced;
  const [, key, value = ""] =
    /^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')\s*:\s*(.*)$/.exec(rest) ??
    /^(reason)\s*:\s*(.*)$/.exec(rest) ??
    /^(.*?):\s*((?:\{.*|["']?\w*["']?,?)(?:\s+#.*)?)$/.exec(rest) ??
    [];
  if (key === undefined) return spaced;
  const quotedKey = /^(["']).*\1$/.test(key) ? key : JSON.stringify(key.trim());
  return `${indent}${quotedKey}: ${key === "reason" && /^[^"'|>]/.test(value) ? JSON.stringify(value) : value}`;
}

function parseYaml(source: string): Parsed {
  const yaml = dependency<typeof Yaml>("yaml");
  const document = yaml.parseDocument(source, { schema: "failsafe", uniqueKeys: false, prettyErrors: false });
  const lineAt = lineFinder(source);
  const convert = (node: unknown, line: number): ConfigNode => {
    if (yaml.isSeq(node)) return { line, value: node.items.map((item) => plainValue(convert(item, line))) };
    // In a list, YAML takes a pattern such as `*.env` for an alias.
    if (yaml.isAlias(node)) return { line, value: `*${node.source}` };
    if (!yaml.isMap(node)) return { line, value: yaml.isScalar(node) ? node.value : undefined };
    const entries = node.items.flatMap(({ key, value }) => {
      if (!yaml.isScalar(key)) return [];
      const at = lineAt(key.range?.[0] ?? 0);
      return [{ key: String(key.value), line: at, node: convert(value, at) }];
    });
    return { line, entries };
  };
  const [error] = document.errors;
  return {
    node: convert(document.contents, 1),
    error: error && { line: lineAt(error.pos[0]), message: error.message },
  };
}
