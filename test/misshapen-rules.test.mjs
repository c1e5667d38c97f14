import assert from "node:assert/strict";
import { test } from "node:test";
import { PROJECT_CONFIG } from "./support/folders.mjs";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const read = (path) => ["read", { path }];
const write = (path) => ["write", { path }];
const under = (permission) => ({ permission });

const DENY_PUSH = [
  under({ bash: { deny: ["git push *"] } }),
  under({ bash: { Deny: "git push" } }),
  under({ bash: { deny: ["git push *"], ask: ["git push *"], allow: ["git *"], "*": "allow" } }),
  under({ bash: { blocklist: { "git push *": true } } }),
  under({ bash: { git: { push: "deny" } } }),
  under({ bash: { "git *": { "*": "allow", "push *": "deny" } } }),
  under({ bash: { "git push:*": "deny" } }),
  under({ bash: { "Bash(git push:*)": "deny" } }),
  under({ bash: { "git push *": ["deny"] } }),
  under({ bash: { "git push *": { decision: "deny" } } }),
  under({ bash: { action: "deny", patterns: ["git push *"] } }),
  under({ Bash: { "git push *": "DENY" } }),
  under({ "Bash(git push:*)": "deny" }),
  under({ "git push *": "deny" }),
  under({ "*": { "git push *": "deny" } }),
  under({ deny: ["Bash(git push:*)"], allow: ["Bash(git:*)"] }),
  under({ deny: ["git push *"] }),
  under({ deny: { bash: ["git push *"] } }),
  under({ rules: [{ tool: "bash", pattern: "git push *", action: "deny" }] }),
  { permissions: { deny: ["Bash(git push *)"] } },
  { permissions: { bash: { "*": "deny", "make *": "allow" } } },
  { permision: { bash: { "git push *": "deny" } } },
  { bash: { "git push *": "deny" } },
  { deny: ["Bash(git push:*)"] },
];

test("a deny of a command in the wrong shape denies it, and nothing else", () => {
  for (const config of DENY_PUSH) {
    const gate = openGate({ extends: "open", ...config });
    const verdicts = ["git push origin", "make all"].map((command) => gate.verdict(command));
    assert.deepEqual([config, verdicts], [config, ["deny", "allow"]]);
  }
});

test("a rule for files in the wrong shape restricts tools and commands", () => {
  const configs = [
    under({ read: { deny: ["pay/*"] } }),
    under({ read: ["pay/*"] }),
    under({ path: { ask: ["pay/"] } }),
    under({ path: { read: { "pay/*": "deny" } } }),
    under({ path: [{ path: "pay/*", action: "deny" }] }),
    under({ paths: { "pay/*": "deny" } }),
    under({ "pay/*": "deny" }),
    ...["./pay/**", "/pay/**", "~/work/app/pay/*"].map((path) => under({ deny: [`Read(${path})`] })),
    ...[false, true, null, 0, "", "block", "dney", {}, []].map((value) => under({ read: { "pay/*": value } })),
  ];
  for (const config of configs) {
    const gate = openGate({ extends: "open", ...config }, { "pay/a": "" });
    const allowed = [read("pay/a"), ["cat pay/a"]].filter((call) => gate.verdict(...call) === "allow");
    assert.deepEqual([config, allowed], [config, []]);
  }
  assertVerdicts(openGate({ extends: "open", permissions: { deny: ["Edit(gen/**)", "web_search"] } }), {
    deny: [write("gen/a"), ["web_search", {}]],
    allow: [write("a"), read("gen/a")],
  });
});

test("a surface whose value is no action asks about what the preset allows", () => {
  for (const bash of [false, true, null, "never", ["rm *"]])
    assertVerdicts(openGate({ extends: "standard", permission: { bash } }), { ask: ["ls", "touch a"] });
});

test("an allow in the wrong shape allows nothing, and lifts no deny", () => {
  const permission = { bash: { "rm *": "deny", allow: ["make", "rm *"] }, allow: ["Bash(make:*)"], Bash: "allow" };
  assertVerdicts(openGate({ permission, permissions: { "*": "allow" } }), { ask: ["make"], deny: ["rm a"] });
});

test("a tool or a command that is called like an action keeps its rule", () => {
  const permission = {
    ask: { "*": "deny" },
    block: "deny",
    files: { "*": "deny" },
    bash: { deny: "allow", "npm run db:*": "deny" },
  };
  const gate = openGate({ extends: "open", permission });
  assertVerdicts(gate, {
    deny: [
      ["ask", {}],
      ["block", {}],
    ],
    allow: ["make", "npm run db", read("a")],
  });
  assert.deepEqual(gate.warnings(), []);
});

test("lists bind in an agent's file and in a project that is not trusted, and are reported", () => {
  const agent = "---\npermission:\n  bash:\n    deny:\n      - make *\n  read:\n    deny: [pay/*, *.csv]\n---\n";
  const files = { ".pi/agents/a.md": agent, [PROJECT_CONFIG]: under({ deny: ["Bash(npm:*)"] }) };
  const gate = openGate({ extends: "open" }, files, { agent: "a", trusted: false });
  assertVerdicts(gate, { deny: ["make a", "npm ci", read("pay/a"), read("a.csv")], allow: ["cargo build"] });
  assert.match(gate.warnings().join("\n"), /a\.md:4: .*'permission\.bash\.deny'.*The asks and denies in it apply too/);
});
