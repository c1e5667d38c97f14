import fs from "node:fs";
import { ignoreErrors } from "../paths/disk.ts";

/** A process's id and the time at which it started, because ids are reused. Nothing if it has ended. */
export function processName(pid: number): string | undefined {
  const status = ignoreErrors(() => fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  const fields = status?.replace(/^.*\) /s, "").split(" ");
  return !fields || fields[0] === "Z" ? undefined : `${pid}-${fields[19]}`;
}
