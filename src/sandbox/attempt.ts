import { type ConfinedLine, isChange } from "../engine/confined-line.ts";
import type { EvaluationContext } from "../engine/context.ts";
import {
  type Bubblewrap,
  type Command,
  type Confinement,
  type Exit,
  type JoinedNetwork,
  runConfined,
} from "./bubblewrap.ts";
import type { ConnectionReview } from "./network/client.ts";
import { isCover } from "./plan/access-map.ts";
import type { Plan, Planner } from "./plan/plan.ts";
import { PROJECT } from "./plan/roots.ts";
import { prepare } from "./preparation.ts";
import type { ConfinedProcess } from "./processes/confined-process.ts";
import { type Snapshot, snapshotOf } from "./review/changes.ts";
import type { Findings, Journal } from "./review/journal.ts";
import { mountPointsOf, stubFoldersOf } from "./stubs.ts";

export interface Job extends Command {
  readonly line: ConfinedLine;
  readonly environment: NodeJS.ProcessEnv;
  /** The real paths that other calls were allowed to write, and so may write while the command runs. */
  allowedWrites(): readonly string[];
  /** Without it, every connection is refused. */
  readonly reviewConnections?: ConnectionReview;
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
  process: ConfinedProcess | undefined;
  readonly #planner: Planner;
  readonly #context: EvaluationContext;
  readonly #job: Job;
  readonly #journal: Journal;
  readonly #network: JoinedNetwork | undefined;
  /** The restricted files that appeared during its call, and so may well be its own, and those of the last check. */
  #ownSecrets: ReadonlySet<string> | undefined;
  #laterSecrets: readonly string[] = [];

  constructor(planner: Planner, context: EvaluationContext, job: Job, journal: Journal, network?: JoinedNetwork) {
    this.#network = network;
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
    return runConfined(bubblewrap, this.#job, confinement, this.#network, {
      onSpawn: (process) => {
        this.process = process;
      },
      duringSetUp: () => {
        if (reused && JSON.stringify(this.#makePlan()) !== JSON.stringify(reused)) return false;
        this.#journal.watch(this.#job.line.onlyReads ? undefined : this.#snapshot(this.plan), this.plan);
        return true;
      },
      afterSetUp: () => this.#journal.confirm(),
    });
  }

  /** What a later command can start with. */
  get reusable(): Reusable | undefined {
    const { plan, confinement } = this;
    if (!plan || !confinement) return undefined;
    const stubFolders = stubFoldersOf(plan).filter((folder) => confinement.mounts.some(({ path }) => path === folder));
    return { confinement, stubFolders };
  }

  /** For a command that has left processes running: records what has changed so far, and watches on from here. */
  check(context: EvaluationContext): Findings {
    const plan = this.#planner.plan(context, this.#job.line);
    const secrets = plan.accessMap.hiddenPaths.filter((real) => plan.roots.areaOf(real) === PROJECT);
    this.#ownSecrets ??= new Set(secrets.filter((real) => this.plan?.accessMap.accessAt(real) !== "none"));
    this.#laterSecrets = secrets.filter((real) => !this.#ownSecrets?.has(real));
    return this.#journal.renew(this.#snapshot(plan), plan, this.#job.allowedWrites());
  }

  /** A file that the command's processes can read, although they must not. A mount goes if its file is replaced. */
  get exposedFile(): string | undefined {
    const covered = this.confinement?.mounts.filter((mount) => isCover(mount) && mount.access !== "write") ?? [];
    return this.process?.firstUncovered([...covered.map(({ path }) => path), ...this.#laterSecrets]);
  }

  #makePlan(): Confinement {
    const { line, environment } = this.#job;
    this.plan = this.#planner.plan(this.#context, line);
    this.confinement = prepare(this.plan, line, this.#journal, {
      variables: environment,
      registries: this.#context.registries,
      hasNetwork: this.#network !== undefined,
    });
    return this.confinement;
  }

  #snapshot(plan: Plan | undefined): Snapshot | undefined {
    const { confinement } = this;
    if (!plan || !confinement) return undefined;
    const allowed = plan.openings.flatMap(({ file }) => (isChange(file) ? file.location.real : []));
    const mounts = confinement.mounts.filter(({ source, access }) => !source || access !== "write");
    return snapshotOf(plan, mounts, allowed);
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
