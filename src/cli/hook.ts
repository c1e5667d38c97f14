import fs from "node:fs";
import vm from "node:vm";
import type { HostName } from "../host-table.ts";
import { HOST_NAMES } from "../host-table.ts";
import { Hook } from "../hosts/hook.ts";
import { displayable } from "../text/display.ts";
import { type Command, type Given, type Streams, UsageError } from "./command.ts";

/** Well within the time that `install` has a host wait, after which one of them would run the call. */
const DEADLINE_SECONDS = 10;

export function hostOf(given: Given): HostName {
  const [name] = given.atMost(1);
  const host = HOST_NAMES.find((one) => one === name);
  if (!host)
    throw new UsageError(`${name ? `Unknown host '${name}'` : "Give a host"}. The hosts are ${HOST_NAMES.join(", ")}.`);
  return host;
}

export const hook: Command = {
  summary: "Answer the hook of Claude Code, Codex or Gemini CLI",
  forms: ["HOST"],
  details: `The host calls this, with its payload on standard input. HOST is claude, codex
    or gemini. A failure exits 2, which blocks the call. See install.`,
  options: {},
  examples: ["claude < payload.json"],
  run: (given, streams) => answerHook(hostOf(given), streams),
};

/** Every host blocks a call on exit code 2 with a message, whichever of them it is that called. */
export function answerHook(host: HostName, { out, err }: Streams): number {
  const call = new Hook(host);
  try {
    const payload = new TextDecoder().decode(fs.readFileSync(0));
    const answer = inTime(() => call.answer(payload));
    if (answer) out.line(displayable(JSON.stringify(answer)));
    return 0;
  } catch (error) {
    err.line(call.fail(error));
    return 2;
  }
}

/** A decision never yields, so no timer could end it. */
function inTime<Result>(job: () => Result): Result {
  Object.assign(globalThis, { piPermitJob: job });
  try {
    return vm.runInThisContext("piPermitJob()", { timeout: DEADLINE_SECONDS * 1000, displayErrors: false });
  } catch (error) {
    const late = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw late ? new Error(`it took more than ${DEADLINE_SECONDS} seconds`) : error;
  }
}
