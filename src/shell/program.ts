import type { Run } from "../effects/effect.ts";
import { isKnown, UNKNOWN_NAME, UNKNOWN_TEXT, UNKNOWN_WORDS } from "../effects/placeholders.ts";
import type { FileUse, Patching } from "../programs/actions.ts";
import { type Behaviour, behaviourOf } from "../programs/behaviour.ts";
import { filteredTree } from "../programs/filters.ts";
import { filesOfAgentPatch } from "../programs/languages/apply-patch.ts";
import { patchedFiles } from "../programs/languages/unified-diff.ts";
import { isSensitive } from "../programs/system-paths.ts";
import { once } from "../util/memoise.ts";
import { withStatus } from "./alternatives.ts";
import { feedersOf } from "./feeders.ts";
import { Files } from "./files.ts";
import { folderFrom, workIn } from "./folders.ts";
import { identify } from "./identity.ts";
import { Launcher } from "./launcher.ts";
import { stepsForRun } from "./limits.ts";
import { outputOf } from "./output.ts";
import { recordProgram } from "./runs.ts";
import { runIfScript } from "./scripts.ts";
import type { Shell } from "./shell.ts";
import { traitsOf } from "./traits.ts";
import type { Call, Walk } from "./walk.ts";

/** Judges a program that is not part of the shell: itself, its files, and what it runs. */
export function runProgram(walk: Walk, shell: Shell, call: Call): Shell[] {
  const [word = "", ...args] = call.words;
  walk.line.spend(stepsForRun(args));
  const identity = identify(walk.line, word, shell);
  const behaviour = behaviourOf(identity.program, args, shell);
  const run = recordProgram(walk, shell, call, identity, behaviour);
  const cwd = behaviour.actions.folders.reduce((from, folder) => folderFrom(walk, from, folder), shell.cwd);

  if (!identity.program.builtin) touchWorkingFolder(walk, run, behaviour, cwd);
  touchFiles(walk, shell, run, behaviour, cwd);
  // An unknown first word may be a whole command with its files.
  if (word.includes(UNKNOWN_WORDS) || (!isKnown(identity.name) && !identity.file)) {
    new Files(walk, shell, call.cause).touch({ access: "edit", path: UNKNOWN_WORDS, guessed: true });
  }
  if (identity.file && !run.genuine) runIfScript(walk, shell, identity.file, call, run);
  const before = walk.line.runs.length;
  const launches = behaviour.actions.nested.length > 0;
  const launched = launches ? new Launcher(walk, shell, call, run, behaviour, cwd).launchAll() : undefined;
  for (const trait of traitsOf(walk.line, run, identity, behaviour, walk.line.runs.slice(before)))
    run.traits.add(trait);

  if (shell.stdout !== undefined)
    shell.print(run.genuine ? outputOf(walk, shell, run, behaviour, cwd, launched) : UNKNOWN_TEXT);
  if (!identity.program.builtin) shell.beginInput();
  return withStatus(shell, undefined);
}

function touchWorkingFolder(walk: Walk, run: Run, { usage: { wrapperKind } }: Behaviour, cwd: string): void {
  const onlyWraps = !run.needsAllow && (wrapperKind === "wrapper" || wrapperKind === "inert");
  if (!onlyWraps) workIn(walk, cwd, run.readOnly ? "read" : "edit", run.cause);
}

function touchFiles(walk: Walk, shell: Shell, run: Run, { actions, usage, invocation }: Behaviour, cwd: string): void {
  const uses = actions.patching ? actions.files.concat(patched(walk, shell, actions.patching, cwd)) : actions.files;
  if (!uses.length) return;
  const { paths } = walk.line;
  for (const { path, danger } of actions.dangerousPaths) if (paths.locate(path, cwd).found) run.dangers.add(danger);
  const writes =
    usage.writes === "stdin" ? { text: shell.input, append: invocation.args.has("-a") } : usage.writes && "none";
  const attributes = usage.writes === "attributes";
  const filtered = once(() => filteredTree(actions.filters, usage));
  const selection = once(() => {
    const ownTrees = uses.some(({ tree, listing }) => listing ?? typeof tree === "object");
    return walk.line.numberOf(
      JSON.stringify([ownTrees && run.words, actions.filters, usage.skips, usage.followsLinks]),
    );
  });
  const { keepsLinks } = usage;
  const files = new Files(walk, shell, run.cause, { cwd, filtered, selection, writes, attributes, keepsLinks });
  const written = uses.flatMap((use) => {
    const locations = files.touch(use);
    return use.access === "write" || use.access === "edit" ? locations : [];
  });
  if (usage.systemDanger && written.some(({ real }) => isSensitive(real, paths.real(paths.home)))) {
    for (const member of [run, ...feedersOf(walk, shell)]) member.dangers.add(usage.systemDanger);
  }
}

function patched({ line }: Walk, shell: Shell, { sources, strip, access, byAgent }: Patching, cwd: string): FileUse[] {
  const named = sources.filter((source) => source !== "-").map((source) => line.paths.locate(source, cwd).real);
  const files = named.length || !shell.stdin.file ? named : [shell.stdin.file];
  const texts = files.length ? files.flatMap((file) => line.drafts.versions(file)) : [shell.input];
  if (byAgent) return patchedByAgent(byAgent.text === undefined ? texts : [byAgent.text]);
  // A patch that cannot be read may name any file, but these programs let none lead out of the folder.
  const unknown = !texts.length || !texts.every(isKnown) || Number.isNaN(strip) ? [`./${UNKNOWN_NAME}`] : [];
  return [...texts.flatMap((text) => patchedFiles(text, strip)), ...unknown].map((path) => ({ access, path }));
}

const patchedByAgent = (texts: readonly string[]): FileUse[] => [
  ...texts.flatMap(filesOfAgentPatch),
  ...(texts.length && texts.every(isKnown) ? [] : [{ access: "edit" as const, path: UNKNOWN_TEXT }]),
];
