import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import Ajv from "ajv";
import schema from "../schema/config.schema.json" with { type: "json" };
import { configSchema } from "../scripts/schema.mjs";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "./support/folders.mjs";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const write = (path) => ["write", { path, content: "" }];
const MAKE_NOT_NPM = { allow: ["make"], deny: ["npm ci"], ask: ["cargo build"] };

const EVERY_KEY = {
  $schema: "https://example.com/schema.json",
  version: 1,
  yoloMode: false,
  permissionReviewLog: true,
  debugLog: false,
  doublePressToConfirm: true,
  toolInputPreviewMaxLength: 1,
  toolTextSummaryMaxLength: 1,
  piInfrastructureReadPaths: ["~/a"],
  shellTools: { exec: { commandArgument: "cmd", workdirArgument: "dir" } },
  authorizerChain: ["a"],
  authorizerTrust: { a: ["path"] },
  promptNotifications: ["bell"],
  promptTimeoutMs: 1,
  forwardingTimeoutMs: 1,
  promptMaxRows: 1,
  promptFieldMaxWidth: 1,
  reviewLogFieldMaxWidth: 1,
  permissionDialogKeys: { approve: "1", deny: "2" },
  permission: { "*": "ask", read: "allow", bash: { "a *": { action: "deny", reason: "No" } } },
};

test("every documented key is accepted, by the gate and by the schema", () => {
  assert.deepEqual(openGate(EVERY_KEY).warnings(), []);
  assert.deepEqual(schema, configSchema(), "run `npm run schema`");
  const valid = new Ajv({ strict: false }).compile(schema);
  assert.equal(valid(EVERY_KEY), true);
  for (const wrong of [{ yolo: true }, { yoloMode: 1 }, { permission: { bash: { a: "alow" } } }])
    assert.equal(valid(wrong), false);
});

test("a file as people save it means the same as a clean one", () => {
  const gate = openGate(
    '\uFEFF/* mine */ {\r\n\t"permission": { // rules\r\n "bash": {"make *": " Allow", "npm *": "DENY",},},\r\n}',
  );
  assertVerdicts(gate, MAKE_NOT_NPM);
  assert.deepEqual(gate.warnings(), []);
});

test("rules keep the order of the file, whatever their keys", () => {
  const gate = openGate(
    '{"permission": {"bash": {"*": "allow", "7": "deny", "__proto__": "deny", "a b": "deny", "a *": "allow", "a b": "deny"}}}',
  );
  assertVerdicts(gate, { deny: ["7", "__proto__", "a b"], allow: ["a c", "constructor"] });
});

test("a slip is named with its file and line, and costs no other rule", () => {
  const gate = openGate(
    '{\n"yolomode": true,\n"debugLog": "yes",\n"permission": {"bash": {\n"make *": "allow",\n"cargo *": "alow",\n"npm *": "deny"}}}',
  );
  assertVerdicts(gate, MAKE_NOT_NPM);
  assert.deepEqual(
    gate
      .warnings()
      .map((text) => text.replace(gate.locations.globalConfig, "FILE"))
      .sort(),
    [
      "FILE:2: Unrecognized config key 'yolomode'. Did you mean 'yoloMode'?",
      `FILE:3: Invalid config value at 'debugLog': Invalid type: Expected boolean but received "yes". It is ignored.`,
      `FILE:6: Invalid config value at 'permission.bash.cargo *': "alow" is not allow, ask or deny, and counts as ask. Did you mean 'allow'?`,
    ],
  );
});

test("a file that never parsed grants nothing and keeps its denies", () => {
  const gate = openGate(
    '{"yoloMode": true, "permission": {"*": "allow",\n"bash": {"npm *": "deny" "make *": "allow"}}}',
  );
  assertVerdicts(gate, { deny: ["npm ci"], ask: ["make", write("a")] });
  assert.match(gate.warnings()[0], /config\.json', line 2: comma expected at "\\"make \*\\""/);
});

test("a file that never parsed keeps the deny of a whole surface that follows a map", () => {
  const gate = openGate('{"permission": {"bash": {"make *": "allow"}, "write": "deny", "powershell": "deny",');
  assertVerdicts(gate, { deny: [write("a"), ["powershell", { command: "Get-Date" }]], ask: ["make"] });
});

test("a file that breaks keeps its last good rules until it is fixed", () => {
  const gate = openGate({ permission: { bash: { "make *": "allow", "npm *": "deny" } } });
  assertVerdicts(gate, MAKE_NOT_NPM);
  for (const broken of [
    "",
    '{"permission":',
    "[]",
    '{"permission": "allow"}',
    Buffer.from('\uFEFF{"permission":{}}', "utf16le"),
  ]) {
    gate.write({ [GLOBAL_CONFIG]: broken });
    assertVerdicts(gate, MAKE_NOT_NPM);
    assert.match(gate.warnings()[0], /line 1: .*Its last good rules stay in force/);
  }
  gate.write({ [GLOBAL_CONFIG]: { permission: { bash: { "npm *": "allow" } } } });
  assertVerdicts(gate, { allow: ["npm ci"] });
});

test("a repeated allow overrides no deny, and a file that is not yet filled changes nothing", () => {
  const gate = openGate('{"permission": {"bash": {"git *": "allow", "git push *": "deny", "git *": "allow"}}}', {
    [PROJECT_CONFIG]: "// later\n",
  });
  assertVerdicts(gate, { deny: ["git push"], allow: ["git log"] });
  assert.match(gate.warnings().join(), /^[^,]*:1: The file holds no rules or settings\.$/);
});

test("a config that is no regular file grants nothing", () => {
  const gate = openGate({ permission: { bash: "allow" } }, { ".pi/extensions/pi-permission-system/": "" });
  execFileSync("mkfifo", [gate.resolve(PROJECT_CONFIG)]);
  assertVerdicts(gate, { ask: ["make"] });
  assert.match(gate.warnings()[0], /not a regular file/);
});

test("a broken project file turns allows into asks, and overrides no deny", () => {
  const gate = openGate(
    { permission: { bash: { "make *": "allow", "npm *": "deny" } } },
    { [PROJECT_CONFIG]: '{"permission": {"bash": "allow"' },
  );
  assertVerdicts(gate, { ask: ["make"], deny: ["npm ci"] });
});

test("an edit of the same length in the same instant applies to the next call", () => {
  const gate = openGate("{}");
  for (let round = 0; round < 50; round++) {
    const action = round % 2 ? "deny " : "allow";
    gate.write({ [GLOBAL_CONFIG]: `{"permission": {"bash": "${action}"}}` });
    assert.equal(gate.verdict("make"), action.trim());
  }
});

test("tiers merge by surface, and a repeated pattern keeps its place", () => {
  const global = { permission: { "*": "deny", write: "allow", bash: { "git *": "ask", "git push *": "deny" } } };
  const project = { permission: { write: { "src/*": "allow" }, bash: { "git *": "allow", "make *": "allow" } } };
  assertVerdicts(openGate(global, { [PROJECT_CONFIG]: project }), {
    allow: ["git log", "make", write("src/a")],
    deny: ["git push", write("a")],
  });
});

test("a project that is not trusted, or has changed, only tightens", () => {
  const global = { permission: { exec: "deny", bash: { "make *": "allow", "npm *": "deny" } } };
  const project = {
    yoloMode: true,
    shellTools: { exec: { commandArgument: "cmd" } },
    permission: { bash: { "*": "allow", "make *": "ask" } },
  };
  const expected = { ask: ["cargo build"], deny: ["npm ci", ["exec", { cmd: "true" }]] };
  assertVerdicts(openGate(global, { [PROJECT_CONFIG]: project }, { trusted: false }), expected);

  const gate = openGate(global, { [PROJECT_CONFIG]: { permission: { bash: { "go *": "allow", "make x": "deny" } } } });
  assertVerdicts(gate, { allow: ["go test"], deny: ["make x"] });
  gate.write({ [PROJECT_CONFIG]: project });
  assertVerdicts(gate, expected);
  fs.rmSync(gate.resolve(PROJECT_CONFIG));
  assertVerdicts(gate, { deny: ["make x"] });
});

test("front matter is read as people write it", () => {
  const forms = [
    "---\ndescription: Use when: asked\npermission:\n  bash:\n    *: ask\n    make *: allow # fine\n    npm *:deny\nmodel: x\n---\npermission: no",
    '\uFEFF---\r\npermission:\r\n\tbash:\r\n# note\r\n\r\n\t\t\'make *\': "allow"\r\n\t\t"npm *":\r\n\t\t\taction: deny\r\n\t\t\treason: Use: pnpm\r\n---\r\n',
    '---\npermission:\n  bash: { "make *": allow, "npm *": deny }\n---\n',
  ];
  for (const form of forms) {
    const gate = openGate({}, { "~/.pi/agent/agents/a.md": form }, { agent: "a" });
    assertVerdicts(gate, MAKE_NOT_NPM);
    assert.deepEqual(gate.warnings(), []);
  }
  const colon = openGate(
    {},
    { "~/.pi/agent/agents/a.md": "---\npermission:\n  bash:\n    npm run test:*: deny\n---" },
    { agent: "a" },
  );
  assertVerdicts(colon, { deny: ["npm run test:unit"] });
});

test("broken front matter is named, and grants nothing", () => {
  const gate = openGate(
    { permission: { bash: "allow" } },
    { ".pi/agents/a.md": "---\npermission:\n  write: deny\n  bash deny\n---" },
    { agent: "a" },
  );
  assertVerdicts(gate, { ask: ["make"], deny: [write("a")] });
  assert.match(gate.warnings()[0], /a\.md', line 4/);
});

test("a file in an old place gives its settings and a warning, but not its rules", () => {
  const gate = openGate({}, { "~/.pi/agent/pi-permissions.jsonc": { yoloMode: true, permission: { bash: "deny" } } });
  assertVerdicts(gate, { allow: ["make"] });
  assert.match(gate.warnings()[0], /mv '.*pi-permissions\.jsonc' '.*config\.json'/);
});

test("a declared shell tool is judged like bash", () => {
  const gate = openGate({
    ...EVERY_KEY,
    permission: { exec: "deny", external_directory: "deny", bash: { "make *": "allow", "npm *": "deny" } },
  });
  assertVerdicts(gate, {
    allow: [["exec", { cmd: "make" }]],
    ask: [["exec", { command: "make" }]],
    deny: [
      ["exec", { cmd: ["bash", "-c", "npm ci"] }],
      ["exec", { cmd: "make", dir: ".." }],
    ],
  });
});

test("a deny survives a lost brace or a wrong indent, and yolo mode is off meanwhile", () => {
  const files = [
    [PROJECT_CONFIG, '{"permission": {"read": {"*": "allow", "bash": {"npm *": "deny"}, "write": "deny"}}'],
    [
      PROJECT_CONFIG,
      '{"permission": {}}},\n"bash": {"npm *": {"action": "deny"}},\n// "make": "deny"\n"write": "deny"}}',
    ],
    [".pi/agents/a.md", "---\npermission:\n    bash:\n      npm *: deny\n   nonsense\n  write: deny # no\n---"],
  ];
  for (const [name, text] of files) {
    const gate = openGate({ yoloMode: true }, { [name]: text }, { agent: "a" });
    assertVerdicts(gate, { deny: ["npm ci", write("a")], ask: ["make"] });
  }
  const untrusted = openGate(
    '{"permission": {"bash": "deny" "a"',
    { [PROJECT_CONFIG]: { permission: { bash: "allow" } } },
    { trusted: false },
  );
  assertVerdicts(untrusted, { deny: ["make"] });
});

test("a slip in one shell tool frees none of them", () => {
  const shellTools = { exec: { commandArgument: "cmd" }, other: { commandArg: "cmd" } };
  assertVerdicts(openGate({ shellTools, permission: { "*": "allow", bash: { "rm *": "deny" } } }), {
    deny: [["exec", { cmd: "rm a" }]],
    ask: [["other", { cmd: "rm a" }]],
  });
});

test("an agent's file may lie in a folder", () => {
  const files = { ".pi/agents/team/a.md": "---\npermission:\n  bash: allow\n---" };
  assertVerdicts(openGate({}, files, { agent: "team/a" }), { allow: ["make"] });
});
