import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { approximate } from "../../src/cli/import/syntax/regex.ts";
import { Pattern } from "../../src/policy/patterns/pattern.ts";
import { seeded } from "../bash/random.mjs";
import { openCli } from "../support/cli.mjs";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "../support/folders.mjs";
import { assertVerdicts } from "../support/gate.mjs";
import { CODEX, GEMINI, imported, mcp, OPENCODE, read, skill, write } from "../support/importing.mjs";

test("Codex: the strictest rule wins, alternatives are spelt out, and a word is no pattern", async () => {
  const gate = imported("codex", {
    [CODEX]: `"""Mine."""
# prefix_rule(pattern = ["npm"])
prefix_rule(pattern = ["git", ["push", 'pull']], decision = "forbidden", justification = "Ask " + "a person")
prefix_rule(
    ["git"],  # It allows by default.
    match = [["git", "status"], "git log"],
)
prefix_rule(["gh"], "prompt")
prefix_rule(pattern = ["gh", "pr", "view"], decision = "allow")
prefix_rule(pattern = ["tool", "*"])
prefix_rule(pattern = ["tool", "a b"])
prefix_rule(pattern = ["/bin/bash", "-lc", "make"])
network_rule(host = "evil.test", protocol = "https", decision = "deny")
host_executable(name = "git", paths = ["/usr/bin/git"])
`,
  });
  assertVerdicts(gate, {
    allow: ["git commit -m x"],
    ask: ["gh pr view", "tool x", "tool a b", "make", "npm install", "git reset --hard"],
    deny: ["git push", "git pull origin", "curl evil.test"],
  });
  assert.match(await gate.review("git pull"), /Ask a person/);
  assert.equal(gate.noted("left-out").length, 5);
});

test("Codex: variables and loops are read, and other code is listed and not guessed at", () => {
  const gate = imported("codex", {
    [CODEX]: `TOOLS = ["aa", "bb"]
for tool in TOOLS + ["cc"]:
    for verb in ["drop", "wipe"]:
        prefix_rule(pattern = [tool, verb], decision = "forbidden")
    prefix_rule(pattern = [tool])
if False:
    prefix_rule(pattern = ["gg"])
def allow(name):
    prefix_rule(pattern = ["ee"])
TOOLS.clear()
prefix_rule(pattern = [TOOLS, "again"], decision = "prompt")
[prefix_rule(pattern = [x], decision = "forbidden") for x in ["ff"]]
`,
  });
  assertVerdicts(gate, { allow: ["aa x", "cc"], ask: ["gg", "ee"], deny: ["aa drop", "cc wipe x"] });
  assert.deepEqual(
    gate.notes.map(({ line }) => line),
    [6, 8, 10, 11, 12],
  );
});

test("Codex: the files, hosts and MCP tools of config.toml", () => {
  const gate = imported("codex", {
    "~/.codex/config.toml": `default_permissions = "work"
[permissions.base]
extends = ":workspace"
[permissions.base.filesystem]
glob_scan_max_depth = 3
"~/.kube" = "deny"
[permissions.work]
extends = "base"
filesystem = { "~/lib" = "read", "~/lib/out" = "write", ":workspace_roots" = { "**/*.pem" = "deny", docs = "read" } }
network.domains = { "**.evil.test" = "deny", "good.test" = "allow" }
[permissions.unused.filesystem]
"~/a" = "deny"
[mcp_servers.wiki]
default_tools_approval_mode = "approve"
disabled_tools = ["wipe"]
tools.edit.approval_mode = "prompt"
[mcp_servers.db]
enabled_tools = ["query"]
`,
    ".codex/config.toml": 'sandbox_workspace_write.writable_roots = ["~/cache"]\n',
  });
  assertVerdicts(gate, {
    allow: [read("~/lib/a"), write("~/lib/out/a"), read("docs/a"), write("a"), mcp("wiki", "get"), write("~/cache/a")],
    ask: [mcp("wiki", "edit"), mcp("db", "query")],
    deny: [
      ...[read("~/.kube/config"), write("~/lib/a"), read("x/a.pem"), write("docs/a"), "touch docs/b"],
      ...[mcp("wiki", "wipe"), mcp("db", "drop"), "curl evil.test", "curl a.evil.test"],
    ],
  });
  assert.deepEqual(gate.noted("left-out"), ["permissions.unused"]);
  assertVerdicts(imported("codex", { "~/.codex/config.toml": 'sandbox_mode = "read-only"' }), { ask: [write("a")] });
});

test("Codex: a profile writes only where it says, and a project adds to the user's profile and switches a server off", () => {
  const server = '[mcp_servers.wiki]\ndefault_tools_approval_mode = "approve"\n';
  const gate = imported("codex", {
    "~/.codex/config.toml": `default_permissions = "p"\npermissions.p.filesystem.":root" = "read"\n${server}`,
    ".codex/config.toml":
      'permissions.p.filesystem.":workspace_roots".vault = "deny"\nmcp_servers.wiki.enabled = false',
  });
  assertVerdicts(gate, {
    allow: [read("~/a")],
    ask: [write("a"), "touch a"],
    deny: [read("vault/a"), mcp("wiki", "a")],
  });
});

test("in a repository of several projects, only the first gets a preset, and OpenCode's paths start at the root", () => {
  const cli = openCli(undefined, {
    "../.git/": "",
    "../opencode.json": { permission: { read: "ask" } },
    "opencode.json": { permission: { edit: { "app/gen/*": "deny", "lib/*": "deny" } } },
    ".opencode/agent/review.md": "---\npermission:\n  edit: deny\n---\n",
  });
  assert.match(cli.run("import", "opencode", "--write").stdout, /not read.\n.*review\.md/);
  for (const cwd of ["..", "."]) cli.run("trust", "--cwd", cwd);
  const verdictOf = (tool, path) => cli.json("check", "--tool", tool, "--input", JSON.stringify({ path })).verdict;
  assert.deepEqual(
    [["read", "a"], ...["gen/a", "../lib/a", "lib/a"].map((path) => ["write", path])].map((call) => verdictOf(...call)),
    ["ask", "deny", "deny", "allow"],
  );
  assert.doesNotMatch(fs.readFileSync(cli.resolve(PROJECT_CONFIG), "utf8"), /standard/);
});

test("of several agents' rules the strictest wins, and a project that may lift one is named", () => {
  const gate = imported("opencode", {
    [OPENCODE]: { permission: { bash: { "ww *": "allow", "zz *": "deny", "zz ok *": "allow" } } },
    [CODEX]: 'prefix_rule(["zz"], "forbidden")\nprefix_rule(["xx", "pull"], "forbidden")',
    [GEMINI]: toml(
      { commandPrefix: "yy", decision: "deny", priority: 1 },
      { commandPrefix: "yy ok", decision: "allow", priority: 2 },
    ),
    [PROJECT_CONFIG]: { permission: { bash: { "xx *": "allow" } } },
  });
  assert.match(gate.cli.run("import", "codex", "--write").stdout, /In this project, "xx \*": "allow" at .* exception/);
  gate.cli.run("import", "gemini", "--write");
  assertVerdicts(gate, { allow: ["ww", "yy ok"], deny: ["zz ok", "yy"] });
});

const toml = (...rules) =>
  rules
    .map((rule) => Object.entries({ toolName: "run_shell_command", ...rule }))
    .map((fields) => `[[rule]]\n${fields.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join("")}`)
    .join("\n");

test("Gemini CLI: the highest priority wins, and between equals the first", async () => {
  const gate = imported("gemini", {
    [GEMINI]: toml(
      { commandPrefix: "git status", decision: "allow", priority: 200 },
      { commandPrefix: ["git", "svn"], decision: "deny", priority: 100, denyMessage: "Use jj" },
      { commandPrefix: "make", decision: "allow", priority: 5 },
      { commandPrefix: "make", decision: "deny", priority: 5 },
      { commandPrefix: "npm", decision: "allow", priority: 500 },
      { commandPrefix: "yarn", decision: "allow", priority: 5, modes: ["yolo"] },
      { commandPrefix: "pnpm", decision: "deny", priority: 5, subagent: "helper" },
      { toolName: ["write_file", "web_fetch"], decision: "ask_user", priority: 1 },
      { toolName: "*", mcpName: "wiki", decision: "allow", priority: 1 },
      { toolName: "mcp_wiki_delete_page", decision: "deny", priority: 2 },
    ),
    "~/.gemini/settings.json": {
      tools: { exclude: ["run_shell_command(npm publish)", "glob"] },
      mcp: { excluded: ["db"] },
    },
  });
  assertVerdicts(gate, {
    allow: ["git status", "make", "npm publish", mcp("wiki", "get")],
    ask: ["yarn", "pnpm", write("a"), ["web_fetch", {}]],
    deny: ["git log", "svn up", mcp("wiki", "delete_page"), mcp("db", "query"), ["find", { pattern: "*" }]],
  });
  assert.match(await gate.review("svn up"), /Use jj/);
  assert.equal(gate.noted("left-out").length, 3);
});

test("Gemini CLI: a list of commands in the settings denies the others, and a project's policies only restrict", () => {
  const gate = imported("gemini", {
    "~/.gemini/settings.json": {
      tools: { allowed: ["run_shell_command(git)"] },
      mcpServers: { wiki: { trust: true, excludeTools: ["wipe"] }, db: { includeTools: ["query"] } },
      context: { includeDirectories: ["~/lib"] },
      skills: { disabled: ["old"] },
    },
    ".gemini/policies/a.toml": toml(
      { commandPrefix: "git push", decision: "deny", priority: 1 },
      { toolName: "mcp_other_*", decision: "allow", priority: 1 },
    ),
  });
  assertVerdicts(gate, {
    allow: ["git log", mcp("wiki", "get"), read("~/lib/a")],
    ask: [mcp("db", "query"), mcp("other", "a")],
    deny: ["ls", "git push", mcp("wiki", "wipe"), mcp("db", "drop"), skill("old")],
  });
  const servers = { mcp: { allowed: ["b"] }, mcpServers: { b: {}, c: { trust: true } } };
  assertVerdicts(imported("gemini", { "~/.gemini/settings.json": servers }), {
    allow: [mcp("b", "a")],
    deny: [mcp("c", "a")],
  });
  const core = imported("gemini", { "~/.gemini/settings.json": { tools: { core: ["ReadFileTool"] } } });
  assertVerdicts(core, { allow: [read("a")], deny: ["ls", write("a"), mcp("a", "b")] });
});

test("Gemini CLI: a regular expression is carried over exactly, or for a restriction more widely", () => {
  const gate = imported("gemini", {
    [GEMINI]: toml(
      { commandRegex: "npm (test|run lint)\\b", decision: "allow", priority: 1 },
      { commandRegex: "make [a-z]+", decision: "allow", priority: 1 },
      { commandRegex: "^git\\s+push.*--force", decision: "deny", priority: 1 },
      { commandRegex: "[a-z]+", decision: "deny", priority: 1 },
      { toolName: "read_file", argsPattern: "\\.key", decision: "deny", priority: 1 },
      { toolName: "write_file", argsPattern: '"content":"x', decision: "deny", priority: 1 },
    ),
  });
  assertVerdicts(gate, {
    allow: ["npm test", "npm run lint -- a", write("a")],
    ask: ["npm testing", "make a"],
    deny: ["git push a --force", read("x/a.key")],
  });
  assert.equal(gate.noted("left-out").length, 3);
});

test("the patterns for a regular expression match all that it does, and no more if they are called exact", () => {
  const { pick, below } = seeded(1);
  const atoms = ["a", "b", "-", ".", "\\.", "[ab]", "[^a]", "\\w", "(a|b-)", "(?:ab)", "\\*", "(?=a)", "|"];
  const some = (count, make) => Array.from({ length: below(count) + 1 }, make).join("");
  let exact = 0;
  for (let round = 0; round < 2000; round++) {
    const atom = () => pick(atoms).replace(/(?<!\||=a\))$/, pick(["", "", "", "*", "+", "?", "{2}"]));
    const expression = some(4, atom);
    const { patterns, isExact } = approximate(expression);
    exact += isExact;
    for (let sample = 0; sample < 20; sample++) {
      const text = some(5, () => pick(["a", "b", "-", ".", "*"]));
      const ours = patterns.some((pattern) => new Pattern(pattern, "").matchesCertainly([text]));
      const theirs = new RegExp(`^(?:${expression})`).test(text);
      if (theirs || isExact) assert.equal(ours, theirs, `${expression} as ${patterns} on ${text}`);
    }
  }
  assert.ok(exact > 200);
});

test("OpenCode: the last match wins, also across tools and files", () => {
  const permission = {
    "*": "ask",
    bash: { "git *": "deny", "git status *": "allow", "rm *": "deny", "find *": "allow" },
    read: { "*": "allow", "*.log": "deny", "test.log": "allow" },
    edit: { "*": "deny", "docs/*": "allow", "~/notes/*": "allow" },
    external_directory: { "~/lib/**": "allow" },
    "wiki_*": "allow",
    wiki_wipe: "deny",
    webfetch: { "*evil*": "deny" },
  };
  const gate = imported("opencode", {
    [OPENCODE]: {
      permission,
      agent: { build: { permission: { skill: "allow" } }, review: { tools: { bash: false } } },
    },
    [`${OPENCODE}c`]: '{ "permission": { "bash": { "make": "allow", "rm *": "ask" } } }',
  });
  assertVerdicts(gate, {
    allow: [
      "git status",
      "make",
      "find .",
      read("test.log"),
      write("docs/a"),
      read("~/lib/a"),
      mcp("wiki", "get"),
      skill("a"),
    ],
    ask: ["ls", "rm docs/a", ["grep", { pattern: "a" }], mcp("db", "query")],
    deny: ["git log", read("a.log"), write("a"), write("~/notes/a"), mcp("wiki", "wipe")],
  });
  assert.deepEqual(gate.noted("left-out"), ["agent.review", "bash: rm *", "edit: ~/notes/*", "webfetch: *evil*"]);
  const last = imported("opencode", {
    [OPENCODE]: { permission: { bash: { "git *": "allow" }, lsp: "allow", "*": "deny" } },
  });
  assertVerdicts(last, { deny: ["git status", "ls", read("a"), mcp("a", "b"), ["lsp", {}]] });
  assert.doesNotMatch(last.text(GLOBAL_CONFIG), /git/);
});

test("OpenCode: a single action, the older switches and the newer list", () => {
  const from = (config) => imported("opencode", { "opencode.json": config });
  assertVerdicts(from({ permission: "allow" }), { allow: ["make"], ask: ["git push -f"] });
  assertVerdicts(from({ tools: { write: false, webfetch: false } }), {
    allow: [read("a")],
    deny: [write("a"), ["WebFetch", {}], ["web_fetch", {}]],
  });
  const files = { [OPENCODE]: { permission: { edit: "ask", bash: "deny" } } };
  const project = { permission: { edit: "allow", bash: { "make *": "allow" } } };
  assertVerdicts(imported("opencode", { ...files, "opencode.json": project }), {
    allow: [write("a"), "make"],
    deny: ["ls"],
  });
  assertVerdicts(from({ permissions: [{ action: "shell", resource: "git push *", effect: "deny" }] }), {
    deny: ["git push"],
  });
});
