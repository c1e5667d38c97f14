/**
 * Runs a command confined. `pi/sandbox/` hands it to `Sandbox.run`, which takes these steps:
 *
 * 1. `plan/plan.ts` searches the disk for the paths that the rules match, and turns them into mounts.
 * 2. `preparation.ts` adds the caches, the variables, the package managers' settings and the stubs.
 * 3. `bubblewrap.ts` runs the command inside those mounts, under the seccomp filter of `syscall-filter.ts`. It joins
 *    the namespace of `network/session-network.ts`, from which only a proxy leads out.
 * 4. `review/journal.ts` removes the stubs, and records the protected files that have appeared or changed. If the
 *    command has left processes running, `processes/background.ts` keeps watching.
 * 5. `notes/notes.ts` tells the model where the sandbox may have got in the way.
 */
import type { ConfinedLine, Obstacle } from "../engine/confined-line.ts";
import type { EvaluationContext } from "../engine/context.ts";
import type { PathContext } from "../paths/path-context.ts";
import { messageOf } from "../text/display.ts";
import type { Job, Reusable } from "./attempt.ts";
import type { Bubblewrap, Exit } from "./bubblewrap.ts";
import { CommandRun } from "./command-run.ts";
import { NetworkProvider } from "./network/network-provider.ts";
import { networkObstacleIn } from "./network/obstacles.ts";
import type { Ports } from "./network/ports.ts";
import { exposedMessage, networkNotes, refusalsOfJob } from "./notes/network-notes.ts";
import { Notes } from "./notes/notes.ts";
import { adoptStore } from "./packages/stores.ts";
import { needsFreshPlan, obstacleIn } from "./plan/obstacles.ts";
import { Planner } from "./plan/plan.ts";
import { findBubblewrap } from "./probe.ts";
import { BackgroundJobs } from "./processes/background.ts";
import type { Findings } from "./review/journal.ts";

/** The first attempt may reuse outdated mounts, and any attempt fails if a file is moved as it is being mounted. */
const MAX_ATTEMPTS = 8;

export interface Result extends Exit, Findings {
  /** What the model should know about how the sandbox affected the command. */
  readonly notes: readonly string[];
}

interface Listeners {
  /** It is also called as the process ends. */
  onFindings?(findings: Findings): void;
  /** Called between commands with the machine's ports that lead to background jobs. */
  onServers?(ports: readonly number[]): void;
}

/** The sandbox of one project. */
export class Sandbox {
  readonly #dataFolder: string;
  readonly #planner: Planner;
  readonly #warn: (message: string) => void;
  readonly #listeners: Listeners;
  readonly #network: NetworkProvider;
  readonly #jobs = new BackgroundJobs({
    onExposed: (job, file) => {
      this.#untold.push(exposedMessage(job, file));
      this.#warn(exposedMessage(job, file));
    },
    onEnded: (job) => this.#untold.push(...refusalsOfJob(job)),
  });
  /** What has happened between calls, for the next result. */
  readonly #untold: string[] = [];
  readonly #notes = new Notes();
  readonly #reportedCauses = new Set<string>();
  #bubblewrap: Bubblewrap | Error | undefined;
  #runningCalls = 0;
  /** The last config for which a plan could be made. */
  #workingConfig: EvaluationContext["config"] | undefined;
  /** By whether the line ran code. */
  readonly #reusable = new Map<boolean, Reusable | undefined>();

  /** `dataFolder` is where the sandbox keeps its own files. */
  constructor(dataFolder: string, warn: (message: string) => void, listeners: Listeners = {}) {
    this.#dataFolder = dataFolder;
    this.#planner = new Planner(dataFolder);
    this.#warn = warn;
    this.#listeners = listeners;
    const onPortsChecked = (): void => this.#announceServers();
    this.#network = new NetworkProvider({ warn, onPortsChecked, onLost: () => this.#jobs.stopAll() });
  }

  /** Whether this machine can confine commands. If not, the user is warned, once for each cause. */
  isAvailable({ paths }: EvaluationContext): boolean {
    const found = this.#findBubblewrap(paths);
    return found instanceof Error ? this.reportUnavailable(found.message) : true;
  }

  /** Whether confined commands can have a network. If not, the user is warned, once. */
  hasNetwork({ paths }: EvaluationContext): boolean {
    const found = this.#findBubblewrap(paths);
    return !(found instanceof Error) && this.#network.toolsFor(found, paths) !== undefined;
  }

  /** Why they can have none, on a machine that can confine them. It warns nobody. */
  whyNoNetwork({ paths }: EvaluationContext): string | undefined {
    const found = this.#findBubblewrap(paths);
    const tools = found instanceof Error ? undefined : this.#network.probe(found, paths);
    return tools instanceof Error ? tools.message : undefined;
  }

  machinesPorts(): number[] {
    return this.#network.machinesPorts();
  }

  hasStartedJobs(): boolean {
    return this.#jobs.hasHadAny;
  }

  /** Looks for the files that the background jobs may have made by now. */
  checkJobs(): void {
    this.#jobs.check();
  }

  /** Ends the background jobs and the network. */
  close(): void {
    this.#jobs.stopAll();
    this.#network.close();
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
      const aboutNetwork = networkObstacleIn(line, context);
      if (aboutNetwork) return aboutNetwork;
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
      this.#runningCalls++;
      const result = await this.#attempt(newContext, job, earlier)
        .catch((error) => {
          this.#workingConfig = undefined;
          throw error;
        })
        .finally(() => this.#runningCalls--);
      setupError = result.setupError;
      this.#announceServers();
      if (setupError === undefined || job.signal.aborted) return result;
    }
    this.#bubblewrap = undefined;
    throw new Error(setupError);
  }

  async #attempt(newContext: () => EvaluationContext, job: Job, earlier: Reusable | undefined): Promise<Result> {
    const context = newContext();
    const bubblewrap = this.#findBubblewrap(context.paths);
    if (bubblewrap instanceof Error) throw bubblewrap;
    this.#jobs.stopExposed();
    const opened = await this.#network.open(bubblewrap, context.paths);
    const earlierPorts = new Set(opened?.network.ports.published.keys());
    const run = new CommandRun(job, context, opened && { ...opened, init: this.#jobs.init }, {
      planner: this.#planner,
      dataFolder: this.#dataFolder,
      newContext,
      warn: this.#warn,
      onFindings: (findings) => this.#listeners.onFindings?.(findings),
    });
    try {
      const exit = await run.run(bubblewrap, earlier);
      return await this.#conclude(run, job, exit, context, opened && { ports: opened.network.ports, earlierPorts });
    } catch (error) {
      run.process?.kill();
      run.finish(run.process?.hasStarted ?? false);
      throw error;
    } finally {
      this.#reusable.set(job.line.runsCode, run.attempt.reusable);
      await run.released;
      if (opened?.network === this.#network.current)
        opened?.network.spare.prepare(bubblewrap.program, bubblewrap.socketGuard, {
          tools: opened.tools,
          keeper: opened.network.namespace.pid,
        });
    }
  }

  /** While a command runs, a port is more likely a test's. */
  #announceServers(): void {
    if (!this.#runningCalls) this.#listeners.onServers?.([...(this.#network.current?.ports.published.values() ?? [])]);
  }

  /** Without a `network`, what the command has left running is gone. */
  async #conclude(
    run: CommandRun,
    job: Job,
    exit: Exit,
    context: EvaluationContext,
    network?: { readonly ports: Ports; readonly earlierPorts: ReadonlySet<number> },
  ): Promise<Result> {
    const ports = network?.ports;
    const others = this.#jobs.all;
    const staysOn = ports !== undefined && exit.leftProcesses && !job.signal.aborted;
    if (staysOn) this.#jobs.add(run);
    else if (exit.leftProcesses) run.process?.kill();
    if (staysOn || others.length) await (staysOn ? ports.publish() : ports?.publishIfChanged());
    const newPorts = [...(ports?.published ?? [])].filter(([port]) => !network?.earlierPorts.has(port));
    const aboutNetwork = ports ? networkNotes({ ...job, ...exit, own: run, staysOn, others, newPorts }) : [];
    const findings = staysOn ? run.check() : run.finish(exit.setupError === undefined);
    const { plan, confinement } = run.attempt;
    if (exit.setupError !== undefined || !plan || !confinement) return { ...exit, ...findings, notes: [] };
    const { output } = run;
    const newStore =
      ports && adoptStore(output.end, { plan, registries: context.registries, variables: job.environment });
    const abilities = {
      hasOwnSockets: this.allowsOwnSockets,
      hasNetwork: ports !== undefined,
      hadJobs: others.length > 0,
    };
    const notes = this.#notes.about({ ...job, ...exit, ...abilities, findings, plan, confinement, output, newStore });
    return { ...exit, ...findings, notes: [...this.#untold.splice(0), ...aboutNetwork, ...notes] };
  }

  #findBubblewrap(paths: PathContext): Bubblewrap | Error {
    this.#bubblewrap ??= findBubblewrap(paths);
    return this.#bubblewrap;
  }
}
