import type { HostName } from "../host-table.ts";
import { answerHook } from "./hook.ts";
import { reported } from "./run.ts";

/** A host waits for this at each call, so it is built without the other commands and the reading of options. */
export const main = ([, host]: readonly string[]): Promise<number> =>
  reported("pi-permit hook", (streams) => answerHook(host as HostName, streams));
