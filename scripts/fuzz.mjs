// Runs generated command lines for real, and lists those that do something which the gate did not see.
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { generate } from "../test/bash/generator.mjs";
import { missed, Oracle } from "../test/bash/oracle.mjs";
import { whyNoSandbox } from "../test/bash/sandbox.mjs";
import { GENERATORS } from "../test/differential/generators.mjs";
import { compare, jobsFor, missingPrograms, reportOf, totalsOf } from "../test/differential/harness.mjs";

const NAMES = ["bash", ...Object.keys(GENERATORS)];
const BASH_BATCH = 250;

const { values } = parseArgs({
  options: {
    count: { type: "string", default: "2000" },
    seed: { type: "string", default: "0" },
    generator: { type: "string", default: NAMES.join(",") },
  },
});
const [count, first] = [Number(values.count), Number(values.seed)];
const chosen = values.generator.split(",").flatMap((name) => (name === "programs" ? Object.keys(GENERATORS) : [name]));

function problem() {
  if (!Number.isInteger(count) || !Number.isInteger(first)) return "--count and --seed take whole numbers";
  const unknown = chosen.find((name) => !NAMES.includes(name));
  if (unknown === undefined) return whyNoSandbox();
  return `there is no generator "${unknown}"; choose from programs, ${NAMES.join(", ")}`;
}

/** Tries the shell's own language. Returns the number of misses. */
async function fuzzBash() {
  const oracle = new Oracle();
  const totals = { lines: 0, reached: 0, deny: 0, ask: 0, allow: 0 };
  let next = 0;
  async function work() {
    while (next < count) {
      const seeds = Array.from({ length: Math.min(BASH_BATCH, count - next) }, (_, index) => first + next + index);
      next += seeds.length;
      const results = await oracle.compare(seeds.map(generate));
      for (const result of missed(results))
        console.log(JSON.stringify({ seed: seeds[results.indexOf(result)], ...result }));
      totals.lines += results.length;
      for (const verdict of results.flatMap(({ reached, verdicts }) => reached.map((marker) => verdicts[marker]))) {
        totals.reached++;
        totals[verdict]++;
      }
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  console.log(
    `${totals.lines} lines reached a marker ${totals.reached} times: ${totals.deny} denied, ${totals.ask} asked, ${totals.allow} missed`,
  );
  return totals.allow;
}

/** Tries the programs. Returns the number of misses. */
async function fuzzPrograms(generators) {
  const runnable = generators.filter((name) => {
    const missing = missingPrograms(name);
    if (missing.length) console.log(`${name}: skipped, because ${missing.join(", ")} is not installed`);
    return !missing.length;
  });
  if (!runnable.length) return 0;
  const results = await compare(jobsFor(runnable, first, count), (batch) => {
    for (const result of batch) if (result.missed.length) console.log(reportOf(result, { withScenario: count === 1 }));
  });
  for (const name of runnable) printTotals(name, totalsOf(results.filter(({ generator }) => generator === name)));
  if (runnable.length > 1) printTotals("all programs", totalsOf(results));
  return totalsOf(results).missed;
}

function printTotals(name, { ran, stopped, read, changed, timedOut, missed }) {
  console.log(
    `${name}: ${ran} lines ran, ${read} read a file, ${changed} changed one, ${timedOut} timed out, ${missed} missed (${stopped} more would ask anyway)`,
  );
}

if (problem()) {
  console.error(problem());
  process.exit(2);
}
const misses =
  (chosen.includes("bash") ? await fuzzBash() : 0) + (await fuzzPrograms(chosen.filter((name) => name !== "bash")));
process.exitCode = misses ? 1 : 0;
