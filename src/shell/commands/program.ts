import { isKnown, UNKNOWN_NAME, UNKNOWN_TEXT, UNKNOWN_WORDS } from "../../effects/placeholders.ts";
import type { FileUse, Patching } from "../../programs/actions.ts";
import { behaviourOf } from "../../programs/behaviour.ts";
import { filteredTree } from "../../programs/filters.ts";
import { filesOfAgentPatch } from "../../programs/languages/apply-patch.ts";
import { patchedFiles } from "../../programs/languages/unified-diff.ts";
import { isSensitive } from "../../programs/system-paths.ts";
import { once } from "../../util/memoise.ts";
import type { Command, Cursor } from "../cursor.ts";
import { FileRecorder } from "../files/file-recorder.ts";
import { folderFrom, recordWorkdir } from "../files/folders.ts";
import { stepsForRun } from "../limits.ts";
import type { Shell } from "../state/shell.ts";
import { resolveProgram } from "./lookup.ts";
import { runNestedCommands } from "./nested-commands.ts";
import { outputOf } from "./output.ts";
import { addDanger, type ProgramContext, recordProgram, upstreamCommands } from "./runs.ts";
import { runIfScript } from "./scripts.ts";
import { impliedOptions, outcomesOf } from "./surroundings.ts";
import { traitsOf } from "./traits.ts";

/** Records a program that is not part of the shell: the run itself, its files, and what it runs in turn. */
export function runProgram(cursor: Cursor, shell: Shell, command: Command): Shell[] {
  const [word = "", ...args] = command.words;
  cursor.budget.spend(stepsForRun(args));
  const resolved = resolveProgram(cursor.analysis, word, shell);
  const behaviour = behaviourOf(resolved.program, [...impliedOptions(cursor, shell, resolved, args), ...args], shell);
  const run = recordProgram({ cursor, shell, command, resolved, behaviour });
  const cwd = behaviour.actions.folders.reduce((from, folder) => folderFrom(cursor, from, folder), shell.cwd);
  const context: ProgramContext = { cursor, shell, command, resolved, behaviour, run, cwd };

  if (!resolved.program.builtin && !onlyWraps(context))
    recordWorkdir(cursor, cwd, run.readOnly ? "read" : "edit", run.cause);
  recordFiles(context);
  // An unknown first word may be a whole command with its files.
  if (word.includes(UNKNOWN_WORDS) || (!isKnown(resolved.name) && !resolved.file))
    new FileRecorder(cursor, shell, command.cause).record({ access: "edit", path: UNKNOWN_WORDS, guessed: true });
  if (resolved.file && !run.genuine) runIfScript(context, resolved.file);
  const before = cursor.analysis.runs.length;
  const nestedOutput = runNestedCommands(context);
  for (const trait of traitsOf(context, cursor.analysis.runs.slice(before))) run.traits.add(trait);

  if (shell.stdout !== undefined) shell.print(run.genuine ? outputOf(context, nestedOutput) : UNKNOWN_TEXT);
  if (!resolved.program.builtin) shell.markInputRead();
  return outcomesOf(context);
}

const onlyWraps = ({ run, behaviour: { usage } }: ProgramContext): boolean =>
  !run.needsAllow && (usage.wrapperKind === "wrapper" || usage.wrapperKind === "inert");

function recordFiles(context: ProgramContext): void {
  const { cursor, shell, run, cwd } = context;
  const { actions, usage, invocation } = context.behaviour;
  const uses = actions.patching ? actions.files.concat(filesOfPatch(context, actions.patching)) : actions.files;
  if (!uses.length) return;
  const { paths, analysis } = cursor;
  for (const { path, danger } of actions.dangerousPaths) if (paths.locate(path, cwd).found) run.dangers.add(danger);
  const files = new FileRecorder(cursor, shell, run.cause, {
    cwd,
    programFilter: once(() => filteredTree(actions.filters, usage)),
    filterId: once(() => {
      const ownTrees = uses.some(({ tree, listing }) => listing ?? typeof tree === "object");
      const own = ownTrees && [run.words, run.environment];
      return analysis.idOf(JSON.stringify([own, actions.filters, usage.skips, usage.followsLinks]));
    }),
    writes:
      usage.writes === "stdin" ? { text: shell.input, append: invocation.args.has("-a") } : usage.writes && "none",
    onlyAttributes: usage.writes === "attributes",
    keepsLinks: usage.keepsLinks,
  });
  const written = uses.flatMap((use) => {
    const locations = files.record(use);
    return use.access === "write" || use.access === "edit" ? locations : [];
  });
  if (usage.systemDanger && written.some(({ real }) => isSensitive(real, paths.real(paths.home))))
    addDanger([run, ...upstreamCommands(cursor, shell)], usage.systemDanger);
}

function filesOfPatch({ cursor, shell, cwd }: ProgramContext, patching: Patching): FileUse[] {
  const { sources, strip, access, applyPatchFormat } = patching;
  const named = sources.filter((source) => source !== "-").map((source) => cursor.paths.locate(source, cwd).real);
  const files = named.length || !shell.stdin.file ? named : [shell.stdin.file];
  const texts = files.length ? files.flatMap((file) => cursor.analysis.pendingWrites.versions(file)) : [shell.input];
  if (applyPatchFormat)
    return filesOfAgentPatches(applyPatchFormat.text === undefined ? texts : [applyPatchFormat.text]);
  // A patch that cannot be read may name any file, but these programs refuse a name that leads out of the folder.
  const unknown = !texts.length || !texts.every(isKnown) || Number.isNaN(strip) ? [`./${UNKNOWN_NAME}`] : [];
  return [...texts.flatMap((text) => patchedFiles(text, strip)), ...unknown].map((path) => ({ access, path }));
}

function filesOfAgentPatches(texts: readonly string[]): FileUse[] {
  const files = texts.flatMap(filesOfAgentPatch);
  return texts.length && texts.every(isKnown) ? files : [...files, { access: "edit", path: UNKNOWN_TEXT }];
}
