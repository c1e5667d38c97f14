/**
 * Runs a command confined. `pi/confined-bash.ts` hands it to `Sandbox.run`, which takes these steps:
 *
 * 1. `plan/plan.ts` searches the disk for the paths that the rules match, and turns them into mounts.
 * 2. `environment.ts` prepares the caches and variables, and `stub-folders.ts` fills in missing protected folders.
 * 3. `bubblewrap.ts` runs the command inside those mounts, under the seccomp filter of `syscall-filter.ts`.
 * 4. `quarantine.ts` moves away the protected files that the command created, which no mount could prevent.
 */
import type { Effect } from "../effects/effect.ts";
import type { EvaluationContext } from "../engine/context.ts";
import type { PathContext } from "../paths/path-context.ts";
import { messageOf } from "../text/display.ts";
import {
  type Bubblewrap,
  type Command,
  type Confinement,
  type Exit,
  findBubblewrap,
  runConfined,
} from "./bubblewrap.ts";
import { environmentFor, prepareCache } from "./environment.ts";
import { type Plan, Planner } from "./plan/plan.ts";
import { quarantine } from "./quarantine.ts";
import { removeMountPoints, StubFolders } from "./stub-folders.ts";

/** The first attempt may reuse outdated mounts, and any attempt fails if a file is deleted as it is being mounted. */
const MAX_ATTEMPTS = 4;

export interface Job extends Command {
  /** The paths in these are always checked against the rules, even where no search goes. */
  readonly effects: readonly Effect[];
  readonly environment: NodeJS.ProcessEnv;
  /** The real paths that other calls were allowed to write, and so may write while the command runs. */
  allowedWrites(): readonly string[];
}

export interface Result extends Exit {
  /** A message that names the protected files that the command created, or says why that could not be checked. */
  readonly violation?: string;
}

/** The sandbox of one project. */
export class Sandbox {
  readonly #planner: Planner;
  readonly #warn: (message: string) => void;
  readonly #reportedCauses = new Set<string>();
  #bubblewrap: Bubblewrap | Error | undefined;
  /** The last config for which a plan could be made. */
  #workingConfig: EvaluationContext["config"] | undefined;
  #lastConfinement: Confinement | undefined;

  /** `dataFolder` is where the sandbox keeps its caches and quarantined files. */
  constructor(dataFolder: string, warn: (message: string) => void) {
    this.#planner = new Planner(dataFolder);
    this.#warn = warn;
  }

  /** Whether commands can be confined now. If not, the user is warned, once for each cause. */
  isReady(context: EvaluationContext): boolean {
    try {
      this.#requireBubblewrap(context.paths);
      if (this.#workingConfig !== context.config) this.#planner.plan(context, []).accessMap.toMounts();
      this.#workingConfig = context.config;
      return true;
    } catch (error) {
      return this.reportUnavailable(messageOf(error));
    }
  }

  reportUnavailable(cause: string): false {
    if (!this.#reportedCauses.has(cause))
      this.#warn(`The sandbox cannot start: ${cause}. Commands ask as they would without it.`);
    this.#reportedCauses.add(cause);
    return false;
  }

  /** Throws if the command cannot be confined, in which case nothing has run. */
  async run(newContext: () => EvaluationContext, job: Job): Promise<Result> {
    let setupError: string | undefined;
    for (let count = 0; count < MAX_ATTEMPTS; count++) {
      const result = await this.#attempt(newContext(), job, count ? undefined : this.#lastConfinement);
      setupError = result.setupError;
      if (result.violation) this.#warn(result.violation);
      if (setupError === undefined || job.signal.aborted) return result;
    }
    this.#bubblewrap = undefined;
    throw new Error(setupError);
  }

  /**
   * Starting bubblewrap takes as long as planning, and the plan seldom changes. So bubblewrap starts with the previous
   * command's confinement while the new plan is made, and the command is released only if the two turn out equal.
   */
  async #attempt(context: EvaluationContext, job: Job, previous: Confinement | undefined): Promise<Result> {
    const stubs = new StubFolders(context.paths.realCwd);
    let plan: Plan | undefined;
    let planned: Confinement | undefined;
    const planNow = (): Confinement => {
      plan = this.#planner.plan(context, job.effects);
      planned = prepareConfinement(plan, job.environment, stubs);
      return planned;
    };
    const cleanUp = (): string | undefined => {
      stubs.remove();
      return plan && quarantine(plan, stubs, job.allowedWrites);
    };
    const exiting = new AbortController();
    const onExit = (): void => {
      exiting.abort();
      const violation = cleanUp();
      if (violation) console.error(violation);
    };
    process.once("exit", onExit);
    try {
      const bubblewrap = this.#requireBubblewrap(context.paths);
      const reused = previous && prepareReuse(previous, context.paths, stubs);
      const isUpToDate = (): boolean => !reused || JSON.stringify(planNow()) === JSON.stringify(reused);
      const signal = AbortSignal.any([job.signal, exiting.signal]);
      const confinement = reused ?? planNow();
      const startTime = Date.now();
      const exit = await runConfined(bubblewrap, { ...job, signal }, confinement, isUpToDate);
      removeMountPoints(confinement.mounts, startTime);
      return exit.setupError ? exit : { ...exit, violation: cleanUp() };
    } catch (error) {
      this.#workingConfig = undefined;
      throw error;
    } finally {
      process.off("exit", onExit);
      stubs.remove();
      this.#lastConfinement = planned;
    }
  }

  #requireBubblewrap(paths: PathContext): Bubblewrap {
    this.#bubblewrap ??= findBubblewrap(paths);
    if (this.#bubblewrap instanceof Error) throw this.#bubblewrap;
    return this.#bubblewrap;
  }
}

/** Creates the cache folder and the stub folders, and adds them to the plan. */
function prepareConfinement(plan: Plan, inherited: NodeJS.ProcessEnv, stubs: StubFolders): Confinement {
  const { paths, accessMap, cacheFolder } = plan;
  prepareCache(cacheFolder, paths.home);
  accessMap.set({ path: cacheFolder, access: "write", isFolder: true });
  for (const stub of stubs.create((folder) => accessMap.accessAt(folder) === "write"))
    accessMap.add({ path: stub, access: "read", isFolder: true });
  const canUseTemp = accessMap.accessAt(paths.real(paths.absolute(inherited.TMPDIR || "/tmp"))) === "write";
  const environment = environmentFor(inherited, cacheFolder, canUseTemp);
  return { ...accessMap.toMounts(), cwd: paths.realCwd, environment };
}

/** Recreates the stub folders. Returns nothing if another mounted path is gone, because mounting would create it. */
function prepareReuse(previous: Confinement, { disk }: PathContext, stubs: StubFolders): Confinement | undefined {
  const { mounts } = previous;
  stubs.create((folder) => mounts.some(({ path }) => path === folder));
  const allExist = mounts.every(({ path, isFolder }) => disk.kind(path) === (isFolder ? "folder" : "file"));
  return allExist ? previous : undefined;
}
