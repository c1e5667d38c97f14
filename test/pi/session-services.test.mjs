// What an extension sees that uses only the interface of @gotgenes/pi-permission-system 27 and later.
import assert from "node:assert/strict";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";
import { GLOBAL_CONFIG } from "../support/folders.mjs";
import { bash, installPi, PI } from "../support/pi.mjs";
import { play } from "../support/scripted-model.mjs";
import { until } from "../support/terminal.mjs";

const EXAMPLE = path.resolve(PI, "../../../examples/extensions/subagent/index.ts");

const JUDGE = `
import fs from "node:fs";
import { createAgentSession, SessionManager } from "@earendil-works/pi-coding-agent";
const services = () => globalThis[Symbol.for("@gotgenes/pi-permission-system:session-services")];
export default (pi) => {
  let session, dispose;
  const note = (what, data) =>
    fs.appendFileSync(process.env.HOME + "/notes", JSON.stringify({ what, session, ...data }) + "\\n");
  const tool = (name, execute) => pi.registerTool({
    name, label: name, description: name, parameters: { type: "object", properties: {} },
    execute: async (_id, input, _signal, _update, ctx) =>
      ({ content: [{ type: "text", text: String(await execute(input, ctx)) }] }),
  });
  for (const what of ["ui_prompt", "decision"]) pi.events.on("permissions:" + what, (event) => note(what, event));
  pi.events.on("permissions:ready", (event) => {
    session = event.sessionId;
    note("ready", event);
    if (dispose) return;
    const service = services().get(session);
    dispose = service.registerAuthorizer("judge", async (details) => {
      note("asked", details);
      const { value } = details.payload.request;
      if (value.startsWith("mkdir")) return { kind: "allow" };
      return value.startsWith("mkfifo") ? { kind: "deny", reason: "No pipes" } : { kind: "defer" };
    });
    if (!event.adjudicatesLocally) return;
    service.registerToolAccessExtractor("upload", ({ what }) => what);
    service.registerToolInputFormatter("upload", ({ what }) => "of " + what);
  });
  process.on("exit", () => note("exit", { services: services().size }));
  tool("upload", () => services().get(session).getToolInputFormatter("upload")({ what: "a" }));
  tool("break_dialog", (_, ctx) => { ctx.ui.select = async () => { throw new Error("no dialog"); }; });
  tool("delegate", async ({ task }, ctx) => {
    const sessionManager = SessionManager.inMemory(ctx.cwd);
    sessionManager.appendCustomEntry("active_agent", { name: "worker" });
    const { session: child } = await createAgentSession({ cwd: ctx.cwd, model: ctx.model, sessionManager });
    pi.events.emit("subagents:child:session-created", { sessionId: sessionManager.getSessionId() });
    await child.bindExtensions({ mode: "print" });
    await child.prompt(task);
    await child.extensionRunner.emit({ type: "session_shutdown", reason: "quit" });
    child.dispose();
    const results = child.messages.filter(({ role }) => role === "toolResult").map(({ content }) => content[0].text);
    return [...results, [...services().keys()].join() === session].join("\\n");
  });
};`;

const RULES = {
  authorizerChain: ["judge"],
  permission: {
    ...Object.fromEntries(["subagent", "delegate", "upload", "break_dialog"].map((tool) => [tool, "allow"])),
    bash: { "test *": "allow", "sleep *": "allow" },
    path: { "*.env": "deny" },
  },
};
const FILES = {
  "~/.pi/agent/extensions/judge.js": JUDGE,
  "~/.pi/agent/agents/worker.md": "---\nname: worker\ndescription: a\n---\nWork.\n",
};
const IN_PROCESS = (...calls) => ["delegate", { task: play(...calls) }];
const CHILD_PROCESS = (...calls) => ["subagent", { agent: "worker", task: play(...calls) }];

const linesIn = (file) =>
  fs
    .readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const notesOf = (pi, kind) => linesIn(pi.resolve("~/notes")).filter(({ what }) => what === kind);
const ownFile = (pi, name) => pi.resolve(GLOBAL_CONFIG.replace("config.json", name));

async function open(t, config = {}, files = {}) {
  const pi = await installPi({ ...RULES, ...config }, { ...FILES, ...files });
  const client = pi.rpc("-e", EXAMPLE);
  t.after(() => client.close());
  client.answer = () => "Yes";
  const { sessionId } = (await client.send("get_state")).data;
  const notes = (kind, session = sessionId) => notesOf(pi, kind).filter((note) => note.session === session);
  /** For each prompt, the decisions on its bus that have its id. */
  const endings = () =>
    notes("ui_prompt").map(({ requestId }) => notes("decision").filter((one) => one.requestId === requestId));
  const resolutions = () => endings().map((decisions) => decisions.map(({ resolution }) => resolution));
  return { pi, client, sessionId, notes, endings, resolutions };
}

test("it registers an authorizer, decides calls, and pairs each prompt with one decision", async (t) => {
  const { pi, client, sessionId, notes, resolutions } = await open(t);
  const results = await client.play(bash("mkdir a"), bash("mkfifo b"), bash("touch c ../d"));
  await client.play();
  await client.close();
  assert.match(results[1], /Authorizer 'judge' denied bash command 'mkfifo b'\. Reason: No pipes/);
  assert.deepEqual(fs.readdirSync(pi.cwd), ["a", "c"]);
  const ready = { what: "ready", session: sessionId, sessionId, adjudicatesLocally: true };
  assert.deepEqual(notes("ready"), [ready, ready]);
  assert.deepEqual(resolutions(), [["user_approved"]]);
  assert.deepEqual(notes("ui_prompt")[0].request, notes("asked")[2].payload.request);
  assert.deepEqual(
    notes("decision").map(({ requestId, surface }) => `${requestId} ${surface}`),
    ["call_2 bash", "call_4 bash", "call_6 external_directory", "call_6#2 bash"],
  );
  const log = linesIn(ownFile(pi, "logs/pi-permission-system-permission-review.jsonl"));
  assert.deepEqual(
    log.filter(({ resolution }) => resolution).map(({ requestId }) => requestId),
    ["call_2", "call_4", "call_6"],
  );
  assert.equal(notes("exit")[0].services, 0);
});

for (const [where, delegate] of Object.entries({ "the same process": IN_PROCESS, "its own process": CHILD_PROCESS })) {
  test(`the parent's authorizer decides for a subagent in ${where}, and the parent pairs its prompt`, async (t) => {
    const { pi, client, sessionId, notes, endings } = await open(t);
    await client.play(delegate(...["touch a", "mkdir b", "mkfifo c", "mkdir ../d"].map(bash)));
    assert.deepEqual([fs.readdirSync(pi.cwd), client.dialogs.length], [["a", "b"], 2]);

    const ready = notesOf(pi, "ready").filter(({ session }) => session !== sessionId);
    const child = ready[0].sessionId;
    assert.deepEqual([ready.map((event) => event.adjudicatesLocally), notes("asked", child)], [[false, false], []]);
    const forwarding = { requesterAgentName: "worker", requesterSessionId: child };
    const requester = { agentName: "worker", forwarded: true, sessionId: child };
    const [[asked], [prompt]] = [notes("asked"), notes("ui_prompt")];
    assert.deepEqual(
      [asked.forwarding, asked.payload.kind, asked.payload.request.requester, prompt.request.requester],
      [forwarding, "bash", requester, requester],
    );
    assert.deepEqual(
      endings().map((decisions) => decisions.map((decision) => decision.forwarding)),
      [[forwarding], [forwarding]],
    );
    const summary = (decisions) => decisions.map(({ requestId, resolution }) => [requestId, resolution]);
    const forwarded = summary(notes("decision").filter((decision) => decision.forwarding));
    assert.deepEqual(
      forwarded.map(([, resolution]) => resolution),
      ["user_approved", "authorizer_allowed", "authorizer_denied", "user_approved"],
    );
    assert.deepEqual(summary(notes("decision", child)).slice(0, 4), forwarded);
  });

  test(`a timeout and a broken dialog each end a prompt once, also for a subagent in ${where}`, async (t) => {
    const { pi, client, notes, resolutions } = await open(t, { promptTimeoutMs: 200 });
    client.answer = () => undefined;
    const both = [bash("touch a"), delegate(bash("touch b"))];
    await client.play(...both, ["break_dialog", {}], ...both);
    assert.deepEqual(resolutions(), [["prompt_unanswered"], ["prompt_unanswered"], ["gate_error"], ["gate_error"]]);
    const children = notes("ui_prompt").flatMap(({ forwarding }) => forwarding?.requesterSessionId ?? []);
    assert.deepEqual(
      children.map((child) => notes("decision", child).map(({ resolution }) => resolution)),
      [["prompt_unanswered"], ["gate_error"]],
    );
    assert.deepEqual(fs.readdirSync(pi.cwd), []);
  });
}

test("the parent's approvals come before its authorizers, and those do not wait for an open dialog", async (t) => {
  const { pi, client, notes } = await open(t);
  client.answer = ({ options }) => options[1];
  await client.play(bash("touch a"), IN_PROCESS(bash("touch b")));
  assert.equal(notes("asked").length, 1);
  client.answer = () => undefined;
  const waits = bash("until test -e go; do sleep 0.1; done");
  const played = client.play([IN_PROCESS(bash("cp a c")), IN_PROCESS(waits, bash("mkdir d"))]);
  await until(() => client.dialogs.length === 2);
  pi.write({ go: "" });
  await until(() => fs.existsSync(pi.resolve("d")));
  client.reply(client.dialogs[1], "No");
  await played;
  assert.deepEqual(fs.readdirSync(pi.cwd), ["a", "b", "d", "go"]);
});

test("a subagent in the same process has its parent's extractor and formatter, and leaves the map", async (t) => {
  const { client } = await open(t);
  const [result] = await client.play(IN_PROCESS(["upload", { what: ".env" }], ["upload", { what: "a" }]));
  assert.match(result, /^.*not permitted to access path '\.env'.*\nof a\ntrue$/);
});

test("a subagent uses its own authorizer if its parent has no UI", async () => {
  const pi = await installPi(RULES, FILES);
  await pi.print([IN_PROCESS(bash("mkdir a"))]);
  const ready = notesOf(pi, "ready");
  assert.deepEqual(
    [fs.readdirSync(pi.cwd), ready[2].adjudicatesLocally, notesOf(pi, "asked").map(({ session }) => session)],
    [["a"], true, [ready[2].sessionId]],
  );
});

test("a subagent uses its own authorizer if its parent is of a release that consults none", async (t) => {
  const { pi, client, sessionId, notes } = await open(t);
  const card = JSON.parse(fs.readFileSync(ownFile(pi, `parents/${sessionId}.json`), "utf8"));
  pi.env.PI_PERMISSION_PARENT = JSON.stringify({ ...card, desk: { socket: card.desk.socket, sessionId } });
  await pi.print([bash("mkdir a"), bash("touch b")]);
  assert.deepEqual([fs.readdirSync(pi.cwd), notes("asked"), client.dialogs.length], [["a", "b"], [], 1]);
});

test("the question of an earlier release goes to the person, and its prompt ends when the session does", async (t) => {
  const { pi, client, sessionId, notes, resolutions } = await open(t);
  client.answer = () => undefined;
  const { desk } = JSON.parse(fs.readFileSync(ownFile(pi, `parents/${sessionId}.json`), "utf8"));
  const shown = { title: "Allow?", subject: { kind: "lines", lines: [] }, cwd: pi.cwd, parts: [], allowed: 0 };
  const fields = { message: "", requestId: "old", source: "tool_call", surface: "bash", value: "mkdir a" };
  const socket = net.connect(desk.socket).resume();
  t.after(() => socket.destroy());
  socket.write(`${JSON.stringify({ wait: { version: 1, desk: sessionId, session: "child" } })}\n`);
  socket.write(`${JSON.stringify({ question: { ...shown, risky: false, offers: [], ...fields } })}\n`);
  await until(() => client.dialogs.length > 0);
  await client.send("new_session");
  const { request } = notes("ui_prompt")[0];
  assert.deepEqual([request.value, request.requester.sessionId, request.toolName], ["mkdir a", "child", null]);
  assert.deepEqual([resolutions(), notes("asked")], [[["confirmation_unavailable"]], []]);
});
