import fs from "node:fs";
import path from "node:path";
import { realDisk, succeeds } from "../paths/disk.ts";
import { HOST_FOLDERS } from "../policy/self-protection.ts";
import type { Mount } from "./plan/access-map.ts";

/** Running programs act at once on what appears in these folders, so a quarantine afterwards would come too late. */
const STUBBED = [...HOST_FOLDERS, ".git/hooks"];
/** How far a file's timestamp may lag behind `Date.now()`. */
const CLOCK_LAG_MS = 10;

/** Only what exists can be mounted read-only. So while a command runs, empty folders take the place of missing ones. */
export class StubFolders {
  readonly #candidates: readonly string[];
  readonly #created: string[] = [];
  /** The `identityOf` each empty folder, whether this session created it or another one did. */
  readonly #identities = new Map<string, string>();

  constructor(project: string) {
    this.#candidates = STUBBED.map((name) => path.join(project, name));
  }

  /** Creates the folders that are wanted and missing, and returns them. Git does not notice an empty folder. */
  create(isWanted: (folder: string) => boolean): string[] {
    const created = this.#candidates.filter((folder) => isWanted(folder) && succeeds(() => fs.mkdirSync(folder)));
    for (const folder of this.#candidates)
      if (!this.#identities.has(folder) && (created.includes(folder) || isEmpty(folder)))
        this.#identities.set(folder, identityOf(folder));
    this.#created.push(...created);
    return created;
  }

  /** When another session removes its stub, our mount on it goes too, and the command can put something there. */
  get replaced(): string[] {
    const changed = [...this.#identities].filter(([folder, identity]) => ![identity, ""].includes(identityOf(folder)));
    return changed.map(([folder]) => folder).filter((folder) => !isEmpty(folder));
  }

  /** A stub that is no longer empty was filled from outside the sandbox, and stays. */
  remove(): void {
    for (const folder of this.#created.splice(0)) succeeds(() => fs.rmdirSync(folder));
  }
}

/** If a file is deleted just before bubblewrap hides it, bubblewrap leaves an empty, read-only file in its place. */
export function removeMountPoints(mounts: readonly Mount[], startTime: number): void {
  for (const { path: file, access, isFolder } of mounts) {
    const stats = access === "none" && !isFolder ? fs.lstatSync(file, { throwIfNoEntry: false }) : undefined;
    if (stats?.size === 0 && stats.mode === 0o100444 && stats.mtimeMs > startTime - CLOCK_LAG_MS)
      succeeds(() => fs.unlinkSync(file));
  }
}

const isEmpty = (folder: string): boolean => realDisk.kind(folder) === "folder" && !realDisk.entries(folder).length;

/** Tells a folder from a later one of the same name. It is the empty string if nothing is there. */
function identityOf(folder: string): string {
  const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.birthtimeMs}` : "";
}
