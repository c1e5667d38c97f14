import fs from "node:fs";
import { type ParseError, parse } from "jsonc-parser";
import { parseJsonc } from "../../config/formats/jsonc.ts";
import { type Parsed, plainValue } from "../../config/formats/node.ts";
import { asObject, type JsonObject } from "../../util/json.ts";
import { WatchedFile } from "../../util/watched-file.ts";

/** A host's JSON file as text, with its byte order mark. One that is missing is empty. */
export function textOf(file: string): string {
  const content = new WatchedFile(file).read();
  if (content instanceof Error) throw new Error(`Cannot read ${file}: ${content.message}.`);
  if (content !== undefined && /[\0\uFFFD]/.test(content)) throw new Error(`${file} is not saved as UTF-8.`);
  return content === undefined ? "" : fs.readFileSync(file, "utf8");
}

export const parsedSettings = (text: string): Parsed => parseJsonc(text.replace(/^\uFEFF/, ""));

/** Throws, with the line, unless the text is an object or blank. */
export function settingsIn(file: string, text = textOf(file)): JsonObject {
  const { node, error } = parsedSettings(text);
  if (error?.blank) return {};
  if (error || !node?.entries)
    throw new Error(`${file}:${error?.line ?? 1}: ${error?.message ?? "an object is expected"}.`);
  return asObject(plainValue(node));
}

/** A host passes over a file that it cannot read, or does not start. Neither lets a call through. */
export function readableSettings(file: string): JsonObject {
  try {
    return settingsIn(file);
  } catch {
    return {};
  }
}

/** The last of some settings files, weakest first, that sets a value. */
export function strongest(
  files: readonly string[],
  read: (settings: JsonObject) => unknown,
): { file: string; value: unknown } | undefined {
  return files
    .map((file) => ({ file, value: read(readableSettings(file)) }))
    .findLast(({ value }) => value !== undefined);
}

/** Whether a text is JSON with no trailing comma and no byte order mark. */
export function isStrict(text: string, { disallowComments = false } = {}): boolean {
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments });
  return !errors.length;
}
