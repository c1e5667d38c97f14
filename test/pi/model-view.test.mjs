import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { GLOBAL_CONFIG } from "../support/folders.mjs";
import { installPi } from "../support/pi.mjs";

const skill = (name) => ({
  [`~/.agents/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: Does ${name} work.\n---\nSteps for ${name}.\n`,
});
const SKILLS = { ...skill("deploy"), ...skill("lint") };
const RULES = {
  permission: {
    "*": "allow",
    write: "deny",
    bash: { "*": "deny", "git status": "allow" },
    skill: { "*": "allow", deploy: "deny" },
  },
};
const toolsIn = (request) => request.tools.map((tool) => tool.function.name);
const promptIn = (request) => request.messages[0].content;

test("denied tools and skills are missing from every request, and the prompt stays the same", async (t) => {
  const pi = await installPi(RULES, SKILLS);
  const client = pi.rpc();
  t.after(() => client.close());
  for (let run = 0; run < 3; run++) await client.play(["read", { path: "missing" }]);
  assert.equal(pi.requests.length, 6);
  for (const request of pi.requests) {
    assert.deepEqual(toolsIn(request), ["read", "bash", "edit"]);
    assert.equal(promptIn(request), promptIn(pi.requests[0]));
    assert.equal(request.messages.filter(({ role }) => role === request.messages[0].role).length, 1);
  }
  assert.match(promptIn(pi.requests[0]), /<name>lint<\/name>/);
  assert.doesNotMatch(promptIn(pi.requests[0]), /deploy|- write:/);
});

test("a tool and a skill return when the rules change, also in a resumed session", async () => {
  const pi = await installPi(RULES, SKILLS);
  await pi.print([]);
  pi.write({ [GLOBAL_CONFIG]: { permission: { "*": "allow", bash: "deny" } } });
  await pi.print([], "-c");
  const request = pi.requests.at(-1);
  assert.equal(request.messages.filter(({ role }) => role === "user").length, 2);
  assert.deepEqual(toolsIn(request).sort(), ["edit", "read", "write"]);
  assert.match(promptIn(request), /<name>deploy<\/name>/);
});

test("the view follows the active agent, and finished prompts of other extensions", async (t) => {
  const switcher = `export default (pi) => {
    pi.registerCommand("be", { handler: async (name) => pi.appendEntry("active_agent", { name: name || null }) });
    pi.on("before_agent_start", (event) => ({ systemPrompt: event.systemPrompt + "\\nBe brief." }));
  };`;
  const reviewer = "---\npermission:\n  edit: deny\n  skill:\n    lint: deny\n---\n";
  const pi = await installPi(RULES, {
    ...SKILLS,
    "~/.pi/agent/extensions/be.ts": switcher,
    "~/.pi/agent/agents/reviewer.md": reviewer,
  });
  const client = pi.rpc();
  t.after(() => client.close());
  await client.send("prompt", { message: "/be reviewer" });
  await client.play();
  assert.deepEqual(toolsIn(pi.requests[0]), ["read", "bash"]);
  assert.match(promptIn(pi.requests[0]), /Be brief/);
  assert.doesNotMatch(promptIn(pi.requests[0]), /available_skills|- edit:|- write:/);
  await client.send("prompt", { message: "/be" });
  await client.play();
  assert.deepEqual(toolsIn(pi.requests[1]), ["read", "bash", "edit"]);
  assert.match(promptIn(pi.requests[1]), /<name>lint<\/name>/);
});

test("a denied skill can be neither typed nor read", async (t) => {
  const pi = await installPi({ permission: { ...RULES.permission, bash: "allow", external_directory: "ask" } }, SKILLS);
  const client = pi.rpc();
  t.after(() => client.close());
  await client.send("prompt", { message: "/skill:deploy now" });
  assert.deepEqual(client.notices, [
    "[pi-permission-system] Skill 'deploy' is not permitted by the current skill policy.",
  ]);
  assert.equal(pi.requests.length, 0);
  const [denied, copied, allowed] = await client.play(
    ["read", { path: "~/.agents/skills/deploy/SKILL.md" }],
    ["bash", { command: "cat ~/.agents/skills/dep*/*" }],
    ["read", { path: "~/.agents/skills/lint/SKILL.md" }],
  );
  for (const result of [denied, copied])
    assert.match(result, /Current agent is not permitted to access skill 'deploy'\./);
  assert.match(allowed, /Steps for lint/);
  assert.deepEqual(client.dialogs, []);
});

const noRipgrep = spawnSync("rg", ["--version"]).error && "ripgrep (rg), which Pi's grep tool runs, is not installed";

test("the grep tool's result lacks the lines of restricted files", { skip: noRipgrep }, async () => {
  const files = {
    ".env": "before\nKEY=env",
    "src/a-1- b.env": "KEY=odd",
    "src/k.pem": "KEY=pem",
    "..old/deep/b.env": "KEY=odd",
    "src/back\\slash/c.env": "KEY=odd",
    "src/line\nbreak.env": "KEY=odd",
    "src/a.ts": "KEY=code\nafter",
  };
  const pi = await installPi(
    { permission: { "*": "allow", bash: "ask", path: { "*.env": "deny" }, read: { "*.pem": "ask" } } },
    files,
  );
  const { results } = await pi.print(
    [
      ["grep", { pattern: "KEY", context: 1 }],
      ["grep", { pattern: "KEY", path: "src" }],
      ["grep", { pattern: "KEY", path: "src/k.pem" }],
    ],
    "--tools",
    "grep",
  );
  assert.match(results[0], /^src\/a.ts:1: KEY=code\nsrc\/a.ts-2- after$.*left out: .*\.env/ms);
  assert.match(results[1], /^a.ts:1: KEY=code$/m);
  assert.doesNotMatch(results.join(), /KEY=(?:env|odd|pem)|before/);
});

test("a codemode script gets the screened result too", { skip: noRipgrep }, async () => {
  const pi = await installPi(
    { permission: { "*": "allow", bash: "ask", path: { "*.env": "deny" } } },
    { ".env": "KEY=env", "a.ts": "KEY=code" },
  );
  const code = 'return JSON.stringify(await tools.grep({ pattern: "KEY" }))';
  const { results } = await pi.print([["codemode", { code }]], "--tools", "grep,codemode");
  assert.match(results[0], /KEY=code/);
  assert.doesNotMatch(results[0], /KEY=env/);
});

test("an agent that the system prompt names has its own rules", async () => {
  const pi = await installPi(
    { permission: { "*": "allow", bash: "allow" } },
    { "~/.pi/agent/agents/rev.md": "---\npermission:\n  edit: deny\n  bash:\n    rm *: deny\n---" },
  );
  const { results } = await pi.print(
    [["bash", { command: "rm a" }]],
    "--append-system-prompt",
    "<active_agent name='rev'/>",
  );
  assert.match(results[0], /Agent 'rev' is not permitted to run bash command 'rm a'/);
  assert.deepEqual(toolsIn(pi.requests[0]), ["read", "bash", "write"]);
});

test("the tool list is switched once for each state, however many runs there are", async (t) => {
  const pi = await installPi(RULES);
  const client = pi.rpc();
  t.after(() => client.close());
  for (const config of [RULES, RULES, RULES, { permission: { "*": "allow", bash: "deny" } }, undefined]) {
    pi.write({ [GLOBAL_CONFIG]: config });
    await client.play();
  }
  const { entries } = (await client.send("get_entries")).data;
  assert.deepEqual(
    entries.filter(({ customType }) => customType === "pi-permission-system:hidden-tools").map(({ data }) => data),
    [
      { version: 1, tools: ["write"] },
      { version: 1, tools: ["bash"] },
    ],
  );
});
