import fs from "node:fs";
import { ignoreErrors } from "../paths/disk.ts";
import { findOnPath } from "../paths/native.ts";
import type { PathContext } from "../paths/path-context.ts";

/** For a program that the sandbox starts itself. The agent can write in the project, so one there is skipped. */
export const findProgram = (name: string, paths: PathContext): string | undefined =>
  findOnPath(name, (file) => !paths.contains(paths.realCwd, paths.real(file)));

/** A process's id and the time at which it started, because ids are reused. Nothing if it has ended. */
export function processName(pid: number): string | undefined {
  const status = ignoreErrors(() => fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  const fields = status?.replace(/^.*\) /s, "").split(" ");
  return !fields || fields[0] === "Z" ? undefined : `${pid}-${fields[19]}`;
}
