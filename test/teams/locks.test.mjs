import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Sandbox } from "../../src/sandbox/sandbox.ts";
import { openCli } from "../support/cli.mjs";
import { NEEDS_SANDBOX } from "../support/confinement.mjs";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "../support/folders.mjs";
import { assertVerdicts, openGate } from "../support/gate.mjs";

const TEAM = "~/team.json";
const RULES = {
  bash: { "git push *": "deny", "git push origin dev": "allow", "npm install *": "ask" },
  path: { "vault/*": "deny", "notes/*": "ask" },
  deploy_tool: "ask",
};
const LOCKED = { locked: true, permission: RULES };
const ALLOW_ALL = { "*": "allow", bash: "allow", path: "allow", deploy_tool: "allow" };
const FILES = { "vault/key": "", "notes/a.md": "" };
const HELD = {
  deny: ["git push", "git -C . push origin main", "cat vault/key", "grep -r a vault", ["read", { path: "vault/key" }]],
  ask: ["npm install a", "cat notes/a.md", ["deploy_tool", {}], 'git "$verb"'],
  allow: ["git push origin dev", "make"],
};
const agentFile = "---\npermission:\n  bash: allow\n  path: allow\n  deploy_tool: allow\n---\n";
const withTeam = (team, own, files, options) =>
  openGate({ extends: ["standard", TEAM], ...own }, { [TEAM]: team, ...FILES, ...files }, options);
const always = async ({ offers }) => {
  const offer = offers.find(({ span }) => span === "always");
  return offer ? { kind: "remember", offer } : { kind: "once" };
};

test("a locked file's denies and specific asks hold against later rules, projects, agents and yolo mode", () => {
  const later = { bash: { "*": "allow", "git push *": "allow", "npm *": "allow" }, path_read: { "*": "allow" } };
  const gates = [
    withTeam(LOCKED, { permission: { ...ALLOW_ALL, ...later } }),
    withTeam(LOCKED, { locked: false, yoloMode: true }),
    withTeam(LOCKED, {}, { [PROJECT_CONFIG]: { permission: ALLOW_ALL } }),
    withTeam(LOCKED, {}, { "~/.pi/agent/agents/a.md": agentFile }, { agent: "a" }),
    openGate(LOCKED, { ...FILES, [PROJECT_CONFIG]: { extends: "open", locked: true, permission: ALLOW_ALL } }),
    openGate(
      undefined,
      { ...FILES, [PROJECT_CONFIG]: LOCKED, ".pi/agents/a.md": agentFile },
      { agent: "a", permit: "open" },
    ),
    openGate({ yoloMode: true, permission: ALLOW_ALL }, FILES, { admin: { locked: false, permission: RULES } }),
  ];
  for (const gate of gates) assertVerdicts(gate, HELD);
  assertVerdicts(withTeam({ permission: RULES }, { permission: { ...ALLOW_ALL, ...later } }), {
    allow: ["git push", "npm install a", "cat vault/key"],
  });
});

test("others can tighten a lock's exceptions, and lift its catch-all asks", () => {
  const team = { locked: true, permission: { "*": "ask", bash: { "*": "ask", ...RULES.bash }, write: "ask" } };
  const own = { bash: { make: "allow", "git push origin dev": "deny", "npm install *": "deny" }, write: "allow" };
  assertVerdicts(withTeam(team, { permission: own }), {
    allow: ["make", "ls", ["write", { path: "a" }]],
    deny: ["git push origin dev", "npm install a"],
  });
});

test("a lock covers what its file extends, and a catch-all deny, but not the config that extends it", () => {
  const team = { locked: true, extends: ["read-only", "./base.json"] };
  const files = {
    "~/base.json": { permission: { bash: { "curl *": "deny" } } },
    [PROJECT_CONFIG]: { permission: { ...ALLOW_ALL, write: "allow" } },
  };
  const gate = withTeam(team, { permission: { bash: { "make *": "deny" } } }, files);
  assertVerdicts(gate, { deny: ["curl a.test", "touch a"], ask: ["cat .env", "npm publish"], allow: ["make"] });
  const list = { locked: true, permission: { bash: { "*": "deny", "ls *": "allow" } } };
  assertVerdicts(withTeam(list, { permission: { bash: { "make *": "allow" } } }), {
    deny: ["make", "cat a"],
    allow: ["ls"],
  });
});

test("a declaration of a program, a shell tool or a readable folder hides nothing from a lock", () => {
  const team = { locked: true, permission: { ...RULES, external_directory: { "/srv/*": "deny" }, nuke: "deny" } };
  const own = {
    permission: ALLOW_ALL,
    commandEffects: { mytool: { effects: [] } },
    shellTools: { nuke: { commandArgument: "why" }, read: { commandArgument: "why" }, run: { commandArgument: "cmd" } },
    piInfrastructureReadPaths: ["/srv"],
  };
  const calls = [
    "mytool vault/key",
    ["nuke", { why: "ls" }],
    ["read", { path: "vault/key", why: "ls" }],
    ["ls", { path: "/srv/a" }],
  ];
  assertVerdicts(withTeam({ ...team, locked: false }, { ...own, permission: { bash: "allow", ls: "allow" } }), {
    allow: calls,
  });
  assertVerdicts(withTeam(team, { ...own, locked: true }), { deny: [...calls, ["run", { cmd: "git push" }]] });
});

test("an approval answers a locked ask, but never stands in for a person where a locked deny might match", async () => {
  const gate = withTeam({ permission: RULES }, {});
  for (const command of ["npm install a", 'git "$verb"']) await gate.review(command, undefined, always);
  assertVerdicts(gate, { allow: ["npm install a", 'git "$verb"'] });
  gate.write({ [TEAM]: LOCKED });
  assertVerdicts(gate, { allow: ["npm install a"], ask: ['git "$verb"'] });
  let question;
  const refusal = await gate.review('git "$verb"', undefined, async (asked) => {
    question = asked;
    return { kind: "once" };
  });
  assert.deepEqual([refusal, question.offers], [undefined, []]);
});

test("an authorizer cannot answer a locked ask", async () => {
  const gate = withTeam(LOCKED, { authorizerChain: ["yes"] });
  gate.gate.service.registerAuthorizer("yes", async () => ({ kind: "allow" }));
  assert.equal(await gate.review("make"), undefined);
  assert.match(await gate.review("npm install a"), /requires approval/);
});

test("prompts, refusals and check name the locked file once, and suggest no rule", async () => {
  const gate = withTeam(LOCKED, { permission: { bash: { "git push origin main": "deny" } } });
  const file = gate.resolve(TEAM);
  for (const command of ["git push origin main", "make && npm install a"]) {
    const refusal = await gate.review(command);
    assert.ok(refusal.includes(`locked by ${file}`), refusal);
    assert.doesNotMatch(refusal, /"allow"/);
  }
  await gate.review("npm install a", undefined, async ({ parts }) => {
    gate.parts = parts.map(({ rule }) => rule);
    return { kind: "no" };
  });
  assert.deepEqual(gate.parts, ['bash "npm install *": ask · ~/team.json:7 (locked)']);
  const cli = openCli(undefined, { [TEAM]: { locked: true, extends: "standard" } }, gate);
  assert.match(cli.run("check", "cat .env").stdout, /ask · presets\/standard.jsonc:\d+ \(locked by ~\/team.json\)/);
  assert.equal(cli.json("check", "cat .env").reasons[0].rule.lockedBy, file);
});

test("the settings by which a locked file restricts hold, and its other settings are defaults", () => {
  const team = { locked: true, yoloMode: false, sandbox: true, logAllowed: true, logMaxDays: 90, promptMaxRows: 5 };
  const own = { yoloMode: true, sandbox: false, logAllowed: false, permissionReviewLog: false, promptMaxRows: 9 };
  const small = { locked: true, logMaxDays: 1, logMaxBytes: 1, reviewLogFieldMaxWidth: 1 };
  const gate = withTeam(team, { ...own, ...small }, { [PROJECT_CONFIG]: { sandbox: false } }, { trusted: false });
  const { extends: _, shellTools, commandEffects, ...settings } = JSON.parse(JSON.stringify(gate.config().settings));
  assert.deepEqual(settings, { ...team, permissionReviewLog: true, promptMaxRows: 9 });
  assert.equal(gate.gate.context({}, { approvals: [], yolo: true }).yolo, false);
  const loose = withTeam({ locked: true, yoloMode: true, sandbox: false }, { yoloMode: false, sandbox: true });
  assert.deepEqual([loose.config().settings.yoloMode, loose.config().settings.sandbox], [false, true]);
  assert.match(openCli(undefined, {}, gate).run("sandbox", "off").stderr, /team.json locks it/);
});

test("the lock of an untrusted project restricts, and has more logged but never less", () => {
  const open = (own, settings) =>
    openGate(
      { extends: "open", yoloMode: true, ...own },
      { ...FILES, [PROJECT_CONFIG]: { ...LOCKED, ...settings } },
      { trusted: false },
    );
  const logOf = ({ settings }) => [settings.permissionReviewLog, settings.logAllowed, settings.logMaxDays];
  const less = open({ logAllowed: true }, { permissionReviewLog: false, logAllowed: false, logMaxDays: 1 });
  assertVerdicts(less, HELD);
  assert.deepEqual(logOf(less.config()), [undefined, true, undefined]);
  assert.deepEqual(logOf(open({ logMaxDays: 90 }, { logAllowed: true, logMaxDays: 1 }).config()), [true, true, 90]);
});

test("a running session allows nothing once the administrator's file breaks, and keeps its old and new denies", async () => {
  const gate = openGate(
    { extends: "open", yoloMode: true },
    {},
    { admin: { permission: { bash: { "curl *": "deny" } } } },
  );
  assertVerdicts(gate, { allow: ["ls", "wget a.test"] });
  gate.write({ [gate.locations.adminConfig]: '{"permission": {"bash": {"wget *": "deny"' });
  assertVerdicts(gate, { ask: ["ls"], deny: ["curl a.test", "wget a.test"] });
  assert.doesNotMatch(await gate.review("ls"), /"allow"/);
});

test("a config that is named config.jsonc gets a warning", () => {
  assert.match(
    openGate(undefined, { [`${PROJECT_CONFIG}c`]: LOCKED })
      .warnings()
      .join(),
    /config.jsonc are not enforced there/,
  );
});

test("a lock survives an edit during the session, a mistake in its value, and a broken file", () => {
  const edited = openGate({ extends: "open", yoloMode: true }, { ...FILES, [PROJECT_CONFIG]: LOCKED });
  edited.write({ [PROJECT_CONFIG]: {} });
  assertVerdicts(edited, HELD);
  const misspelt = withTeam({ ...LOCKED, locked: "true" }, { permission: ALLOW_ALL, yoloMode: true });
  assertVerdicts(misspelt, HELD);
  assert.match(misspelt.warnings().join(), /'locked'.*It counts as true/);
  const broken = withTeam('{"locked": true, "permission": {"bash": {"*": "deny" "ls": "allow"}}}', {
    permission: ALLOW_ALL,
  });
  assertVerdicts(broken, { deny: ["make"], ask: ["ls"] });
});

test("where a lock holds the sandbox on, only its own rules let a command out", NEEDS_SANDBOX, () => {
  const team = { locked: true, sandbox: true, permission: { bash: { "make docs": "allow" } } };
  const gate = withTeam(team, {
    yoloMode: true,
    permission: { bash: { "node *": "allow", "wc *": "allow", "docker *": "allow" } },
  });
  const sandbox = new Sandbox(gate.locations.sandbox, assert.fail);
  const placeOf = (input) => {
    const { verdict, confined } = gate.evaluate("bash", input, { sandbox });
    return `${verdict} ${confined ? "inside" : "outside"}`;
  };
  const commands = ["node a.js", "wc -l a.js", "make docs", "docker run a", "podman run a"].map((command) => ({
    command,
  }));
  assert.deepEqual([...commands, { command: "node a.js", unconfined: true }].map(placeOf), [
    "allow inside",
    "allow inside",
    "allow outside",
    "ask outside",
    "ask outside",
    "ask outside",
  ]);
});

test("the administrator's rules are defaults beneath the preset, and lift nobody's restriction", () => {
  const admin = { permission: { bash: { "*": "allow", "@checks": "allow", "rm *": "allow", "cat /etc/*": "deny" } } };
  const usual = {
    allow: ["ls", "npm test", "touch a"],
    ask: ["node a.js", "rm -r src", "cat .env"],
    deny: ["cat /etc/hosts"],
  };
  const files = { "src/a": "" };
  assertVerdicts(openGate(undefined, files, { admin }), usual);
  assertVerdicts(openGate({ extends: "standard" }, files, { admin }), usual);
  assertVerdicts(openGate(undefined, { ...files, [PROJECT_CONFIG]: { extends: "standard" } }, { admin }), usual);
  assertVerdicts(openGate({ permission: { bash: { "*": "deny", ls: "allow" } } }, {}, { admin }), {
    deny: ["npm test"],
    allow: ["ls"],
  });
  const writes = { permission: { write: { "docs/*": "allow" } } };
  assertVerdicts(openGate({ extends: "read-only" }, {}, { admin: writes }), { deny: [["write", { path: "docs/a" }]] });
  assert.equal(openGate(undefined, {}, { admin }).config().unconfigured, true);
});

test("a run's policy replaces presets, allows and saved approvals, and keeps denies, specific asks and settings", async () => {
  const own = {
    bash: { "*": "ask", "make *": "allow", "curl *": "deny", "curl localhost": "allow", "git push *": "ask" },
  };
  const config = { extends: "read-only", promptMaxRows: 5, permission: own };
  const files = { [PROJECT_CONFIG]: { permission: { bash: { "npm test": "allow", "wget *": "deny" } } } };
  const usual = openGate(config, files);
  await usual.review("node a.js", undefined, always);
  assertVerdicts(usual, { allow: ["make", "npm test", "node a.js"], deny: ["touch a"] });
  const under = (permit) => openGate(undefined, {}, { folders: usual, permit });
  assertVerdicts(under("standard"), {
    ask: ["make", "npm test", "node a.js", "curl localhost"],
    allow: ["touch a"],
    deny: ["curl a.test", "wget a.test"],
  });
  assertVerdicts(under("open"), { allow: ["node b.js", "curl localhost"], ask: ["git push"], deny: ["curl a.test"] });
  usual.write({ "ci.json": { extends: "open", promptMaxRows: 9, logAllowed: true, yoloMode: false } });
  usual.write({ [GLOBAL_CONFIG]: { ...config, yoloMode: true } });
  const { promptMaxRows, logAllowed, yoloMode } = under("ci.json").config().settings;
  assert.deepEqual(
    [promptMaxRows, logAllowed, yoloMode, under("open").config().settings.yoloMode],
    [5, true, false, true],
  );
  usual.write({ [GLOBAL_CONFIG]: { extends: "standard", permission: { bash: { "*": "deny" } } } });
  assertVerdicts(under("open"), { deny: ["npm publish", "node a.js"], allow: ["ls"] });
});

test("a run's policy that is edited, deleted or beside a broken config allows no more than it did", () => {
  const gate = openGate(
    undefined,
    { "ci.json": { extends: "standard", permission: { bash: { "curl *": "deny" } } } },
    { permit: "ci.json" },
  );
  assertVerdicts(gate, { allow: ["touch a"], ask: ["make", "echo {} > ci.json"], deny: ["curl a.test"] });
  gate.write({ "ci.json": { extends: "open", yoloMode: true } });
  assertVerdicts(gate, { allow: ["touch a"], ask: ["make"], deny: ["curl a.test"] });
  fs.rmSync(gate.resolve("ci.json"));
  assertVerdicts(gate, { ask: ["make"], deny: ["curl a.test"] });
  assertVerdicts(openGate("{", {}, { permit: "open" }), { ask: ["ls", "make"] });
});

test("an agent that starts Pi with a policy of its choice needs a person", () => {
  assertVerdicts(openGate({ extends: "open", yoloMode: true }), {
    ask: [
      "pi --permit open -p go",
      "pi -p go --permit=./mine.json",
      "timeout 9 npx @earendil-works/pi-coding-agent --permit open",
      "sh -c 'pi --permit read-only'",
    ],
    allow: ["pi -p go", "pi --refusal-exit-code 3 -p go", "pi-permit check --permit open ls"],
  });
});
