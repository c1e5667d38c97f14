// Rewrites the paths among a command's arguments into the spelling that a rule uses.
import { posix } from "node:path";
import { asOneWord, isKnown, startsUnknown, UNKNOWN_NAME } from "../../effects/placeholders.ts";
import { joinPath, relativeTo } from "../../paths/notation.ts";
import type { PathContext } from "../../paths/path-context.ts";
import { once } from "../../util/memoise.ts";
import type { FileUse } from "../actions.ts";
import { wordsOfPattern } from "./by-options.ts";
import type { Matcher, Reading, Readings } from "./hints.ts";

/** A path that a command names, and the folder that it starts from. */
export type PathUse = Pick<FileUse, "path" | "access" | "guessed" | "implied"> & { readonly from: string };

interface Target {
  readonly use: PathUse;
  /** Its absolute forms, with and without links resolved. */
  readonly forms: readonly string[];
  readonly isFolder: boolean;
}

/** An argument as its path and what surrounds that, as in `--file=PATH`, `-fPATH`, `@PATH` and `PATH:/app`. */
interface Argument {
  readonly word: string;
  readonly before?: string;
  readonly after?: string;
  readonly target?: Target;
}

/** A word of a pattern that may name a path. */
interface RulePath {
  readonly pattern: string;
  /** The text before its first wildcard. */
  readonly start: string;
}

const HOME = /^(?:~|\$HOME|\$\{HOME\})(?=[/*]|$)/;

export function pathReadings(words: readonly string[], uses: () => readonly PathUse[], paths: PathContext): Readings {
  const parsed = once(() => argumentsOf(words, uses(), paths));
  return (pattern, match, base = paths.cwd) => {
    const rulePaths = wordsOfPattern(pattern)
      .slice(1)
      .concat(/^\*[^ ]*$/.test(pattern) ? [pattern] : [])
      .flatMap(pathIn);
    if (!rulePaths.length) return [];
    const spellers = once(() => rulePaths.map((rulePath) => spellerFor(rulePath, base, paths, match)));
    const spelt = parsed().map(({ target }) => target && firstSpelling(target, spellers()));
    return spelt.some(Boolean) ? readingsOf(parsed(), spelt) : [];
  };
}

function pathIn(word: string): RulePath[] {
  const pattern = word.replace(/^[\w*-]+=|^\*+(?=[/~$])|^@/, "").replace(/(?<=..):.*/, "");
  const [start = ""] = pattern.split(/[*?]/, 1);
  // `./*` and `.*` name no path in particular.
  const namesNothing = !start || start.startsWith("-") || (start !== pattern && /^\.[./]*$/.test(start));
  return namesNothing ? [] : [{ pattern, start }];
}

function argumentsOf(words: readonly string[], uses: readonly PathUse[], paths: PathContext): Argument[] {
  const byPath = new Map(uses.filter(({ implied }) => !implied).map((use) => [use.path, use]));
  const written = words.map((word): Argument => {
    const [, before = "", path = "", after = ""] = byPath.has(word)
      ? ["", "", word]
      : (/^([\w-]+=@?|-\w|@|)([^:]*)(.*)$/s.exec(word) ?? []);
    const use = byPath.get(path);
    return { word, before, after, target: use && targetOf(use, paths) };
  });
  const implied = uses.find((use) => use.implied);
  return implied ? [...written, { word: "", target: targetOf(implied, paths) }] : written;
}

function targetOf(use: PathUse, paths: PathContext): Target | undefined {
  if (startsUnknown(use.path)) return undefined;
  const absolute = paths.absolute(use.path, use.from);
  if (!isKnown(absolute)) {
    const form = asOneWord(posix.normalize(absolute));
    return use.guessed && !/[./]/.test(use.path) ? undefined : { use, forms: [form], isFolder: false };
  }
  const found = paths.fileOrFolder(absolute);
  if (use.guessed && !found && !/[./]/.test(use.path)) return undefined;
  const written = paths.normalise(absolute);
  // Deleting a link leaves its target alone.
  const deletesLink = use.access === "delete" && !/\/\.{0,2}$/.test(absolute);
  const real = deletesLink ? paths.withRealParent(absolute) : paths.real(absolute);
  return { use, forms: [...new Set([written, real])], isFolder: found === "folder" };
}

/** Returns an absolute path as a rule would write it, if that might match. */
type Speller = (path: string, isFolder: boolean) => string | undefined;

function firstSpelling({ forms, isFolder }: Target, spellers: readonly Speller[]): string | undefined {
  for (const spell of spellers) {
    for (const form of forms) {
      const spelling = spell(form, isFolder);
      if (spelling) return spelling;
    }
  }
  return undefined;
}

function spellerFor({ pattern, start }: RulePath, base: string, paths: PathContext, match: Matcher): Speller {
  const [home] = HOME.exec(pattern) ?? [];
  const writtenFolder = start === home ? home : start.slice(0, start.lastIndexOf("/") + 1);
  const folder = paths.normalise(paths.absolute(writtenFolder.replace(HOME, () => paths.home) || ".", base));
  const folders = [...new Set([folder, paths.real(folder)])];
  const spell = (path: string): string | undefined => {
    const [rest] = folders.flatMap((one) => relativeTo(one, path, paths.notation) ?? []);
    if (rest === undefined) return undefined;
    if (rest === ".") return writtenFolder.replace(/(?<=.)\/$/, "") || ".";
    return writtenFolder ? joinPath(writtenFolder, rest) : rest;
  };
  const coversProject = match(pattern, spell(joinPath(paths.cwd, UNKNOWN_NAME)) ?? "") === "yes";
  const exempt = coversProject ? unmeantFolders(folder, paths) : [];
  const isAbsolute = home !== undefined || paths.notation.root(paths.notation.standard(start)) !== "";
  return (path, isFolder) => {
    if (startsUnknown(path)) return isAbsolute && !coversProject && match(pattern, path) !== "no" ? path : undefined;
    const spelling = exempt.some((one) => paths.contains(one, path)) ? undefined : spell(path);
    // As `.`, the project itself would match a rule about dotfiles.
    if (spelling === undefined || (spelling === "." && pattern !== ".")) return undefined;
    return [spelling, ...(isFolder ? [joinPath(spelling, "")] : [])].find((text) => match(pattern, text) !== "no");
  };
}

/**
 * `rm -rf /*` and `rm -rf ~/*` are written against wiping the machine, and not against every path in a project that
 * happens to lie there. So such a rule leaves out the folder beneath its own that holds the project.
 */
function unmeantFolders(folder: string, paths: PathContext): string[] {
  const top = paths.parent(folder);
  if (!paths.contains(folder, paths.home) && paths.parent(top) !== top) return [];
  const real = paths.real(folder);
  return [...paths.foldersAround(paths.cwd), ...paths.foldersAround(paths.realCwd)].filter((one) =>
    [folder, real].some((parent) => one !== parent && paths.parent(one) === parent),
  );
}

/** The second reading leaves out the other paths that are treated alike, so that `rm /a/*` binds `rm b /a/c`. */
function readingsOf(args: readonly Argument[], spelt: readonly (string | undefined)[]): Reading[] {
  const all = args.map(({ word, before = "", after = "" }, index) =>
    spelt[index] ? before + spelt[index] + after : word,
  );
  const accesses = new Set(args.map(({ target }, index) => spelt[index] && target?.use.access));
  const isLeftOut = ({ target, before }: Argument, index: number): boolean =>
    target !== undefined && !spelt[index] && !before && !target.use.guessed && accesses.has(target.use.access);
  const fewer = all.filter((_, index) => !isLeftOut(args[index] as Argument, index));
  return [all, ...(fewer.length < all.length ? [fewer] : [])].map((words) => ({
    words: words.filter(Boolean),
    certain: true,
  }));
}
