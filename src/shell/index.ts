import type { Effect } from "../effects/effect.ts";
import { sanitize, UNKNOWN_TEXT } from "../effects/placeholders.ts";
import type { PathContext } from "../paths/path-context.ts";
import { finish } from "./evaluation.ts";
import { workIn } from "./folders.ts";
import { interpreter } from "./interpreter.ts";
import { ExhaustedError, MAX_COMMAND_BYTES, MAX_NESTING, OverLimitError } from "./limits.ts";
import { Line } from "./line.ts";
import { parseLine } from "./parsing.ts";
import { recordBuiltin } from "./runs.ts";
import { Shell } from "./shell.ts";
import type { Variable } from "./variables.ts";
import { Walk } from "./walk.ts";

/**
 * Everything that bash may run or touch for a command line that starts in `cwd`. With a `keyboard`, anything may be
 * typed into it. Nothing is executed.
 */
export function commandEffects(command: string, paths: PathContext, cwd = paths.cwd, interactive = false): Effect[] {
  const line = new Line(paths);
  const cause = { text: command.trim(), span: { start: 0, end: command.length } };
  try {
    if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) throw new OverLimitError("2 MB for a command");
    interpret(new Walk(line, interpreter, sanitize(command)), startingShell(paths, cwd, interactive), cause);
  } catch (error) {
    if (error instanceof OverLimitError) return [{ kind: "over-limit", cause, limit: error.message }];
    // The parser has no limit of its own for functions whose bodies are functions.
    if (error instanceof RangeError && error.message.includes("call stack"))
      return [{ kind: "over-limit", cause, limit: `${MAX_NESTING} levels of nesting` }];
    if (!(error instanceof ExhaustedError)) throw error;
    line.record({ kind: "unknown", cause, why: "it is too involved to follow to its end", unparsed: true }, () => "");
  }
  return line.effects;
}

function interpret(walk: Walk, shell: Shell, cause: Effect["cause"]): void {
  const script = parseLine(walk.source);
  const shells = walk.run(script, [shell]);
  finish(walk, shells, cause);
  // A line without a command is still a call of the tool. An empty one is matched as it is.
  if (!walk.line.runs.length)
    recordBuiltin(walk, { words: [cause.text], cause }, { needsAllow: !script.commands.length });
  // Some hosts keep the shell for the next command, so where it is left counts as well.
  for (const { cwd } of shells) workIn(walk, cwd, "list", cause);
}

function startingShell(paths: PathContext, cwd: string, interactive: boolean): Shell {
  const shell = new Shell(cwd);
  if (interactive) shell.stdin = { text: UNKNOWN_TEXT, typed: true };
  const exported = (value: string | undefined): Variable => ({
    items: value === undefined ? [] : [value],
    exported: true,
  });
  shell.variables = new Map(shell.variables)
    .set("HOME", exported(paths.home))
    .set("PWD", exported(cwd))
    .set("TMPDIR", exported(paths.temp));
  return shell;
}
