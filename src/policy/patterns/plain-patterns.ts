import { type Rule, restricts } from "../rule.ts";
import { Pattern } from "./pattern.ts";

/** Each `**` between slashes doubles the patterns. Past this many, one pattern that matches a little more is used. */
const MAX_DOUBLE_STARS = 4;

const DOUBLE_STAR = /(?<=[/\\])(?:\*{2,}[/\\])+/;
/** It ends in a slash, and is not the root or only wildcards. */
const namesFolder = (text: string): boolean => /[/\\]$/.test(text) && /[^*/\\]/.test(text);

interface PlainPatterns {
  readonly all: readonly Pattern[];
  /** Without those that stand for a folder itself. */
  readonly ofFiles: readonly Pattern[];
}

const cache = new WeakMap<Rule, PlainPatterns>();

/**
 * The patterns that a path rule stands for, in which `*` and `?` are all that is special. An ask or a deny of `dir/`
 * stands for `dir` and `dir/*`, and its `**` between slashes may be no folder at all. The relative pattern of a config
 * above the working folder starts at that config's folder. A class or a catch-all stands for itself.
 */
export function plainPatterns(rule: Rule): PlainPatterns {
  const patterns = cache.get(rule) ?? expand(rule);
  cache.set(rule, patterns);
  return patterns;
}

function expand(rule: Rule): PlainPatterns {
  const { pattern, folder } = rule;
  if (!pattern) return { all: [], ofFiles: [] };
  const compile = (text: string): Pattern => {
    if (folder)
      return new Pattern(text, "", (form) => `${folder.replace(/\/$/, "")}/${form.replace(/^(?:\.\/)+/, "")}`);
    return text === pattern.text ? pattern : pattern.withText(text);
  };
  const texts = restricts(rule) ? withAndWithoutFolders(pattern.text) : [pattern.text];
  const folders = restricts(rule) && namesFolder(pattern.text) ? texts : [];
  const ofFiles = texts.map((text) => compile(folders.length ? `${text}*` : text));
  return { all: [...ofFiles, ...folders.map((text) => compile(text.replace(/[/\\]$/, "")))], ofFiles };
}

function withAndWithoutFolders(text: string): string[] {
  const [first = "", ...others] = text.split(DOUBLE_STAR);
  if (!others.length) return [text];
  if (others.length > MAX_DOUBLE_STARS) return [[first, ...others].join("*")];
  return others.reduce((starts, next) => starts.flatMap((start) => [`${start}*/${next}`, start + next]), [first]);
}
