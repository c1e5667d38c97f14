// `--permit`, and runs that nobody watches, in real Pi.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { openCli } from "../support/cli.mjs";
import { NEEDS_SANDBOX } from "../support/confinement.mjs";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "../support/folders.mjs";
import { bash, installPi, PI } from "../support/pi.mjs";
import { play } from "../support/scripted-model.mjs";

const EXAMPLE = path.resolve(PI, "../../../examples/extensions/subagent/index.ts");
const WORKER = {
  "~/.pi/agent/agents/worker.md": "---\nname: worker\ndescription: a\npermission:\n  bash: allow\n---\nWork.\n",
};
const USER = { extends: "standard", permission: { bash: { "git init *": "allow", "touch denied": "deny" } } };
const delegation = (calls, more) => ["subagent", { agent: "worker", task: play(...calls), ...more }];
const made = (folder) => fs.readdirSync(folder).filter((name) => !name.startsWith("."));
const script = (name) => bash(`node -e 'fs.writeFileSync("${name}", "")'`);

test("a preset stands in for the user's preset and allows, and their denies hold", async () => {
  const pi = await installPi(USER);
  const calls = [bash("ls"), bash("touch a"), ["write", { path: "b", content: "" }], bash("git init c")];
  const { results } = await pi.print(calls, "--permit", "read-only");
  assert.deepEqual([made(pi.cwd), results[0]], [[], "(no output)"]);
  await pi.print([script("d"), bash("touch denied")], "--permit=open");
  assert.deepEqual(made(pi.cwd), ["d"]);
  const { entries } = openCli(undefined, {}, pi).json("log");
  assert.deepEqual(
    entries.map(({ toolName, origin, runPolicy }) => `${toolName} ${origin} ${path.basename(runPolicy)}`),
    ["bash run read-only.jsonc", "write run read-only.jsonc", "bash run read-only.jsonc", "bash global open.jsonc"],
  );
});

test("a wrong value stops the run before the model is asked", async () => {
  const pi = await installPi(undefined, { "~/cut.json": '{"extends": "open"' });
  const wrong = [
    [["--permit", "~/cut.json"], /cut.json', line 1: close brace expected at the end.\n$/],
    [["--permit", ".."], /not a regular file/],
    [["--permit", "read-onyl"], /read-onyl does not exist.*Did you mean 'read-only'/],
    [["--permit="], /takes a preset or a file/],
    [["--refusal-exit-code", "256"], /from 1 to 255/],
  ];
  for (const [args, message] of wrong) {
    const { status, stderr } = await pi.printUnchecked([bash("touch a")], ...args);
    assert.match(stderr, message);
    assert.deepEqual([status, pi.requests, made(pi.cwd)], [2, [], []]);
  }
});

test("the policy lasts through /new and /reload, and only /reload trusts an edit of it", async (t) => {
  const pi = await installPi(USER, { "~/ci.json": { extends: "read-only" } });
  pi.write({
    "~/reload.ts": 'export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });',
  });
  const rpc = pi.rpc("--permit", "~/ci.json", "-e", pi.resolve("~/reload.ts"));
  t.after(() => rpc.close());
  await rpc.play(bash("make"));
  assert.deepEqual([rpc.status, rpc.dialogs[0].options.filter((one) => /always/.test(one))], ["permit ci", []]);
  pi.write({ "~/ci.json": { extends: "open" } });
  await rpc.send("new_session");
  await rpc.play(bash("touch a"));
  assert.deepEqual(made(pi.cwd), []);
  await rpc.send("prompt", { message: "/again" });
  await rpc.play(script("b"));
  assert.deepEqual(made(pi.cwd), ["b"]);
});

test("a subagent inherits the policy, and the run lists its refusals and fails", async () => {
  const policy = { extends: "standard", permission: { subagent: "allow", bash: { "mkfifo *": "allow" } } };
  const pi = await installPi(USER, { ...WORKER, "~/ci.json": policy });
  const calls = [delegation([bash("mkfifo a"), bash("git init b")])];
  const { status, stderr } = await pi.printUnchecked(
    calls,
    "-e",
    EXAMPLE,
    "--permit",
    "../../ci.json",
    "--refusal-exit-code",
    "3",
  );
  assert.deepEqual([status, made(pi.cwd)], [3, ["a"]]);
  assert.match(
    stderr,
    /1 call was refused:\n {2}git init b\n.*\n {4}To allow it in the run's policy: "bash": \{"git init b": "allow"\}\n$/,
  );
  assert.deepEqual(fs.readdirSync(pi.resolve(GLOBAL_CONFIG.replace("config.json", "parents"))), []);
});

test("a subagent in another folder is bound by the locked asks and settings of its parent's project", async () => {
  const project = {
    locked: true,
    yoloMode: false,
    permission: { subagent: "allow", external_directory: "allow", bash: { "touch asked": "ask" } },
  };
  const pi = await installPi(
    { extends: "standard", yoloMode: true },
    {
      [PROJECT_CONFIG]: project,
      "~/other/": "",
      "~/.pi/agent/agents/worker.md": "---\nname: worker\ndescription: a\n---\n",
    },
  );
  pi.write({ "~/.pi/agent/trust.json": { [pi.cwd]: true } });
  await pi.print(
    [delegation([bash("touch asked"), script("b"), bash("touch c")], { cwd: pi.resolve("~/other") })],
    "-e",
    EXAMPLE,
  );
  assert.deepEqual(made(pi.resolve("~/other")), ["c"]);
});

test("the end of a run lists each refusal once, with a rule that works, and keeps the exit code", async () => {
  const team = { locked: true, permission: { bash: { "git push *": "deny" } } };
  const pi = await installPi({ ...USER, extends: ["standard", "~/team.json"] }, { "~/team.json": team, ".env": "" });
  const commands = [
    "ls",
    "git gc",
    "git gc",
    "touch denied",
    "git push",
    "cat .env && mkfifo a",
    "curl -H 'Authorization: Bearer abcdefgh12345' \x1b[2J",
  ];
  const { status, stdout, stderr } = await pi.printUnchecked([...commands.map(bash), bash("rm -rf ~")]);
  assert.deepEqual([status, stdout], [0, "done\n"]);
  const [heading, ...items] = stderr
    .replaceAll(pi.cwd, "CWD")
    .trimEnd()
    .split(/\n {2}(?! )/);
  assert.equal(heading, "[pi-permission-system] 7 calls were refused:");
  assert.deepEqual(
    items.slice(0, 4).map((item) => item.replace(/:\d+/g, "").split("\n    ")),
    [
      ["git gc (2 times)", 'bash "*": ask · presets/standard.jsonc', 'To allow it: "bash": {"git gc": "allow"}'],
      [
        "touch denied",
        `bash "touch denied": deny · ${GLOBAL_CONFIG}`,
        'To allow it: "bash": {"touch denied": "allow"}',
      ],
      ["git push", 'bash "git push *": deny · ~/team.json (locked)', "No rule can allow it."],
      [
        "cat .env && mkfifo a",
        'read .env: path "@secrets": ask · presets/standard.jsonc',
        'mkfifo a: bash "*": ask · presets/standard.jsonc',
        'To allow it: "path_read": {"CWD/.env": "allow"}',
        'To allow it: "bash": {"mkfifo a": "allow"}',
      ],
    ],
  );
  assert.match(items[5], /the floor\n {4}No rule/);
  assert.ok(!stderr.includes("abcdefgh") && !stderr.includes("\x1b"));
  const rules = [...items[3].matchAll(/To allow it: (.*)/g)].map(([, rule]) => rule.replace("CWD", pi.cwd));
  pi.write({ "~/ci.json": `{"extends": "standard", "permission": {${rules}}}` });
  const second = await pi.printUnchecked([bash(commands[5])], "--permit", "~/ci.json", "--refusal-exit-code", "3");
  assert.deepEqual([second.status, second.stderr, made(pi.cwd)], [0, "", ["a"]]);
});

test("a call of a hidden tool counts as refused, in JSON mode too", async () => {
  const pi = await installPi();
  const args = ["--mode", "json", "--permit", "read-only", "--refusal-exit-code", "1"];
  const { status, stdout, stderr } = await pi.printUnchecked([["write", { path: "a", content: "" }]], ...args);
  assert.match(stderr, /^\[pi-permission-system\] 1 call was refused:\n {2}write a\n/);
  assert.equal(status, 1);
  assert.ok(
    stdout
      .trimEnd()
      .split("\n")
      .every((line) => JSON.parse(line).type),
  );
});

test("under a run's policy, the list says which file each rule belongs in, and those rules work", async () => {
  const own = { "mkfifo *": "ask" };
  const pi = await installPi({ extends: "standard", permission: { bash: own } }, { ".env": "" });
  const calls = [bash("cat .env && mkfifo a"), bash(`npm pkg set a=${"b".repeat(500)}`)];
  const { stderr } = await pi.printUnchecked(calls, "--permit", "open");
  assert.deepEqual(stderr.match(/To allow.*/g), [
    `To allow it in the run's policy: "path_read": {".env": "allow"}`,
    `To allow it in ${GLOBAL_CONFIG}: "bash": {"mkfifo a": "allow"}`,
  ]);
  pi.write({
    "~/ci.json": { extends: "open", permission: { path_read: { ".env": "allow" } } },
    [GLOBAL_CONFIG]: { extends: "standard", permission: { bash: { ...own, "mkfifo a": "allow" } } },
  });
  assert.equal((await pi.printUnchecked(calls.slice(0, 1), "--permit", "~/ci.json")).stderr, "");
  assert.match((await pi.printUnchecked(calls.slice(1))).stderr, /…\n.*\n {4}No exact rule would allow it.\n$/);
});

test(
  "a locked sandbox confines in an untrusted project and beside a broken config, and spares no prompt there",
  NEEDS_SANDBOX,
  async (t) => {
    const breakOut = bash(`node -e 'console.log("ran"); fs.writeFileSync("../outside", "")'`);
    const lock = { locked: true, sandbox: true };
    const pi = await installPi(
      { extends: "standard", sandbox: false },
      { [PROJECT_CONFIG]: lock, "~/team.json": lock },
    );
    assert.match((await pi.print([breakOut])).results[0], /requires approval/);
    assert.match((await pi.print([breakOut], "--permit", "open")).results[0], /^ran/);
    pi.write({ [PROJECT_CONFIG]: "{", [GLOBAL_CONFIG]: { extends: ["open", "~/team.json"] } });
    const rpc = pi.rpc();
    t.after(() => rpc.close());
    rpc.answer = () => "Yes";
    assert.match((await rpc.play(breakOut))[0], /^ran/);
    assert.deepEqual([rpc.dialogs.length, made(pi.resolve(".."))], [1, ["app"]]);
  },
);

test("a run that is started from a session which has since ended still lists its refusals and fails", async () => {
  const parent = { version: 1, pid: 1, desk: { socket: "/nonexistent/asks", sessionId: "a" }, lineage: [] };
  const pi = await installPi(USER, {}, undefined, { PI_PERMISSION_PARENT: JSON.stringify(parent) });
  const { status, stderr } = await pi.printUnchecked([bash("git gc")], "--refusal-exit-code", "3");
  assert.deepEqual([status, stderr.split("\n", 2)[1]], [3, "  git gc"]);
});
