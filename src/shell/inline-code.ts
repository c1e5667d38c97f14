import { parse } from "unbash";
import type { Run } from "../effects/effect.ts";
import { touch } from "./files.ts";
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
  asHearsay(walk, { source: "code", runner }, shell, (hearsay) => {
    const inner = hearsay.with({ hearsay: { source: "code", runner: hearsay.hearsay?.runner ?? runner } });
    const cause = { ...runner.cause, hearsay: inner.hearsay };
    for (const literal of literals) {
      const path = literal.replace(/^[<>+]+\s*/, "").replace(/^~(?=\/)/, () => shell.value("HOME"));
      if (/^[^\uFDD0-\uFDEF]*\w[^\uFDD0-\uFDEF]*$/.test(path))
        touch(inner, shell, { access: "edit", path, guessed: true }, cause);
    }
    if (!STARTS_PROGRAMS.test(code)) return [];
    for (const [list] of code.matchAll(LIST)) literals.add(list.replace(/(["'])\s*,\s*\[?\s*/g, "$1 "));
    for (const text of literals) inner.into(text, cause).run(parse(text), [shell.fork()]);
    return [];
  });
}

const plain = (literal: string): string => literal.replace(/\\(.)/g, (_, char: string) => (char === "n" ? "\n" : char));
