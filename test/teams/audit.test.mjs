import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { LogFile } from "../../src/audit/log-file.ts";
import { lines, openCli } from "../support/cli.mjs";
import { GLOBAL_CONFIG, makeHome } from "../support/folders.mjs";
import { openGate } from "../support/gate.mjs";
import { openHooks } from "../support/hooks.mjs";
import { bash, installPi } from "../support/pi.mjs";

const LOG = GLOBAL_CONFIG.replace("config.json", "logs/pi-permission-system-permission-review.jsonl");
const DAY = 24 * 60 * 60 * 1000;
const entriesIn = (folders) =>
  fs
    .readFileSync(folders.resolve(LOG), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
const sourceOf = ({ project, cwd, sessionId, user, hostname, host }) => ({
  project,
  cwd,
  sessionId,
  user,
  hostname,
  host,
});
const MACHINE = { user: os.userInfo().username, hostname: os.hostname() };

test("in real Pi, every entry says where it comes from, and each decision which rule or approval it rests on", async (t) => {
  const config = {
    extends: "standard",
    logAllowed: true,
    permission: { bash: { "curl *": "deny", "git tag *": "allow" } },
  };
  const pi = await installPi(config, { "src/a": "" }, undefined, { USER: "someone-else" });
  execFileSync("git", ["init", "--quiet"], { cwd: pi.cwd });
  pi.startIn(pi.resolve("src"));
  const rpc = pi.rpc();
  t.after(() => rpc.close());
  rpc.answer = ({ options }) => options.find((option) => /always/.test(option));
  const commands = ["ls && git tag -m token=abc123 a", "curl a.test", "git gc", "git gc --auto"];
  await rpc.play(...commands.map(bash), ["read", { path: "a" }]);
  const { sessionId } = (await rpc.send("get_state")).data;
  const entries = entriesIn(pi);
  for (const entry of entries)
    assert.deepEqual(sourceOf(entry), { project: pi.cwd, cwd: pi.resolve("src"), sessionId, ...MACHINE, host: "pi" });
  const decisions = entries.filter(({ resolution }) => resolution);
  assert.deepEqual(
    decisions.map(({ resolution, command, path: file, rules }) => [
      resolution,
      command ?? file,
      ...rules.map(({ pattern }) => pattern),
    ]),
    [
      ["policy_allowed", "ls && git tag -m token=[redacted] a", "@read-only", "git tag *"],
      ["policy_denied", "curl a.test", "curl *"],
      ["approved_always", "git gc", "*"],
      ["session_approved", "git gc --auto", "*"],
      ["policy_allowed", "a", "*"],
    ],
  );
  assert.equal(decisions[0].rules[1].source, `${pi.resolve(GLOBAL_CONFIG)}:7`);
  assert.deepEqual(decisions[3].approvals, [{ surface: "bash", pattern: "git gc *", lifetime: "always" }]);
});

test("a hook logs its host's session and folder, which no width cuts, and plain allows only on request", () => {
  const hooks = openHooks({ extends: "standard" }, { "src/": "" });
  const more = { session_id: "0123456789abcdef", cwd: hooks.resolve("src") };
  hooks.shell("claude", "ls", more);
  assert.ok(!fs.existsSync(hooks.resolve(LOG)));
  hooks.write({ [GLOBAL_CONFIG]: { extends: "standard", logAllowed: true, reviewLogFieldMaxWidth: 20 } });
  hooks.shell("claude", "ls", more);
  hooks.call("claude", "Read", { file_path: hooks.resolve("~/.claude/skills/a/SKILL.md") }, more);
  hooks.send("codex", "{");
  const [allowed, left, failed] = entriesIn(hooks);
  assert.deepEqual(sourceOf(allowed), {
    project: hooks.cwd,
    cwd: more.cwd,
    sessionId: more.session_id,
    ...MACHINE,
    host: "claude",
  });
  assert.deepEqual([allowed.matchedPattern, left.resolution], ["@read-only", "left_to_host"]);
  assert.deepEqual(sourceOf(failed), { project: null, cwd: null, sessionId: null, ...MACHINE, host: "codex" });
});

test("log filters by project, session and time, and old lines match no project", () => {
  const hooks = openHooks(undefined, { "src/": "", "~/work/app2/": "", "~/link": { symlink: "~/work/app" } });
  execFileSync("git", ["init", "--quiet"], { cwd: hooks.cwd });
  hooks.write({ [LOG]: lines({ timestamp: "2020-05-06T07:08:00Z", resolution: "policy_denied", command: "old" }) });
  const call = (command, folder, session_id) => {
    const cwd = hooks.resolve(folder);
    hooks.send(
      "claude",
      { hook_event_name: "PreToolUse", cwd, session_id, tool_name: "Bash", tool_input: { command } },
      { CLAUDE_PROJECT_DIR: cwd },
    );
  };
  call("a", ".", "111-aaa");
  call("b", "src", "111-bbb");
  call("c", "~/work/app2", "222-ccc");
  fs.rmSync(hooks.resolve("~/work/app2"), { recursive: true });
  const expected = {
    "--project .": "a,b",
    "--project src": "a,b",
    "--project ~/link": "a,b",
    "--project ../app2": "c",
    "--project ..": "a,b,c",
    "--session 111-aaa": "a",
    "--session ccc --result ask": "c",
    "--until 2020-05-06": "old",
    "--until 2020-05-05": "",
    "--until 1h": "old",
    "--project . --since 1h -n 1": "b",
    "-n all": "old,a,b,c",
  };
  const found = (words) =>
    hooks
      .json("log", ...words.split(" "))
      .entries.map(({ command }) => command)
      .join();
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((words) => [words, found(words)])), expected);
  assert.match(hooks.run("log").stdout, / app +111-bbb +asked by host /);
});

test("the summary counts what asks most, and each rule in it stops those prompts", async () => {
  const team = { locked: true, permission: { bash: { "terraform *": "ask" } } };
  const gate = openGate(
    { extends: ["standard", "~/team.json"] },
    { "~/team.json": team, "~/notes/a": "", "~/notes/b": "", "src/a": "" },
  );
  const repeated = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const stoppable = [
    ...repeated(7, (index) => `npm test -- ${index} && npm run lint`),
    ...repeated(6, (index) => `mytool sync ${index}`),
    ...repeated(5, () => "git gc"),
    ...repeated(4, (index) => `cat ~/notes/${index % 2 ? "a" : "b"}`),
    ...repeated(3, () => "rm -r src"),
  ];
  for (const command of [...stoppable, "terraform plan", "terraform plan", "reboot"]) await gate.review(command);
  fs.appendFileSync(
    gate.resolve(LOG),
    lines({ event: "permission_request.denied", resolution: "denied", toolName: "bash", command: "old" }),
  );
  const cli = openCli(undefined, {}, gate);
  const { asksMost, ...counts } = cli.json("log", "--summary");
  assert.deepEqual(counts, { decisions: 29, allowed: 0, asked: 28, denied: 1 });
  assert.deepEqual(
    asksMost.map(({ count, rule }) => `${count} ${rule?.pattern.replace(gate.home, "~")}`),
    ["7 @checks", "6 mytool sync *", "5 git gc", "4 ~/notes/*", "3 rm -r src", "2 undefined", "1 undefined"],
  );
  const { stdout } = cli.run("log", "--summary");
  assert.match(stdout, /2 {2}terraform plan\n +None, because ~\/team.json locks it./);
  const rules = stdout.match(/(?<=^ {7})".*/gm);
  gate.write({ [GLOBAL_CONFIG]: `{"extends": "standard", "permission": {${rules}}}` });
  assert.deepEqual(
    stoppable.filter((command) => gate.verdict(command) !== "allow"),
    [],
  );
});

test("eight processes log 10,000 calls across rotations, and lose no line", async () => {
  const config = {
    extends: "standard",
    logAllowed: true,
    logMaxBytes: 100_000,
    logMaxFiles: 500,
    permission: { bash: { "curl *": "deny" } },
  };
  const cli = openCli(config);
  const { root, home, cwd, agentDir } = cli;
  const script = path.join(import.meta.dirname, "../support/call-logger.mjs");
  const writers = [..."abcdefgh"];
  const run = (name) =>
    promisify(execFile)(process.execPath, [script, JSON.stringify({ root, home, cwd, agentDir }), name, "1250"]);
  for (const { stdout } of await Promise.all(writers.map(run))) assert.equal(stdout, "[]\n");
  const { entries } = JSON.parse(cli.runWith({ maxBuffer: 1 << 26 }, "log", "--json", "-n", "all").stdout);
  const ids = entries.map(({ command }) => command.slice(5));
  for (const name of writers)
    assert.deepEqual(
      ids.filter((id) => id.startsWith(name)),
      Array.from({ length: 1250 }, (_, index) => `${name}-${index}`),
    );
  assert.ok(fs.readdirSync(path.dirname(cli.resolve(LOG))).length > 40);
});

test("old files are deleted by number and by age, but none while the limits are not known", () => {
  const hooks = openHooks();
  const file = hooks.resolve(LOG);
  const log = new LogFile(path.dirname(file), "review", assert.fail);
  const ids = () => [...log.read()].map(({ id }) => id).join("");
  const age = (suffix, days) => fs.utimesSync(file + suffix, new Date(), new Date(Date.now() - days * DAY));
  for (const id of "abcdefg") log.write("test", { id }, { logMaxBytes: 1, logMaxDays: 30 });
  assert.equal(ids(), "abcdefg");
  for (const [suffix, days] of [
    ["", 1],
    [".5", 29],
    [".6", 31],
  ])
    age(suffix, days);
  for (const id of "hi") log.write("test", { id }, { logMaxDays: 30 });
  assert.deepEqual([ids(), entriesIn(hooks).length], ["bcdefghi", 2]);
  const fill = () => fs.appendFileSync(file, "\n".repeat(5 << 20));
  fill();
  hooks.send("claude", "{");
  hooks.write({ [GLOBAL_CONFIG]: '{"logMaxDays": 30' });
  fill();
  hooks.shell("claude", "ls");
  assert.equal(ids(), "bcdefghi");
  log.write("test", { id: "j" }, { logMaxBytes: 1, logMaxFiles: 1 });
  assert.deepEqual([ids(), fs.readdirSync(path.dirname(file)).length], ["j", 2]);
});

test("log reads a million lines in 32 MB of heap", () => {
  const cli = openCli(undefined, { [LOG]: "" }, makeHome());
  const entry = (id) =>
    `{"timestamp":"2026-01-01T00:00:00Z","event":"permission_request.denied","resolution":"denied","toolName":"bash","command":"${id % 10 ? `run ${id}` : "often"}"}\n`;
  for (let part = 0; part < 100; part++)
    fs.appendFileSync(
      cli.resolve(LOG) + (part < 50 ? ".1" : ""),
      Array.from({ length: 10_000 }, (_, index) => entry(part * 10_000 + index)).join(""),
    );
  const env = { NODE_OPTIONS: "--max-old-space-size=32" };
  const { entries, matching } = JSON.parse(cli.runWith({ env }, "log", "--json").stdout);
  assert.deepEqual([entries.length, entries.at(-1).command, matching], [50, "run 999999", 1_000_000]);
  const [most] = JSON.parse(cli.runWith({ env }, "log", "--summary", "--json").stdout).asksMost;
  assert.deepEqual([most.example, most.count], ["often", 100_000]);
  for (const format of [[], ["--json"]])
    assert.equal(cli.runWith({ env, stdio: "ignore" }, "log", "-n", "all", ...format).status, 0);
});
