import type { Effect } from "../effects/effect.ts";
import type { EvaluationContext } from "../engine/context.ts";
import type { PathContext } from "../paths/path-context.ts";
import { messageOf } from "../text/display.ts";
import { Attempt, type Job, type Result } from "./attempt.ts";
import type { Backend, Confinement } from "./backend.ts";
import { Bubblewrap } from "./bubblewrap.ts";
import { Cell } from "./cell.ts";
import { TermsKeeper } from "./terms.ts";

/** The first may go by a sandbox that is out of date, and any may lose a file just before its start. */
const ATTEMPTS = 4;

const backendFor = (paths: PathContext): Backend | undefined =>
  process.platform === "linux" ? new Bubblewrap((file) => paths.contains(paths.realCwd, paths.real(file))) : undefined;

/** Turns the policy of one project into a boundary that the operating system keeps. */
export class Sandbox {
  readonly #store: string;
  readonly #warn: (message: string) => void;
  readonly #terms = new TermsKeeper();
  readonly #told = new Set<string>();
  #machine: { readonly backend?: Backend; readonly obstacle?: string } | undefined;
  /** The rules that the project was last laid out for, if that worked. */
  #proven: unknown;
  #last: Confinement | undefined;

  /** `store` is the folder for its caches. */
  constructor(store: string, warn: (message: string) => void) {
    this.#store = store;
    this.#warn = warn;
  }

  /** Whether commands can be confined now. Each cause why not is told once. */
  isReady(context: EvaluationContext): boolean {
    try {
      this.#backend(context.paths);
      if (this.#proven !== context.config) this.#cell(context, []).mounts();
      this.#proven = context.config;
      return true;
    } catch (error) {
      return this.unavailable(messageOf(error));
    }
  }

  unavailable(cause: string): false {
    if (!this.#told.has(cause))
      this.#warn(`The sandbox cannot start: ${cause}. Commands ask as they would without it.`);
    this.#told.add(cause);
    return false;
  }

  /** Throws if the command cannot be confined. Nothing has run then. */
  async run(context: () => EvaluationContext, job: Job): Promise<Result> {
    let obstacle: string | undefined;
    for (let count = 0; count < ATTEMPTS; count++) {
      const result = await this.#attempt(context(), job, count ? undefined : this.#last);
      obstacle = result.obstacle;
      if (result.fault) this.#warn(result.fault);
      if (obstacle === undefined || job.signal.aborted) return result;
    }
    this.#machine = undefined;
    throw new Error(obstacle);
  }

  async #attempt(context: EvaluationContext, job: Job, earlier: Confinement | undefined): Promise<Result> {
    const attempt = new Attempt(context.paths, () => this.#cell(context, job.effects), job);
    try {
      return await attempt.run(this.#backend(context.paths), earlier);
    } catch (error) {
      this.#proven = undefined;
      throw error;
    } finally {
      this.#last = attempt.confinement;
    }
  }

  #backend(paths: PathContext): Backend {
    if (!this.#machine) {
      const backend = backendFor(paths);
      this.#machine = { backend, obstacle: backend ? backend.obstacle() : "it needs Linux" };
    }
    const { backend, obstacle } = this.#machine;
    if (!backend || obstacle) throw new Error(obstacle);
    return backend;
  }

  #cell({ policy, paths, hiddenPaths }: EvaluationContext, effects: readonly Effect[]): Cell {
    const store = paths.real(this.#store);
    return new Cell(this.#terms.for(policy, paths, effects, store), store, hiddenPaths);
  }
}
