import type { BashOperations } from "@earendil-works/pi-coding-agent";
import type { Job, Result } from "../sandbox/attempt.ts";
import { notStarted, STRAGGLERS, SYMPTOMS, WAS_CONFINED } from "../sandbox/notes.ts";
import { messageOf } from "../text/display.ts";

type Run = (command: string, job: Pick<Job, "environment" | "output" | "signal">) => Promise<Result>;

const MAX_TIMEOUT_SECONDS = (2 ** 31 - 1) / 1000;

/** What Pi's `bash` tool runs a command with. It reads an abort and a timeout from the error's message. */
export const confinedOperations = (run: Run): BashOperations => ({
  async exec(command, _cwd, { onData, signal: abort, timeout, env: environment = process.env }) {
    const deadline = deadlineIn(timeout);
    const signal = AbortSignal.any([abort, deadline].filter((one) => one !== undefined));
    let suspect = false;
    const output = (data: Buffer): void => {
      suspect ||= SYMPTOMS.test(data.toString("latin1"));
      onData(data);
    };
    const result = await run(command, { environment, output, signal }).catch((error) => {
      throw new Error(notStarted(messageOf(error)));
    });
    const note = noteOn(result, suspect);
    if (note) onData(Buffer.from(`\n${note}`));
    if (abort?.aborted) throw new Error("aborted");
    if (deadline?.aborted) throw new Error(`timeout:${timeout}`);
    return { exitCode: result.exitCode || Number(Boolean(result.fault)) };
  },
});

function deadlineIn(seconds: number | undefined): AbortSignal | undefined {
  if (seconds === undefined) return undefined;
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return AbortSignal.timeout(Math.ceil(seconds * 1000));
  throw new Error(`Invalid timeout: it must be above 0 and at most ${MAX_TIMEOUT_SECONDS} seconds`);
}

function noteOn({ exitCode, stragglers, fault }: Result, suspect: boolean): string | undefined {
  if (fault) return `${fault}\n${WAS_CONFINED}`;
  if (exitCode || suspect) return WAS_CONFINED;
  return stragglers ? STRAGGLERS : undefined;
}
