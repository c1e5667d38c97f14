import fs from "node:fs";
import path from "node:path";
import { realDisk, succeeds } from "../../paths/disk.ts";
import { foldersAround } from "../../paths/native.ts";

/** The mode of the folders that only spell out where a file came from. */
const PRIVATE = 0o700;

export interface SetAsideFile {
  /** Where it came from. */
  readonly path: string;
  readonly storedAt: string;
  readonly date: string;
}

/** The folder `set-aside`. A file lies in `DATE-RANDOM`, beneath the whole path that it came from. */
export class SetAside {
  readonly #folder: string;

  constructor(dataFolder: string) {
    this.#folder = path.join(dataFolder, "set-aside");
  }

  /** Oldest first. */
  list(): SetAsideFile[] {
    return namesIn(this.#folder).flatMap((batch) => {
      const top = path.join(this.#folder, batch);
      const date = batch.slice(0, "2000-01-01".length);
      return filesBeneath(top, "").map((origin) => ({ path: origin, storedAt: top + origin, date }));
    });
  }

  /** Returns where it now lies. */
  add(real: string): string {
    fs.mkdirSync(this.#folder, { recursive: true, mode: PRIVATE });
    const storedAt = fs.mkdtempSync(path.join(this.#folder, `${new Date().toISOString().slice(0, 10)}-`)) + real;
    fs.mkdirSync(path.dirname(storedAt), { recursive: true, mode: PRIVATE });
    move(real, storedAt);
    return storedAt;
  }

  /** It never replaces anything. */
  restore({ path: origin, storedAt }: SetAsideFile): void {
    if (realDisk.kind(origin))
      throw new Error(`${origin} exists, and is left as it is. The other version stays in ${storedAt}.`);
    fs.mkdirSync(path.dirname(origin), { recursive: true });
    move(storedAt, origin);
    for (const folder of foldersAround(path.dirname(storedAt)))
      if (folder.startsWith(`${this.#folder}/`)) succeeds(() => fs.rmdirSync(folder));
  }
}

const namesIn = (folder: string): string[] =>
  realDisk
    .entries(folder)
    .map(({ name }) => name)
    .sort();

/** A folder that was moved whole is one entry, unless there is one in its place again, into which its files can go. */
function filesBeneath(top: string, origin: string): string[] {
  return namesIn(top + origin).flatMap((name) => {
    const inner = `${origin}/${name}`;
    const stats = fs.lstatSync(top + inner);
    const leadsOn = (stats.mode & 0o777) === PRIVATE && namesIn(top + inner).length > 0;
    return stats.isDirectory() && (leadsOn || realDisk.kind(inner) === "folder") ? filesBeneath(top, inner) : [inner];
  });
}

function move(from: string, to: string): void {
  const { mode } = fs.lstatSync(from);
  // Moving a folder rewrites its `..`, which takes permission to write it.
  if (realDisk.kind(from) === "folder" && (mode & PRIVATE) !== PRIVATE) fs.chmodSync(from, mode | PRIVATE);
  // The system's `mv` also works across file systems, and preserves links, pipes and modes.
  process.getBuiltinModule("node:child_process").execFileSync("mv", ["-T", "--", from, to], {
    stdio: "pipe",
    env: { PATH: "/usr/bin:/bin:/run/current-system/sw/bin" },
  });
}
