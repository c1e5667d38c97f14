import { Glob } from "./glob.ts";
import { expandBraces, isPortable, widestName } from "./portable-globs.ts";

/** The pattern for one name, or `undefined` for `**`, which matches any number of folders. */
type Segment = Glob | undefined;

interface IgnoreLine {
  readonly ignores: boolean;
  readonly onlyFolders: boolean;
  /** The line has a slash, and so is matched against the whole path and not only its last name. */
  readonly anchored: boolean;
  readonly segments: readonly Segment[];
}

/**
 * Lines in the syntax of `.gitignore`. The agent can write them, so they never become regular expressions. Each answer
 * is true if the entry is certainly ignored, false if a `!` line may re-include it, and nothing otherwise.
 */
export class IgnoreRules {
  readonly #forFolders: readonly IgnoreLine[];
  readonly #forFiles: readonly IgnoreLine[];

  /** With `braces`, `{a,b}` stands for alternatives, as it does for ripgrep and fd but not for git. */
  constructor(lines: readonly string[], { braces }: { braces: boolean }) {
    this.#forFolders = lines
      .map(trimSpaces)
      .filter((line) => line && !line.startsWith("#"))
      .flatMap((line) => parseLine(line, braces));
    this.#forFiles = this.#forFolders.filter(({ onlyFolders }) => !onlyFolders);
  }

  /** The answer of the last line that matches the path itself. A line that matches a folder above it does not count. */
  ignores(path: string, isFolder: boolean): boolean | undefined {
    return this.#lastMatch(path, isFolder, (line, names) => !line.anchored || matchesPath(line.segments, names));
  }

  /** The same for the end of a path whose leading folders are not known. */
  ignoresEnding(ending: string, isFolder: boolean): boolean | undefined {
    return this.#lastMatch(
      ending,
      isFolder,
      ({ anchored, ignores, segments }, names) =>
        !anchored || !ignores || (segments[0] === undefined && matchesPath(segments, names)),
    );
  }

  /** The same for lines that the program may not read at all. */
  reincludes(name: string, isFolder: boolean): false | undefined {
    return this.#lastMatch(name, isFolder, ({ ignores }) => !ignores) === false ? false : undefined;
  }

  #lastMatch(
    path: string,
    isFolder: boolean,
    alsoMatches: (line: IgnoreLine, names: readonly string[]) => boolean,
  ): boolean | undefined {
    const names = asBytes(path).split("/");
    const name = names.at(-1) ?? "";
    return (isFolder ? this.#forFolders : this.#forFiles).findLast(
      (line) => (line.segments.at(-1)?.matches(name) ?? true) && alsoMatches(line, names),
    )?.ignores;
  }
}

/** Git and ripgrep match bytes, so one `?` does not match an `é`. */
const asBytes = (text: string): string => (/[^ -~]/.test(text) ? Buffer.from(text).toString("latin1") : text);

/** Spaces at the end are dropped, unless a backslash keeps one. */
function trimSpaces(line: string): string {
  let end = line.length;
  while (line[end - 1] === " " && line[end - 2] !== "\\") end--;
  return line.slice(0, end);
}

function parseLine(line: string, braces: boolean): IgnoreLine[] {
  const ignores = !line.startsWith("!");
  const onlyFolders = line.endsWith("/");
  const written = line.slice(ignores ? 0 : 1, onlyFolders ? -1 : undefined);
  return (braces ? expandBraces(written) : [written]).flatMap((pattern) => {
    if (isPortable(pattern)) return [{ ignores, onlyFolders, ...parsePattern(pattern, ignores) }];
    const widest = widestName(pattern.trimEnd().replace(/\/$/, ""));
    return ignores ? [] : [{ ignores, onlyFolders, ...parsePattern(widest, ignores) }];
  });
}

function parsePattern(pattern: string, ignores: boolean): Pick<IgnoreLine, "anchored" | "segments"> {
  const anchored = pattern.replace(/^\*\*\//, "").includes("/");
  const names = asBytes(pattern).replace(/^\//, "").split("/");
  // At the end, `**` is what lies in the folder, and not the folder itself.
  if (anchored && names.at(-1) === "**") names.push("*");
  // A setting or an option can make a program ignore letter case, and a `!` line then re-includes more.
  const segments = names
    .filter((name, index) => name !== "**" || names[index - 1] !== "**")
    .map((name) => (anchored && name === "**" ? undefined : new Glob(name, { ignoreCase: !ignores })));
  return { anchored, segments };
}

/** `used` holds every number of names that the segments so far can have matched. */
function matchesPath(segments: readonly Segment[], names: readonly string[]): boolean {
  let used = [0];
  for (const segment of segments) {
    const [fewest = 0] = used;
    used = segment
      ? used.filter((count) => count < names.length && segment.matches(names[count] ?? "")).map((count) => count + 1)
      : Array.from({ length: names.length - fewest + 1 }, (_, more) => fewest + more);
    if (!used.length) return false;
  }
  return used.includes(names.length);
}
