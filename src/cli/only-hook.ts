import type { HostName } from "../host-table.ts";
import { answerHook } from "./commands/hook.ts";
import { runWithStreams } from "./run.ts";

/** A host waits for `hook` before every call, so its bundle leaves out the other commands and the option parser. */
export const main = ([, host, option]: readonly string[]): Promise<number> =>
  runWithStreams("pi-permit hook", (streams) => answerHook(host as HostName, option === "--defer", streams));
