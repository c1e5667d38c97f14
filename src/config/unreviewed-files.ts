import fs from "node:fs";
import path from "node:path";
import * as v from "valibot";
import { realDisk, succeeds } from "../paths/disk.ts";
import { foldersAround } from "../paths/native.ts";
import { digestOf } from "../text/digest.ts";
import { writeAtomically } from "../util/update-file.ts";
import type { Content } from "../util/watched-file.ts";

const VERSION = 1;
const RECORD = v.object({
  version: v.literal(VERSION),
  /** Its folder is a real path, but it may itself be a link. */
  path: v.string(),
  project: v.string(),
  /** A `locked` folder is one that cannot be listed, so anything could be in it. For `unchecked`, see `addUnchecked`. */
  change: v.picklist(["new", "changed", "locked", "unchecked"]),
  /** Where it led before, if it was a link. */
  oldLink: v.optional(v.string()),
  /** The command that was running. */
  command: v.string(),
  time: v.string(),
});

const UNREVIEWED = new Error("it changed while a confined command ran, and awaits review with pi-permit sandbox");

export type UnreviewedFile = Omit<v.InferOutput<typeof RECORD>, "version">;

/**
 * The files that could run later or steer the gate, and that appeared or changed while a confined command ran. Each has
 * a record of its own, so that any process can add one without a lock, even as it exits.
 */
export class UnreviewedFiles {
  readonly #folder: string;
  /** By the record's path. A record is never rewritten. */
  #records = new Map<string, UnreviewedFile>();
  #awaiting: UnreviewedFile[] = [];

  constructor(sandboxFolder: string) {
    this.#folder = path.join(sandboxFolder, "unreviewed");
  }

  /** Those of every project, as they are now. A file that has been deleted since needs no review. */
  read(): UnreviewedFile[] {
    const names = fs.existsSync(this.#folder) ? fs.readdirSync(this.#folder) : [];
    const records = names.filter((name) => name.endsWith(".json")).map((name) => path.join(this.#folder, name));
    this.#records = new Map(records.map((record) => [record, this.#records.get(record) ?? readRecord(record)]));
    this.#awaiting = [...new Map([...this.#records.values()].map((file) => [file.path, file])).values()]
      .filter((file) => file.oldLink !== undefined || realDisk.kind(file.path))
      .sort((one, other) => (one.path < other.path ? -1 : 1));
    return this.#awaiting;
  }

  add(file: UnreviewedFile): void {
    const name = `${digestOf(`${file.path}\0${file.time}`).replace(/\W/g, "")}.json`;
    writeAtomically(path.join(this.#folder, name), `${JSON.stringify({ version: VERSION, ...file }, null, 2)}\n`);
  }

  createFolder(): void {
    fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
  }

  /**
   * For a command whose changes could not be found or recorded: its journal awaits review in their place. Once the
   * folder exists, this works on a full disk. It returns nothing if the journal is gone.
   */
  addUnchecked(journal: string): UnreviewedFile[] {
    if (!realDisk.kind(journal)) return [];
    const record = path.join(this.#folder, path.basename(journal));
    this.createFolder();
    fs.renameSync(journal, record);
    return [readRecord(record)];
  }

  /** Forgets the files that have been deleted, so that a later one of the same name does not await review. */
  prune(): void {
    const awaiting = new Set(this.read().map((file) => file.path));
    for (const file of [...this.#records.values()])
      if (!awaiting.has(file.path) && realDisk.kind(file.project)) succeeds(() => this.remove(file));
  }

  remove(file: UnreviewedFile): void {
    if (![...this.#records.values()].some((other) => other.path === file.path)) this.read();
    for (const [record, other] of this.#records) if (other.path === file.path) fs.rmSync(record, { force: true });
  }

  /**
   * What the gate may load of a config file, as of the last `read`. A new file counts as missing. A changed one counts as
   * unreadable, because going on without it would lift its denies.
   */
  loadable(file: string, content: Content): Content {
    if (!this.#awaiting.length) return content;
    const steps = [file, realDisk.real(file) ?? file]
      .flatMap(foldersAround)
      .map((step) => path.join(realDisk.real(path.dirname(step)) ?? path.dirname(step), path.basename(step)));
    const entry = this.#awaiting.find((one) => steps.includes(one.path));
    if (!entry) return content;
    return entry.change === "new" || (content === undefined && entry.oldLink === undefined) ? undefined : UNREVIEWED;
  }
}

const JOURNAL = v.object({ cwd: v.string(), command: v.string() });

/** A damaged record might have been about any project, so it awaits review itself, in all of them. */
function readRecord(record: string): UnreviewedFile {
  const unchecked = { path: record, project: "/", change: "unchecked", command: "", time: "" } as const;
  try {
    const stored: unknown = JSON.parse(fs.readFileSync(record, "utf8"));
    if (!v.is(JOURNAL, stored)) return v.parse(RECORD, stored);
    return { ...unchecked, project: stored.cwd, command: stored.command };
  } catch {
    return unchecked;
  }
}
