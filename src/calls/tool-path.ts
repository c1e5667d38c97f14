import { fileURLToPath } from "node:url";
import type { Location } from "../effects/effect.ts";
import { sanitize } from "../effects/placeholders.ts";
import type { PathContext } from "../paths/path-context.ts";
import { isDevice } from "../programs/system-paths.ts";

/** Resolves a file tool's path as Pi does. Unlike a shell, Pi folds `..` before it follows links. */
export function locateToolPath(given: string, paths: PathContext, { reading = false } = {}): Location {
  const { windows } = paths.notation;
  let path = given.replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " ").replace(/^@/, "");
  if (/^~(?:\/|$)/.test(path) || (windows && path.startsWith("~\\"))) path = paths.home + path.slice(1);
  else if (path.startsWith("file://")) path = fromUrl(path, windows);
  const resolved = paths.normalise(paths.absolute(path));
  const opened = reading ? (namesTried(resolved).find((name) => paths.fileOrFolder(name)) ?? resolved) : resolved;
  const location = paths.locate(sanitize(opened));
  const asGiven = /^\.(?:[/\\]|$)/.test(given) ? [] : [paths.notation.comparable(sanitize(given))];
  return { ...location, given, aliases: [...location.aliases, ...asGiven] };
}

/** A location with the text that the tool was given. A device such as `/dev/null` does not count as outside. */
export const asGivenToTool = (located: Location, given: string): Location => ({
  ...located,
  given,
  outside: isDevice(located.real) ? "no" : located.outside,
});

/** A URL that names no local file stays as it is. Pi's own tools fail on it. */
function fromUrl(url: string, windows: boolean): string {
  try {
    return fileURLToPath(url, { windows });
  } catch {
    return url;
  }
}

/** If a file is missing, `read` tries the ways in which macOS writes the names of screenshots. */
function namesTried(path: string): string[] {
  const decomposed = path.normalize("NFD");
  const curly = (text: string): string => text.replaceAll("'", "\u2019");
  return [path, path.replace(/ (AM|PM)\./gi, "\u202F$1."), decomposed, curly(path), curly(decomposed)];
}

/** The path as a tool that tidies its input would take it: trimmed, unquoted, and with `$HOME` expanded. */
export const tidyPath = (given: string): string =>
  given
    .trim()
    .replace(/^["']|["']$/g, "")
    .replace(/^@?\$(?:HOME|\{HOME\})(?=[/\\]|$)/, "~");
