// Runs generated command lines in real bash, and lists those that reach a marker which the gate did not see.
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { generate } from "../test/bash/generator.mjs";
import { missed, Oracle } from "../test/bash/oracle.mjs";
import { whyNoSandbox } from "../test/bash/sandbox.mjs";

const { values } = parseArgs({
  options: { count: { type: "string", default: "2000" }, seed: { type: "string", default: "0" } },
});
const [count, first] = [Number(values.count), Number(values.seed)];
const problem =
  Number.isInteger(count) && Number.isInteger(first) ? whyNoSandbox() : "--count and --seed take whole numbers";
if (problem) {
  console.error(problem);
  process.exit(2);
}

const BATCH = 250;
const oracle = new Oracle();
const totals = { lines: 0, reached: 0, deny: 0, ask: 0, allow: 0 };
let next = 0;

async function work() {
  while (next < count) {
    const seeds = Array.from({ length: Math.min(BATCH, count - next) }, (_, index) => first + next + index);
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
process.exitCode = totals.allow ? 1 : 0;
