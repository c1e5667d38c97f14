import fs from "node:fs";
import { asInput, type Input } from "../../calls/input.ts";
import { parseJsonc } from "../../config/jsonc.ts";
import { plainValue } from "../../config/tree.ts";
import { WatchedFile } from "../../config/watched-file.ts";

/** A host's JSON file as text, with its byte order mark. One that is missing is empty. */
export function textOf(file: string): string {
  const content = new WatchedFile(file).read();
  if (content instanceof Error) throw new Error(`Cannot read ${file}: ${content.message}.`);
  if (content !== undefined && /[\0\uFFFD]/.test(content)) throw new Error(`${file} is not saved as UTF-8.`);
  return content === undefined ? "" : fs.readFileSync(file, "utf8");
}

/** Throws, with the line, unless the text is an object or blank. */
export function settingsIn(file: string, text = textOf(file)): Input {
  const { tree, error } = parseJsonc(text.replace(/^\uFEFF/, ""));
  if (error?.blank) return {};
  if (error || !tree?.entries)
    throw new Error(`${file}:${error?.line ?? 1}: ${error?.message ?? "an object is expected"}.`);
  return asInput(plainValue(tree));
}
