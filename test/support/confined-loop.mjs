// A process that runs confined commands until it is killed. Every third command is stopped while it runs.
import assert from "node:assert/strict";
import { finishAbandoned } from "../../src/sandbox/review/journal.ts";
import { openSandbox } from "./confinement.mjs";

const sandbox = openSandbox(undefined, {}, { folders: { ...JSON.parse(process.argv[2]), write() {} } });
finishAbandoned(sandbox.locations, sandbox.machine);
for (let count = 0; ; count++) {
  const signal = count % 3 === 2 ? AbortSignal.timeout(count % 50) : undefined;
  // It may not start at all while the files that it has to hide keep moving.
  await sandbox
    .run(`sleep 0.0${count % 5}`, { signal })
    .catch((error) => assert.match(error.message, /bwrap: |kept changing/));
  if (!count) console.log("started");
}
