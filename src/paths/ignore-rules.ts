import { Glob } from "../text/glob.ts";

/** A name's pattern, or nothing for `**`, which passes any number of folders. */
type Segment = Glob | undefined;

interface Line {
  readonly ignores: boolean;
  readonly onlyFolders: boolean;
  /** Without a slash, it is held against the last name alone. */
  readonly anchored: boolean;
  readonly segments: readonly Segment[];
}

/** The lines of one file in the syntax of `.gitignore`. The agent can write one, so none becomes a regular expression. */
export class IgnoreRules {
  readonly #forFolders: readonly Line[];
  readonly #forFiles: readonly Line[];

  constructor(text: string) {
    const lines = asBytes(text).split(/\r?\n/).map(trimmed);
    this.#forFolders = lines.filter((line) => line && !line.startsWith("#")).map(lineFrom);
    this.#forFiles = this.#forFolders.filter(({ onlyFolders }) => !onlyFolders);
  }

  /** What the last line that names the path says. A line about a folder above it does not count. */
  ignores(path: string, isFolder: boolean): boolean | undefined {
    const names = asBytes(path).split("/");
    return this.#last(isFolder, (line) => (line.anchored ? leadTo(line.segments, names) : endsIn(line, names)));
  }

  /** The same, for a reader that may get the folders of the path wrong: what it leaves out for sure. */
  ignoresName(name: string, isFolder: boolean): boolean | undefined {
    const names = [asBytes(name)];
    return this.#last(isFolder, (line) => endsIn(line, names) && !(line.anchored && line.ignores));
  }

  #last(isFolder: boolean, names: (line: Line) => boolean): boolean | undefined {
    return (isFolder ? this.#forFolders : this.#forFiles).findLast(names)?.ignores;
  }
}

const endsIn = ({ segments }: Line, names: readonly string[]): boolean =>
  segments.at(-1)?.matches(names.at(-1) ?? "") ?? true;

/** Git and ripgrep match bytes, so that `?` is not enough for an `é`. */
const asBytes = (text: string): string => Buffer.from(text).toString("latin1");

/** Spaces at the end are dropped, unless a backslash keeps one. */
function trimmed(line: string): string {
  let end = line.length;
  while (line[end - 1] === " " && line[end - 2] !== "\\") end--;
  return line.slice(0, end);
}

function lineFrom(line: string): Line {
  const ignores = !line.startsWith("!");
  // For ripgrep, braces are alternatives. To take in too much is the safe side.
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

/** Keeps every number of names that the segments so far may have used up. */
function leadTo(segments: readonly Segment[], names: readonly string[]): boolean {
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
