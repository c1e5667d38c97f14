import fs from "node:fs";
import { readText } from "../../hosts/setup/settings-file.ts";
import { updateFile } from "../../util/update-file.ts";
import type { FileChange } from "./plan.ts";

/** Writes the files that change. Returns the backup of each that existed. */
export async function saveFiles(files: readonly FileChange[]): Promise<Map<string, string>> {
  const backups = new Map<string, string>();
  for (const { file, before, after } of files.filter((one) => one.before !== one.after)) {
    function change(): string {
      if (readText(file) !== before) throw new Error(`${file} has changed meanwhile. Run the import again.`);
      if (before && !backups.has(file)) backups.set(file, backUp(file));
      return after;
    }
    await updateFile(file, change, 0o666);
  }
  return backups;
}

/** An earlier backup is never overwritten. */
function backUp(file: string): string {
  let backup = `${file}.bak`;
  for (let number = 2; fs.lstatSync(backup, { throwIfNoEntry: false }); number++) backup = `${file}.${number}.bak`;
  fs.copyFileSync(file, backup, fs.constants.COPYFILE_EXCL);
  return backup;
}
