// Puts numbered calls to a gate, each of which it logs.
import { openGate } from "./gate.mjs";

const [folders, writer, count] = process.argv.slice(2);
const gate = openGate(undefined, {}, { folders: { ...JSON.parse(folders), write() {} } });
for (let index = 0; index < Number(count); index++)
  await gate.review(`${index % 2 ? "echo" : "curl"} ${writer}-${index}`);
console.log(JSON.stringify(gate.logWarnings));
