/**
 * Runs a command confined. `pi/sandbox/` hands it to `Sandbox.run`, which takes these steps:
 *
 * 1. `plan/plan.ts` searches the disk for the paths that the rules match, and turns them into mounts.
 * 2. `preparation.ts` adds the caches, the variables, the package managers' settings and the stubs.
 * 3. `bubblewrap.ts` runs the command inside those mounts, under the seccomp filter of `syscall-filter.ts`.
 * 4. `review/journal.ts` removes the stubs, and records the protected files that have appeared or changed.
 * 5. `notes/notes.ts` tells the model where the sandbox may have got in the way.
 */
import type { ConfinedLine, Obstacle } from "../engine/confined-line.ts";
import type { EvaluationContext } from "../engine/context.ts";
import type { PathContext } from "../paths/path-context.ts";
import { messageOf } from "../text/display.ts";
import { Attempt, type Job, type Reusable } from "./attempt.ts";
import type { Bubblewrap, Exit } from "./bubblewrap.ts";
import { checkFailedMessage } from "./notes/messages.ts";
import { Notes } from "./notes/notes.ts";
import { OutputSample } from "./notes/output-sample.ts";
import { needsFreshPlan, obstacleIn } from "./plan/obstacles.ts";
import { Planner } from "./plan/plan.ts";
import { findBubblewrap } from "./probe.ts";
import { type Findings, Journal, NO_FINDINGS } from "./review/journal.ts";
import { onShutdown } from "./shutdown.ts";
import { stubFoldersOf } from "./stubs.ts";

/** The first attempt may reuse outdated mounts, and any attempt fails if a file is moved as it is being mounted. */
const MAX_ATTEMPTS = 8;

export interface Result extends Exit, Findings {
  /** What the model should know about how the sandbox affected the command. */
  readonly notes: readonly string[];
}

/** The sandbox of one project. */
export class Sandbox {
  readonly #dataFolder: string;
  readonly #planner: Planner;
  readonly #warn: (message: string) => void;
  readonly #onFindings: (findings: Findings) => void;
  readonly #notes = new Notes();
  readonly #reportedCauses = new Set<string>();
  #bubblewrap: Bubblewrap | Error | undefined;
  /** The last config for which a plan could be made. */
  #workingConfig: EvaluationContext["config"] | undefined;
  /** By whether the line ran code. */
  readonly #reusable = new Map<boolean, Reusable | undefined>();

  /** `dataFolder` is where the sandbox keeps its own files. `onFindings` is also called as the process ends. */
  constructor(
    dataFolder: string,
    warn: (message: string) => void,
    onFindings: (findings: Findings) => void = () => {},
  ) {
    this.#dataFolder = dataFolder;
    this.#planner = new Planner(dataFolder);
    this.#warn = warn;
    this.#onFindings = onFindings;
  }

  /** Whether this machine can confine commands. If not, the user is warned, once for each cause. */
  isAvailable({ paths }: EvaluationContext): boolean {
    const found = this.#findBubblewrap(paths);
    return found instanceof Error ? this.reportUnavailable(found.message) : true;
  }

  /** Why no command of this project can be confined, if that is so. It warns nobody. */
  whyNotReady(context: EvaluationContext): string | undefined {
    const found = this.#findBubblewrap(context.paths);
    if (found instanceof Error) return found.message;
    try {
      if (this.#workingConfig !== context.config) this.#planner.plan(context).accessMap.toMounts();
      this.#workingConfig = context.config;
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }

  /** Whether commands of this project can be confined on a machine that `isAvailable`. If not, the user is warned. */
  isReady(context: EvaluationContext): boolean {
    const cause = this.whyNotReady(context);
    return cause === undefined || this.reportUnavailable(cause, "Until that changes, a command that runs code asks.");
  }

  /** Whether a confined command can use Unix sockets of its own. */
  get allowsOwnSockets(): boolean {
    return !(this.#bubblewrap instanceof Error) && Boolean(this.#bubblewrap?.socketGuard.length);
  }

  /** A command could make the project impossible to confine. So that is an obstacle, and no reason to carry on without. */
  obstacleTo(line: ConfinedLine, context: EvaluationContext): Obstacle | undefined {
    try {
      if (!this.isReady(context)) throw new Error(this.whyNotReady(context));
      // A plan takes milliseconds, and the last one is enough to see that most lines meet no obstacle.
      const last = needsFreshPlan(line) ? undefined : this.#planner.lastPlan;
      if (last && !obstacleIn({ ...last, paths: context.paths, openings: line.openings }, line)) return undefined;
      const plan = this.#planner.plan(context, line);
      // This throws if the line names too many paths that need a mount.
      plan.accessMap.toMounts();
      return obstacleIn(plan, line);
    } catch (error) {
      return { why: `the sandbox cannot start: ${messageOf(error)}` };
    }
  }

  reportUnavailable(cause: string, consequence = "Commands ask as they would without it."): false {
    if (!this.#reportedCauses.has(cause)) this.#warn(`The sandbox cannot start: ${cause}. ${consequence}`);
    this.#reportedCauses.add(cause);
    return false;
  }

  /** Throws if the command cannot be confined, in which case nothing has run. */
  async run(newContext: () => EvaluationContext, job: Job): Promise<Result> {
    let setupError: string | undefined;
    for (let count = 0; count < MAX_ATTEMPTS; count++) {
      const earlier = count ? undefined : this.#reusable.get(job.line.runsCode);
      const result = await this.#attempt(newContext(), job, earlier).catch((error) => {
        this.#workingConfig = undefined;
        throw error;
      });
      setupError = result.setupError;
      if (setupError === undefined || job.signal.aborted) return result;
    }
    this.#bubblewrap = undefined;
    throw new Error(setupError);
  }

  async #attempt(context: EvaluationContext, job: Job, earlier: Reusable | undefined): Promise<Result> {
    const bubblewrap = this.#findBubblewrap(context.paths);
    if (bubblewrap instanceof Error) throw bubblewrap;
    const journal = new Journal(this.#dataFolder, context.paths.realCwd, job.line.command);
    const output = new OutputSample();
    const ending = new AbortController();
    const onOutput = (data: Buffer): void => job.onOutput(output.add(data));
    const signal = AbortSignal.any([job.signal, ending.signal]);
    const attempt = new Attempt(this.#planner, context, { ...job, onOutput, signal }, journal);
    const stopListening = onShutdown(() => {
      ending.abort();
      this.#finish(journal, job);
    });
    try {
      const exit = await attempt.run(bubblewrap, earlier);
      const hasRun = exit.setupError === undefined;
      const findings = this.#finish(journal, job, hasRun);
      const { plan, confinement } = attempt;
      const facts = { ...job, ...exit, findings, output, hasOwnSockets: this.allowsOwnSockets };
      const notes = hasRun && plan && confinement ? this.#notes.about({ ...facts, plan, confinement }) : [];
      return { ...exit, ...findings, notes, setupError: ending.signal.aborted ? undefined : exit.setupError };
    } finally {
      stopListening();
      this.#finish(journal, job, false);
      this.#reusable.set(job.line.runsCode, reusableOf(attempt));
    }
  }

  #finish(journal: Journal, job: Job, mayHaveRun = true): Findings {
    try {
      const findings = mayHaveRun ? journal.finish(job.allowedWrites()) : journal.cancel();
      if (findings.unreviewed.length || findings.restricted.length) this.#onFindings(findings);
      return findings;
    } catch (error) {
      this.#warn(checkFailedMessage(messageOf(error)));
      return NO_FINDINGS;
    }
  }

  #findBubblewrap(paths: PathContext): Bubblewrap | Error {
    this.#bubblewrap ??= findBubblewrap(paths);
    return this.#bubblewrap;
  }
}

function reusableOf({ plan, confinement }: Attempt): Reusable | undefined {
  if (!plan || !confinement) return undefined;
  const stubFolders = stubFoldersOf(plan).filter((folder) => confinement.mounts.some(({ path }) => path === folder));
  return { confinement, stubFolders };
}
