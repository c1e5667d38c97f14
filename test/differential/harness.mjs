import fs from "node:fs";
import { availableParallelism } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { inSandbox } from "../bash/sandbox.mjs";
import { makeHome } from "../support/folders.mjs";
import { GENERATORS } from "./generators.mjs";
import { isInstalled } from "./installed.mjs";

/** Starting a sandbox and loading the gate takes about as long as fifty runs. */
const [MIN_BATCH, MAX_BATCH] = [100, 1000];

export const missingPrograms = (generator) => (GENERATORS[generator].programs ?? []).filter((one) => !isInstalled(one));

/** One job for each seed, shared out among the generators by their weights. */
export function jobsFor(generators, first, count) {
  const turns = generators.flatMap((name) => Array(GENERATORS[name].weight ?? 1).fill(name));
  return Array.from({ length: count }, (_, index) => ({ generator: turns[index % turns.length], seed: first + index }));
}

/** Hides the folders that hold the host's sockets, so that no client reaches a daemon, but keeps the code in them. */
function withoutSockets() {
  const hidden = ["/run", "/tmp", "/var/tmp"].filter(fs.existsSync).map((folder) => fs.realpathSync(folder));
  // A program finds its libraries beside its `bin`.
  const programs = [...process.env.PATH.split(path.delimiter), path.dirname(process.execPath)].flatMap((folder) => [
    folder,
    path.dirname(folder),
  ]);
  const kept = [fileURLToPath(new URL("../..", import.meta.url)), ...programs].filter((folder) =>
    hidden.some((top) => folder.startsWith(`${top}/`)),
  );
  return [...hidden.flatMap((top) => ["--tmpfs", top]), ...kept.flatMap((folder) => ["--ro-bind-try", folder, folder])];
}

/**
 * Runs each job, which is `{ generator, seed }` or `{ scenario }`, under bubblewrap. A result lists the files that were
 * `read` and `changed`, and under `missed` those for which a deny of just that file would not have stopped the line.
 */
export async function compare(jobs, onBatch = () => {}) {
  const { root } = makeHome();
  const mounts = ["--cap-drop", "ALL", "--new-session", ...withoutSockets(), "--tmpfs", root];
  const workers = availableParallelism();
  const size = Math.min(MAX_BATCH, Math.max(MIN_BATCH, Math.ceil(jobs.length / workers)));
  const batches = [];
  async function work() {
    while (batches.length * size < jobs.length) {
      const index = batches.push([]) - 1;
      const input = { root, searchPath: process.env.PATH, jobs: jobs.slice(index * size, (index + 1) * size) };
      batches[index] = await inSandbox("../differential/inside.mjs", mounts, input);
      onBatch(batches[index]);
    }
  }
  await Promise.all(Array.from({ length: workers }, work));
  return batches.flat();
}

/** What it takes to see a miss again. */
export const reportOf = ({ generator, seed, command, missed, scenario }, { withScenario = true } = {}) =>
  [
    `${command}`,
    `  missed: ${missed.join("; ")}`,
    ...(generator ? [`  again: npm run fuzz -- --generator ${generator} --seed ${seed} --count 1`] : []),
    ...(withScenario
      ? [
          `  scenario: ${JSON.stringify(scenario, (_, one) => (one instanceof Object && one.type === "Buffer" ? "(binary)" : one))}`,
        ]
      : []),
  ].join("\n");

export function totalsOf(results) {
  const count = (test) => results.filter(test).length;
  return {
    ran: count(({ stopped }) => !stopped),
    stopped: count(({ stopped }) => stopped),
    read: count(({ read }) => read.length),
    changed: count(({ changed }) => changed.length),
    timedOut: count(({ timedOut }) => timedOut),
    missed: count(({ missed }) => missed.length),
  };
}
