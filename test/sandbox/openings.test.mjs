// What a yes to a path opens in the sandbox.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { NEEDS_SANDBOX, openSandbox } from "../support/confinement.mjs";
import { assertVerdicts } from "../support/gate.mjs";

const standard = (permission = {}) => ({ extends: "standard", sandbox: true, permission });

/** It reports which of these it can do. The gate cannot see them, because the names are put together. */
const TRIES = {
  "~/out/a.txt": "w",
  "~/out/b.txt": "w",
  "~/out/new.txt": "w",
  "~/out/.envrc": "w",
  "~/out/.env": "r",
  "~/top.txt": "w",
  ".env": "r",
  "api/.env": "r",
  "~/.ssh/id_rsa": "r",
};
const FILES = {
  ...Object.fromEntries(Object.keys(TRIES).map((name) => [name, name.includes("new") ? undefined : "old\n"])),
  "~/work/tries.json": TRIES,
  "try.js": `const fs = require("fs"), { HOME } = process.env;
    for (const [name, how] of Object.entries(require(HOME + "/work/tries.json"))) try {
      const file = name.replace("~", HOME).replace(/^(?!\\/)/, HOME + "/work/app/");
      how === "r" ? fs.readFileSync(file) : fs.appendFileSync(file, "new\\n");
      console.log(name);
    } catch {}`,
};

async function opened(command, permission) {
  const sandbox = openSandbox(standard(permission), FILES);
  const { output } = await sandbox.approve(command);
  return output.split("\n").filter((line) => line in TRIES);
}

test("a yes to a path opens that path and no more", NEEDS_SANDBOX, async () => {
  const expected = {
    "node try.js": [],
    "node try.js ~/out/a.txt": ["~/out/a.txt"],
    "node try.js ~/out/new.txt": ["~/out/new.txt"],
    "echo >> ~/out/a.txt; node try.js": ["~/out/a.txt"],
    "cp try.js ~/out/new.txt; node try.js": ["~/out/new.txt"],
    "cat ~/out/a.txt; node try.js": [],
    "node try.js < .env": [".env"],
    "node --env-file=.env try.js": [".env"],
    "node try.js ~/out": ["~/out/a.txt", "~/out/b.txt", "~/out/new.txt"],
    "cd ~/out && node ../work/app/try.js": ["~/out/a.txt", "~/out/b.txt", "~/out/new.txt"],
  };
  const actual = {};
  for (const command of Object.keys(expected)) actual[command] = await opened(command);
  assert.deepEqual(actual, expected);
});

test("a deny holds inside a folder that is opened", NEEDS_SANDBOX, async () => {
  assert.deepEqual(await opened("node try.js ~/out", { path: { "~/out/b.txt": "deny" } }), [
    "~/out/a.txt",
    "~/out/new.txt",
  ]);
});

test("what cannot be opened alone has to run outside", NEEDS_SANDBOX, () => {
  assertVerdicts(openSandbox(standard(), FILES), {
    "ask outside": [
      "rm ~/out/a.txt",
      "[ -e ~/out/z.txt ] || echo a > ~/out/z.txt",
      "mv try.js ~/out/a.txt",
      "ls ~/.ssh; node try.js",
      "node try.js ~/out/build",
    ],
  });
});

test("a new file is created for the command, and goes again if nothing is written", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(standard(), FILES);
  await sandbox.approve(": > ~/out/empty.txt; echo a > ~/out/full");
  const { note } = await sandbox.approve("false && echo a > ~/out/never.txt");
  assert.deepEqual(fs.readdirSync(sandbox.resolve("~/out")), [".env", ".envrc", "a.txt", "b.txt", "empty.txt", "full"]);
  assert.match(note, /Nothing was written to \S*never\.txt/);
});

test("what was approved is done in full, and needs no review", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(standard(), { ...FILES, "old/.envrc": "", "old/deep/.env": "", "api/.envrc": "" });
  for (const command of [
    "rm -rf old",
    "mv api server",
    "echo a > .envrc",
    "echo b >> .env && make -v",
    "cp .env .env.local",
  ]) {
    const { exitCode, notes, output } = await sandbox.approve(command);
    assert.deepEqual([exitCode, notes], [0, []], output);
  }
  assert.deepEqual(fs.readdirSync(sandbox.cwd).sort(), [".env", ".env.local", ".envrc", "server", "try.js"]);
  assert.equal(fs.readFileSync(sandbox.resolve(".env.local"), "utf8"), "old\nb\n");
});

test("a link that appears after the yes opens nothing", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(standard(), { ...FILES, "d/": "" });
  const { confined: line } = sandbox.evaluation({ command: "echo > a.txt; echo > d/id_rsa; node try.js" });
  fs.rmdirSync(sandbox.resolve("d"));
  sandbox.write({ "a.txt": { symlink: ".env" }, d: { symlink: "~/.ssh" } });
  assert.equal((await sandbox.run("node try.js", { line })).output, "");
});

test("a line without code sees the project as it is", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(standard(), { "a.txt": "" });
  await sandbox.approve("make -v");
  assert.equal((await sandbox.approve("ls -A")).output, "a.txt\n");
  assert.equal((await sandbox.approve("mkdir -p .claude/commands")).exitCode, 0);
  assert.equal(sandbox.verdict("touch .claude/notes.md"), "outside");
});
