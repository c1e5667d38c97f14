import fs from "node:fs";
import { ignoreErrors, realDisk } from "../paths/disk.ts";

const MAX_KILL_WAIT_MS = 2000;

/** A process's id and the time at which it started, because ids are reused. Nothing if it has ended. */
export function processName(pid: number): string | undefined {
  const status = ignoreErrors(() => fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  const fields = status?.replace(/^.*\) /s, "").split(" ");
  return !fields || fields[0] === "Z" ? undefined : `${pid}-${fields[19]}`;
}

/** Those that are in one mount namespace, which a confined process cannot leave. The ids are as `proc` has them. */
export function processesIn(mountNamespace: string | undefined, proc = "/proc"): number[] {
  const ids = (ignoreErrors(() => fs.readdirSync(proc)) ?? []).filter((name) => /^\d+$/.test(name));
  return ids
    .filter((id) => realDisk.linkTarget(`${proc}/${id}/ns/mnt`) === `mnt:[${mountNamespace}]`)
    .map(Number)
    .sort((a, b) => a - b);
}

export const hasOpenFile = (pid: number, name: string): boolean =>
  (ignoreErrors(() => fs.readdirSync(`/proc/${pid}/fd`)) ?? []).some(
    (descriptor) => realDisk.linkTarget(`/proc/${pid}/fd/${descriptor}`) === name,
  );

/** Kills processes until none is `left`. It blocks, because Pi may be about to exit. */
export function killAll(left: () => readonly number[]): void {
  const began = Date.now();
  for (let pids = left(); pids.length && Date.now() - began < MAX_KILL_WAIT_MS; pids = left()) {
    for (const pid of pids) ignoreErrors(() => process.kill(pid, "SIGKILL"));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
  }
}
