// What the other git commands of a line change about the files that one of them reaches.
import type { Access, LineFacts, Run, Skip } from "../../../effects/effect.ts";

const anyTaskOf = ({ words, prefix }: Run): string | undefined =>
  /(?:^|\/)git$/.test(words[0] ?? "") ? (prefix?.[1] ?? "") : undefined;

/** The subcommand of a git command that changes something. */
export const taskOf = (run: Run): string | undefined => (run.readOnly ? undefined : anyTaskOf(run));

const movesBranch = (run: Run): boolean =>
  taskOf(run) === "reset" && !run.traits.has("edits") && !run.words.includes("--hard");
const onlyUntracks = (run: Run): boolean => taskOf(run) === "rm" && run.words.some((word) => word.startsWith("--c"));

/** Then a revision such as `HEAD` no longer means what it means now. */
export const movesHead = ({ runs }: LineFacts): boolean =>
  runs.some((run) => /^(?:reset|switch|merge|pull|rebase)$/.test(taskOf(run) ?? "") && !run.traits.has("edits"));

/** After `git reset --soft HEAD~1` or `git rm --cached`, files that nobody has edited are uncommitted changes. */
export const stagesUneditedFiles = ({ runs }: LineFacts): boolean => runs.some(movesBranch) || runs.some(onlyUntracks);

const untracks = (run: Run): boolean =>
  /^(?:rm|reset|update-index|read-tree)$/.test(taskOf(run) ?? "") && !run.words.includes("--hard");

const adds = (run: Run): boolean => /^(?:add|stage)$/.test(taskOf(run) ?? "");
const addsIgnored = (run: Run): boolean => adds(run) && run.words.some((word) => /^-\w*f|^--f/.test(word));

function mayPrintDiff(run: Run): boolean {
  const task = anyTaskOf(run) ?? "";
  const isVerbose = /^(?:status|commit)$/.test(task) && run.words.some((word) => /^-\w*v|^--v/.test(word));
  return isVerbose || /^(?:diff.*|show|log|format-patch)$/.test(task);
}

/** The files that a command still passes over when the rest of the line has run. */
export function skipsOnLine(access: Access, skips: readonly Skip[], { runs }: LineFacts): readonly Skip[] {
  const without = (...dropped: Skip[]): Skip[] => skips.filter((skip) => !dropped.includes(skip));
  // `git clean` deletes what has been taken out of the index.
  if (skips.includes("tracked")) return runs.some(untracks) ? [] : skips;
  // A staged deletion shows the whole file in a diff.
  if (access === "read" || access === "list") return runs.some(mayPrintDiff) ? without("deleted") : skips;
  // `git stash` and `git reset --hard` delete what has just been added.
  if (runs.some(addsIgnored)) return without("untracked", "ignored");
  return skips.includes("untracked") && runs.some(adds) ? [...without("untracked"), "ignored"] : skips;
}
