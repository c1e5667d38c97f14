import fs from "node:fs";
import { applyEdits, modify } from "jsonc-parser";
import { updateFile } from "../util/update-file.ts";
import { WatchedFile } from "../util/watched-file.ts";
import { parseJsonc } from "./formats/jsonc.ts";
import { plainValue } from "./formats/node.ts";

/**
 * Sets keys of a config file, and keeps all else in it. A missing file is made, and extends the `preset` if one is
 * given. It throws for a file that does not parse.
 */
export function saveSettings(file: string, changes: Readonly<Record<string, boolean>>, preset?: string): Promise<void> {
  return updateFile(file, () => {
    const content = new WatchedFile(file).read();
    if (content instanceof Error) throw new Error(`Cannot read ${file}: ${content.message}.`);
    const fresh = `${JSON.stringify({ version: 1, extends: preset }, null, 2)}\n`;
    const blank = content === undefined || parseJsonc(content).error?.blank;
    const text = blank ? `${content?.trimEnd() ?? ""}\n${fresh}`.trimStart() : content;
    if (/[\0\uFFFD]/.test(text)) throw new Error(`${file} is not saved as UTF-8, so it is left as it is.`);
    const byteOrderMark = content !== undefined && fs.readFileSync(file, "utf8").startsWith("\uFEFF") ? "\uFEFF" : "";
    return (
      byteOrderMark +
      Object.entries(changes).reduce((result, [key, value]) => withSetting(file, result, key, value), text)
    );
  });
}

function withSetting(file: string, text: string, key: string, value: boolean): string {
  const { node, error } = parseJsonc(text);
  if (error || !node?.entries)
    throw new Error(`${file}:${error?.line ?? 1}: ${error?.message ?? "an object is expected"}. Mend that first.`);
  const present = node.entries.filter((entry) => entry.key === key);
  const last = present.at(-1);
  if (last && plainValue(last.node) === value) return text;
  if (present.length > 1) throw new Error(`${file}:${last?.line}: '${key}' appears twice. Mend that first.`);
  // A new key goes first. At the end it would come between the last entry and that entry's comment.
  const [edit] = modify(text, [key], value, { getInsertionIndex: () => 0 });
  if (!edit || last) return applyEdits(text, edit ? [edit] : []);
  const rest = text.slice(edit.offset);
  const [comment = "", lineBreak = "", indent = ""] =
    /^([ \t]*(?:\/\/.*|\/\*.*\*\/[ \t]*)?)(\r?\n)(?:\s*\n)?([ \t]*)/.exec(rest)?.slice(1) ?? [];
  const entry = edit.content.replace('":', '": ').replace(":  ", ": ");
  return (
    text.slice(0, edit.offset) +
    comment +
    lineBreak +
    (lineBreak && (indent || "  ")) +
    entry +
    rest.slice(comment.length)
  );
}
