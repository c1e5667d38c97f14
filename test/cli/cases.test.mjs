import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { lines, openCli } from "../support/cli.mjs";
import { PROJECT_CONFIG } from "../support/folders.mjs";

const bash = (command, expect, more) => ({ tool: "bash", input: { command }, expect, ...more });

test("a case without a config has the real one, and a case with one has only that", () => {
  const cli = openCli(
    { extends: "~/team.json" },
    {
      "~/team.json": { extends: "standard", permission: { path: { "~/private/*": "deny" } } },
      [PROJECT_CONFIG]: { permission: { bash: { "make *": "allow" } } },
      ".pi/agents/careful.md": "---\npermission:\n  bash:\n    make *: deny\n---\n",
      "cases.jsonl": lines(
        { id: "real", steps: [bash("make", "allow"), bash("cat {{home}}/private/a", "deny")] },
        { id: "agent", agent: "careful", steps: [bash("make", "deny")] },
        { id: "untrusted", trusted: false, steps: [bash("make", "ask")] },
        { id: "own", global: {}, steps: [bash("make", "ask"), bash("cat ~/private/a", "ask")] },
      ),
    },
  );
  assert.deepEqual(cli.run("test", "cases.jsonl"), { status: 0, stdout: "4 passed, 0 failed\n", stderr: "" });
  assert.match(cli.run("test", "--only", "re", "--config", "open", "cases.jsonl").stdout, /\n0 passed, 1 failed\n$/);
});

test("answers, restarts, edits, skills and events work as in Pi, and nothing real changes", () => {
  const steps = [
    bash("make a", "ask", { answer: "session", prompts: 1, says: ["Allow this command?", 'bash "make a *"'] }),
    bash("make -k a", "allow", { event: { resolution: "session_approved" } }),
    bash("git commit", "ask", { answer: "always" }),
    bash("make a", "ask", { restart: true }),
    bash("git commit -m b", "allow"),
    bash("cat link", "ask", { write: { link: { symlink: "~/.ssh/id_rsa" } } }),
    { text: "/skill:deploy now", expect: "deny", says: "Skill 'deploy' is not permitted" },
    { tool: "ghost", input: {}, unregistered: true, expect: "deny" },
  ];
  const cli = openCli(
    { extends: "standard", permission: { skill: "deny" } },
    { "cases.jsonl": lines({ id: "a", steps }, { id: "b", ui: false, steps: [bash("make a", "deny")] }) },
  );
  const before = fs.readdirSync(cli.home, { recursive: true });
  assert.equal(cli.run("test", "cases.jsonl").stdout, "2 passed, 0 failed\n");
  assert.deepEqual(fs.readdirSync(cli.home, { recursive: true }), before);
});

test("each kind of failure is reported, with the rule behind it", () => {
  const failing = [
    bash("make", "allow"),
    bash("ls", "allow", { prompts: 1 }),
    bash("ls", "allow", { says: "hello" }),
    bash("ls", "allow", { event: { result: "deny" } }),
  ];
  const cli = openCli(undefined, {
    "cases.jsonl": `\uFEFF${lines(...failing.map((step, index) => ({ id: `c${index}`, steps: [step] })), { steps: [bash("ls", ["allow", "ask"])] }).replaceAll("\n", "\r\n\r\n")}`,
  });
  const { status, stdout } = cli.run("test", "cases.jsonl");
  assert.equal(status, 1);
  assert.deepEqual(stdout.match(/^\S.*/gm), [
    "FAIL c0: expected allow, got ask  cases.jsonl:1",
    "FAIL c1: expected 1 prompt(s), got 0  cases.jsonl:3",
    'FAIL c2: nothing shown says "hello"  cases.jsonl:5',
    'FAIL c3: no decision event has {"result":"deny"}  cases.jsonl:7',
    "1 passed, 4 failed",
  ]);
  assert.match(stdout, /presets\/standard\.jsonc:\d+/);
  const { passed, failed, cases } = cli.json("test", "cases.jsonl");
  assert.deepEqual([passed, failed, cases[0].steps[0].got], [1, 4, "ask"]);
});

test("a case that could pass by mistake, or would write outside its home, is an error", () => {
  const cli = openCli();
  const errors = [
    ["", /no case/],
    ['{"id": "a",\n"steps": []}', /cases\.jsonl:1: .*one line/],
    [lines({ steps: [{ tool: "bash", input: { command: "ls" }, expected: "deny" }] }), /Did you mean 'expect'/],
    [lines({ steps: [bash("ls")] }), /expects nothing/],
    [lines({ steps: [bash("ls", "denied")] }), /steps\.0\.expect/],
    [lines({ steps: [{ command: "ls", expect: "deny" }] }), /needs "tool"/],
    [lines({ files: { "../../../../x": "" }, steps: [bash("ls", "allow")] }), /outside the case's home/],
    [
      lines({ files: { out: { symlink: cli.cwd }, "out/x": "" }, steps: [bash("ls", "allow")] }),
      /outside the case's home/,
    ],
  ];
  for (const [content, cause] of errors) {
    cli.write({ "cases.jsonl": content });
    const { status, stderr } = cli.run("test", "cases.jsonl");
    assert.equal(status, 2, content);
    assert.match(stderr, cause);
  }
  assert.deepEqual(fs.readdirSync(cli.cwd), ["cases.jsonl"]);
});
