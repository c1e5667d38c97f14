// What the model is told about refused hosts, and about the processes that run in the background.
import { type ConfinedLine, concernsProcesses } from "../../engine/confined-line.ts";
import { gateMessage } from "../../messages/refusals.ts";
import { clip, oneLine } from "../../text/display.ts";
import { maskSecrets } from "../../text/masking.ts";
import type { Refusals } from "../network/client.ts";
import type { BackgroundJob } from "../processes/background.ts";
import { listOf } from "./messages.ts";

const MAX_REASONS = 3;
const MAX_PROCESSES = 20;

interface Facts {
  readonly line: ConfinedLine;
  readonly own: BackgroundJob;
  readonly exitCode: number;
  readonly staysOn: boolean;
  /** Those of earlier calls. */
  readonly others: readonly BackgroundJob[];
  /** The ports that have opened during the call, each with the one that leads to it from the machine. */
  readonly newPorts: readonly (readonly [number, number])[];
}

export function networkNotes({ line, own, exitCode, staysOn, others, newPorts }: Facts): string[] {
  // Right after a kill, its targets may not have ended yet.
  const isAboutProcesses = line.effects.some((one) => concernsProcesses(one) && (one.readOnly || exitCode !== 0));
  return [
    ...aboutRefusals(own.client.takeRefusals(), "this command"),
    ...others.flatMap(refusalsOfJob),
    ...(staysOn ? [leftRunningMessage(own, newPorts)] : []),
    ...(isAboutProcesses ? aboutRunning(others, line) : []),
  ];
}

const nameOf = ({ command }: BackgroundJob): string => `'${clip(oneLine(maskSecrets(command)), 80)}'`;

export const refusalsOfJob = (job: BackgroundJob): string[] =>
  aboutRefusals(job.client.takeRefusals(), `the background job ${nameOf(job)}`);

export const exposedMessage = (job: BackgroundJob, file: string): string =>
  gateMessage(
    `The background job ${nameOf(job)} was stopped, because ${oneLine(file)} was created or replaced,`,
    "and cannot be hidden from what already runs. Start it again.",
  );

const idsOf = (job: BackgroundJob): string => job.process?.processes().slice(0, MAX_PROCESSES).join(" ") ?? "";

/** Each host is named. The reasons for the first few follow. */
function aboutRefusals(refusals: Refusals, whose: string): string[] {
  const hostsWhere = (isAnswered: boolean): string =>
    [...refusals].flatMap(([host, why]) => (Boolean(why) === isAnswered ? oneLine(host) : [])).join(", ");
  const [refused, waiting] = [hostsWhere(true), hostsWhere(false)];
  const summary = gateMessage(
    refused && `The sandbox refused to connect ${whose} to ${refused}.`,
    waiting && `The user had not yet answered whether ${whose} may connect to ${waiting}.`,
  );
  return refusals.size ? [summary, ...[...new Set(refusals.values())].filter(Boolean).slice(0, MAX_REASONS)] : [];
}

function leftRunningMessage(job: BackgroundJob, newPorts: Facts["newPorts"]): string {
  const ids = idsOf(job);
  const addresses = newPorts.map(
    ([port, onMachine]) => `localhost:${port}${port === onMachine ? "" : ` (for the user, localhost:${onMachine})`}`,
  );
  return gateMessage(
    "Its background processes go on in the sandbox until the session ends, and their further output is dropped.",
    addresses.length ? `Later commands and the user can reach ${listOf(addresses)}.` : "",
    ids && `To stop them, run: kill ${ids}`,
  );
}

function aboutRunning(jobs: readonly BackgroundJob[], line: ConfinedLine): string[] {
  const running = jobs
    .map((job) => [nameOf(job), idsOf(job)])
    .flatMap(([name, ids]) => (ids ? `${name} (${ids})` : []));
  const searchesByPort = line.effects.some((one) => concernsProcesses(one) && one.needs === "open-files");
  const message = gateMessage(
    `These still run in the sandbox, with these ids: ${listOf(running)}.`,
    searchesByPort ? "They cannot be found by their ports or files, so give these ids to kill." : "",
  );
  return running.length ? [message] : [];
}
