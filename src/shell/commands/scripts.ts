import type { Danger } from "../../effects/classes.ts";
import type { Cause, Indirect, Run } from "../../effects/effect.ts";
import { isKnownButNumbers, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import { isDevice, isInstalled } from "../../programs/system-paths.ts";
import type { Command, Cursor } from "../cursor.ts";
import { dialectOfScript } from "../dialects/dialect.ts";
import { asIndirect, evalCode, exitShells } from "../execute/nested-code.ts";
import { mergeShells } from "../state/alternatives.ts";
import type { Shell } from "../state/shell.ts";
import { addDanger, type ProgramContext, upstreamCommands } from "./runs.ts";

const SHELL_SHEBANG = /^#![^\n]*[/ ](?:ba|da|z|k|a|mk)?sh\b/;
const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/(?:dev|proc\/self)\/fd\/0)$/;

/** Runs shell code that `runner` is given as text, in a file, or on standard input. */
export function runShellCode(
  cursor: Cursor,
  shell: Shell,
  { text, path = "-" }: { text?: string; path?: string },
  { cause, substitutions }: Command,
  runner: Run,
): Shell[] {
  if (text === undefined && STANDARD_INPUT.test(path))
    return runInput(markIfDownloaded(cursor, upstreamCommands(cursor, shell), runner, "remote-script"), shell, runner);
  const inner = markIfDownloaded(cursor, substitutions, runner, "remote-script-substitution");
  if (text !== undefined) return evalCode(inner, shell, text, cause);
  if (isDevice(path)) return evalCode(inner, shell, cursor.analysis.pendingWrites.deviceText(path), cause);
  return runFile(cursor, shell, cursor.paths.locate(path, shell.cwd).real, runner);
}

/** If one of the code's `sources` downloads, they and the runner get the class. Returns the cursor for the code. */
export function markIfDownloaded(cursor: Cursor, sources: readonly Run[], runner: Run, danger: Danger): Cursor {
  const { downloads } = cursor.analysis;
  if (!sources.some((run) => downloads.has(run))) return cursor;
  addDanger([runner, ...sources.filter((run) => run.readOnly || downloads.has(run))], danger);
  return cursor.with({ danger });
}

function runInput(cursor: Cursor, shell: Shell, runner: Run): Shell[] {
  const { input, stdin } = shell;
  cursor.analysis.valuesAreExact = false;
  // A command in the code that reads its input would get the rest of the code.
  shell.stdin = { text: input.trim().includes("\n") || stdin.file ? UNKNOWN_TEXT : "" };
  if (stdin.file && !stdin.partlyRead) return runFile(cursor, shell, stdin.file, runner);
  return evalCode(cursor, shell, input, runner.cause);
}

function runFile(cursor: Cursor, shell: Shell, file: string, runner: Run): Shell[] {
  // A script's commands can only restrict, so the shell that runs it needs an allow itself, unlike a mere wrapper.
  if (cursor.needsNoAllow !== "all") Object.assign(runner, { needsAllow: true, readOnly: false });
  const { runs, pendingWrites } = cursor.analysis;
  const afterChanges = runs.some((run) => run !== runner && run.needsAllow && !run.readOnly);
  // A script that is not there yet must be the work of an earlier command.
  if (afterChanges && !cursor.indirect && !pendingWrites.versions(file).length) pendingWrites.write(file, UNKNOWN_TEXT);
  return runVersions(
    cursor,
    shell,
    file,
    runner,
    () => true,
    () => shell.clone(),
  );
}

/** Runs each text that the file may hold by now and that `accept` lets through. */
function runVersions(
  cursor: Cursor,
  shell: Shell,
  file: string,
  runner: Run,
  accept: typeof isShellScript,
  start: (text: string) => Shell,
): Shell[] {
  const { pendingWrites } = cursor.analysis;
  const versions = isKnownButNumbers(file) ? pendingWrites.versions(file).filter(accept) : [UNKNOWN_TEXT];
  if (!versions.length || cursor.callStack.includes(`script ${file}`)) {
    shell.print(UNKNOWN_TEXT);
    return [shell];
  }
  return asIndirect(cursor.inCall(`script ${file}`), indirectOf(cursor, file, runner), shell, (inner) => {
    const cause = { ...runner.cause, indirect: inner.indirect };
    return mergeShells(versions.flatMap((text) => evalCode(inner, start(text), text, cause)));
  });
}

const indirectOf = ({ analysis }: Cursor, file: string, runner: Run): Indirect => ({
  source: analysis.pendingWrites.isWritten(file) ? "pending-script" : "script",
  runner,
});

/** Bash runs a file without `#!` as a script, unless its first line holds a NUL. Here a NUL is a placeholder. */
const isShellScript = (text: string): boolean =>
  text.startsWith("#!") ? SHELL_SHEBANG.test(text) : text === UNKNOWN_TEXT || !/^[^\n]{0,80}[\uFDD1\uFFFD]/.test(text);

/** Records that a program's file is read, and runs its commands if it is a shell script. */
export function runIfScript({ cursor, shell, command, run: runner }: ProgramContext, file: string): void {
  if (cursor.paths.fileOrFolder(file) === "file" && !isInstalled(file)) {
    const cause: Cause = { ...command.cause, indirect: cursor.indirect ?? { source: "script", runner } };
    const location = cursor.paths.locate(file);
    cursor.analysis.record({ kind: "file", cause, access: "read", by: "execution", location }, () => `run ${file}`);
  }
  const child = shell.childProcess({ positional: command.words });
  const inner = cursor.inNewShell();
  const start = (text: string): Shell => child.clone({ dialect: dialectOfScript(text, shell.dialect) });
  const ended = runVersions(inner, child, file, runner, isShellScript, start);
  asIndirect(inner, indirectOf(cursor, file, runner), child, (atExit) => {
    exitShells(atExit, ended, { ...command.cause, indirect: atExit.indirect });
    return [];
  });
}
