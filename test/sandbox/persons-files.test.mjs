// A person works in the project while confined commands run, are stopped, and are killed together with their host.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { openCli } from "../support/cli.mjs";
import { NEEDS_SANDBOX } from "../support/confinement.mjs";
import { GLOBAL_CONFIG, makeHome } from "../support/folders.mjs";

const LOOP = fileURLToPath(new URL("../support/confined-loop.mjs", import.meta.url));
const SEED = Number(process.env.SANDBOX_SEED ?? 1);
const RUNS = Number(process.env.SANDBOX_RUNS ?? 3);

const FILES = {
  "api/.env": "the only copy",
  "api/.envrc": "api",
  "api/deep/a.txt": "a",
  "keys/one.txt": "one",
  "keys/two.txt": "two",
  ".env": { symlink: "keys/one.txt" },
  ".gitignore": ".env\n",
  "~/Downloads/": "",
  "~/.gitconfig": "[user]\nname=a\nemail=a@example.com",
  [GLOBAL_CONFIG]: { extends: "standard", sandbox: true, permission: { external_directory: "allow" } },
};
const SET_UP = `git init -qb main && git add -A && git commit -qm one && git switch -qc topic && mkdir .husky .claude &&
  echo hook > .husky/pre-commit && echo {} > .claude/settings.json && echo {} > .mcp.json && git add -A &&
  git commit -qm two && git switch -q main`;

/** What the person does in step `n`. */
const STEPS = {
  rename: (n) => `git mv $(git ls-files '*/deep/a.txt' | cut -d/ -f1) server${n} && git commit -qm move`,
  link: (n) => `ln -sfn keys/${n % 2 ? "one" : "two"}.txt .env; ln -sfn keys/one.txt .yarnrc`,
  "hard link": (n) => `ln keys/one.txt keys/${n}.pem`,
  "switch branch": () => "git switch -q $([ $(git branch --show-current) = main ] && echo topic || echo main)",
  "add a worktree": (n) => `git worktree add -q --detach ${n % 2 ? "../" : ""}tree${n}`,
  "save a key": (n) => `echo key${n} > ~/Downloads/${n}.pem`,
  "save by renaming": (n) => `echo ${n} > draft && mv draft .envrc; echo ${n} > draft && mv draft .env.local`,
  "delete a secret": () => "rm -f .env.local",
  "lock a folder": (n) => `mkdir d${n} && echo ${n} > d${n}/.envrc && chmod 500 d${n}`,
};

/** Every file, link and folder, apart from the gate's own and from git's records of times and places. */
function contentsOf({ home }) {
  const entries = fs.readdirSync(home, { recursive: true, withFileTypes: true }).map((entry) => {
    const file = path.join(entry.parentPath, entry.name);
    const name = path.relative(home, file);
    if (/^\.pi\b|\/\.git\/(?!config$|hooks)/.test(name)) return undefined;
    const { mode } = fs.lstatSync(file);
    if (entry.isSymbolicLink()) return `${name} -> ${fs.readlinkSync(file)}`;
    return `${name} ${mode.toString(8)} ${entry.isFile() ? fs.readFileSync(file, "utf8").replaceAll(home, "~") : ""}`;
  });
  return entries.filter(Boolean).sort();
}

function shellIn({ cwd, home }) {
  const options = { cwd, env: { HOME: home, PATH: process.env.PATH }, stdio: "pipe" };
  return (script) => execFileSync("sh", ["-c", script], options);
}

async function startLoop({ home, cwd, agentDir }) {
  const child = spawn(process.execPath, [LOOP, JSON.stringify({ home, cwd, agentDir })], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  await once(child.stdout, "data");
  return (signal) => child.kill(signal) && ended;
}

const step = fc.record({
  name: fc.constantFrom("rename", "switch branch", ...Object.keys(STEPS)),
  pauseMs: fc.integer({ min: 0, max: 40 }),
  signal: fc.constantFrom("SIGKILL", "SIGINT", "SIGTERM", ...Array(9).fill(undefined)),
});

test("no byte of a person's is lost or moved", { ...NEEDS_SANDBOX, timeout: RUNS * 60_000 }, async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 20 }), async (steps) => {
    const [alone, shared] = [makeHome(FILES), makeHome(FILES)];
    const shells = [alone, shared].map(shellIn);
    for (const sh of shells) sh(SET_UP);
    let stop = await startLoop(shared);
    try {
      for (const [index, { name, pauseMs, signal }] of steps.entries()) {
        await sleep(pauseMs);
        for (const sh of shells) sh(STEPS[name](index));
        if (!signal) continue;
        await stop(signal);
        stop = await startLoop(shared);
      }
    } finally {
      await stop("SIGKILL");
    }
    const { setAside } = openCli(undefined, {}, shared).json("sandbox");
    assert.deepEqual([contentsOf(shared), setAside], [contentsOf(alone), []]);
    for (const sh of shells) sh("chmod -R u+w ~");
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
});
