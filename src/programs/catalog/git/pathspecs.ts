import { posix } from "node:path";
import type { Access, LineFacts, Skip, TreeFilter } from "../../../effects/effect.ts";
import { UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import type { Listing } from "../../actions.ts";
import type { Arguments, ProgramActions } from "../../spec.ts";
import { ANY_VERSION, type Comparison } from "./comparisons.ts";
import { isPattern, type Pathspec, pathspecIn, rootOf, selectorOf } from "./pathspec-syntax.ts";
import { PATH_VARIABLES } from "./repository.ts";
import { skipsOnLine } from "./same-line.ts";

/** What a subcommand does with the files that its pathspecs select. */
export interface PathspecUse {
  readonly access: Access;
  readonly skips?: readonly Skip[];
  /** What it applies to without a pathspec. */
  readonly defaultsTo?: "folder" | "repository";
  readonly comparison?: Comparison;
  /** It prints an object such as `HEAD:src` by itself, and not the files in it. */
  readonly showsObjects?: boolean;
  /** How to leave a file out, if a pathspec cannot do that. */
  readonly exclusionHint?: string;
}

/** The operands before the pathspecs. */
interface Leading {
  readonly revisions?: readonly string[];
  readonly maybePaths?: readonly string[];
  /** There is no `--`, so git takes a word for a path if there is such a file. */
  readonly undecided?: boolean;
}

export const NAMES_ONLY: PathspecUse = { access: "list" };
export const trackedFiles = (access: Access): PathspecUse => ({ access, skips: ["untracked"] });
export const changedFiles = (access: Access): PathspecUse => ({ access, skips: ["untracked", "unchanged"] });
export const comparedFiles = (comparison: Comparison, access: Access = "read"): PathspecUse => ({
  ...changedFiles(access),
  defaultsTo: "repository",
  comparison,
});

/** `:/text` may also be the commit whose message matches that regular expression. */
export const mustBePathspec = (word: string): boolean => /^:(?:[!^(]|\/$|\/![^!-])|^(?!:\/).*[*?[]/.test(word);

/** Records the access to the files that pathspecs select, and returns those files. */
export function recordPathspecs(
  actions: ProgramActions,
  given: PathspecUse,
  words: readonly string[],
  leading: Leading = {},
): Listing[] {
  const { maybePaths = [] } = leading;
  // We do not know what another repository or index tracks.
  const isMoved = actions.assignments.some((one) => PATH_VARIABLES.includes(one.split("=", 1)[0] ?? ""));
  const use = isMoved ? { ...given, skips: [], comparison: undefined } : given;
  const specs = [...maybePaths, ...words].map((word) => pathspecIn(word, actions.assignments));
  const exclusions = specs.filter(({ excludes }) => excludes);
  const treeOf = (spec: Pathspec, unless?: readonly string[]): TreeFilter =>
    treeFor(spec, exclusions, use, leading, unless);
  const listings = specs.flatMap((spec, index) =>
    spec.excludes ? [] : [record(spec, treeOf(spec), use, actions, { guessed: index < maybePaths.length })],
  );
  const names = maybePaths.filter((_, index) => !specs[index]?.excludes);
  // Exclusions alone leave out files from all that there are.
  const scope = use.defaultsTo ?? (exclusions.length && use.access !== "list" ? "repository" : undefined);
  if (!scope || listings.length > names.length || names.some(mustBePathspec)) return listings;
  const all = { ...pathspecIn(".", []), fromTop: scope === "repository" };
  const tree = { ...treeOf(all, names), needsIndex: scope === "repository" };
  if (!names.length) return [record(all, tree, use, actions, { implied: true })];
  if (use.access !== "list") actions.file(use.access, ".", { implied: true, listing: { ...tree, keepsLinks: true } });
  return listings;
}

function record(
  spec: Pathspec,
  tree: TreeFilter,
  { access }: PathspecUse,
  actions: ProgramActions,
  details: { guessed?: boolean; implied?: boolean },
): Listing {
  const root = rootOf(spec);
  // Git changes the files in the working folder, and never that folder itself.
  const contentsOnly = isPattern(spec) || (root === "." && (access !== "read" || spec.fromTop));
  const extent = contentsOnly ? { listing: { ...tree, keepsLinks: true } } : { tree };
  const fromRepositoryTop = spec.fromTop && root !== ".";
  actions.file(access, root, { ...details, fromRepositoryTop, ...(access === "list" ? {} : extent) });
  if (!fromRepositoryTop) return { root, tree, omitsRoot: root === "." };
  return { root: ".", tree: { skips: tree.skips, onlyFiles: true, wholeRepository: true }, omitsRoot: true };
}

/** If one of the words in `unless` is a file, git takes them for pathspecs, and this tree is not reached. */
function treeFor(
  spec: Pathspec,
  exclusions: readonly Pathspec[],
  { access, skips = [], comparison, exclusionHint }: PathspecUse,
  { revisions = [], undecided }: Leading,
  unless: readonly string[] = [],
): TreeFilter {
  const wholeRepository = spec.fromTop && rootOf(spec) === ".";
  const inHistory = (line: LineFacts, skipped: readonly Skip[]): TreeFilter => {
    const history = comparison?.(
      revisions.filter((word) => !undecided || !line.exists(word)),
      line,
    );
    return history ? { history } : { history: ANY_VERSION, skips: skipped.filter((skip) => skip !== "unchanged") };
  };
  const refine = (line: LineFacts, root: string, named: string): TreeFilter => {
    if (unless.some(line.exists)) return { skips: [], selects: () => false, descendsInto: () => false };
    const subfolder = posix.relative(root, named);
    const fromTop = subfolder && {
      selects: selectorOf(spec, exclusions, subfolder),
      exclusionHint: exclusionHint ?? "':/!*%'",
    };
    const skipped = skipsOnLine(access, skips, line);
    return { ...fromTop, skips: skipped, ...(comparison && inHistory(line, skipped)) };
  };
  const selects = selectorOf(spec, exclusions, wholeRepository ? "" : undefined);
  const usesIndex = skips.length > 0;
  return {
    selects,
    onlyFiles: true,
    skips,
    usesIndex,
    wholeRepository,
    refine,
    exclusionHint: exclusionHint ?? "':!*%'",
  };
}

/** For a subcommand whose operands are all pathspecs. Pathspecs that come from a file are unknown. */
export function recordOperands(args: Arguments, actions: ProgramActions, use: PathspecUse): Listing[] {
  return recordPathspecs(actions, use, [...args.operands, ...pathspecsFromFile(args)]);
}

export const pathspecsFromFile = (args: Arguments): string[] =>
  args.has("--pathspec-from-file") ? [UNKNOWN_TEXT] : [];

export const PATHSPEC_FILE = { "--pathspec-from-file": "read" } as const;

/** Whether an option that makes a command safer surely holds. An unlisted one, like `--no-dry-run`, may undo it. */
export const certainlyHas = (args: Arguments, names: string): boolean =>
  args.has(names) && args.options.every(({ spec }) => spec);

/** The path in `rev:path`, `:path` or `:2:path`. A colon within braces belongs to the revision. */
export function pathInObject(word: string): string | undefined {
  if (/^:[/!^(]/.test(word)) return undefined;
  const [revision] = /^:[0-3]:|^(?:[^:{]|\{[^{}]*\})*:/.exec(word) ?? [];
  return revision === undefined ? undefined : word.slice(revision.length);
}
