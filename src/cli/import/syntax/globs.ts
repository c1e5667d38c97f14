// Globs as in `.gitignore`: `*` stays within one name, `**` crosses folders, and a folder stands for all that is in it.
import { expand } from "brace-expansion";
import type { SourceRule } from "../rule-list.ts";

const MAX_SPELLINGS = 32;
const CROSSES_FOLDERS = "A wildcard also matches across folders here.";

/** A name without a slash stands for that name at any depth of the project, if `anyDepth` is set. */
interface Reading {
  readonly anyDepth?: boolean;
}

export const isOutsideProject = (path: string): boolean => /^(?:[/~]|\.\.(?:\/|$)|\$HOME\b|[A-Za-z]:)/.test(path);

/** Our patterns for a glob. They match no less for an ask or a deny, and no more for an allow. */
export function patternsOfGlob(rule: SourceRule, glob: string, reading: Reading = {}): string[] {
  const tidied = glob.replace(/\/{2,}/g, "/").replace(/(?<=^|\/)(?:\*\*\/)+(?=\*\*(?:\/|$))/g, "");
  const spellings = [...withoutSets(tidied), ...(rule.allows ? [] : otherReadings(rule, tidied))];
  if (spellings.some((one) => /\\[*?]/.test(one)) && !rule.widen("Its * or ? cannot be escaped here.")) return [];
  const paths = spellings.map((one) => pathOf(one.replace(/\\(.)/gs, "$1"), reading));
  if (paths.some(crossesFolders) && !rule.widen(CROSSES_FOLDERS)) return [];
  const names = paths.flatMap((path) => (rule.allows ? withAndWithoutFolders(path) : path)).map(tidy);
  const onlyContents = rule.allows && /[^.]\/\*\*$/.test(tidied);
  return [...new Set(names.flatMap((name) => (onlyContents ? contentsOf(name) : withContents(name))))];
}

/** One glob for each letter of a set such as `[ab]`. */
function withoutSets(glob: string): string[] {
  let spellings = [""];
  for (const [index, part] of glob.split(/(?<!\\)\[(\]?[^\]/]*)\]/).entries()) {
    const letters = index % 2 ? lettersOf(part) : [part];
    const choices = letters && spellings.length * letters.length <= MAX_SPELLINGS ? letters : ["?"];
    spellings = spellings.flatMap((start) => choices.map((choice) => start + choice));
  }
  return spellings;
}

/** The author of an ask or a deny meant a list by braces, and may have meant a folder's name by `app/[id]`. */
function otherReadings(rule: SourceRule, glob: string): string[] {
  const named = /(?:^|\/)\[[\w.]+\](?:\/|$)/.test(glob) ? [glob] : [];
  if (!/\{.*,.*\}/.test(glob)) return named;
  rule.note("stricter", "Its braces count as a list too.");
  const items = expand(glob, { max: MAX_SPELLINGS });
  return [...named, ...(items.length < MAX_SPELLINGS ? items : [glob.replace(/\{.*\}/, "*")]).flatMap(withoutSets)];
}

function lettersOf(set: string): string[] | undefined {
  if (!/^(?:\w-\w|[\w.])+$/.test(set)) return undefined;
  const ranges = set.match(/.-.|./g) ?? [];
  const inSet = (letter: string): boolean =>
    ranges.some((range) => letter >= range.charAt(0) && letter <= range.slice(-1));
  const letters = Array.from({ length: 127 }, (_, code) => String.fromCharCode(code)).filter(inSet);
  return letters.length && letters.length <= 10 ? letters : undefined;
}

/** The path without its end for "all in it". One in the project starts with `./`, which nothing outside matches. */
function pathOf(glob: string, { anyDepth }: Reading): string {
  const path = glob.replace(/(?<=.)(?:\/\*\*)*\/?$/, "");
  if (isOutsideProject(path)) return path;
  const inProject = path.replace(/^(?:\.\/)+/, "");
  if (/^(?:\.|\*\*)?$/.test(inProject)) return "./*";
  return anyDepth && !inProject.includes("/") ? `./**/${inProject}` : `./${inProject}`;
}

/** A wildcard is harmless at the end, where the contents count anyway, and right after `**` and a slash. */
const crossesFolders = (path: string): boolean => /\?|\*[^*]/.test(path.replace(/\/\*\*\/\*?/g, "/"));

/** Only in an ask or a deny does our `**` also stand for no folder at all. */
function withAndWithoutFolders(path: string): string[] {
  const [first = "", ...others] = path.replace(/\/\*\*\/\*/g, "/*").split("/**/");
  return others.length ? [[first, ...others].join("/"), [first, ...others].join("/*/")] : [first];
}

const tidy = (path: string): string => path.replace(/\/\*\*\/\*+/g, "/*").replace(/^\.\/(?![*?@~$])/, "");

const contentsOf = (path: string): string => `${path.replace(/\/$/, "")}/*`;

const withContents = (path: string): string[] =>
  path.endsWith("*") ? [path.replace(/\*+$/, "*")] : [path, contentsOf(path)];
