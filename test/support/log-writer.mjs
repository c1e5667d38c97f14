// For each line of input, waits for the time that the line gives, logs one entry, and prints the warnings so far.
import { createInterface } from "node:readline";
import { LogFile } from "../../src/audit/log-file.ts";

const [folder, writer] = process.argv.slice(2);
const warnings = [];
const log = new LogFile(folder, "review", (message) => warnings.push(message));
for await (const line of createInterface({ input: process.stdin })) {
  const { round, at } = JSON.parse(line);
  while (Date.now() < at);
  log.write("test", { id: `${writer} ${round}` });
  console.log(JSON.stringify(warnings));
}
