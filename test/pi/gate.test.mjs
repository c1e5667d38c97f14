import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { GLOBAL_CONFIG, makeHome, PROJECT_CONFIG } from "../support/folders.mjs";
import { bash, installPi, PACKAGE } from "../support/pi.mjs";
import { play } from "../support/scripted-model.mjs";

const RULES = { permission: { "*": "ask", bash: { "touch *": "allow", "echo *": "allow", "rm *": "deny" } } };
const RELOADER = {
  "~/.pi/agent/extensions/again.ts":
    "export default (pi) => pi.registerCommand('again', { handler: (_, ctx) => ctx.reload() });",
};

test("in print mode an allowed command runs, and a denied or asking one does not", async () => {
  const pi = await installPi({ ...RULES, futureKey: 1 }, { "keep.txt": "" });
  const { results, stderr } = await pi.print([bash("touch made.txt"), bash("rm keep.txt"), bash("mkdir new")]);
  assert.deepEqual(fs.readdirSync(pi.cwd), ["keep.txt", "made.txt"]);
  assert.match(
    results[1],
    /^\[pi-permission-system\] Current agent is not permitted to run bash command 'rm keep.txt' \(matched 'rm \*'\)/,
  );
  assert.match(
    results[2],
    /requires approval, but no interactive UI is available\. .*"bash": \{"mkdir new": "allow"\}/,
  );
  assert.match(stderr, /config\.json:\d+: Unrecognized config key 'futureKey'/);
});

test("over RPC each answer has its effect", async (t) => {
  const pi = await installPi(RULES, { "keep.txt": "" });
  const client = pi.rpc();
  t.after(() => client.close());

  client.answer = ({ method }) => (method === "select" ? "No, provide reason" : "use the other folder");
  const [refused, denied] = await client.play(bash('echo "hello" && mkdir a'), bash("rm keep.txt"));
  assert.match(refused, /User denied bash command 'mkdir a'\. Reason: use the other folder\./);
  assert.match(denied, /is not permitted/);
  assert.equal(
    client.dialogs[0].title,
    [
      "Allow this command?",
      '$ echo "hello" && mkdir a',
      "",
      "? mkdir a  It only changes local files.",
      '  "*": ask · ~/.pi/agent/extensions/pi-permission-system/config.json:3',
      "✓ 1 other part is allowed",
      "",
      "Permission Required",
      `Current agent requested bash command 'mkdir a' (full command: 'echo "hello" && mkdir a'). Allow this command?`,
    ].join("\n"),
  );
  assert.deepEqual(client.dialogs[0].options, [
    "Yes",
    'Yes, allow bash "mkdir *" for this session',
    'Yes, allow only bash "mkdir a" for this session',
    'Yes, always allow bash "mkdir *" in this project',
    'Yes, always allow only bash "mkdir a" in this project',
    "No",
    "No, provide reason",
    "No, and stop the agent",
  ]);

  client.dialogs.length = 0;
  client.answer = ({ options }) => options[client.dialogs.length - 1];
  await client.play(bash("mkdir once"), bash("mkdir session"), bash("mkdir covered"));
  assert.equal(client.dialogs.length, 2);

  await client.send("new_session");
  client.answer = () => "No";
  await client.play(bash("mkdir later"));
  assert.deepEqual(fs.readdirSync(pi.cwd), ["covered", "keep.txt", "once", "session"]);
});

test("an open prompt does not block abort, and a timeout denies", async (t) => {
  const pi = await installPi(RULES);
  const client = pi.rpc();
  t.after(() => client.close());
  client.answer = () => undefined;
  await Promise.all([once(client, "extension_ui_request"), client.send("prompt", { message: play(bash("mkdir a")) })]);
  assert.equal((await client.send("abort")).success, true);

  pi.write({ [GLOBAL_CONFIG]: { ...RULES, promptTimeoutMs: 200 } });
  assert.match((await client.play(bash("mkdir b")))[0], /timed out after 200 ms, so the call is denied/);
  assert.deepEqual(fs.readdirSync(pi.cwd), []);
});

test("a denied program inside a loop inside bash -c does not run, and find | xargs wc runs unasked", async () => {
  const config = { permission: { "*": "ask", bash: { "find *": "allow", "wc *": "allow", "touch *": "deny" } } };
  const pi = await installPi(config, { "src/a.ts": "one\ntwo\n" });
  const { results } = await pi.print([
    bash(`bash -c 'for f in a b; do touch "$f"; done'`),
    bash("find src -name '*.ts' | xargs wc -l"),
  ]);
  assert.match(results[0], /not permitted to run bash command 'touch "\$f"' \(matched 'touch \*'\)/);
  assert.equal(results[1].trim(), "2 src/a.ts");
  assert.deepEqual(fs.readdirSync(pi.cwd), ["src"]);
});

test("a project config that appears during a session loosens after /reload, and not after /new", async (t) => {
  const pi = await installPi(RULES, { ...RELOADER, "a.txt": "", "b.txt": "" });
  const client = pi.rpc("--approve");
  t.after(() => client.close());
  await client.play(bash("echo started"));
  pi.write({ [PROJECT_CONFIG]: { permission: { bash: { "rm *": "allow" } } } });
  await client.send("new_session");
  assert.match((await client.play(bash("rm a.txt")))[0], /is not permitted/);
  assert.match(client.notices.join("\n"), /can only tighten the rules until \/reload/);
  await client.send("prompt", { message: "/again" });
  await client.play(bash("rm b.txt"));
  assert.deepEqual(fs.readdirSync(pi.cwd), [".pi", "a.txt"]);
});

test("an untrusted project only tightens", async () => {
  const project = { yoloMode: true, permission: { bash: { "rm *": "allow", "touch *": "deny" } } };
  const pi = await installPi(RULES, { [PROJECT_CONFIG]: project, "a.txt": "" });
  const { stderr } = await pi.print([bash("rm a.txt"), bash("touch b.txt"), bash("mkdir c")], "--no-approve");
  assert.deepEqual(fs.readdirSync(pi.cwd), [".pi", "a.txt"]);
  assert.match(stderr, /This project is not trusted/);
});

test("a gate that fails to load blocks every call", async () => {
  const { cwd: copy } = makeHome();
  for (const name of ["package.json", "src"])
    fs.cpSync(path.join(PACKAGE, name), path.join(copy, name), { recursive: true });
  const pi = await installPi(RULES, {}, copy);
  const { results, stderr } = await pi.print([bash("touch a")]);
  assert.match(results[0], /Every call is blocked, because the gate failed to load: Cannot find (?:module|package)/);
  assert.match(stderr, /failed to load/);
  assert.deepEqual(fs.readdirSync(pi.cwd), []);
});
