// What the program table is told about the disk and about the line so far.
import { isKnownButNumbers, UNKNOWN_TEXT } from "../../effects/placeholders.ts";
import type { Behaviour } from "../../programs/behaviour.ts";
import type { Checkouts, Surroundings } from "../../programs/matching/hints.ts";
import type { LineAnalysis } from "../analysis.ts";
import type { Command, Cursor } from "../cursor.ts";
import { folderFrom } from "../files/folders.ts";
import { stepsForText } from "../limits.ts";
import { withStatus } from "../state/alternatives.ts";
import type { Shell } from "../state/shell.ts";
import { environmentOf } from "../state/variables.ts";
import type { ResolvedProgram } from "./lookup.ts";

/** What is known about a program before its run is recorded. */
export interface Context {
  readonly cursor: Cursor;
  readonly shell: Shell;
  readonly command: Command;
  readonly resolved: ResolvedProgram;
  readonly behaviour: Behaviour;
}

function surroundingsIn({ analysis, paths }: Cursor, shell: Shell, cwd: string): Surroundings {
  const texts = (path: string): string[] => {
    if (path.startsWith("/dev/")) return [analysis.pendingWrites.deviceText(path)];
    const { real } = paths.locate(path, cwd);
    return isKnownButNumbers(real) ? analysis.pendingWrites.versions(real) : [UNKNOWN_TEXT];
  };
  return { paths, cwd, environment: environmentOf(shell.variables), texts };
}

export function surroundingsOf({ cursor, shell, behaviour }: Context): Surroundings {
  const cwd = behaviour.actions.folders.reduce((from, folder) => folderFrom(cursor, from, folder), shell.cwd);
  return surroundingsIn(cursor, shell, cwd);
}

/** The options that a program takes from the variables which the line has set. */
export function impliedOptions(
  cursor: Cursor,
  shell: Shell,
  { program }: ResolvedProgram,
  args: readonly string[],
): string[] {
  if (!program.impliedOptions || !shell.tamperedBy.length) return [];
  const surroundings = surroundingsIn(cursor, shell, shell.cwd);
  const texts = (path: string): string[] => {
    const all = surroundings.texts(path);
    cursor.budget.spend(8 * stepsForText(all.join("")));
    return all;
  };
  const options = program.impliedOptions(args, { ...surroundings, texts });
  cursor.budget.spend(options.length + stepsForText(options.join("")));
  return options;
}

/** The branches that a line may have checked out so far, in order. */
const checkoutLogs = new WeakMap<LineAnalysis, string[]>();
const MAX_CHECKOUTS = 16;
/** The cost of reading a repository's branch and settings. */
const STEPS_PER_REPOSITORY = 150;

/** The shell keeps its last successful checkout under a name that no variable can have. */
const LAST_CHECKOUT = "checked out";

const repositoryKey = ({ paths, cwd }: Surroundings): string =>
  `${(isKnownButNumbers(cwd) && paths.fileOrFolder(cwd) && paths.repositoryAround(paths.real(cwd))) || cwd}\0`;

/** The states after a program. After `git switch`, the branch depends on whether that succeeded. */
export function outcomesOf(context: Context): Shell[] {
  const { cursor, shell, resolved, behaviour } = context;
  const checkout = resolved.program.checksOut?.(behaviour.invocation, surroundingsOf(context));
  if (checkout || behaviour.invocation.entries.at(-1)?.readings) cursor.budget.spend(STEPS_PER_REPOSITORY);
  if (!checkout) return withStatus(shell, undefined);
  const log = checkoutLogs.get(cursor.analysis) ?? [];
  checkoutLogs.set(cursor.analysis, log);
  if (log.at(-1) !== checkout.branch) log.push(checkout.branch);
  if (!checkout.certain || log.length > MAX_CHECKOUTS) return withStatus(shell, undefined);
  const switched = shell.clone({ status: "ok" });
  switched.set(LAST_CHECKOUT, [repositoryKey(surroundingsOf(context)) + checkout.branch]);
  return [switched, ...withStatus(shell, "failed")];
}

/** A later checkout counts even if this state has not seen it, because it may have happened in a subshell. */
export function checkoutsBefore(context: Context): Checkouts | undefined {
  if (!context.behaviour.invocation.entries.at(-1)?.readings) return undefined;
  const log = checkoutLogs.get(context.cursor.analysis) ?? [];
  if (log.length > MAX_CHECKOUTS) return { branches: [UNKNOWN_TEXT], replaced: false };
  const last = context.shell.items(LAST_CHECKOUT)?.[0];
  const key = last && repositoryKey(surroundingsOf(context));
  const start = log.findIndex((branch) => key + branch === last);
  return { branches: log.slice(Math.max(0, start)), replaced: start >= 0 };
}
