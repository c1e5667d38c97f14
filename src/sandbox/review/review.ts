import fs from "node:fs";
import type { Logs } from "../../audit/logs.ts";
import { type UnreviewedFile, UnreviewedFiles } from "../../config/unreviewed-files.ts";
import { realDisk } from "../../paths/disk.ts";
import { fromHome } from "../../text/display.ts";
import { SetAside, type SetAsideFile } from "./set-aside.ts";

const CHANGES = { new: "appeared", changed: "changed", locked: "became a folder that cannot be listed" };

/** For example `~/app/.envrc appeared while 'npm test' ran`. */
export function describeChange({ path, project, change, command, oldLink }: UnreviewedFile, home: string): string {
  if (!command) return `${fromHome(path, home)} is a record of the sandbox that cannot be read`;
  if (change === "unchecked")
    return `what '${command}' wrote in ${fromHome(project, home)} could not be checked, so look at that folder yourself`;
  const link = oldLink === undefined ? "" : `, a link to ${oldLink},`;
  return `${fromHome(path, home)}${link} ${CHANGES[change]} while '${command}' ran`;
}

export function logUnreviewed(logs: Logs, files: readonly UnreviewedFile[]): void {
  for (const { path, change, project, command } of files)
    logs.review("sandbox.file_unreviewed", { path, change, project, command });
}

/** What a person can do with the files that await review. Nothing else in the gate moves a file. */
export class Review {
  readonly #unreviewed: UnreviewedFiles;
  readonly #setAside: SetAside;
  readonly #logs: Logs;

  constructor(dataFolder: string, logs: Logs) {
    this.#unreviewed = new UnreviewedFiles(dataFolder);
    this.#setAside = new SetAside(dataFolder);
    this.#logs = logs;
  }

  /** Those of every project, and of earlier releases. */
  filesSetAside(): SetAsideFile[] {
    return this.#setAside.list();
  }

  keep(file: UnreviewedFile): void {
    this.#unreviewed.remove(file);
    this.#logs.review("sandbox.file_kept", { path: file.path });
  }

  /** A link that was changed leads where it did before. */
  setAside(file: UnreviewedFile): void {
    const storedAt = realDisk.kind(file.path) && this.#setAside.add(file.path);
    if (file.oldLink !== undefined) fs.symlinkSync(file.oldLink, file.path);
    this.#unreviewed.remove(file);
    this.#logs.review("sandbox.file_set_aside", { path: file.path, storedAt });
  }

  restore(file: SetAsideFile): void {
    this.#setAside.restore(file);
    this.#logs.review("sandbox.file_restored", { path: file.path });
  }
}
