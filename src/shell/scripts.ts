import type { Danger } from "../effects/dangers.ts";
import type { Run } from "../effects/effect.ts";
import { isKnownButNumbers, TEXT } from "../effects/holes.ts";
import { isDevice } from "../programs/system-paths.ts";
import { merged } from "./alternatives.ts";
import { evaluate, finish } from "./evaluation.ts";
import { feedersOf } from "./feeders.ts";
import { asHearsay } from "./hearsay.ts";
import type { Shell } from "./shell.ts";
import type { Call, Walk } from "./walk.ts";

const SHELL_SHEBANG = /^#![^\n]*[/ ](?:ba|da|z|k|a|mk)?sh\b/;

export const isStandardInput = (path: string | undefined): boolean =>
  path === undefined || /^(?:-|\/dev\/stdin|\/(?:dev|proc\/self)\/fd\/0)$/.test(path);

/** Judges shell code that is given as text, in a file, or on standard input. */
export function runShellCode(
  walk: Walk,
  shell: Shell,
  code: { text?: string; path?: string },
  call: Call,
  runner: Run,
): Shell[] {
  const { line } = walk;
  const piped = code.text === undefined && isStandardInput(code.path);
  if (piped) markDownloads(walk, feedersOf(walk, shell), runner, "remote-script");
  else markDownloads(walk, call.substituted, runner, "remote-script-substitution");
  if (code.text !== undefined) return evaluate(walk, shell, code.text, call.cause);
  if (piped) {
    const { input, stdin } = shell;
    // The code's own commands would read the rest of it.
    shell.stdin = { text: input.trim().includes("\n") || stdin.file ? TEXT : "" };
    if (!stdin.file || stdin.begun) return evaluate(walk, shell, input, call.cause);
    if (!walk.excused) line.requireAllow(runner);
    return runScript(walk, shell, stdin.file, runner);
  }
  const path = code.path ?? "";
  if (isDevice(path)) return evaluate(walk, shell, path === "/dev/null" ? "" : line.drafts.piped(path), call.cause);
  if (!walk.excused) line.requireAllow(runner);
  return runScript(walk, shell, line.place.locate(path, shell.cwd).real, runner);
}

function markDownloads({ line }: Walk, feeders: readonly Run[], runner: Run, danger: Danger): void {
  if (feeders.some((run) => line.downloads.has(run))) {
    for (const run of [runner, ...feeders])
      if (run === runner || run.readOnly || line.downloads.has(run)) run.dangers.add(danger);
  }
}

function runScript(
  walk: Walk,
  shell: Shell,
  file: string,
  runner: Run,
  wanted: (text: string) => boolean = () => true,
): Shell[] {
  const versions = isKnownButNumbers(file) ? walk.line.drafts.versions(file).filter(wanted) : [TEXT];
  if (!versions.length || walk.entered.includes(`script ${file}`)) {
    shell.print(TEXT);
    return [shell];
  }
  const entered = walk.with({ entered: [...walk.entered, `script ${file}`] });
  return asHearsay(entered, { source: "script", runner }, shell, (inner) =>
    merged(
      versions.flatMap((text) => evaluate(inner, shell.fork(), text, { ...runner.cause, hearsay: inner.hearsay })),
    ),
  );
}

/** Judges a program that is named by its path, if it is a shell script. Bash runs text without `#!` as one. */
export function runIfScript(walk: Walk, shell: Shell, file: string, call: Call, runner: Run): void {
  const isScript = (text: string): boolean =>
    text.startsWith("#!")
      ? SHELL_SHEBANG.test(text)
      : text === TEXT || !/^(?:\x7fELF|MZ|\uFFFD)|^[^\n]{0,80}\uFDD1./.test(text);
  const child = shell.child();
  child.positional = call.words;
  const inner = walk.with({ loops: 0, mayReturn: false });
  const ended = runScript(inner, child, file, runner, isScript);
  asHearsay(inner, { source: "script", runner }, child, (last) => {
    finish(last, ended, { ...call.cause, hearsay: last.hearsay });
    return [];
  });
}
