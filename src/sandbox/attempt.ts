import { type ConfinedLine, isChange } from "../engine/confined-line.ts";
import type { EvaluationContext } from "../engine/context.ts";
import { type Bubblewrap, type Command, type Confinement, type Exit, runConfined } from "./bubblewrap.ts";
import type { Plan, Planner } from "./plan/plan.ts";
import { prepare } from "./preparation.ts";
import { type Snapshot, snapshotOf } from "./review/changes.ts";
import type { Journal } from "./review/journal.ts";
import { mountPointsOf } from "./stubs.ts";

export interface Job extends Command {
  readonly line: ConfinedLine;
  readonly environment: NodeJS.ProcessEnv;
  /** The real paths that other calls were allowed to write, and so may write while the command runs. */
  allowedWrites(): readonly string[];
}

/** A confinement, and the stub folders in it. */
export interface Reusable {
  readonly confinement: Confinement;
  readonly stubFolders: readonly string[];
}

/** One try at starting a command. It fails, before anything has run, if the disk changes under the plan. */
export class Attempt {
  /** These are set once the plan has been made. */
  plan: Plan | undefined;
  confinement: Confinement | undefined;
  readonly #planner: Planner;
  readonly #context: EvaluationContext;
  readonly #job: Job;
  readonly #journal: Journal;

  constructor(planner: Planner, context: EvaluationContext, job: Job, journal: Journal) {
    this.#planner = planner;
    this.#context = context;
    this.#job = job;
    this.#journal = journal;
  }

  /**
   * Starting bubblewrap takes as long as planning, and the plan seldom changes. So bubblewrap starts with an earlier
   * command's confinement while the new plan is made, and the command is released only if the two turn out equal.
   */
  async run(bubblewrap: Bubblewrap, earlier: Reusable | undefined): Promise<Exit> {
    const reused = earlier && this.#revive(earlier);
    const confinement = reused ?? this.#makePlan();
    this.#journal.setUp(mountPointsOf(confinement.mounts));
    return runConfined(bubblewrap, this.#job, confinement, {
      duringSetUp: () => {
        if (reused && JSON.stringify(this.#makePlan()) !== JSON.stringify(reused)) return false;
        this.#journal.watch(this.#snapshot(), this.plan);
        return true;
      },
      afterSetUp: () => this.#journal.confirm(),
    });
  }

  #makePlan(): Confinement {
    const { line, environment } = this.#job;
    this.plan = this.#planner.plan(this.#context, line);
    this.confinement = prepare(this.plan, line, environment, this.#journal);
    return this.confinement;
  }

  /** A line that only reads needs none. */
  #snapshot(): Snapshot | undefined {
    const { plan, confinement } = this;
    if (!plan || !confinement || this.#job.line.onlyReads) return undefined;
    const allowed = plan.openings.flatMap(({ file }) => (isChange(file) ? file.location.real : []));
    return snapshotOf(plan, [...confinement.mounts], allowed);
  }

  /** Creates the stub folders again. Returns nothing if another mounted path is gone. */
  #revive({ confinement, stubFolders }: Reusable): Confinement | undefined {
    const { disk } = this.#context.paths;
    this.#journal.createStubs(stubFolders, "folder");
    const allExist = confinement.mounts.every(
      ({ path, isFolder }) => disk.kind(path) === (isFolder ? "folder" : "file"),
    );
    return allExist ? confinement : undefined;
  }
}
