import { MAX_PATH_LENGTH, type PathContext } from "../paths/path-context.ts";
import { type JsonObject, stringAt } from "../util/json.ts";
import { locateToolPath } from "./tool-path.ts";

// Keys are compared as lower-case words, so `scriptPath`, `script-path` and `SCRIPT_PATH` all read "script path".
const PATH_KEY =
  /(?:^| )(?:(?:file|dir|local|script)?paths?|(?:file|dir|path) ?names?|(?:in|out)?files?|(?:work|out)?dirs?|director(?:y|ies)|folders?|cwd)(?: list| \d+)?$|^(?:sources?|destinations?|src|dest|dst)$/;
/** A path on another machine, in an address or in a document. */
const FOREIGN_KEY =
  /(?:^| )(?:remote|container|bucket|s3|ur[li]|api|http|route|endpoint|request|x|json|field) (?:file )?paths?$|^remote /;
const MAX_DEPTH = 4;

const wordsOf = (key: string): string =>
  key
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=\d)|[-_.]/g, " ")
    .trim()
    .toLowerCase();

/** The paths in the input of a tool that we do not know. `path` always counts, and other keys if they seem local. */
export function pathArguments(input: JsonObject, paths: PathContext, folder = paths.cwd): string[] {
  const uri = stringAt(input, "uri");
  const certain = [stringAt(input, "path"), uri?.startsWith("file://") ? uri : undefined].flatMap((one) => one || []);
  // A host may take a relative path from the folder that the call runs in.
  const readings = (value: string): string[] =>
    folder === paths.cwd || /^(?:[/~@$]|file:|$)/.test(value) ? [value] : [value, `${folder}/${value}`];
  const others = [...new Set(valuesUnder(input, isPathKey))].flatMap(readings);
  return [...new Set([...certain.flatMap(readings), ...others.filter((value) => seemsPath(value, paths))])];
}

const isPathKey = (words: string): boolean | "skip" => (FOREIGN_KEY.test(words) ? "skip" : PATH_KEY.test(words));

/** The texts under the keys that are `wanted`, which is given a key's words. */
export function valuesUnder(
  value: unknown,
  wanted: (words: string) => boolean | "skip",
  underWantedKey = false,
  depth = MAX_DEPTH,
): string[] {
  if (typeof value === "string") return underWantedKey ? [value] : [];
  if (!value || typeof value !== "object" || !depth) return [];
  if (Array.isArray(value)) return value.flatMap((item) => valuesUnder(item, wanted, underWantedKey, depth - 1));
  return Object.entries(value).flatMap(([key, item]) => {
    const answer = wanted(wordsOf(key));
    return answer === "skip" ? [] : valuesUnder(item, wanted, answer, depth - 1);
  });
}

/** Whether the value exists, or its folder does, or it plainly starts in a folder of the user's. */
function seemsPath(value: string, paths: PathContext): boolean {
  if (!value || value.length > MAX_PATH_LENGTH || /\n|:\/\//.test(value.replace(/^file:\/\//, ""))) return false;
  if (value.startsWith("~/") || value.startsWith(`${paths.home}/`) || value.startsWith(`${paths.cwd}/`)) return true;
  const { real, found } = locateToolPath(value, paths);
  if (found) return true;
  const [, first] = /^([^/]+)\//.exec(value) ?? [];
  if (first && paths.fileOrFolder(paths.absolute(first)) === "folder") return true;
  const parent = paths.parent(real);
  return /^~|[/.]/.test(value) && parent !== paths.notation.root(real) && paths.fileOrFolder(parent) === "folder";
}
