// Feeds malformed input to a reader, and lists the seeds on which it throws, is slow or hangs.
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { inputFor, read, TARGET_NAMES } from "../test/fuzz/targets.mjs";

const SLOW_MS = 1000;
const HUNG_MS = 20_000;

/** The seed in hand stands in shared memory, where it can be seen even if this thread never returns. */
async function work({ target, current }) {
  for (; ; Atomics.add(current, 0, 1)) {
    const seed = current[0];
    const input = inputFor(target, seed);
    const began = performance.now();
    try {
      await read(target, input);
      const ms = Math.round(performance.now() - began);
      if (ms > SLOW_MS) parentPort.postMessage({ seed, fault: `takes ${ms} ms` });
    } catch (error) {
      parentPort.postMessage({ seed, fault: `throws ${error.message.slice(0, 200)}` });
    }
  }
}

async function watch(target, first, minutes) {
  const current = new Int32Array(new SharedArrayBuffer(4)).fill(first);
  let faults = 0;
  const report = ({ seed, fault }) => {
    faults++;
    const shown = JSON.stringify(inputFor(target, seed)).replace(/(.{1,60}?)\1{20,}/gs, "«$1»…");
    console.log(`${target} ${seed} ${fault}: ${shown.slice(0, 400)}`);
  };
  const start = () => new Worker(import.meta.filename, { workerData: { target, current } }).on("message", report);
  let worker = start();
  let last = { seed: first, since: Date.now() };
  for (const end = Date.now() + minutes * 60_000; Date.now() < end; ) {
    await new Promise((resolve) => setTimeout(resolve, 500));
    if (current[0] !== last.seed) last = { seed: current[0], since: Date.now() };
    if (Date.now() - last.since < HUNG_MS) continue;
    await worker.terminate();
    report({ seed: Atomics.add(current, 0, 1), fault: "hangs" });
    worker = start();
  }
  await worker.terminate();
  console.log(`${target}: ${current[0] - first} inputs in ${minutes} min, ${faults} faults`);
  return faults;
}

if (isMainThread) {
  const options = { minutes: { type: "string", default: "1" }, seed: { type: "string", default: "0" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [minutes, seed] = [Number(values.minutes), Number(values.seed)];
  if (!(minutes > 0 && Number.isInteger(seed) && positionals.every((name) => TARGET_NAMES.includes(name)))) {
    console.error(`Usage: npm run fuzz:readers -- [--minutes N] [--seed N] [${TARGET_NAMES.join("|")}]…`);
    process.exit(2);
  }
  for (const target of positionals.length ? positionals : TARGET_NAMES)
    if (await watch(target, seed, minutes)) process.exitCode = 1;
} else await work(workerData);
