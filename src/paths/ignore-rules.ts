import { Glob } from "../text/glob.ts";

/** The pattern for one name, or `undefined` for `**`, which matches any number of folders. */
type Segment = Glob | undefined;

interface IgnoreLine {
  readonly ignores: boolean;
  readonly onlyFolders: boolean;
  /** The line has a slash, and so is matched against the whole path and not only its last name. */
  readonly anchored: boolean;
  readonly segments: readonly Segment[];
}

/** One file in the syntax of `.gitignore`. The agent can write it, so its lines never become regular expressions. */
export class IgnoreRules {
  readonly #forFolders: readonly IgnoreLine[];
  readonly #forFiles: readonly IgnoreLine[];

  constructor(text: string) {
    const lines = asBytes(text).split(/\r?\n/).map(trimSpaces);
    this.#forFolders = lines.filter((line) => line && !line.startsWith("#")).map(parseLine);
    this.#forFiles = this.#forFolders.filter(({ onlyFolders }) => !onlyFolders);
  }

  /** The answer of the last line that matches the path itself. A line that matches a folder above it does not count. */
  ignores(path: string, isFolder: boolean): boolean | undefined {
    const names = asBytes(path).split("/");
    return this.#lastMatch(isFolder, (line) =>
      line.anchored ? matchesPath(line.segments, names) : matchesLastName(line, names),
    );
  }

  /** The same for a program that may get the path's folders wrong. It is true only if the name is ignored anywhere. */
  ignoresName(name: string, isFolder: boolean): boolean | undefined {
    const names = [asBytes(name)];
    return this.#lastMatch(isFolder, (line) => matchesLastName(line, names) && !(line.anchored && line.ignores));
  }

  #lastMatch(isFolder: boolean, matches: (line: IgnoreLine) => boolean): boolean | undefined {
    return (isFolder ? this.#forFolders : this.#forFiles).findLast(matches)?.ignores;
  }
}

const matchesLastName = ({ segments }: IgnoreLine, names: readonly string[]): boolean =>
  segments.at(-1)?.matches(names.at(-1) ?? "") ?? true;

/** Git and ripgrep match bytes, so one `?` does not match an `é`. */
const asBytes = (text: string): string => Buffer.from(text).toString("latin1");

/** Spaces at the end are dropped, unless a backslash keeps one. */
function trimSpaces(line: string): string {
  let end = line.length;
  while (line[end - 1] === " " && line[end - 2] !== "\\") end--;
  return line.slice(0, end);
}

function parseLine(line: string): IgnoreLine {
  const ignores = !line.startsWith("!");
  // Ripgrep reads braces as alternatives. In a `!` line they become `*`, because it is safe to re-include too much.
  const pattern = (ignores ? line : line.slice(1).replace(/\{[^{}]*\}/g, "*")).replace(/\/$/, "");
  const anchored = pattern.replace(/^\*\*\//, "").includes("/");
  const names = pattern.replace(/^\//, "").split("/");
  // At the end, `**` is what lies in the folder, and not the folder itself.
  if (anchored && names.at(-1) === "**") names.push("*");
  const segments = names
    .filter((name, index) => name !== "**" || names[index - 1] !== "**")
    .map((name) => (anchored && name === "**" ? undefined : new Glob(name)));
  return { ignores, onlyFolders: line.endsWith("/"), anchored, segments };
}

/** `used` holds every number of names that the segments so far can have matched. */
function matchesPath(segments: readonly Segment[], names: readonly string[]): boolean {
  let used = [0];
  for (const segment of segments) {
    const [fewest = 0] = used;
    used = segment
      ? used.filter((count) => count < names.length && segment.matches(names[count] ?? "")).map((count) => count + 1)
      : names.slice(fewest).map((_, more) => fewest + more);
    if (!used.length) return false;
  }
  return used.includes(names.length);
}
