import fs from "node:fs";
import { type ParseError, parse } from "jsonc-parser";
import { parseJsonc } from "../../config/formats/jsonc.ts";
import { type Parsed, plainValue } from "../../config/formats/node.ts";
import { withoutMark } from "../../text/byte-order-mark.ts";
import { asObject, type JsonObject } from "../../util/json.ts";
import { WatchedFile } from "../../util/watched-file.ts";

/** A host's JSON file as text, with its byte order mark. One that is missing is empty. */
export function readText(file: string): string {
  const content = new WatchedFile(file).read();
  if (content instanceof Error) throw new Error(`Cannot read ${file}: ${content.message}.`);
  if (content !== undefined && /[\0\uFFFD]/.test(content)) throw new Error(`${file} is not saved as UTF-8.`);
  return content === undefined ? "" : fs.readFileSync(file, "utf8");
}

export const parseSettings = (text: string): Parsed => parseJsonc(withoutMark(text));

/** A text that is empty or holds only comments gets `start` after them. */
export const startedWith = (text: string, start: string): string =>
  parseSettings(text).error?.blank ? `${text}${/[^\n\uFEFF]$/.test(text) ? "\n" : ""}${start}` : text;

/** Throws, with the line, unless the text is an object or blank. */
export function readSettings(file: string, text = readText(file)): JsonObject {
  const { node, error } = parseSettings(text);
  if (error?.blank) return {};
  if (error || !node?.entries)
    throw new Error(`${file}:${error?.line ?? 1}: ${error?.message ?? "an object is expected"}.`);
  return asObject(plainValue(node));
}

/** A file that cannot be read counts as empty. The host skips it or does not start, so it cannot turn hooks off. */
export function readSettingsOrEmpty(file: string): JsonObject {
  try {
    return readSettings(file);
  } catch {
    return {};
  }
}

/** The value that wins among some settings files, which are given weakest first, and the file that sets it. */
export function strongestSetting(
  files: readonly string[],
  read: (settings: JsonObject) => unknown,
): { file: string; value: unknown } | undefined {
  return files
    .map((file) => ({ file, value: read(readSettingsOrEmpty(file)) }))
    .findLast(({ value }) => value !== undefined);
}

/** Whether a text is JSON with no trailing comma and no byte order mark. */
export function isStrictJson(text: string, { disallowComments = false } = {}): boolean {
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments });
  return !errors.length;
}
