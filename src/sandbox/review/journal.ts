// What has to be done once a confined command has ended. It is stored, so that the next start can do it after a kill.
import fs from "node:fs";
import path from "node:path";
import * as v from "valibot";
import type { Locations } from "../../config/locations.ts";
import { type UnreviewedFile, UnreviewedFiles } from "../../config/unreviewed-files.ts";
import { ignoreErrors, realDisk, succeeds } from "../../paths/disk.ts";
import { type MachineInfo, PathContext } from "../../paths/path-context.ts";
import { Policy } from "../../policy/policy.ts";
import { clip } from "../../text/display.ts";
import { maskSecrets } from "../../text/masking.ts";
import { once } from "../../util/memoise.ts";
import { writeAtomically } from "../../util/update-file.ts";
import { Planner } from "../plan/plan.ts";
import type { ScanInputs } from "../plan/search.ts";
import { processName } from "../processes/process-table.ts";
import {
  createStub,
  MOUNT_POINTS,
  type MountPoints,
  movedAmong,
  removeLeftovers,
  removeStubs,
  STUB,
  type Stub,
  type StubKind,
} from "../stubs.ts";
import { changesSince, SNAPSHOT, type Snapshot } from "./changes.ts";

const VERSION = 1;
const MAX_COMMAND_LENGTH = 200;

const ENTRY = v.object({
  version: v.literal(VERSION),
  cwd: v.string(),
  command: v.string(),
  stubs: v.array(STUB),
  mountPoints: v.optional(MOUNT_POINTS),
  snapshot: v.optional(SNAPSHOT),
});
type Entry = v.InferOutput<typeof ENTRY>;

/** What was found after a command. */
export interface Findings {
  readonly unreviewed: readonly UnreviewedFile[];
  readonly restricted: readonly string[];
  /** The empty files that were created for the command, and that it did not write. */
  readonly unwritten: readonly string[];
}

export const NO_FINDINGS: Findings = { unreviewed: [], restricted: [], unwritten: [] };

const ownName = once(() => processName(process.pid));
const journalsIn = (dataFolder: string): string => path.join(dataFolder, "running");
const isAbandoned = (name: string): boolean => !name.startsWith(`${processName(Number.parseInt(name, 10))}-`);

/** The journal of one command. */
export class Journal {
  readonly #dataFolder: string;
  readonly #file: string;
  #entry: Entry;
  #inputs: ScanInputs | undefined;
  #isStored = false;

  constructor(dataFolder: string, cwd: string, command: string) {
    this.#dataFolder = dataFolder;
    this.#file = path.join(journalsIn(dataFolder), `${ownName()}-${crypto.randomUUID()}.json`);
    this.#entry = { version: VERSION, cwd, command: clip(maskSecrets(command), MAX_COMMAND_LENGTH), stubs: [] };
  }

  /**
   * Creates those that are missing, and returns them. They are stored first, so that a kill leaves none unknown. The
   * stubs of another running command are shared, and the last command to end removes them.
   */
  createStubs(reals: readonly string[], kind: StubKind): string[] {
    const own = new Set(this.#entry.stubs.map((stub) => stub.path));
    const present = reals.filter((real) => !own.has(real) && realDisk.kind(real) === "folder");
    const shared = present.length ? stubsOfOthers(this.#file).filter((stub) => present.includes(stub.path)) : [];
    if (shared.length) this.#store({ stubs: [...this.#entry.stubs, ...shared] });
    const missing = reals.filter((real) => !realDisk.kind(real));
    if (!missing.length) return [];
    const { stubs } = this.#entry;
    this.#store({ stubs: [...stubs, ...missing.map((real) => ({ path: real }))] });
    const created = missing.flatMap((real) => createStub(real, kind));
    this.#entry = { ...this.#entry, stubs: [...stubs, ...created] };
    return created.map((stub) => stub.path);
  }

  /** Call it before bubblewrap starts. */
  setUp(mountPoints: MountPoints): void {
    this.#store({ mountPoints });
  }

  watch(snapshot: Snapshot | undefined, inputs: ScanInputs | undefined): void {
    this.#inputs = inputs;
    if (!snapshot) return;
    new UnreviewedFiles(this.#dataFolder).createFolder();
    this.#store({ snapshot });
  }

  /** Once bubblewrap is ready: whether it has covered the paths that were meant, so that the command may start. */
  confirm(): boolean {
    const { mountPoints } = this.#entry;
    if (mountPoints && movedAmong(mountPoints).length) return false;
    this.#entry = { ...this.#entry, mountPoints: undefined };
    return true;
  }

  /** Call it once no process of the command is left. */
  finish(allowedMeanwhile: readonly string[]): Findings {
    const entry = this.#entry;
    if (!this.#isStored) return NO_FINDINGS;
    this.#isStored = false;
    entry.snapshot?.allowed.push(...allowedMeanwhile);
    return finish(this.#file, entry, this.#dataFolder, () => this.#inputs);
  }

  /** While processes of the command go on. `next` must have been taken before, so that no change falls in between. */
  renew(next: Snapshot | undefined, inputs: ScanInputs, allowedMeanwhile: readonly string[]): Findings {
    this.#entry.snapshot?.allowed.push(...allowedMeanwhile);
    const found = record(this.#entry, this.#dataFolder, inputs);
    this.watch(next && { ...next, allowed: [] }, inputs);
    return { ...found, unwritten: [] };
  }

  /** The same as `finish`, for a command that has not run. */
  cancel(): Findings {
    this.#inputs = undefined;
    return this.finish([]);
  }

  #store(change: Partial<Entry>): void {
    this.#entry = { ...this.#entry, ...change };
    writeAtomically(this.#file, JSON.stringify(this.#entry));
    this.#isStored = true;
  }
}

function stubsOfOthers(file: string): Stub[] {
  const folder = path.dirname(file);
  const others = realDisk.entries(folder).filter(({ name }) => name !== path.basename(file) && !isAbandoned(name));
  return others.flatMap(({ name }) => readEntry(path.join(folder, name))?.stubs ?? []);
}

const readEntry = (file: string): Entry | undefined =>
  ignoreErrors(() => v.parse(ENTRY, JSON.parse(fs.readFileSync(file, "utf8"))));

function finish(file: string, entry: Entry, dataFolder: string, inputs: () => ScanInputs | undefined): Findings {
  const { stubs, mountPoints } = entry;
  const removeUnshared = (): string[] => {
    const inUse = new Set(stubs.length ? stubsOfOthers(file).map((stub) => stub.path) : []);
    return removeStubs(stubs.filter((stub) => !inUse.has(stub.path)));
  };
  if (mountPoints) removeLeftovers(mountPoints);
  const unwritten = removeUnshared();
  try {
    const found = record(entry, dataFolder, inputs());
    fs.rmSync(file, { force: true });
    return { ...found, unwritten };
  } catch {
    return { unreviewed: new UnreviewedFiles(dataFolder).addUnchecked(file), restricted: [], unwritten };
  } finally {
    // Another command may have ended meanwhile, and left its stubs to this one.
    removeUnshared();
  }
}

function record({ snapshot, command }: Entry, dataFolder: string, inputs?: ScanInputs): Omit<Findings, "unwritten"> {
  if (!snapshot || !inputs) return NO_FINDINGS;
  const { toReview, restricted } = changesSince(snapshot, inputs);
  const details = { project: inputs.git.top, command, time: new Date().toISOString() };
  const unreviewed = toReview.map((change) => ({ ...change, ...details }));
  const list = new UnreviewedFiles(dataFolder);
  const listed = new Set(unreviewed.length ? list.read().map((one) => one.path) : []);
  for (const one of unreviewed) if (!listed.has(one.path)) list.add(one);
  return { unreviewed, restricted };
}

/**
 * Finishes the journals of processes that have died, and returns the files that now await review. No config is read,
 * because the command may have written one.
 */
export function finishAbandoned({ sandbox, own }: Locations, machine: MachineInfo): UnreviewedFile[] {
  const folder = journalsIn(sandbox);
  // From inside the sandbox, where the folder is read-only, every other process looks dead.
  const isWritable = fs.existsSync(folder) && succeeds(() => fs.accessSync(folder, fs.constants.W_OK));
  const names = isWritable ? realDisk.entries(folder).map(({ name }) => name) : [];
  return names.filter(isAbandoned).flatMap((name) => {
    const file = path.join(folder, name);
    // A draft was never put in place, so nothing was done on the strength of it.
    if (!name.endsWith(".json")) fs.rmSync(file, { force: true });
    const entry = readEntry(file);
    if (!entry) return new UnreviewedFiles(sandbox).addUnchecked(file);
    const inputs = (): ScanInputs => {
      const paths = new PathContext({ ...machine, cwd: entry.cwd });
      const policy = new Policy([], paths, { ownFiles: own });
      return new Planner(sandbox).inputsFor(policy, paths, entry.snapshot?.completeRoots ?? [], []);
    };
    return finish(file, entry, sandbox, inputs).unreviewed;
  });
}
