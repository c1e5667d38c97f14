// Each measurement runs in a process of its own: `jobs.mjs NAME ARGUMENTS-AS-JSON` prints its result as JSON.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { GLOBAL_CONFIG, makeHome } from "../test/support/folders.mjs";
import { GROWING } from "./growth.mjs";
import { HARD_INPUTS, usualConfig } from "./hard-inputs.mjs";
import { large } from "./large-repository.mjs";
import { network } from "./network.mjs";
import { jsonLines, startSession } from "./pi-session.mjs";
import { inTurn, median, percentile, timedApart } from "./statistics.mjs";

function heapUsed() {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

/** Each session of the corpus in an empty project, with every prompt answered "for this session". */
async function decisions({ extension, corpus, config }) {
  const times = [];
  for (const lines of Map.groupBy(jsonLines(corpus), ({ source, session }) => `${source}/${session}`).values()) {
    const folders = makeHome({ [GLOBAL_CONFIG]: fs.readFileSync(config, "utf8") });
    const session = await startSession(extension, folders);
    for (const { command } of lines) {
      const filled = command.replaceAll("{{home}}", folders.home).replaceAll("{{cwd}}", folders.cwd);
      times.push((await session.judge(filled, /^yes.*session/i)).ms);
    }
    await session.end();
  }
  return { p50: median(times), p99: percentile(times, 0.99) };
}

/** The session's first call. `cwd` has been prepared. */
async function hard({ extension, name, cwd }) {
  const [command, , configure = usualConfig] = HARD_INPUTS[name];
  const folders = makeHome();
  configure(folders);
  return (await startSession(extension, { ...folders, cwd })).judge(command);
}

/** How many times as much time and memory ten times the size takes, once the code is warm. */
function growth({ name }) {
  const { size, prepare } = GROWING[name];
  const measure = (count) => {
    const work = prepare(count);
    const [before, began] = [heapUsed(), performance.now()];
    const kept = work();
    return { ms: performance.now() - began, bytes: heapUsed() - before, kept: Boolean(kept) };
  };
  const rounds = Array.from({ length: 9 }, () => [measure(size / 10), measure(size)]).slice(2);
  const ratio = (key) => median(rounds.map(([, large]) => large[key])) / median(rounds.map(([small]) => small[key]));
  return { time: ratio("ms"), memory: ratio("bytes") };
}

/** The heap after 20,000 decisions and after 100,000. No two are alike, and no answer is remembered. */
async function endurance({ extension }) {
  const config = { extends: "standard", permission: { bash: { "forbidden *": "deny", "git push --force *": "deny" } } };
  const session = await startSession(extension, makeHome({ [GLOBAL_CONFIG]: config }));
  const forms = [
    "cat f# | grep a#",
    "tool# --flag# x#",
    "git sub# && git push -o#",
    "forbidden #",
    "cd d#; v#=1; rg -g '*.#' a",
  ];
  const heaps = [];
  for (let index = 1; index <= 100_000; index++) {
    await session.judge(forms[index % forms.length].replaceAll("#", index), index % 2 ? /^yes$/i : /^no/i);
    if (index === 20_000 || index === 100_000) heaps.push(heapUsed());
  }
  return heaps;
}

/** How much longer a confined copy of `true` takes than one that a rule allows, in a repository of so many folders. */
async function sandbox({ extension, folders: count }) {
  const config = { extends: "standard", sandbox: true, permission: { bash: { "./true plain": "allow" } } };
  const sources = Array.from({ length: count * 10 }, (_, index) => [`src/${index % count}/${index}.ts`, ""]);
  const secrets = { ".env": "", "~/.ssh/id_ed25519": "", "~/.aws/credentials": "", "~/.pi/agent/auth.json": {} };
  const folders = makeHome({ [GLOBAL_CONFIG]: config, ...secrets, ...Object.fromEntries(sources) });
  fs.copyFileSync("/bin/true", folders.resolve("true"));
  execFileSync("git", ["init", "--quiet"], { cwd: folders.cwd });
  const session = await startSession(extension, folders);
  const { content } = await session.run("./true; cat .e$(echo nv | rev | rev) || echo hidden");
  if (!content[0].text.includes("hidden")) throw new Error("The command was not confined.");
  const results = await inTurn(
    101,
    ["plain", "confined"].map((word) => timedApart(() => session.run(`./true ${word}`))),
  );
  const [plain, confined] = results.map(median);
  return { plain, more: confined - plain };
}

const [name, given] = process.argv.slice(2);
const result = await { decisions, hard, growth, endurance, sandbox, network, large }[name](JSON.parse(given));
process.stdout.write(JSON.stringify(result), () => process.exit());
