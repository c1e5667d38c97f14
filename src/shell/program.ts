import type { Run } from "../effects/effect.ts";
import { isKnown, isKnownButNumbers, TEXT, WORDS } from "../effects/holes.ts";
import { type Behaviour, behaviourOf } from "../programs/behaviour.ts";
import { filteredTree } from "../programs/filters.ts";
import { isSensitive } from "../programs/system-paths.ts";
import { withStatus } from "./alternatives.ts";
import { feedersOf } from "./feeders.ts";
import { touch, workIn } from "./files.ts";
import { Launcher } from "./launcher.ts";
import { outputOf } from "./output.ts";
import { identify, recordProgram } from "./runs.ts";
import { runIfScript } from "./scripts.ts";
import type { Shell } from "./shell.ts";
import type { Call, Walk } from "./walk.ts";

/** Judges a program that is not part of the shell: itself, its files, and what it runs. */
export function runProgram(walk: Walk, shell: Shell, call: Call): Shell[] {
  const { line } = walk;
  const [word = "", ...args] = call.words;
  line.spend(args.length >> 2);
  const identity = identify(walk, shell, word);
  const behaviour = behaviourOf(identity.program, args, {
    piped: shell.piped,
    variable: (name) => shell.exported(name),
  });
  const { deeds, usage } = behaviour;
  const run = recordProgram(walk, shell, call, identity, behaviour);
  if (usage.downloads) line.downloads.add(run);
  if (call.deleting && identity.name === "rm" && identity.genuine) {
    for (const member of [run, ...call.deleting.by]) member.dangers.add(call.deleting.danger);
  }

  const cwd = deeds.folders.reduce(
    (from, folder) => (/^[\uFDD0\uFDD1]/.test(folder) ? TEXT : line.place.absolute(folder, from)),
    shell.cwd,
  );
  const wrapsOnly = !run.needsAllow && (usage.standing === "wrapper" || usage.standing === "inert");
  if (!wrapsOnly && !identity.program.builtin) workIn(walk, cwd, run.readOnly ? "read" : "edit", call.cause);
  touchFiles(walk, shell, run, behaviour, cwd);
  // An unknown first word may be a whole command with its files.
  if (word.includes(WORDS) || (!isKnown(identity.name) && !identity.file))
    touch(walk, shell, { access: "edit", path: WORDS, guessed: true }, call.cause);
  if (identity.file && !identity.genuine) runIfScript(walk, shell, identity.file, call, run);

  const launched = new Launcher(walk, shell, call, run, behaviour, cwd).launchAll();
  if (shell.stdout !== undefined)
    shell.print(identity.genuine && !run.tampered ? outputOf(walk, shell, behaviour, cwd, launched) : TEXT);
  if (!identity.program.builtin) shell.beginInput();
  return withStatus(shell, undefined);
}

function touchFiles(walk: Walk, shell: Shell, run: Run, { deeds, usage }: Behaviour, cwd: string): void {
  const { place } = walk.line;
  const filtered = deeds.files.length ? filteredTree(deeds.filters, usage) : undefined;
  for (const use of deeds.files) {
    touch(walk, shell, use, run.cause, { cwd, filtered });
    if (!usage.systemDanger || use.access === "read" || use.access === "list" || !isKnownButNumbers(cwd)) continue;
    if (isSensitive(place.real(place.absolute(use.path, cwd)), place.real(place.home))) {
      for (const member of [run, ...feedersOf(walk, shell)]) member.dangers.add(usage.systemDanger);
    }
  }
}
