import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

const sourcesIn = (folder: string): string[] =>
  fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));

/** Changes whenever a file beneath the folder does. */
export function fingerprintOf(folder: string): string {
  const hash = createHash("sha1");
  for (const name of sourcesIn(folder).sort()) hash.update(name).update(fs.readFileSync(path.join(folder, name)));
  return hash.digest("hex");
}

/** Whether a folder is as it was when a file was given its fingerprint. The times spare most starts the reading. */
export function matchesStamp(folder: string, stamp: string): boolean {
  const stamped = fs.statSync(stamp).mtimeMs;
  const untouched = sourcesIn(folder).every((name) => fs.statSync(`${folder}/${name}`).ctimeMs < stamped);
  return untouched || fingerprintOf(folder) === fs.readFileSync(stamp, "utf8");
}
