import type { Cause } from "../../effects/effect.ts";
import { isKnown, isKnownButNumbers, sanitize, UNKNOWN_NAME } from "../../effects/placeholders.ts";
import { joinPath } from "../../paths/notation.ts";
import { MAX_PATH_LENGTH, type PathContext } from "../../paths/path-context.ts";
import { Glob, hasWildcard } from "../../text/glob.ts";
import { workIn } from "../folders.ts";
import { MAX_GLOB_ENTRIES, STEPS_PER_FILE } from "../limits.ts";
import type { Line } from "../line.ts";
import type { Shell } from "../shell.ts";
import { matchesEveryName } from "../sweeps.ts";
import type { Walk } from "../walk.ts";
import type { Field } from "./pieces.ts";

/** More matches than this are judged as one listing, and not word by word. */
const MAX_WORDS = 100;

const unescaped = (pattern: string): string => pattern.replace(/\\(.)/gs, "$1");

/** Expands a glob on disk. */
export function expandGlob(walk: Walk, shell: Shell, { text, pattern }: Field, cause: Cause): string[] {
  if (pattern === undefined || !hasWildcard(pattern) || shell.has("noglob") || walk.indirect?.source === "code")
    return [text];
  const { paths } = walk.line;
  const segments = pattern.split("/");
  const fixed = segments.findIndex(hasWildcard);
  if (fixed < 0) return [text];
  const start = fixed ? `${unescaped(segments.slice(0, fixed).join("/"))}/` : "";
  const root = paths.absolute(start || ".", shell.cwd);
  const vague = [
    start +
      segments
        .slice(fixed)
        .map((part) => (hasWildcard(part) ? vagueName(part) : unescaped(part)))
        .join("/"),
  ];
  if (
    !isKnownButNumbers(root) ||
    !isKnown(segments.slice(fixed).join("")) ||
    shell.has("unknown") ||
    pattern.length > MAX_PATH_LENGTH
  )
    return vague;
  if (paths.find(root) === "folder") workIn(walk, root, "list", cause);

  const search = new Search(paths, shell, root);
  const matches = search.matches(segments.slice(fixed));
  walk.line.spend(STEPS_PER_FILE + (search.seen >> 1));
  let words = shell.has("nullglob") ? [] : [text];
  if (search.seen > MAX_GLOB_ENTRIES) words = vague;
  else if (matches.length) words = wordsFor(walk.line, search, matches, start, `${pattern} ${shell.options}`);
  if (matchesEveryName(segments.slice(fixed).join("/").replace(/\/$/, ""))) {
    walk.line.sweeps.expanded(
      root,
      words.map((word) => paths.absolute(word, shell.cwd)),
    );
  }
  return words;
}

function wordsFor(line: Line, search: Search, matches: string[], start: string, identity: string): string[] {
  if (matches.length <= MAX_WORDS || matches.some((match) => /^-|\.\.\/|\/$/.test(match)) || search.throughLinks) {
    return matches.sort().map((match) => start + sanitize(match));
  }
  const names = new Set(matches);
  const folders = new Set(
    matches.flatMap((match) => [...match.matchAll(/\//g)].map(({ index }) => match.slice(0, index))),
  );
  const tree = {
    selects: ({ path }: { path: string }) => names.has(path),
    descendsInto: ({ path }: { path: string }) => folders.has(path),
  };
  return [start + line.list(line.paths.real(search.root), tree, `${matches.length} ${identity}`)];
}

const vagueName = (segment: string): string =>
  UNKNOWN_NAME + unescaped(/[^*?\]]*$/.exec(segment.slice(-256))?.[0] ?? "");

class Search {
  seen = 0;
  /** A walk of the folder would not come upon the matches. */
  throughLinks = false;
  readonly root: string;
  readonly #paths: PathContext;
  readonly #shell: Shell;

  constructor(paths: PathContext, shell: Shell, root: string) {
    this.#paths = paths;
    this.#shell = shell;
    this.root = root;
  }

  matches(segments: readonly string[]): string[] {
    let matched = [""];
    for (const [index, segment] of segments.entries()) {
      const last = index === segments.length - 1;
      matched = matched.flatMap((folder) => this.#step(folder, segment, last));
    }
    return matched.filter(Boolean);
  }

  /** Paths that are not the last step end in `/`. */
  #step(folder: string, segment: string, last: boolean): string[] {
    const end = last ? "" : "/";
    if (segment === "**" && this.#shell.has("globstar")) return this.#everything(folder, last);
    if (!hasWildcard(segment)) {
      const path = folder + unescaped(segment);
      const found = this.#paths.find(joinPath(this.root, path));
      return found === "folder" || (found && last && segment) ? [path + end] : [];
    }
    const glob = new Glob(segment, { ignoreCase: this.#shell.has("nocaseglob") });
    const dotted = /^\\?\./.test(segment);
    // Dash, and bash before version 5.2, let such a pattern match the folder and its parent.
    const dots =
      dotted && (!last || this.#shell.dialect === "sh") ? [".", ".."].filter((name) => glob.matches(name)) : [];
    const entries = this.#entries(folder, dotted).filter(
      ({ name, kind }) => (last || kind !== "file") && glob.matches(name),
    );
    this.throughLinks ||=
      !last && entries.some(({ kind, name }) => kind === "link" || name === "node_modules" || name === ".git");
    return [...dots, ...entries.map(({ name }) => name)].map((name) => folder + name + end);
  }

  #everything(start: string, last: boolean): string[] {
    const folders = [start];
    const files: string[] = [];
    for (const folder of folders) {
      for (const { name, kind } of this.#entries(folder, false)) {
        if (kind === "folder") folders.push(`${folder}${name}/`);
        files.push(folder + name);
      }
    }
    return last ? files : folders;
  }

  #entries(folder: string, dotted: boolean): { name: string; kind: string }[] {
    const entries = [];
    const hidden = dotted || this.#shell.has("dotglob");
    for (const entry of this.seen > MAX_GLOB_ENTRIES
      ? []
      : this.#paths.entries(this.#paths.real(joinPath(this.root, folder)))) {
      if (++this.seen > MAX_GLOB_ENTRIES) break;
      if (hidden || !entry.name.startsWith(".")) entries.push(entry);
    }
    return entries;
  }
}
