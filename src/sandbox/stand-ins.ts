import fs from "node:fs";
import path from "node:path";
import { realDisk } from "../paths/disk.ts";
import { HOST_FOLDERS } from "../policy/self-protection.ts";
import type { Zone } from "./backend.ts";

/** Running programs act at once on what appears in these, so it is too late to take it out afterwards. */
const WATCHED = [...HOST_FOLDERS, ".git/hooks"];

/** Only what exists can be made read-only. So empty folders, which git does not see, stand in while a command runs. */
export class StandIns {
  readonly #project: string;
  readonly #made: string[] = [];
  /** The empty ones, ours or another session's, each with what tells it from a later folder of its name. */
  readonly #empty = new Map<string, string>();

  constructor(project: string) {
    this.#project = project;
  }

  /** Makes those that are missing and wanted, and returns them. */
  make(isWanted: (folder: string) => boolean): string[] {
    const watched = WATCHED.map((name) => path.join(this.#project, name));
    const made = watched.filter((folder) => isWanted(folder) && succeeds(() => fs.mkdirSync(folder)));
    for (const folder of watched)
      if (!this.#empty.has(folder) && (made.includes(folder) || isEmpty(folder)))
        this.#empty.set(folder, identityOf(folder));
    this.#made.push(...made);
    return made;
  }

  /** When another session removes its stand-in, the mount on it goes too, and the name is free. */
  get usurped(): string[] {
    const replaced = [...this.#empty].filter(([folder, identity]) => ![identity, ""].includes(identityOf(folder)));
    return replaced.map(([folder]) => folder).filter((folder) => !isEmpty(folder));
  }

  /** One that is not empty has been filled from outside, and stays. */
  remove(): void {
    for (const folder of this.#made.splice(0)) succeeds(() => fs.rmdirSync(folder));
  }
}

/** The disk's clock lags a little. */
const TICK_MS = 10;

/** Hiding a file that has been deleted just before makes an empty, read-only one. */
export function removeMountPoints(zones: readonly Zone[], began: number): void {
  for (const { path: file, access, folder } of zones) {
    const stats = access === "none" && !folder ? fs.lstatSync(file, { throwIfNoEntry: false }) : undefined;
    if (stats?.size === 0 && stats.mode === 0o100444 && stats.mtimeMs > began - TICK_MS)
      succeeds(() => fs.unlinkSync(file));
  }
}

const isEmpty = (folder: string): boolean => realDisk.kind(folder) === "folder" && !realDisk.entries(folder).length;

function identityOf(folder: string): string {
  const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.birthtimeMs}` : "";
}

function succeeds(action: () => void): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
