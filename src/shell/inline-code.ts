import type { Cause, Indirect, Run } from "../effects/effect.ts";
import { isKnown } from "../effects/placeholders.ts";
import { Files } from "./files.ts";
import { asIndirect } from "./indirect.ts";
import { breaksIn, parseCode } from "./parsing.ts";
import type { Shell } from "./shell.ts";
import type { Walk } from "./walk.ts";

/** Each kind of quote is looked for on its own, so that a stray apostrophe hides nothing. */
const LITERALS = [
  /"((?:[^"\\\n]|\\.){1,2000})"/g,
  /'((?:[^'\\\n]|\\.){1,2000})'/g,
  /`((?:[^`\\]|\\.){1,2000})`/gs,
  /(?:"""|''')(.{1,2000}?)(?:"""|''')/gs,
  /(?:\bq[qxw]?|%[xwq])[({[/](.{1,2000}?)[)}\]/]/g,
];
/** From each of these, the longest literal may be looked for in vain. */
const MAY_STAY_OPEN = /\\["'`]|(?:\bq[qxw]?|%[xwq])[({[/]/g;
const LIST = /(?:(?:"[^"\n]{0,200}"|'[^'\n]{0,200}')\s*,\s*(?:\[\s*)?){1,50}(?:"[^"\n]{0,200}"|'[^'\n]{0,200}')/g;
const STARTS_PROGRAMS =
  /exec|spawn|system|popen|subprocess|child_process|passthru|proc_open|open3|command|\bqx\b|%x|\$`/i;
/** In these languages, backquotes and a bar in a file's name run a command too. */
const SHELL_LIKE = /(?:^|\/)(?:perl|ruby|php)[\d.]*$/;

/** Searches code in another language for the files and commands that its strings, arguments and variables name. */
export function searchCode(walk: Walk, shell: Shell, code: string, args: readonly string[], runner: Run): void {
  const literals = new Set<string>();
  inCode(walk, shell, runner, (inner, cause) => {
    inner.line.spend(breaksIn(code, MAY_STAY_OPEN));
    for (const form of LITERALS) for (const [, text = ""] of code.matchAll(form)) literals.add(plain(text));
    for (const variable of runner.environment) literals.add(variable.slice(variable.indexOf("=") + 1));
    const files = new Files(inner, shell, cause);
    const home = /home|expanduser/i.test(code) ? shell.value("HOME") : undefined;
    for (const literal of literals)
      for (const path of pathsIn(literal, home)) files.touch({ access: "edit", path, guessed: true });
  });
  if (!STARTS_PROGRAMS.test(code) && !(SHELL_LIKE.test(runner.words[0] ?? "") && /[`|]/.test(code))) return;
  for (const [list] of code.matchAll(LIST)) literals.add(list.replace(/(["'])\s*,\s*(?:\[\s*)?/g, "$1 "));
  if (/argv/i.test(code)) literals.add(args.filter((word, index) => index > 0 || word !== "-").join(" "));
  // They share one budget, so that thousands of them leave some for the rest of the line.
  inCode(walk, shell, runner, (inner) => {
    for (const text of literals) {
      inner.line.spend();
      possibleCommand(inner, shell, text, runner);
    }
  });
}

/** A literal may be a whole path, or its end after the working folder or the home folder. */
function pathsIn(literal: string, home: string | undefined): string[] {
  const path = literal.replace(/^[<>+]+\s*/, "");
  if (!isKnown(path) || !/\w|^\.\.(?:\/|$)|^~$/.test(path)) return [];
  const end = path.replace(/^(?:.*\}|~)?\//s, "");
  const inHome = home !== undefined && /^[.~]/.test(end) ? [end === "~" ? home : `${home}/${end}`] : [];
  return [...new Set([path, end, ...inHome])];
}

/** Judges text that may be a command. */
export function possibleCommand(walk: Walk, shell: Shell, text: string, runner: Run): void {
  inCode(walk, shell, runner, (inner, cause) => inner.into(text, cause).run(parseCode(text), [shell.fork()]));
}

function inCode(walk: Walk, shell: Shell, runner: Run, job: (walk: Walk, cause: Cause) => void): void {
  const indirect: Indirect = { source: "code", runner: walk.indirect?.runner ?? runner };
  asIndirect(walk.with({ indirect }), indirect, shell, (inner) => {
    job(inner, { ...runner.cause, indirect });
    return [];
  });
}

const plain = (literal: string): string => literal.replace(/\\(.)/g, (_, char: string) => (char === "n" ? "\n" : char));
