import type { Danger } from "../effects/classes.ts";
import type { Indirect, Run } from "../effects/effect.ts";
import { isKnownButNumbers, UNKNOWN_TEXT } from "../effects/placeholders.ts";
import { isDevice, isInstalled } from "../programs/system-paths.ts";
import { merged } from "./alternatives.ts";
import { evaluate, finish } from "./evaluation.ts";
import { feedersOf } from "./feeders.ts";
import { asIndirect } from "./indirect.ts";
import type { Shell } from "./shell.ts";
import type { Call, Walk } from "./walk.ts";

const SHELL_SHEBANG = /^#![^\n]*[/ ](?:ba|da|z|k|a|mk)?sh\b/;
const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/(?:dev|proc\/self)\/fd\/0)$/;

/** Judges shell code that is given as text, in a file, or on standard input. */
export function runShellCode(
  walk: Walk,
  shell: Shell,
  { text, path = "-" }: { text?: string; path?: string },
  call: Call,
  runner: Run,
): Shell[] {
  if (text === undefined && STANDARD_INPUT.test(path)) {
    return runInput(withDownloads(walk, feedersOf(walk, shell), runner, "remote-script"), shell, runner);
  }
  const inner = withDownloads(walk, call.substituted, runner, "remote-script-substitution");
  if (text !== undefined) return evaluate(inner, shell, text, call.cause);
  if (isDevice(path))
    return evaluate(inner, shell, path === "/dev/null" ? "" : walk.line.drafts.piped(path), call.cause);
  return runFile(walk, shell, walk.line.paths.locate(path, shell.cwd).real, runner);
}

function runInput(walk: Walk, shell: Shell, runner: Run): Shell[] {
  const { input, stdin } = shell;
  walk.line.valuesAreExact = false;
  // The code's own commands would read the rest of it.
  shell.stdin = { text: input.trim().includes("\n") || stdin.file ? UNKNOWN_TEXT : "" };
  return stdin.file && !stdin.begun
    ? runFile(walk, shell, stdin.file, runner)
    : evaluate(walk, shell, input, runner.cause);
}

function runFile(walk: Walk, shell: Shell, file: string, runner: Run): Shell[] {
  if (!walk.excuses(false)) walk.line.requireAllow(runner);
  const { line } = walk;
  const afterChanges = line.runs.some((run) => run !== runner && run.needsAllow && !run.readOnly);
  // A script that is not there yet must be the work of an earlier command.
  if (afterChanges && !walk.indirect && !line.drafts.versions(file).length) line.drafts.write(file, UNKNOWN_TEXT);
  return runScript(walk, shell, file, runner);
}

const withDownloads = (walk: Walk, feeders: readonly Run[], runner: Run, danger: Danger): Walk =>
  markDownloads(walk, feeders, runner, danger) ? walk.with({ danger }) : walk;

/** Tells whether the code is a download, and then marks what fetches and runs it with the class. */
export function markDownloads(walk: Walk, feeders: readonly Run[], runner: Run, danger: Danger): boolean {
  const { downloads } = walk.line;
  if (!feeders.some((run) => downloads.has(run))) return false;
  for (const run of [runner, ...feeders.filter((feeder) => feeder.readOnly || downloads.has(feeder))])
    run.dangers.add(danger);
  return true;
}

function runScript(
  walk: Walk,
  shell: Shell,
  file: string,
  runner: Run,
  wanted: (text: string) => boolean = () => true,
): Shell[] {
  const versions = isKnownButNumbers(file) ? walk.line.drafts.versions(file).filter(wanted) : [UNKNOWN_TEXT];
  if (!versions.length || walk.entered.includes(`script ${file}`)) {
    shell.print(UNKNOWN_TEXT);
    return [shell];
  }
  const entered = walk.with({ entered: [...walk.entered, `script ${file}`] });
  return asIndirect(entered, indirectOf(walk, file, runner), shell, (inner) =>
    merged(
      versions.flatMap((text) => evaluate(inner, shell.fork(), text, { ...runner.cause, indirect: inner.indirect })),
    ),
  );
}

const indirectOf = ({ line }: Walk, file: string, runner: Run): Indirect => ({
  source: line.drafts.isWritten(file) ? "pending-script" : "script",
  runner,
});

/** Bash runs a file without `#!` as a script, unless its first line holds a NUL, which has become a hole here. */
const isShellScript = (text: string): boolean =>
  text.startsWith("#!") ? SHELL_SHEBANG.test(text) : text === UNKNOWN_TEXT || !/^[^\n]{0,80}[\uFDD1\uFFFD]/.test(text);

/** Judges a program that is named by its path, if it is a shell script. */
export function runIfScript(walk: Walk, shell: Shell, file: string, call: Call, runner: Run): void {
  const { line } = walk;
  if (line.paths.find(file) === "file" && !isInstalled(file)) {
    const cause = { ...call.cause, indirect: walk.indirect ?? ({ source: "script", runner } as const) };
    line.record(
      { kind: "file", cause, access: "read", by: "execution", location: line.paths.locate(file) },
      () => `run ${file}`,
    );
  }
  const child = shell.child();
  child.positional = call.words;
  const inner = walk.inNewShell();
  const ended = runScript(inner, child, file, runner, isShellScript);
  asIndirect(inner, indirectOf(walk, file, runner), child, (last) => {
    finish(last, ended, { ...call.cause, indirect: last.indirect });
    return [];
  });
}
