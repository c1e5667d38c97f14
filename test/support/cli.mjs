import { spawnSync } from "node:child_process";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { GLOBAL_CONFIG, makeHome } from "./folders.mjs";

export const CLI = fileURLToPath(new URL("../../dist/pi-permit.cjs", import.meta.url));
/** Scripts run on the Node that Pi needs. The command must work on the older one that runs npm. */
export const SYSTEM_NODE = process.env.npm_node_execpath ?? process.execPath;

/** The built command in a throw-away home folder. */
export function openCli(config, files = {}, folders = makeHome()) {
  folders.write({ [GLOBAL_CONFIG]: config, ...files });
  const env = { HOME: folders.home, PATH: `${path.dirname(SYSTEM_NODE)}:/usr/bin:/bin`, TZ: "UTC" };
  const runWith = (options, ...args) => {
    const { status, stdout, stderr } = spawnSync(SYSTEM_NODE, [CLI, ...args], {
      cwd: folders.cwd,
      encoding: "utf8",
      ...options,
      env: { ...env, ...options.env },
    });
    return { status, stdout, stderr };
  };
  const run = (...args) => runWith({}, ...args);
  return { ...folders, env, run, runWith, json: (...args) => JSON.parse(run(...args, "--json").stdout) };
}

export const lines = (...values) => `${values.map((value) => JSON.stringify(value)).join("\n")}\n`;
