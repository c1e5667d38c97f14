// Runs inside the sandbox: runs each scenario, and asks the gate about everything that it read or changed.
import fs from "node:fs";
import { GLOBAL_CONFIG } from "../support/folders.mjs";
import { openGate } from "../support/gate.mjs";
import { randomSource } from "./random.mjs";
import { ScenarioOnDisk } from "./scenario.mjs";

if (process.pid !== 2 || fs.readFileSync("/proc/1/comm", "utf8") !== "bwrap\n")
  throw new Error("this must run inside the sandbox");

const { root, searchPath, jobs } = JSON.parse(fs.readFileSync(0, "utf8"));
process.env.PATH = searchPath;
const { GENERATORS } = await import("./generators.mjs");

const MAX_GATES = 2000;
const gates = new Map();
/** The gates are kept between scenarios, and all of them see the variables of the current one through this object. */
const variables = {};

function gateFor({ home, cwd }, permission) {
  const key = JSON.stringify([cwd, permission]);
  if (gates.size >= MAX_GATES) {
    gates.clear();
    fs.rmSync(`${root}/gates`, { recursive: true });
  }
  if (!gates.has(key)) {
    const agentDir = `${root}/gates/${gates.size}`;
    const config = GLOBAL_CONFIG.replace("~/.pi/agent", agentDir);
    fs.mkdirSync(config.slice(0, config.lastIndexOf("/")), { recursive: true });
    fs.writeFileSync(config, JSON.stringify({ permission }));
    gates.set(key, openGate(undefined, {}, { folders: { home, cwd, agentDir, write() {} }, variables }));
  }
  return gates.get(key);
}

function compare(scenario) {
  const disk = new ScenarioOnDisk(scenario, { root, searchPath });
  for (const name of Object.keys(variables)) delete variables[name];
  Object.assign(variables, disk.variables);
  const allows = (rules) =>
    gateFor(disk, { "*": "allow", bash: scenario.rules ?? "allow", ...rules }).verdict(scenario.command) === "allow";
  const allowsDespiteDeny = (surface, files) =>
    allows({ [surface]: Object.fromEntries(files.map((file) => [file, "deny"])) });
  const patternFor = (file) => (scenario.inventsNames ? file.replace(/[^/]*$/, "*") : file);
  const shorten = (file) => file.replace(`${disk.project}/`, "").replace(disk.home, "~");

  disk.build();
  if (!allows({})) return { stopped: true, read: [], changed: [], missed: [] };
  const { read, changed, needsRebuild, timedOut } = disk.run();
  // The gate must judge the disk as it was before the run.
  if (needsRebuild && read.length + changed.length) disk.build();
  const missed = [
    ...read.filter((files) => allowsDespiteDeny("path_read", files)).map((files) => `read ${files.map(shorten)}`),
    ...changed
      .filter((file) => allowsDespiteDeny("path_write", [patternFor(file)]))
      .map((file) => `write ${shorten(file)}`),
  ];
  return { read: read.flat().map(shorten), changed: changed.map(shorten), missed, timedOut };
}

function resultOf({ generator, seed, scenario = GENERATORS[generator](randomSource(seed)) }) {
  const result = { generator, seed, command: scenario.command };
  try {
    const found = compare(scenario);
    return { ...result, ...found, scenario: found.missed.length ? scenario : undefined };
  } catch (error) {
    return { ...result, read: [], changed: [], missed: [`error: ${error.stack}`], scenario };
  }
}

console.log(JSON.stringify(jobs.map(resultOf)));
