// Rewrites the paths among a command's arguments into the spelling that a rule uses.
import { posix } from "node:path";
import { asOneWord, isKnown, startsUnknown, UNKNOWN_NAME } from "../../effects/placeholders.ts";
import { joinPath, relativeTo } from "../../paths/notation.ts";
import { MAX_PATH_LENGTH, type PathContext } from "../../paths/path-context.ts";
import { memoise, once } from "../../util/memoise.ts";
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
  /** The end of that text, after the last folder. */
  readonly name: string;
}

const HOME = /^(?:~|\$HOME|\$\{HOME\})(?=[/*]|$)/;

export function pathReadings(words: readonly string[], uses: () => readonly PathUse[], paths: PathContext): Readings {
  const parsed = once(() => argumentsOf(words, uses(), paths));
  return (pattern, match, base = paths.cwd) => {
    const rulePaths = pathsInPattern(pattern).filter(({ name }) =>
      parsed().some(({ target }) => mayHaveName(target, name)),
    );
    if (!rulePaths.length) return [];
    const spellers = rulePaths.map((rulePath) => spellerFor(rulePath, base, paths, match));
    const spelt = parsed().map(({ target }) => target && firstSpelling(target, spellers));
    return spelt.some(Boolean) ? readingsOf(parsed(), spelt) : [];
  };
}

/** A quick test, because any word of a rule may be a relative path and few are. */
const mayHaveName = (target: Target | undefined, name: string): boolean =>
  target?.forms.some((form) => form.includes(name) || !isKnown(form)) ?? false;

const MAX_BLANKS_IN_PATH = 4;

const pathsInPattern = memoise((pattern: string): RulePath[] => {
  const all = wordsOfPattern(pattern);
  const words = all.length === 1 && pattern.startsWith("*") ? all : all.slice(1);
  // A blank may be part of an absolute path.
  const longer = words.flatMap((word, start) =>
    /^[/~$][^*]*$/.test(word)
      ? words
          .slice(start + 1, start + 1 + MAX_BLANKS_IN_PATH)
          .map((_, more) => words.slice(start, start + more + 2).join(" "))
      : [],
  );
  return [...words, ...longer].flatMap(pathIn);
});

function pathIn(word: string): RulePath[] {
  const pattern = word.replace(/^[\w*-]+=|^\*+(?=[/~$])|^@/, "").replace(/(?<=..):.*/, "");
  const [start = ""] = pattern.split(/[*?]/, 1);
  // `./*` and `.*` name no path in particular.
  const namesNothing = !start || start.startsWith("-") || (start !== pattern && /^\.[./]*$/.test(start));
  const name = start.replace(HOME, "").replace(/^.*\/|^\.$/s, "");
  return namesNothing ? [] : [{ pattern, start, name }];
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
  const written = paths.normalise(absolute);
  // The disk cannot be asked about a path this deep, and trying it for thousands takes many seconds.
  if (written.length > MAX_PATH_LENGTH) return { use, forms: [written], isFolder: false };
  const found = paths.fileOrFolder(absolute);
  if (use.guessed && !found && !/[./]/.test(use.path)) return undefined;
  // Deleting a link leaves its target alone.
  const real = use.access === "delete" ? paths.withRealParent(absolute) : paths.real(absolute);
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
  const matches = (text: string | undefined): boolean => text !== undefined && match(pattern, text) !== "no";
  const coversProject = match(pattern, spell(joinPath(paths.cwd, UNKNOWN_NAME)) ?? "") === "yes";
  const coversFolder = match(pattern, joinPath(writtenFolder, UNKNOWN_NAME)) === "yes";
  const isAbsolute = home !== undefined || paths.notation.root(paths.notation.standard(start)) !== "";
  const isSweeping = isAbsolute && (coversProject || coversFolder) && isVital(folder, coversProject, paths);
  return (path, isFolder) => {
    if (isSweeping && !isEntryOf(folders, path, paths)) return undefined;
    const spelling = spell(path) ?? (isAbsolute && !isKnown(path) ? path : undefined);
    // As `.`, the project itself would match a rule about dotfiles.
    if (spelling === undefined || (spelling === "." && pattern !== ".")) return undefined;
    return [spelling, ...(isFolder ? [joinPath(spelling, "")] : [])].find(matches);
  };
}

/** The root, the home folder, one between them, or a system folder such as `/var` if the project lies in it. */
function isVital(folder: string, holdsProject: boolean, paths: PathContext): boolean {
  const top = paths.parent(folder);
  const isSystemFolder = paths.parent(top) === top && holdsProject && folder !== paths.cwd;
  return isSystemFolder || paths.contains(folder, paths.home);
}

/**
 * `rm -rf /*` and `rm -rf ~/*` are written against wiping the machine, and not against every relative path. So such a
 * rule binds only the folder and its own entries, except the entry that holds the project.
 */
const isEntryOf = (folders: readonly string[], path: string, paths: PathContext): boolean =>
  !startsUnknown(path) &&
  (folders.includes(path) || folders.includes(paths.parent(path))) &&
  ![paths.cwd, paths.realCwd].some((project) => paths.contains(path, project) && !folders.includes(path));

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
