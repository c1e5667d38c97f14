import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { text as textOf } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "../support/folders.mjs";
import { bash, installPi, PI } from "../support/pi.mjs";
import { play } from "../support/scripted-model.mjs";
import { noTmux, Terminal, until } from "../support/terminal.mjs";

const EXAMPLE = path.resolve(PI, "../../../examples/extensions/subagent/index.ts");
const RULES = { permission: { subagent: "allow", delegate: "allow", bash: { "echo *": "allow" } } };
const agent = (name, rest = "") => ({
  [`~/.pi/agent/agents/${name}.md`]: `---\nname: ${name}\ndescription: a\n${rest}---\nWork.\n`,
});
const delegation = (name, ...calls) => ["subagent", { agent: name, task: play(...calls) }];
const filesIn = ({ cwd }) => fs.readdirSync(cwd).filter((name) => !name.startsWith("."));

async function openParent(t, config, files, ...args) {
  const pi = await installPi(config, files);
  const parent = pi.rpc(...args);
  t.after(() => parent.close());
  const { sessionId } = (await parent.send("get_state")).data;
  /** A child that inherits nothing, and is told its parent by the convention. Returns what its model was told. */
  const startChild = async (name, calls, { cwd = pi.cwd, env } = {}) => {
    const marks = { PI_SUBAGENT_NAME: name, PI_SUBAGENT_PARENT_SESSION: sessionId, ...env };
    const args = [PI, "--model", "scripted/m", "--mode", "json", "--no-session", "-p", play(...calls)];
    const running = promisify(execFile)(process.execPath, args, {
      cwd,
      env: { ...pi.env, ...marks },
      maxBuffer: 1 << 26,
    });
    running.child.stdin.end();
    const events = (await running.catch((error) => error)).stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    return events.filter(({ type }) => type === "tool_execution_end").map(({ result }) => result.content[0].text);
  };
  const log = () =>
    fs.readFileSync(
      pi.resolve(GLOBAL_CONFIG.replace("config.json", "logs/pi-permission-system-permission-review.jsonl")),
      "utf8",
    );
  return { pi, parent, sessionId, startChild, log };
}

test("the asks of Pi's example subagent reach the parent by name, and its agent file applies to it", async (t) => {
  const files = agent("worker", "permission:\n  bash:\n    mkdir *: deny\n");
  const { pi, parent } = await openParent(t, RULES, files, "-e", EXAMPLE);
  parent.answer = ({ title, options }) => (title.includes("touch a") ? options[1] : "No");
  await parent.play(delegation("worker", ...["touch a", "touch b", "mkdir c", "cp a d"].map(bash)), bash("touch e"));
  assert.deepEqual(
    parent.dialogs.map(({ title }) => title.split("\n", 2)),
    [
      ["Allow this command? (subagent worker)", "$ touch a"],
      ["Allow this command? (subagent worker)", "$ cp a d"],
    ],
  );
  assert.deepEqual(filesIn(pi), ["a", "b", "e"]);
});

test("an agent with a blank in its name and no prompt is known all the same, and why explains its refusal", async (t) => {
  const file = "---\nname: Code Reviewer\ndescription: a\npermission:\n  bash:\n    mkdir *: deny\n---\n";
  const { pi, parent } = await openParent(
    t,
    RULES,
    { "~/.pi/agent/agents/Code Reviewer.md": file, "src/": "" },
    "-e",
    EXAMPLE,
  );
  await parent.play([
    "subagent",
    { agent: "Code Reviewer", task: play(bash("mkdir a"), bash("touch b")), cwd: pi.resolve("src") },
  ]);
  assert.deepEqual(
    parent.dialogs.map(({ title }) => title.split("\n", 3)),
    [["Allow this command? (subagent Code Reviewer)", "in ~/work/app/src", "$ touch b"]],
  );
  assert.match(await parent.command("why"), /subagent's call was not approved.*\nask +touch b/s);
});

test("a child still reaches the person after /new, and stopping refuses the asks that wait", async (t) => {
  const { pi, parent, startChild, log } = await openParent(t, {
    permission: { bash: { "test *": "allow", "sleep *": "allow" } },
  });
  parent.answer = () => undefined;
  const waits = bash("until test -e go; do sleep 0.1; done");
  const children = ["a", "b"].map((name) => startChild(name, [waits, bash(`touch ${name}`), bash("touch c")]));
  await until(() => pi.requests.length === 2);
  await parent.send("new_session");
  pi.write({ go: "" });
  await until(() => log().split("permission_request.waiting").length > 2 && parent.dialogs.length > 0);
  await sleep(500);
  parent.reply(parent.dialogs[0], "No, and stop the agent");
  await Promise.all(children);
  assert.deepEqual([parent.dialogs.length, filesIn(pi)], [1, ["go"]]);
});

test("in a terminal, stopping the agent from a subagent's dialog stops both", { skip: noTmux }, async (t) => {
  const pi = await installPi(RULES, agent("worker"));
  const terminal = new Terminal(pi, "-e", EXAMPLE);
  t.after(() => terminal.close());
  await terminal.prompted(
    "subagent worker",
    delegation("worker", bash("touch a"), bash("touch b"), bash("echo > c")),
    bash("echo > d"),
  );
  terminal.press("y", "y");
  await terminal.prompted("? touch b");
  terminal.press("C-c");
  await terminal.shows("aborted");
  assert.deepEqual(filesIn(pi), ["a"]);
});

test("three concurrent asks come one at a time, oldest first, and are judged again in their turn", async (t) => {
  const { pi, parent, startChild, log } = await openParent(t, RULES);
  parent.answer = () => undefined;
  const commands = ["touch a", "mkdir b", "cp a c", "touch d", "rmdir b"];
  const children = [];
  for (const [index, command] of commands.entries()) {
    children.push(startChild(`child${index}`, [bash(command)]));
    await until(() => log().split("permission_request.waiting").length > index + 1);
  }
  await until(() => parent.dialogs.length > 0);
  assert.equal(parent.dialogs.length, 1);
  pi.write({ [GLOBAL_CONFIG]: { permission: { bash: { "rmdir *": "deny" } } } });
  parent.answer = () => "Yes";
  parent.reply(parent.dialogs[0], parent.dialogs[0].options[1]);
  const results = await Promise.all(children);
  assert.deepEqual(
    parent.dialogs.map(({ title }) => /subagent (\w+)/.exec(title)[1]),
    ["child0", "child1", "child2"],
  );
  assert.match(results[4][0], /is not permitted to run bash command 'rmdir b'/);
  assert.deepEqual(
    filesIn(pi).filter((name) => name !== "c"),
    ["a", "b", "d"],
  );
});

test("when the parent is killed its child is refused at once, and its denies still hold", async (t) => {
  const files = { [PROJECT_CONFIG]: { permission: { bash: { "echo no": "deny" } } }, "../other/": "" };
  const { pi, parent, startChild } = await openParent(t, RULES, files, "--approve");
  parent.answer = () => void process.kill(parent.pid, "SIGKILL");
  const cwd = pi.resolve("../other");
  const results = await startChild("a", ["touch a", "touch b", "echo yes", "echo no"].map(bash), { cwd });
  assert.match(results[0], /the parent session is gone, so the call is denied/);
  assert.match(results[1], /the parent session is gone/);
  assert.equal(results[2].trim(), "yes");
  assert.match(results[3], /is not permitted/);
  assert.deepEqual(fs.readdirSync(cwd), []);
});

test("the parent's denies apply to a child with looser rules, in whatever folder it starts", async (t) => {
  const config = {
    permission: {
      "*": "allow",
      bash: { "*": "allow", "touch *": "deny" },
      path: { "secrets/*": "deny" },
      external_directory: "deny",
    },
  };
  const files = { ...agent("free", "permission:\n  bash: allow\n"), "secrets/key": "key", "../other/a": "" };
  const { pi, parent, startChild } = await openParent(t, config, files);
  const results = await Promise.all([
    startChild("free", [bash("touch a")]),
    startChild("free", [["read", { path: "key" }]], { cwd: pi.resolve("secrets") }),
    startChild("free", [bash("cat a"), bash("make")], { cwd: pi.resolve("../other") }),
  ]);
  assert.equal(results.flat().length, 4);
  for (const result of results.flat()) assert.match(result, /is not permitted/);
  assert.deepEqual(parent.dialogs, []);
});

test("a child cannot answer for itself, and a dialog closes when its child hangs up", async (t) => {
  const { pi, parent, sessionId, startChild, log } = await openParent(t, RULES);
  const parentInfo = JSON.parse(
    fs.readFileSync(pi.resolve(GLOBAL_CONFIG.replace("config.json", `parents/${sessionId}.json`)), "utf8"),
  );
  assert.equal(fs.statSync(path.dirname(parentInfo.desk.socket)).mode & 0o777, 0o700);
  const socket = net.connect(parentInfo.desk.socket);
  const approval = [{ grant: { kind: "prefix", words: ["touch"], readOnly: false } }];
  const messages = [
    { wait: { version: 1, desk: sessionId, session: "a" } },
    { reply: { kind: "session" }, turn: { approvals: approval, yolo: true } },
  ];
  socket.write(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
  assert.equal(await textOf(socket), '{"turn":{"approvals":[],"yolo":false}}\n');

  parent.answer = () => undefined;
  pi.write({ [GLOBAL_CONFIG]: { ...RULES, forwardingTimeoutMs: 1500 } });
  assert.match((await startChild("a", [bash("touch a")]))[0], /timed out after 1500 ms/);
  await until(() => log().includes("forwarded_permission.denied"));
  parent.reply(parent.dialogs[0], parent.dialogs[0].options[1]);
  parent.answer = () => "No";
  assert.match((await parent.play(bash("touch b")))[0], /User denied/);
  assert.deepEqual(filesIn(pi), []);
});

test("a session with no parent, or one whose parent cannot be read, runs nothing that asks", async (t) => {
  const { startChild } = await openParent(t, RULES);
  const [orphan, garbled] = await Promise.all([
    startChild("a", [bash("touch a")], { env: { PI_SUBAGENT_PARENT_SESSION: "unknown" } }),
    startChild("a", [bash("echo a")], { env: { PI_SUBAGENT_PARENT_SESSION: "", PI_PERMISSION_PARENT: "{" } }),
  ]);
  assert.match(orphan[0], /requires approval, but no interactive UI/);
  assert.match(garbled[0], /PI_PERMISSION_PARENT does not describe a parent session/);
});

const IN_PROCESS = `
import { createAgentSession, SessionManager } from "@earendil-works/pi-coding-agent";
export default (pi) => {
  pi.events.on("permissions:ui_prompt", (event) => (globalThis.prompts ??= []).push(event.forwarding?.requesterAgentName));
  pi.registerTool({
    name: "delegate", label: "delegate", description: "delegate",
    parameters: { type: "object", properties: { task: { type: "string" }, announced: { type: "boolean" } } },
    async execute(_id, { task, announced }, _signal, _update, ctx) {
      const sessionManager = SessionManager.inMemory(ctx.cwd);
      sessionManager.appendCustomEntry("active_agent", { name: "inner" });
      const { session } = await createAgentSession({ cwd: ctx.cwd, model: ctx.model, sessionManager });
      if (announced) pi.events.emit("subagents:child:session-created", { sessionId: sessionManager.getSessionId() });
      await session.bindExtensions({ mode: "print" });
      await session.prompt(task);
      session.dispose();
      return { content: [{ type: "text", text: globalThis.prompts.join() }] };
    },
  });
};`;

test("the asks of a child in the same process reach the parent, which alone announces them", async (t) => {
  const { pi, parent } = await openParent(t, RULES, { "~/.pi/agent/extensions/delegate.js": IN_PROCESS });
  parent.answer = () => "Yes";
  const delegate = (command, announced) => ["delegate", { task: play(bash(command)), announced }];
  const results = await parent.play(delegate("touch a", true), delegate("touch b", false));
  assert.deepEqual(results, ["inner", "inner,inner"]);
  assert.match(parent.dialogs[0].title, /^Allow this command\? \(subagent inner\)/);
  assert.deepEqual(filesIn(pi), ["a", "b"]);
});

test("a child in the same process inherits --permit, and its refusals are listed once by the run", async () => {
  const policy = { permission: { delegate: "allow", bash: { "mkfifo *": "allow" } } };
  const pi = await installPi(
    { extends: "open" },
    { "~/.pi/agent/extensions/delegate.js": IN_PROCESS, "~/ci.json": policy },
  );
  const delegate = (name, announced) => [
    "delegate",
    { task: play(bash(`mkfifo ${name}`), bash("touch x")), announced },
  ];
  const calls = [delegate("a", true), delegate("b", false)];
  const { status, stderr } = await pi.printUnchecked(calls, "--permit", "~/ci.json", "--refusal-exit-code", "4");
  assert.deepEqual(
    [status, filesIn(pi), stderr.split("\n", 2)],
    [4, ["a", "b"], ["[pi-permission-system] 2 calls were refused:", "  touch x (2 times)"]],
  );
});
