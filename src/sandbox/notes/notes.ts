import path from "node:path";
import type { Effect } from "../../effects/effect.ts";
import { type ConfinedLine, concernsProcesses } from "../../engine/confined-line.ts";
import { mentions } from "../../text/mentions.ts";
import type { Confinement, Exit } from "../bubblewrap.ts";
import { misjudgedBy } from "../plan/git.ts";
import type { Plan } from "../plan/plan.ts";
import type { Findings } from "../review/journal.ts";
import {
  BACKGROUND_JOBS_ENDED,
  findingsMessages,
  hiddenFilesMessage,
  ownStoreMessage,
  refusalsMessage,
} from "./messages.ts";
import type { OutputSample } from "./output-sample.ts";
import { refusalsIn } from "./refusals.ts";
import { wantedAmong } from "./wanted-files.ts";

const MAX_REMEMBERED = 1000;
const MAX_FOLDERS = 10;
const SYSTEM_ERROR = /^(?:\S*sh|error|fatal): |\(os error \d+\)$/;

/** What is known about a command that has run. */
interface Facts extends Exit {
  readonly line: ConfinedLine;
  /** The variables that it would have had outside. */
  readonly environment: NodeJS.ProcessEnv;
  readonly plan: Plan;
  readonly confinement: Confinement;
  readonly findings: Findings;
  readonly output: OutputSample;
  readonly hasOwnSockets: boolean;
  readonly hasNetwork: boolean;
  /** Earlier commands had left processes running when it started. */
  readonly hadJobs: boolean;
  /** The package manager whose store was in the way, and that now has one of the project's own. */
  readonly newStore: string | undefined;
}

/** Writes the notes at the end of a confined command's result. A failure of the command's own gets none. */
export class Notes {
  /** The commands that have succeeded without a hidden file, and have been told so. */
  readonly #told = new Set<string>();

  about(facts: Facts): string[] {
    const { findings, leftProcesses, hasNetwork, plan } = facts;
    if (facts.newStore) return [ownStoreMessage(facts.newStore), ...findingsMessages(findings, plan.paths)];
    const worksIn = facts.line.effects.flatMap((one) => (one.kind === "run" && one.folder) || []);
    const folders = [...new Set(worksIn.length ? worksIn : [plan.paths.realCwd])].slice(0, MAX_FOLDERS);
    const refusals = refusalsOf(facts, folders);
    const wanted = this.#wantedFiles(facts, folders).filter(
      (name) => !refusals.some((one) => one.startsWith(`${name} is hidden`)),
    );
    return [
      ...(refusals.length ? [refusalsMessage(refusals)] : []),
      ...(wanted.length ? [hiddenFilesMessage(wanted)] : []),
      ...findingsMessages(findings, plan.paths),
      ...(leftProcesses && !hasNetwork ? [BACKGROUND_JOBS_ENDED] : []),
    ];
  }

  #wantedFiles({ line, plan, exitCode, output }: Facts, folders: readonly string[]): string[] {
    const { accessMap, paths, git } = plan;
    // Bun loads `.env` for whatever it runs.
    const key = line.command.startsWith("bun ") ? "bun" : line.command;
    if (!line.runsCode || (!exitCode && this.#told.has(key))) return [];
    const hidden = accessMap.hiddenPaths.filter(
      (real) => [git.top, ...folders].some((top) => paths.contains(top, real)) && paths.kind(real) === "file",
    );
    const inOutput = exitCode ? hidden.filter((real) => mentions(output.end, path.basename(real))) : [];
    const wanted = new Set([...wantedAmong(hidden, line, folders, paths), ...inOutput]);
    if (this.#told.size > MAX_REMEMBERED) this.#told.clear();
    if (wanted.size) this.#told.add(key);
    return [...wanted].map((real) => path.relative(paths.realCwd, real));
  }
}

function refusalsOf(facts: Facts, folders: readonly string[]): string[] {
  const { line, plan, hasOwnSockets, hasNetwork, output, exitCode, environment, confinement } = facts;
  const failed = exitCode !== 0;
  // What `cat` or `grep` prints is the text of a file, unless it starts with the program's own name.
  const programs = line.effects.flatMap((one) => (one.kind === "run" ? `${path.basename(one.words[0] ?? "")}: ` : []));
  const isError = (text: string): boolean =>
    line.runsCode || SYSTEM_ERROR.test(text) || programs.some((start) => text.startsWith(start));
  const circumstances = { plan, hasOwnSockets, hasNetwork, folders, failed, context: output.end };
  const removed = Object.keys(environment).filter(
    (name) => environment[name] && !confinement.environment[name] && !/_proxy$/i.test(name),
  );
  const [misjudged] = line.effects.flatMap(
    (one) => (one.kind === "run" && misjudgedBy(one, plan.accessMap.hiddenPaths, plan.git, plan.paths)) || [],
  );
  // A signal that has found its target among the background jobs needs no explanation.
  const mayMissProcess = (one: Effect): boolean =>
    concernsProcesses(one) && one.needs !== "found-processes" && (one.readOnly || failed || !facts.hadJobs);
  const used = failed ? `${line.command}\n${output.end}` : line.command;
  return [
    ...refusalsIn(output.troubleLines.filter(isError), circumstances),
    ...(misjudged && (failed || output.end.includes(misjudged))
      ? [`${misjudged} is hidden, so git takes it for changed and cannot add, diff or stash it`]
      : []),
    ...removed.filter((name) => mentions(used, name)).map((name) => `the credential ${name} is not in the environment`),
    ...(line.effects.some(mayMissProcess) ? ["only the sandbox's own processes can be seen"] : []),
  ];
}
