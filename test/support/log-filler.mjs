// Puts calls to a gate whose log folder its caller has made unfit, and prints how they ended.
import { openGate } from "./gate.mjs";

const gate = openGate(undefined, {}, { folders: { ...JSON.parse(process.argv[2]), write() {} } });
const ends = new Set();
for (let index = 0; index < 50; index++) {
  for (const [command, kind] of [
    ["ls", "no"],
    ["make", "once"],
    ["make", "no"],
    ["rm -rf ~", "once"],
  ])
    ends.add(
      `${command}, ${kind}: ${(await gate.review(command, undefined, async () => ({ kind }))) ? "refused" : "runs"}`,
    );
}
console.log(JSON.stringify({ ends: [...ends], warnings: gate.logWarnings }));
