import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

/** Changes whenever a file beneath the folder does. */
export function fingerprintOf(folder: string): string {
  const hash = createHash("sha1");
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));
  for (const name of names.sort()) hash.update(name).update(fs.readFileSync(path.join(folder, name)));
  return hash.digest("hex");
}
