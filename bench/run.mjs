// Measures the gate beside @gotgenes/pi-permission-system and two baselines. docs/speed.md explains each line.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { PROGRAMS } from "../src/programs/table.ts";
import { CLI, lines, SYSTEM_NODE } from "../test/support/cli.mjs";
import { GLOBAL_CONFIG, makeHome } from "../test/support/folders.mjs";
import { bash, installPi, PACKAGE } from "../test/support/pi.mjs";
import { withSubcommands } from "../test/support/summary.mjs";
import { GROWING } from "./growth.mjs";
import { HARD_INPUTS, prepare } from "./hard-inputs.mjs";
import { inTurn, median, timed } from "./statistics.mjs";

const PEER = "@gotgenes/pi-permission-system";
const scratch = makeHome();
const here = (name) => path.join(import.meta.dirname, name);
const { values } = parseArgs({
  options: { corpus: { type: "string" }, config: { type: "string" }, only: { type: "string" } },
});

function job(name, given, { heap = 4096, timeout } = {}) {
  const flags = ["--expose-gc", `--max-old-space-size=${heap}`, here("jobs.mjs"), name, JSON.stringify(given)];
  const env = { PATH: process.env.PATH, HOME: scratch.home };
  const { stdout, stderr, status } = spawnSync(process.execPath, flags, {
    env,
    encoding: "utf8",
    timeout,
    killSignal: "SIGKILL",
  });
  if (status !== 0) throw new Error(`${name} ${JSON.stringify(given)} failed: ${stderr || "it did not end"}`);
  return JSON.parse(stdout);
}

function installPeer() {
  scratch.write({ "peer/package.json": {} });
  execFileSync(
    "npm",
    ["install", "--prefix", scratch.resolve("peer"), "--legacy-peer-deps", "--ignore-scripts", `${PEER}@20.7.3`],
    { stdio: "pipe" },
  );
  return scratch.resolve(`peer/node_modules/${PEER}`);
}

/** Without the public corpus, the examples of the program table stand in. */
function inputs() {
  const shared = (name) => [path.join(PACKAGE, "../shared/corpus", name)].find((file) => fs.existsSync(file));
  const commands = PROGRAMS.flatMap(withSubcommands).flatMap(({ examples = {} }) => Object.keys(examples));
  const allowed = Object.fromEntries(["cat *", "grep *", "ls *", "git diff *"].map((pattern) => [pattern, "allow"]));
  scratch.write({
    "examples.jsonl": lines(...commands.map((command, index) => ({ command, session: index >> 6 }))),
    "rules.json": { permission: { path: { "*.env": "deny" }, bash: { "*": "ask", ...allowed } } },
  });
  return {
    corpus: path.resolve(values.corpus ?? shared("agent-commands.jsonl") ?? scratch.resolve("examples.jsonl")),
    config: path.resolve(values.config ?? shared("peer-recipe.json") ?? scratch.resolve("rules.json")),
  };
}

const ms = (value) => `${value.toFixed(value < 10 ? 3 : 0)} ms`;
const times = (ratio) => `${ratio.toFixed(2)}×`;

async function decisions() {
  const extensions = [PACKAGE, peer, here("baselines/parse-only.mjs"), here("baselines/disk-only.mjs")];
  const results = await inTurn(
    3,
    extensions.map((extension) => () => job("decisions", { extension, ...given })),
  );
  return ["p50", "p99"].map((key) => [
    `Decision, ${key}`,
    ...results.map((runs) => ms(median(runs.map((run) => run[key])))),
  ]);
}

async function piStart() {
  const config = fs.readFileSync(given.config, "utf8");
  const all = await Promise.all(
    [PACKAGE, PACKAGE, peer, here("baselines/parse-only.mjs")].map((source) => installPi(config, {}, source)),
  );
  all[0].write({ "~/.pi/agent/settings.json": {} });
  const results = await inTurn(
    16,
    all.map((pi) => timed(() => pi.print([bash("ls")]))),
  );
  const [bare, ...others] = results.map((runs) => median(runs.slice(1)));
  return [[`\`pi -p\`, against ${ms(bare)} bare`, ...others.map((one) => times(one / bare))]];
}

async function cliStart() {
  const { cwd, home } = makeHome({ [GLOBAL_CONFIG]: fs.readFileSync(given.config, "utf8") });
  const command = "git status && cat src/a.ts";
  const input = JSON.stringify({ hook_event_name: "PreToolUse", cwd, tool_name: "Bash", tool_input: { command } });
  const rows = [];
  for (const node of new Set([process.execPath, SYSTEM_NODE])) {
    const run = (...args) =>
      timed(() => spawnSync(node, args, { cwd, input, env: { HOME: home, CLAUDE_PROJECT_DIR: cwd } }));
    const results = await inTurn(62, [run("-e", "0"), run(CLI, "check", command), run(CLI, "hook", "claude")]);
    const [bare, ...own] = results.map((runs) => median(runs.slice(1)));
    const version = execFileSync(node, ["-p", "parseInt(process.versions.node)"], { encoding: "utf8" }).trim();
    for (const [index, name] of ["check", "hook"].entries())
      rows.push([`\`${name}\`, against ${ms(bare)} of Node ${version}`, times(own[index] / bare)]);
  }
  return rows;
}

const growth = () =>
  Object.keys(GROWING).map((name) => {
    const { time, memory } = job("growth", { name });
    return [`10× the ${name}`, `time ${times(time)}, memory ${times(memory)}`];
  });

function hard() {
  const folders = makeHome();
  prepare(folders, 200_000);
  const results = Object.entries(HARD_INPUTS).map(([name, [, verdicts]]) => {
    const result = job("hard", { extension: PACKAGE, name, cwd: folders.cwd }, { heap: 512, timeout: 60_000 });
    console.error(`  ${ms(result.ms).padStart(9)}  ${result.verdict.padEnd(6)}${name}`);
    if (!verdicts.includes(result.verdict) || /check failed/.test(result.reason))
      throw new Error(`${name}: ${result.verdict}`);
    return { name, ...result };
  });
  const slowest = results.reduce((one, other) => (other.ms > one.ms ? other : one));
  return [[`The slowest of ${results.length} hard inputs`, `${ms(slowest.ms)}, ${slowest.name}`]];
}

function endurance() {
  const [early, late] = job("endurance", { extension: PACKAGE }).map((bytes) => bytes / 2 ** 20);
  return [["Heap after 20,000 and 100,000 decisions", `${early.toFixed(1)} MB, ${late.toFixed(1)} MB`]];
}

const sandbox = () =>
  [100, 2000, 20_000].map((folders) => {
    const { plain, more } = job("sandbox", { extension: PACKAGE, folders });
    return [`Confined, among ${(folders * 10).toLocaleString("en")} files`, `${ms(more)} more than ${ms(plain)}`];
  });

function network() {
  const { more, speeds, peaks } = job("network", { extension: PACKAGE });
  const rate = (value) => `${Math.round(value)} MB/s`;
  return [
    ["Confined with a network, against none", `${ms(more[0])} more`],
    ["The same while a server runs", `${ms(more[1])} more`],
    ...speeds.map(({ name, direct, confined }) => [
      `200 MB over ${name}, confined`,
      `${rate(confined)}, against ${rate(direct)} direct`,
    ]),
    [
      "Pi's peak memory during 200 MB and 2,000 MB",
      peaks.map((bytes) => `${Math.round(bytes / 2 ** 20)} MB`).join(", "),
    ],
  ];
}

function large() {
  const { real, searches } = job("large", { extension: PACKAGE });
  return searches.map(({ command, allow, deny }) => [
    `\`${command}\` among 200,000 files, against ${ms(real)} of \`grep -r\``,
    `allowed in ${ms(allow)}, denied in ${ms(deny)}`,
  ]);
}

const MEASURES = { decisions, pi: piStart, check: cliStart, sandbox, network, large, growth, hard, memory: endurance };
const chosen = values.only?.split(",") ?? Object.keys(MEASURES);
if (!chosen.every((name) => name in MEASURES)) throw new Error(`--only takes some of ${Object.keys(MEASURES)}`);
const given = inputs();
const peer = chosen.includes("decisions") || chosen.includes("pi") ? installPeer() : undefined;
const rows = [["Measure", "This gate", "The old gate", "Parse only", "Disk only"]];
for (const name of chosen) {
  console.error(`Measuring ${name}…`);
  rows.push(...(await MEASURES[name]()));
}
const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
rows.splice(
  1,
  0,
  widths.map((width) => "-".repeat(width)),
);
console.log(
  `${os.cpus().length} cores of ${os.cpus()[0]?.model}, Node ${process.versions.node}; ${path.basename(given.corpus)} under ${path.basename(given.config)}\n`,
);
for (const row of rows)
  console.log(`| ${widths.map((width, column) => (row[column] ?? "").padEnd(width)).join(" | ")} |`);
