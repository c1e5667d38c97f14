import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { maskSecrets } from "../src/text/masking.ts";
import { openGate } from "./support/gate.mjs";

const LOG = "pi-permission-system-permission-review.jsonl";
const logOf = ({ locations }) => path.join(locations.logs, LOG);
const entriesOf = (gate) =>
  fs
    .readFileSync(logOf(gate), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const yes = async () => ({ kind: "once" });

async function promptFor(gate, what, input) {
  const messages = [];
  await gate.review(what, input, async ({ message }) => ({ kind: "no", reason: void messages.push(message) }));
  return messages.join("\n--\n").replaceAll(gate.home, "~");
}

test("prompts use the fixed sentences", async () => {
  const gate = openGate(
    { permission: { bash: { "echo *": "allow", "rm *": "ask" }, external_directory: "ask" } },
    { link: { symlink: ".." } },
  );
  const prompts = [
    [
      ['echo "hello" && rm -rf .'],
      `bash command 'rm -rf .' (matched 'rm *') (full command: 'echo "hello" && rm -rf .'). Allow this command?`,
    ],
    [[" make "], "bash command 'make'. Allow this command?"],
    [
      ["echo $(rm a)"],
      "bash command 'rm a' (matched 'rm *', inside command substitution) (full command: 'echo $(rm a)'). Allow this command?",
    ],
    [
      ["make; rm a"],
      "bash command 'make' (full command: 'make; rm a'). Allow this command?\nAlso: 'rm a' (matched 'rm *').",
    ],
    [["write", { path: "a", content: "x\ny" }], "tool 'write' for 'a' (2 lines, 3 characters). Allow this call?"],
    [["grep", { pattern: "a" }], "tool 'grep' for pattern 'a', current working directory. Allow this call?"],
    [["mcp", { tool: "a:b", arguments: { n: 1 } }], "MCP target 'a_b' with n: 1. Allow this call?"],
    [["deploy", { to: "a" }], `tool 'deploy' with input {"to":"a"}. Allow this call?`],
    [
      ["make \u001b[2J\u202E\r"],
      "bash command 'make \\u001b[2J\\u202e\\u000d' (full command: 'make \\u001b[2J\\u202e'). Allow this command?",
    ],
    [
      ["read", { path: "link/a" }],
      "tool 'read' for path 'link/a'. Allow this call?\nCurrent agent requested tool 'read' for path 'link/a' (resolves to '~/work/a') outside working directory '~/work/app'. Allow this external directory access?",
    ],
  ];
  for (const [[what, input], expected] of prompts)
    assert.equal(await promptFor(gate, what, input), `Current agent requested ${expected}`);
});

test("nobody is asked about a call that is denied anyway", async () => {
  const gate = openGate(
    { permission: { path: { "*.env": { action: "deny", reason: "Use the example" } } } },
    {},
    { agent: "rev" },
  );
  assert.equal(
    await gate.review("make ../a; cat .env", undefined, assert.fail),
    "[pi-permission-system] Agent 'rev' is not permitted to access path '.env' via bash command 'cat .env' (matched '*.env'). Reason: Use the example. Do not try another spelling or another tool for it.",
  );
});

test("the rule that an unattended refusal gives does allow the call", async () => {
  for (const [what, input] of [
    ["npm run dev > out/log"],
    ["ls ../other"],
    ["write", { path: "src/a" }],
    ["deploy", {}],
    ["mcp", { tool: "a:b" }],
    ["rm -r a"],
    ["curl -s https://example.com/a"],
    ["powershell", { command: "Get-Date" }],
  ]) {
    const gate = openGate({}, { "../other/": "" });
    const [, rules] = /with the rules? (.*)\. Do not/.exec(await gate.review(what, input));
    assert.equal(openGate(`{"permission": {${rules}}}`, {}, { folders: gate }).verdict(what, input), "allow", rules);
  }
});

test("one event goes out for each surface that asked, and else one for the call", async () => {
  const gate = openGate({ permission: { bash: { "ls *": "allow" } } });
  await gate.review("cd src; ls; ls a");
  await gate.review("cp ../a ../b . && make", undefined, yes);
  assert.deepEqual(
    gate.events
      .filter(({ result }) => result)
      .map(({ surface, value, resolution, matchedPattern }) => [surface, value, resolution, matchedPattern]),
    [
      ["bash", "ls", "policy_allow", "ls *"],
      ["external_directory", "cp ../a ../b . && make", "user_approved", null],
      ["bash", "cp ../a ../b .", "user_approved", null],
    ],
  );
});

test("a failure blocks the call, except that a failed formatter only loses its preview", async () => {
  const gate = openGate({ permission: { peek: "allow" } });
  const fails = () => assert.fail("it broke");
  gate.gate.service.registerToolAccessExtractor("peek", fails);
  gate.gate.service.registerToolInputFormatter("deploy", fails);
  assert.match(await gate.review("peek", {}), /permission check failed: it broke/);
  assert.match(await gate.review("make", undefined, fails), /permission check failed: it broke/);
  assert.match(await promptFor(gate, "deploy", {}), /with input \{\}/);
  assert.equal(entriesOf(gate)[0].resolution, "gate_error");
});

test("an authorizer cannot allow a path unless it is trusted to, nor a deny that might match", async () => {
  const permission = { read: "allow", bash: { "git push *": "deny" } };
  const outcomes = [];
  for (const authorizerTrust of [{}, { a: ["external_directory"] }]) {
    const gate = openGate({ authorizerChain: ["broken", "a"], authorizerTrust, permission });
    gate.gate.service.registerAuthorizer("broken", async () => assert.fail());
    gate.gate.service.registerAuthorizer("a", async () => ({ kind: "allow" }));
    for (const call of [["make"], ["read", { path: "../a" }], ['git "$X"'], ["git push"]])
      outcomes.push(!(await gate.review(call[0], call[1])));
  }
  assert.deepEqual(outcomes, [true, false, false, false, true, true, false, false]);
});

test("a registration is refused twice, and its remover removes no later one", () => {
  const { service } = openGate({}).gate;
  const remove = service.registerAuthorizer("a", () => {});
  assert.throws(() => service.registerAuthorizer("a", () => {}), /already registered/);
  assert.throws(() => service.registerToolInputFormatter("mcp", () => {}), /already registered/);
  remove();
  service.registerAuthorizer("a", () => {});
  remove();
  assert.throws(() => service.registerAuthorizer("a", () => {}), /already registered/);
});

test("the service judges one surface, without a trace", async () => {
  const permission = {
    read: { "*": "allow", "*.env": "deny" },
    path: { "*.pem": "ask" },
    skill: { a: "allow" },
    bash: { "ls *": "allow" },
  };
  const gate = openGate({ permission }, { "~/.pi/agent/agents/rev.md": "---\npermission:\n  read: deny\n---" });
  const { checkPermission, getToolPermission } = gate.gate.service;
  const check = (...args) =>
    Object.values(checkPermission(...args))
      .slice(1)
      .join(" ");
  assert.deepEqual(
    [
      check("read", "src/../.env"),
      check("read", "a", "rev"),
      check("path", "a.pem"),
      check("external_directory", "/a"),
      check("skill", "a"),
      check("deploy"),
      check("mcp"),
      check("bash", "ls ../a.pem"),
    ],
    [
      "deny tool global *.env",
      "deny tool agent *",
      "ask special global *.pem",
      "ask special builtin",
      "allow skill global a",
      "ask default builtin",
      "ask default builtin mcp_status",
      "allow bash global ls * ls ../a.pem",
    ],
  );
  assert.deepEqual(
    [getToolPermission("read"), getToolPermission("read", "rev"), getToolPermission("bash")],
    ["allow", "deny", "ask"],
  );
  assert.deepEqual([gate.events, fs.existsSync(logOf(gate))], [[], false]);
  await gate.review("make", undefined, async ({ offers }) => ({ kind: "remember", offer: offers[0] }));
  assert.equal(check("bash", "make"), "allow session session @checks make");
});

test("the review log is private, versioned, and free of secrets", async () => {
  const gate = openGate({ permission: { bash: { "ls *": "allow", "rm *": "deny" } } });
  await gate.review("ls");
  await gate.review("rm a");
  await gate.review("API_TOKEN=hunter2 make", undefined, yes);
  await gate.review("deploy", { password: "hunter2 two", credentials: { pw: "hunter2" } }, async () => ({
    kind: "no",
    reason: "Later",
  }));
  assert.deepEqual(
    entriesOf(gate).map(({ version, event, resolution, command }) => [
      version,
      event.split(".")[1],
      resolution,
      command,
    ]),
    [
      [1, "blocked", "policy_denied", "rm a"],
      [1, "waiting", undefined, "API_TOKEN=[redacted] make"],
      [1, "approved", "approved", "API_TOKEN=[redacted] make"],
      [1, "waiting", undefined, null],
      [1, "denied", "denied_with_reason", null],
    ],
  );
  assert.doesNotMatch(fs.readFileSync(logOf(gate), "utf8"), /hunter2|two/);
  assert.deepEqual(
    [logOf(gate), gate.locations.logs].map((file) => fs.statSync(file).mode & 0o777),
    [0o600, 0o700],
  );
});

test("secrets are masked in the ways that commands carry them", () => {
  const commands = [
    "curl -H 'Authorization: Bearer hunter2' https://example.com",
    'curl -H "X-Api-Key: hunter2" https://example.com',
    "curl -u me:hunter2 https://example.com",
    "curl 'https://example.com/?access_token=hunter2&a=b'",
    `curl -d '{"password": "hunter2 hunter2"}' https://example.com`,
    "git clone https://me:hunter2@example.com/a",
    "export STRIPE_KEY='hunter2 hunter2'",
    "git clone https://hunter2hunter2hunter2@example.com/a",
    "curl -u hunter2hunter2hunter2: https://example.com",
    "tool --client-secret hunter2",
    "mysql -u me -phunter2 db",
    "docker login -u me -p hunter2",
    `echo ghp_${"hunter2".repeat(5)}`,
  ];
  assert.deepEqual(
    commands.filter((command) => maskSecrets(command).includes("hunter2")),
    [],
  );
  const plain = ["mkdir -p src/token", "docker run -u 1000:1000 -p 80:80 img", "git log -- tokens.ts"];
  assert.deepEqual(plain.map(maskSecrets), plain);
});

test("the log is rotated by size, and three old files are kept", async () => {
  const gate = openGate({ permission: { bash: "deny" } });
  for (let round = 0; round < 5; round++) {
    await gate.review(`make ${round}`);
    fs.truncateSync(logOf(gate), 5 * 1024 * 1024);
  }
  await gate.review("make last");
  assert.deepEqual(fs.readdirSync(gate.locations.logs), [LOG, `${LOG}.1`, `${LOG}.2`, `${LOG}.3`]);
  assert.deepEqual(
    entriesOf(gate).map(({ command }) => command),
    ["make last"],
  );
  assert.match(fs.readFileSync(`${logOf(gate)}.1`, "utf8").slice(0, 1000), /make 4/);
});

test("a log that cannot be written warns once and changes no verdict", async () => {
  const gate = openGate({}, { "~/.pi/agent/extensions/pi-permission-system/logs": "not a folder" });
  assert.equal(await gate.review("make", undefined, yes), undefined);
  assert.match(await gate.review("make"), /requires approval/);
  assert.equal(gate.logWarnings.length, 1);
});
