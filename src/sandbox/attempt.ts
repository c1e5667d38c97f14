import type { Effect } from "../effects/effect.ts";
import type { PathContext } from "../paths/path-context.ts";
import { messageOf } from "../text/display.ts";
import type { Backend, Command, Confinement, Ending } from "./backend.ts";
import type { Cell } from "./cell.ts";
import { evicted, unchecked } from "./notes.ts";
import { removeMountPoints, StandIns } from "./stand-ins.ts";

export interface Job extends Command {
  /** What the gate has seen of the command. The paths in it are looked at, wherever they lie. */
  readonly effects: readonly Effect[];
  readonly environment: NodeJS.ProcessEnv;
  /** The real paths that other calls have been allowed to write, and may while it runs. */
  spared(): readonly string[];
}

export interface Result extends Ending {
  /** What the command wrote and was not allowed to. */
  readonly fault?: string;
}

/** One try at running a command confined, from laying out its cell to tidying up after it. */
export class Attempt {
  /** What the disk and the rules turned out to call for. */
  confinement: Confinement | undefined;
  readonly #paths: PathContext;
  readonly #newCell: () => Cell;
  readonly #job: Job;
  readonly #standIns: StandIns;
  #cell: Cell | undefined;

  constructor(paths: PathContext, newCell: () => Cell, job: Job) {
    this.#paths = paths;
    this.#newCell = newCell;
    this.#job = job;
    this.#standIns = new StandIns(paths.realCwd);
  }

  /**
   * Setting a sandbox up takes as long as finding out what it must be, and that seldom changes. So both are done at once
   * where there is an earlier one to go by, and the command is let go only if the two agree.
   */
  async run(backend: Backend, earlier: Confinement | undefined): Promise<Result> {
    const leaving = new AbortController();
    const leave = (): void => {
      leaving.abort();
      const fault = this.#tidy();
      if (fault) console.error(fault);
    };
    process.once("exit", leave);
    try {
      const guess = earlier && this.#revived(earlier);
      const holds = (): boolean => !guess || JSON.stringify(this.#layOut()) === JSON.stringify(guess);
      const signal = AbortSignal.any([this.#job.signal, leaving.signal]);
      const confinement = guess ?? this.#layOut();
      const began = Date.now();
      const ending = await backend.run({ ...this.#job, signal }, confinement, holds);
      removeMountPoints(confinement.zones, began);
      return ending.obstacle ? ending : { ...ending, fault: this.#tidy() };
    } finally {
      process.off("exit", leave);
      this.#standIns.remove();
    }
  }

  /** Not if one of its paths has gone, for mounting would make it. */
  #revived(earlier: Confinement): Confinement | undefined {
    const { zones } = earlier;
    this.#standIns.make((folder) => zones.some(({ path }) => path === folder));
    const isThere = zones.every(({ path, folder }) => this.#paths.disk.kind(path) === (folder ? "folder" : "file"));
    return isThere ? earlier : undefined;
  }

  #layOut(): Confinement {
    this.#cell = this.#newCell();
    this.confinement = this.#cell.open(this.#job.environment, this.#standIns);
    return this.confinement;
  }

  #tidy(): string | undefined {
    this.#standIns.remove();
    try {
      const eviction = this.#cell?.evict({ usurped: this.#standIns.usurped, spared: this.#job.spared() });
      return eviction && evicted(eviction);
    } catch (error) {
      return unchecked(messageOf(error));
    }
  }
}
