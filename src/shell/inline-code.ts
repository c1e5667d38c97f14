import { parse } from "unbash";
import type { Cause, Hearsay, Run } from "../effects/effect.ts";
import { isKnown } from "../effects/holes.ts";
import { Files } from "./files.ts";
import { asHearsay } from "./hearsay.ts";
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
const LIST = /(?:(?:"[^"\n]{0,200}"|'[^'\n]{0,200}')\s*,\s*\[?\s*){1,50}(?:"[^"\n]{0,200}"|'[^'\n]{0,200}')/g;
const STARTS_PROGRAMS =
  /exec|spawn|system|popen|subprocess|child_process|passthru|proc_open|open3|command|getline|\bqx\b|%x|[`|]/i;

/** Searches code in another language for the files and commands that its string literals name. */
export function searchCode(walk: Walk, shell: Shell, code: string, runner: Run): void {
  const literals = new Set(LITERALS.flatMap((form) => [...code.matchAll(form)].map(([, text = ""]) => plain(text))));
  inCode(walk, shell, runner, (inner, cause) => {
    const files = new Files(inner, shell, cause);
    for (const literal of literals) {
      const path = literal.replace(/^[<>+]+\s*/, "").replace(/^~(?=\/)/, () => shell.value("HOME"));
      if (isKnown(path) && /\w/.test(path)) files.touch({ access: "edit", path, guessed: true });
    }
  });
  if (!STARTS_PROGRAMS.test(code)) return;
  for (const [list] of code.matchAll(LIST)) literals.add(list.replace(/(["'])\s*,\s*\[?\s*/g, "$1 "));
  for (const text of literals) mention(walk, shell, text, runner);
}

/** Judges text that may be a command. */
export function mention(walk: Walk, shell: Shell, text: string, runner: Run): void {
  inCode(walk, shell, runner, (inner, cause) => inner.into(text, cause).run(parse(text), [shell.fork()]));
}

function inCode(walk: Walk, shell: Shell, runner: Run, job: (walk: Walk, cause: Cause) => void): void {
  const hearsay: Hearsay = { source: "code", runner: walk.hearsay?.runner ?? runner };
  asHearsay(walk.with({ hearsay }), hearsay, shell, (inner) => {
    job(inner, { ...runner.cause, hearsay });
    return [];
  });
}

const plain = (literal: string): string => literal.replace(/\\(.)/g, (_, char: string) => (char === "n" ? "\n" : char));
