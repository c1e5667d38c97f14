import type { Place } from "../paths/place.ts";
import { messageOf } from "../text/display.ts";
import type { Backend, Command, Confinement, Ending } from "./backend.ts";
import type { Cell } from "./cell.ts";
import { evicted, unchecked } from "./notes.ts";
import { StandIns } from "./stand-ins.ts";

export interface Result extends Ending {
  /** What the command wrote and was not allowed to. */
  readonly fault?: string;
}

/** One try at running a command confined, from laying out its cell to tidying up after it. */
export class Attempt {
  /** What the disk and the rules turned out to call for. */
  confinement: Confinement | undefined;
  readonly #place: Place;
  readonly #newCell: () => Cell;
  readonly #environment: NodeJS.ProcessEnv;
  readonly #standIns: StandIns;
  #cell: Cell | undefined;

  constructor(place: Place, newCell: () => Cell, environment: NodeJS.ProcessEnv) {
    this.#place = place;
    this.#newCell = newCell;
    this.#environment = environment;
    this.#standIns = new StandIns(place.realCwd);
  }

  /**
   * Setting a sandbox up takes as long as finding out what it must be, and that seldom changes. So both are done at once
   * where there is an earlier one to go by, and the command is let go only if the two agree.
   */
  async run(backend: Backend, command: Command, earlier: Confinement | undefined): Promise<Result> {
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
      const signal = AbortSignal.any([command.signal, leaving.signal]);
      const ending = await backend.run({ ...command, signal }, guess ?? this.#layOut(), holds);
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
    const isThere = zones.every(({ path, folder }) => this.#place.disk.kind(path) === (folder ? "folder" : "file"));
    return isThere ? earlier : undefined;
  }

  #layOut(): Confinement {
    this.#cell = this.#newCell();
    this.confinement = this.#cell.open(this.#environment, this.#standIns);
    return this.confinement;
  }

  #tidy(): string | undefined {
    this.#standIns.remove();
    try {
      const eviction = this.#cell?.evict(this.#standIns.usurped);
      return eviction && evicted(eviction);
    } catch (error) {
      return unchecked(messageOf(error));
    }
  }
}
