import type { Access, Skip, TreeEntry, TreeFilter } from "../../../effects/effect.ts";
import { isKnown, UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import { anyGlob, hasWildcard } from "../../../text/glob.ts";
import type { Listing } from "../../actions.ts";
import type { Arguments, ProgramActions } from "../../spec.ts";

/** What a subcommand does with the files that its pathspecs select. */
export interface PathspecUse {
  readonly access: Access;
  readonly skips?: readonly Skip[];
  /** Without a pathspec, it applies to the whole working folder. */
  readonly defaultsToAll?: boolean;
}

export const NAMES_ONLY: PathspecUse = { access: "list" };
export const trackedFiles = (access: Access): PathspecUse => ({ access, skips: ["untracked"] });

interface Pathspec {
  readonly pattern: string;
  readonly excludes: boolean;
  /** Magic such as `top` or `glob` changes what it matches, so it is not certain to leave a file out. */
  readonly hasMagic: boolean;
  readonly ignoreCase: boolean;
}

function pathspecIn(word: string, { assignments }: ProgramActions): Pathspec {
  const [prefix = "", long = "", short = ""] = /^:(?:\(([^)]*)\)|([/!^]*):?)/.exec(word) ?? [];
  const magic = long.split(",").filter(Boolean);
  const modes = assignments.filter((assignment) => /^GIT_[A-Z]+_PATHSPECS=/.test(assignment));
  const pattern = word.slice(prefix.length).replace(/^(?:\.\/)+/, "");
  return {
    pattern: pattern.replace(/(?<=.)\/$/, "") || ".",
    excludes: magic.includes("exclude") || /[!^]/.test(short),
    hasMagic: modes.length > 0 || short.includes("/") || magic.some((name) => name !== "exclude"),
    ignoreCase: magic.includes("icase") || modes.some((mode) => mode.startsWith("GIT_ICASE")),
  };
}

const leavesFolder = (path: string): boolean => /^\/|(?:^|\/)\.\.(?:\/|$)/.test(path) || !isKnown(path);
const isPattern = ({ pattern, ignoreCase }: Pathspec): boolean =>
  pattern !== "." && isKnown(pattern) && (ignoreCase || hasWildcard(pattern) || pattern.includes("\\"));

/** The folder before the first wildcard. */
function rootOf(spec: Pathspec): string {
  if (!isPattern(spec)) return spec.pattern;
  const fixed = spec.ignoreCase && !spec.pattern.startsWith("/") ? /^(?:\.\.\/)*/ : /^[^*?[\\]*/;
  const [start = ""] = fixed.exec(spec.pattern) ?? [];
  return start.slice(0, start.lastIndexOf("/") + 1).replace(/(?<=.)\/$/, "") || ".";
}

/** In a pathspec `*` also matches `/`, and a folder stands for all that is in it. */
function treeOf(spec: Pathspec, exclusions: readonly string[], skips: PathspecUse["skips"]): TreeFilter {
  const root = rootOf(spec);
  const wanted = spec.pattern.replaceAll("**/", "*");
  const selected = isPattern(spec) ? anyGlob(() => [wanted, `${wanted}/*`], spec) : () => true;
  const excluded = anyGlob(() =>
    exclusions
      .filter((pattern) => !leavesFolder(root) || pattern.startsWith(`${root}/`))
      .flatMap((pattern) => (hasWildcard(pattern) ? [pattern] : [pattern, `${pattern}/*`])),
  );
  const selects = ({ kind, path }: TreeEntry): boolean => {
    const full = root === "." ? path : `${root.replace(/\/$/, "")}/${path}`;
    return kind !== "folder" && selected(full) && !excluded(full);
  };
  return { selects, skips, exclusionHint: "':!*%'" };
}

/** Records the access to the files that pathspecs select, and returns those files. */
export function recordPathspecs(
  actions: ProgramActions,
  use: PathspecUse,
  words: readonly string[],
  maybeRevisions: readonly string[] = [],
): Listing[] {
  const specs = [...maybeRevisions, ...words].map((word, index) => ({
    ...pathspecIn(word, actions),
    guessed: index < maybeRevisions.length,
    implied: false,
  }));
  const exclusions = specs
    .filter(({ excludes, hasMagic, pattern }) => excludes && !hasMagic && isKnown(pattern))
    .map(({ pattern }) => pattern);
  const chosen = specs.filter(({ excludes }) => !excludes);
  if (!chosen.length && use.defaultsToAll) chosen.push({ ...pathspecIn(".", actions), guessed: false, implied: true });
  const { access, skips } = use;
  return chosen.map((spec) => {
    const { guessed, implied } = spec;
    const root = rootOf(spec);
    const tree = treeOf(spec, exclusions, skips);
    // Git changes the files in the working folder, and never that folder itself.
    const contentsOnly = isPattern(spec) || (root === "." && access !== "read");
    const extent = contentsOnly ? { listing: tree } : { tree };
    actions.file(access, root, { guessed, implied, ...(access === "list" ? {} : extent) });
    return { root, tree, omitsRoot: root === "." };
  });
}

/** For a subcommand whose operands are all pathspecs. Pathspecs that come from a file are unknown. */
export function recordOperands(args: Arguments, actions: ProgramActions, use: PathspecUse): Listing[] {
  return recordPathspecs(actions, use, [...args.operands, ...pathspecsFromFile(args)]);
}

export const pathspecsFromFile = (args: Arguments): string[] =>
  args.has("--pathspec-from-file") ? [UNKNOWN_TEXT] : [];

export const PATHSPEC_FILE = { "--pathspec-from-file": "read" } as const;

/** The path in `rev:path`, `:path` or `:2:path`. A colon within braces belongs to the revision. */
export function pathInObject(word: string): string | undefined {
  if (/^:[/!^(]/.test(word)) return undefined;
  const [revision] = /^:[0-3]:|^(?:[^:{]|\{[^{}]*\})*:/.exec(word) ?? [];
  return revision === undefined ? undefined : word.slice(revision.length);
}

export function readsObject(word: string, actions: ProgramActions): void {
  actions.file("read", pathInObject(word) ?? "");
}

/** The usual ways to write a revision. Any other word may be one too, if the repository has such a name. */
export const seemsRevision = (word: string): boolean =>
  /^(?:[A-Z_]*HEAD|main|master|develop|trunk|@|[\da-f\uFDD3]{7,64}|\uFDD3)$/.test(word) ||
  /^(?:origin|upstream|refs)\/|^v\d+\.\d|[\w@][~^]\d*$|@\{|\^\{|^\^|[^./]\.\.|^\.{2,3}[^./]/.test(word);

/** `[revision…] [--] [pathspec…]`. Without the dashes, only the repository could tell one from the other. */
export function recordRevisionsAndPaths(
  { operands, beforeDashes }: Pick<Arguments, "operands" | "beforeDashes">,
  actions: ProgramActions,
  use: PathspecUse,
): Listing[] {
  const leading = operands.slice(0, beforeDashes);
  for (const word of leading) readsObject(word, actions);
  if (beforeDashes !== undefined) return recordPathspecs(actions, use, operands.slice(beforeDashes));
  const others = leading.filter((word) => pathInObject(word) === undefined);
  // A file can be named `main`, so guess at it, but do not let a likely revision replace the default of all files.
  for (const word of others.filter(seemsRevision)) actions.guess(word, use.access);
  const maybeRevisions = others.filter((word) => !seemsRevision(word));
  return recordPathspecs(actions, use, [], maybeRevisions);
}

/** Whether an option that makes a command safer surely holds. An unlisted one, like `--no-dry-run`, may undo it. */
export const certainlyHas = (args: Arguments, names: string): boolean =>
  args.has(names) && args.options.every(({ spec }) => spec);
