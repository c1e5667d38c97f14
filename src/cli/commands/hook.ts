import vm from "node:vm";
import { HOST_NAMES, type HostName } from "../../host-table.ts";
import { Hook } from "../../hosts/hook.ts";
import { readPayload } from "../../hosts/payload.ts";
import { displayable } from "../../text/display.ts";
import { type Command, type ParsedArgs, type Streams, UsageError } from "../command.ts";

/** Well below the timeout that `install` configures, after which one of the hosts would run the call unchecked. */
const DEADLINE_SECONDS = 10;

export const DEFER_OPTION = { defer: { description: "Leave to the host what only a catch-all would ask about" } };

/** For help texts: "claude, codex or gemini". */
export const hostChoices = (): string => `${HOST_NAMES.slice(0, -1).join(", ")} or ${HOST_NAMES.at(-1)}`;

export function parseHost(args: ParsedArgs): HostName {
  const [name] = args.operandsUpTo(1);
  const host = HOST_NAMES.find((one) => one === name);
  if (!host)
    throw new UsageError(`${name ? `Unknown host '${name}'` : "Give a host"}. The hosts are ${HOST_NAMES.join(", ")}.`);
  return host;
}

export const hook: Command = {
  summary: "Answer the hook of Claude Code, Codex or Gemini CLI",
  usage: ["HOST [--defer]"],
  details: `The host calls this, with its payload on standard input. HOST is claude, codex
    or gemini. A failure exits 2, which blocks the call. See install.`,
  options: DEFER_OPTION,
  examples: ["claude < payload.json"],
  run: (args, streams) => answerHook(parseHost(args), args.has("defer"), streams),
};

/** A failure exits with 2 and a message. Every host then blocks the call, even if `host` names the wrong one. */
export function answerHook(host: HostName, defers: boolean, { out, err }: Streams): number {
  const call = new Hook(host, defers);
  try {
    const payload = readPayload();
    const answer = runWithDeadline(() => call.answer(payload));
    if (answer) out.line(displayable(JSON.stringify(answer)));
    return 0;
  } catch (error) {
    err.line(call.fail(error));
    return 2;
  }
}

/** An evaluation is synchronous, so a timer could not interrupt it. The timeout of `vm` can. */
function runWithDeadline<Result>(job: () => Result): Result {
  Object.assign(globalThis, { piPermitJob: job });
  try {
    return vm.runInThisContext("piPermitJob()", { timeout: DEADLINE_SECONDS * 1000, displayErrors: false });
  } catch (error) {
    const timedOut = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw timedOut ? new Error(`it took more than ${DEADLINE_SECONDS} seconds`) : error;
  }
}
