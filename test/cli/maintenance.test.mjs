import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { openCli } from "../support/cli.mjs";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "../support/folders.mjs";
import { assertVerdicts, openGate } from "../support/gate.mjs";

const always = async ({ offers }) => ({ kind: "remember", offer: offers.find(({ span }) => span === "always") });

test("init writes a config whose schema exists and whose commented rules work, and never overwrites", () => {
  const cli = openCli();
  assert.equal(cli.run("init", "read-only").status, 0);
  const file = cli.resolve(GLOBAL_CONFIG);
  const text = fs.readFileSync(file, "utf8");
  assert.ok(fs.existsSync(fileURLToPath(/"\$schema": "(.*)"/.exec(text)[1])));
  assert.equal(cli.run("check", "touch a").status, 1);
  const again = cli.run("init");
  assert.deepEqual([again.status, fs.readFileSync(file, "utf8")], [2, text]);
  assert.match(again.stderr, /exists already/);
  assertVerdicts(openGate(text.replaceAll('// "', '"')), { allow: ["npm test"], deny: ["git push -f", "cat .env"] });
  assert.equal(cli.json("init", "--project").file, cli.resolve(PROJECT_CONFIG));
});

test("the agent needs a person to change the gate by this command", () => {
  assertVerdicts(openGate({ extends: "open", yoloMode: true }), {
    ask: ["pi-permit init open", "npx pi-permit approvals revoke all", "npx pi-permission-system init"],
    allow: ["pi-permit check 'rm -rf /'", "pi-permit lint", "pi-permit init --help"],
  });
});

test("approvals are listed, count in a check, and once revoked end in a running gate", async () => {
  const gate = openGate({ extends: "standard" }, { "../other/": "" });
  for (const command of ["git gc", "make deploy"]) await gate.review(command, undefined, always);
  const cli = openCli(undefined, {}, gate);
  assert.match(cli.run("approvals").stdout, /^1 .* ~\/work\/app {2}bash "git gc \*"\n2 /m);
  assert.equal(cli.json("check", "git gc --auto").reasons[0].by, "approval");
  assert.match(cli.run("approvals", "--cwd", "../other").stdout, /Other projects have 2/);
  assert.equal(cli.run("approvals", "revoke", "1", "3").status, 2);
  assert.match(cli.run("approvals", "revoke", "1").stdout, /git gc.*Revoked 1 approval\./s);
  assertVerdicts(gate, { ask: ["git gc"], allow: ["make deploy"] });
  assert.equal(cli.json("approvals", "--cwd", "../other", "--all", "revoke", "all").revoked.length, 1);
  assertVerdicts(gate, { ask: ["make deploy"] });
  fs.writeFileSync(gate.locations.approvals, "{");
  assert.deepEqual(
    [cli.run("approvals", "revoke", "all").status, fs.readFileSync(gate.locations.approvals, "utf8")],
    [2, "{"],
  );
});

test("the log is a table of decisions, old files included, and its filters add up", async () => {
  const gate = openGate({ extends: "standard", permission: { bash: { "curl *": "deny" } } });
  await gate.review("curl a.example");
  await gate.review("git push", undefined, async () => ({ kind: "once" }));
  await gate.review("read", { path: ".env" }, async () => ({ kind: "no" }));
  const old = {
    timestamp: "2020-05-06T07:08:00Z",
    event: "permission_request.blocked",
    resolution: "policy_denied",
    toolName: "bash",
    command: "old\x1b[2J",
    agentName: "scout",
  };
  fs.writeFileSync(
    `${gate.locations.logs}/pi-permission-system-permission-review.jsonl.3`,
    `${JSON.stringify(old)}\n{"cut`,
  );
  const cli = openCli(undefined, {}, gate);
  assert.deepEqual(
    cli
      .run("log")
      .stdout.replace(/^20(?!20)[\d: -]{14}/gm, "now")
      .trimEnd()
      .split("\n")
      .map((row) => row.split(/ {2,}/)),
    [
      ["TIME", "PROJECT", "SESSION", "OUTCOME", "TOOL", "RULE", "CALL"],
      ["2020-05-06 07:08", "policy denied", "bash (scout)", "old\\u001b[2J"],
      ["now", "policy denied", "bash", "curl *", "curl a.example"],
      ["now", "approved", "bash", "*", "git push"],
      ["now", "denied", "read", "@secrets", ".env"],
    ],
  );
  const count = (...filters) => cli.json("log", ...filters).entries.length;
  const filters = [
    "--result deny",
    "--result ask",
    "--result deny --since 1h --tool bash",
    "--since 2020-05-07",
    "--agent scout",
    "--grep PUSH",
    "-n 1",
  ];
  assert.deepEqual(
    filters.map((words) => count(...words.split(" "))),
    [3, 2, 1, 3, 1, 1, 1],
  );
});
