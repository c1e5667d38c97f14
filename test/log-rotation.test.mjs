import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { LogFile } from "../src/audit/log-file.ts";
import { makeHome } from "./support/folders.mjs";

const NAME = "pi-permission-system-permission-review.jsonl";
const FULL = 5 * 1024 * 1024;

function openLog() {
  const folder = makeHome().cwd;
  const file = path.join(folder, NAME);
  const log = new LogFile(folder, "review", assert.fail);
  const put = (suffix, id) => fs.writeFileSync(file + suffix, `{"id":"${id}"}\n`, { mode: 0o600 });
  function fill() {
    fs.truncateSync(file, FULL - 1);
    fs.appendFileSync(file, "\n");
  }
  return { folder, file, log, put, fill, ids: () => [...log.read()].map(({ id }) => id) };
}

function startWriter(t, folder, name) {
  const script = path.join(import.meta.dirname, "support/log-writer.mjs");
  const child = spawn(process.execPath, [script, folder, name], { stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => child.stdin.end());
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return async (round, at) => {
    child.stdin.write(`${JSON.stringify({ round, at })}\n`);
    return JSON.parse((await answers.next()).value);
  };
}

test("processes that have the log open and find it full at the same time lose no line and no old file", async (t) => {
  const { folder, file, put, fill, ids } = openLog();
  const names = ["a", "b", "c", "d"];
  const writers = names.map((name) => startWriter(t, folder, name));
  const writeAll = async (round, at) => (await Promise.all(writers.map((write) => write(round, at)))).flat();
  for (let round = 0; round < 60; round++) {
    for (const name of fs.readdirSync(folder)) fs.rmSync(path.join(folder, name));
    for (const age of [1, 2, 3]) put(`.${age}`, `old ${age}`);
    await writeAll("before", 0);
    fill();
    const warnings = [...(await writeAll("during", Date.now() + 10)), ...(await writers[0]("after", 0))];
    const written = names.flatMap((name) => [`${name} before`, `${name} during`]);
    assert.deepEqual([warnings, ids().sort()], [[], [...written, "a after", "old 1", "old 2"].sort()]);
    assert.deepEqual(fs.readdirSync(folder), [NAME, `${NAME}.1`, `${NAME}.2`, `${NAME}.3`]);
    assert.match(fs.readFileSync(file, "utf8"), /a after/);
  }
});

test("a rotation that another process has begun is left to it, and finished if that process has died", () => {
  const { folder, file, log, put, fill, ids } = openLog();
  put(".3", "old 2");
  put(".2", "old 1");
  put("", "first");
  fill();
  const holder = `${file}.lock/other`;
  fs.mkdirSync(path.dirname(holder));
  fs.writeFileSync(holder, "");
  log.write("test", { id: "second" });
  assert.ok(!fs.existsSync(`${file}.1`));
  fs.utimesSync(holder, 0, 0);
  for (const id of ["third", "fourth"]) log.write("test", { id });
  assert.deepEqual(ids(), ["old 2", "old 1", "first", "second", "third", "fourth"]);
  assert.deepEqual(fs.readdirSync(folder), [NAME, `${NAME}.1`, `${NAME}.2`, `${NAME}.3`]);
});
