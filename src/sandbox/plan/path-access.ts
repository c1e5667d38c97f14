import type { FileAccess } from "../../effects/effect.ts";
import { sanitize } from "../../effects/placeholders.ts";
import { isChange, type Opening } from "../../engine/confined-line.ts";
import { joinPath } from "../../paths/notation.ts";
import type { PathContext } from "../../paths/path-context.ts";
import type { Policy } from "../../policy/policy.ts";
import { type Direction, isSpecific, type RuleResult } from "../../policy/rule.ts";
import { UNNAMED_FILE } from "../../policy/surfaces/files.ts";
import type { AccessLevel } from "./access-map.ts";
import { type GitPaths, withDotGit } from "./git.ts";
import type { Area, ScanRoots } from "./roots.ts";

export interface PathAccess {
  readonly access: AccessLevel;
  /** The `write` tool could not create the path without a prompt, or the path runs later. */
  readonly isProtected: boolean;
  /** It is in `@runs-later`, or is one of the gate's own files. */
  readonly runsLater: boolean;
  /** A deny that is no class and no catch-all matches reading it. */
  readonly isDeniedByName: boolean;
}

/** What the policy lets a confined command do with a path. A folder counts as a file in it that no rule names. */
export type AccessLookup = (path: string, isFolder: boolean, area: Area) => PathAccess;

/** What an opening changes about a path. */
interface Exception {
  answers(result: RuleResult, direction: Direction): boolean;
  /** It may be written in an area that would need a rule for that, and even if it runs later. */
  readonly anyArea?: boolean;
  readonly evenIfRunsLater?: boolean;
}

const NO_EXCEPTION: Exception = { answers: () => false };
const EXPECTED: Exception = { answers: ({ rule }) => rule.pattern?.pathClass === "runs-later", evenIfRunsLater: true };
const MAX_CACHED = 100_000;

/** The policy's answers about paths, for as long as the rules stay the same. */
export class PathRules {
  readonly #policy: Policy;
  readonly #paths: PathContext;
  readonly #git: GitPaths;
  readonly #cache = new Map<string, PathAccess>();

  constructor(policy: Policy, paths: PathContext, git: GitPaths) {
    this.#policy = policy;
    this.#paths = paths;
    this.#git = git;
  }

  lookupWith(openings: readonly Opening[], roots: ScanRoots, isExpected: (real: string) => boolean): AccessLookup {
    const byPath = new Map<string, Opening[]>();
    for (const one of openings.filter(opensAnything))
      byPath.set(one.file.location.real, [...(byPath.get(one.file.location.real) ?? []), one]);
    return (path, isFolder, area) => {
      const file = isFolder ? joinPath(path, UNNAMED_FILE) : path;
      const usual = this.#cached(file, area);
      if (usual.runsLater && isExpected(path)) return { ...this.#match(file, area, EXPECTED), runsLater: false };
      if (usual.access === "write" || !byPath.size) return usual;
      const around = this.#paths.foldersAround(path).flatMap((folder) => byPath.get(folder) ?? []);
      if (!around.length) return usual;
      const exact = around.filter((one) => one.file.location.real === file);
      const exception = exact.length ? forFile(exact) : forFolder(around, (real) => roots.areaOf(real) === area);
      return { ...usual, access: this.#match(file, area, exception).access };
    };
  }

  #cached(file: string, area: Area): PathAccess {
    const key = `${area.needsRuleToWrite}${area.isEssential}${file}`;
    if (this.#cache.size > MAX_CACHED) this.#cache.clear();
    const result = this.#cache.get(key) ?? this.#match(file, area, NO_EXCEPTION);
    this.#cache.set(key, result);
    return result;
  }

  #match(real: string, area: Area, exception: Exception): PathAccess {
    const file = sanitize(withDotGit(this.#git, real));
    const location = this.#paths.locateResolved(file, file, file, "file");
    const write: FileAccess = { kind: "file", cause: { text: "" }, access: "write", by: "redirection", location };
    const standing = (effect: FileAccess, direction: Direction): RuleResult[] =>
      this.#policy.match(effect).filter((result) => {
        const isAnswered = result.action === "ask" && !result.rule.guard && exception.answers(result, direction);
        return !isAnswered && !this.#isAboutOwnRepository(result, real);
      });
    const writes = standing(write, "write");
    const reads = standing({ ...write, access: "read", by: "program" }, "read");
    const runsLater =
      this.#policy.pathMatcher.runsLater(write) ||
      writes.some(({ rule }) => rule.guard === "own-files") ||
      this.#git.runLater.some((other) => this.#paths.contains(other, real));
    const isProtected = writes.some(({ action }) => action !== "allow") || (runsLater && !exception.evenIfRunsLater);
    const isWritable =
      !isProtected && (!area.needsRuleToWrite || exception.anyArea || writes.some(isSpecificExternalRule));
    const ifReadable = isWritable ? "write" : "read";
    const access = reads.some((result) => forbidsReading(result, area)) ? "none" : ifReadable;
    return { access, isProtected, runsLater, isDeniedByName: reads.some(deniesByName) };
  }

  /**
   * The project's repository is not outside the project, wherever it lies. But from a subfolder, git must see the whole
   * work tree, or it would commit what is hidden as deleted.
   */
  #isAboutOwnRepository({ surface, rule, action }: RuleResult, real: string): boolean {
    const { folder, top } = this.#git;
    if (surface !== "external_directory" || isSpecific(rule) || !folder) return false;
    return this.#paths.contains(folder, real) && (action === "ask" || top === this.#paths.realCwd);
  }
}

/** A yes to listing names shows no content. A folder is only opened by an answer. */
const opensAnything = ({ file, answered }: Opening): boolean =>
  file.access !== "list" && (answered.length > 0 || (isChange(file) && file.location.found !== "folder"));

/** A mount that can be written can also be read. */
function forFile(openings: readonly Opening[]): Exception {
  const writes = openings.some(({ file }) => isChange(file));
  return { answers: (_, direction) => writes || direction === "read", anyArea: writes, evenIfRunsLater: writes };
}

/** Only the asks that were answered are lifted, so a secret in an approved folder stays hidden. */
function forFolder(openings: readonly Opening[], isInSameArea: (real: string) => boolean): Exception {
  const answered = openings.flatMap((opening) => opening.answered);
  return {
    answers: (result, direction) => answered.some((one) => one.rule === result.rule && one.direction === direction),
    anyArea: openings.some(
      ({ file: { location }, answered: own }) =>
        location.real !== "/" && isInSameArea(location.real) && own.some(({ direction }) => direction === "write"),
    ),
  };
}

const forbidsReading = ({ action, rule }: RuleResult, { isEssential }: Area): boolean =>
  isSpecific(rule) ? action !== "allow" : action === "deny" && !isEssential;

const deniesByName = ({ action, rule }: RuleResult): boolean =>
  action === "deny" && isSpecific(rule) && !rule.pattern?.pathClass;

const isSpecificExternalRule = ({ surface, rule }: RuleResult): boolean =>
  surface === "external_directory" && isSpecific(rule);
