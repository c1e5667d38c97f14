import { isKnown, UNKNOWN_TEXT, UNKNOWN_WORDS } from "../../effects/placeholders.ts";
import { splitNames } from "../../programs/arguments.ts";
import { type Behaviour, behaviourOf } from "../../programs/behaviour.ts";
import { dependsOnOptionOrder, mayEndOptionsEarly, withOptionsFirst } from "../../programs/option-order.ts";
import type { Command, Cursor } from "../cursor.ts";
import { FileRecorder } from "../files/file-recorder.ts";
import { folderFrom, recordWorkdir } from "../files/folders.ts";
import { stepsForRun } from "../limits.ts";
import type { Shell } from "../state/shell.ts";
import { resolveProgram } from "./lookup.ts";
import { runNestedCommands } from "./nested-commands.ts";
import { outputOf } from "./output.ts";
import { furtherUses, recordFiles, usesOf } from "./program-files.ts";
import { type ProgramContext, recordProgram } from "./runs.ts";
import { runIfScript } from "./scripts.ts";
import { impliedOptions, outcomesOf } from "./surroundings.ts";
import { traitsOf } from "./traits.ts";

/** Records a program that is not part of the shell: the run itself, its files, and what it runs in turn. */
export function runProgram(cursor: Cursor, shell: Shell, command: Command): Shell[] {
  const [word = "", ...args] = command.words;
  cursor.budget.spend(stepsForRun(args));
  const resolved = resolveProgram(cursor.analysis, word, shell);
  const behaviour = behaviourOf(resolved.program, [...impliedOptions(cursor, shell, resolved, args), ...args], shell);
  if (changesAny(shell, resolved.program.gateVariables)) behaviour.actions.reconfigures = true;
  const cwd = workingFolder(cursor, shell, behaviour);
  const run = recordProgram({ cursor, shell, command, resolved, behaviour }, cwd);
  const context: ProgramContext = { cursor, shell, command, resolved, behaviour, run, cwd };

  if (worksInFolder(context)) recordWorkdir(cursor, cwd, run.readOnly ? "read" : "edit", run.cause);
  const underPosix = recordFilesInBothOrders(context);
  if (mayBeWholeCommand(word, context))
    new FileRecorder(cursor, shell, command.cause).record({ access: "edit", path: UNKNOWN_WORDS, guessed: true });
  if (resolved.file && !run.genuine) runIfScript(context, resolved.file);
  const before = cursor.analysis.runs.length;
  const nestedOutput = runNestedCommands(context);
  if (underPosix) runNestedCommands(underPosix);
  for (const trait of traitsOf(context, cursor.analysis.runs.slice(before))) run.traits.add(trait);

  const outputIsKnown = run.genuine && !underPosix;
  if (shell.stdout !== undefined) shell.print(outputIsKnown ? outputOf(context, nestedOutput) : UNKNOWN_TEXT);
  if (!resolved.program.builtin) shell.markInputRead();
  return outcomesOf(context);
}

/** An unknown first word may be a whole command with its files. */
const mayBeWholeCommand = (word: string, { resolved }: ProgramContext): boolean =>
  word.includes(UNKNOWN_WORDS) || (!isKnown(resolved.name) && !resolved.file);

/** Every shell has a `HOME`, so that one counts only if the line has assigned it. */
const changesAny = (shell: Shell, names = ""): boolean =>
  names !== "" &&
  splitNames(names).some((name) => (name === "HOME" ? shell.tamperedBy.includes(name) : shell.variables.has(name)));

const worksInFolder = (context: ProgramContext): boolean => !context.resolved.program.builtin && !onlyWraps(context);

const onlyWraps = ({ run, behaviour: { usage } }: ProgramContext): boolean =>
  !run.needsAllow && (usage.wrapperKind === "wrapper" || usage.wrapperKind === "inert");

/**
 * Records the files, and those that the program would use if its options ended at the first operand, as they do on BSD
 * and under `POSIXLY_CORRECT`. In the second case, it returns what else the program would do.
 */
function recordFilesInBothOrders(context: ProgramContext): ProgramContext | undefined {
  const { cursor, shell, command, resolved, behaviour } = context;
  const uses = usesOf(context);
  recordFiles(context, uses);
  if (!dependsOnOptionOrder(behaviour.invocation)) return undefined;
  const posix = (shell.exported("POSIXLY_CORRECT") ?? cursor.paths.variables?.POSIXLY_CORRECT) !== undefined;
  if (!posix && !mayEndOptionsEarly(resolved.name)) return undefined;
  const args = command.words.slice(1);
  cursor.budget.spend(stepsForRun(args));
  const inOrder = behaviourOf(withOptionsFirst(resolved.program), args, shell);
  const cwd = workingFolder(cursor, shell, inOrder);
  const other = { ...context, behaviour: inOrder, cwd };
  recordFiles(other, posix ? usesOf(other) : furtherUses(other, uses));
  return posix ? other : undefined;
}

const workingFolder = (cursor: Cursor, shell: Shell, { actions }: Behaviour): string =>
  actions.folders.reduce((from, folder) => folderFrom(cursor, from, folder), shell.cwd);
