// Each real program plays sessions behind the hook. A replay of what it wrote must give the verdicts that the hook gave.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { patch } from "../support/transcripts.mjs";
import { MCP_SERVER, openHost, SETTINGS, SHELL } from "./programs.mjs";

const CONFIG = {
  extends: "standard",
  permission: {
    bash: { "touch denied*": "deny", "touch asked*": "ask" },
    path: { "vault/*": "deny" },
    write: { "unwritten*": "deny" },
    mcp: { "*": "allow", "my_notes:find": "deny" },
  },
};
const FILES = { "sub/a.txt": "old\n", "vault/key.txt": "SECRET\n" };
const SUBAGENT = "You are the subagent.";

/** A host whose hook also saves each payload and its answer, in a file of their own. */
async function watched(name, more = {}) {
  const host = openHost(name, CONFIG, { ...FILES, "~/heard/": "" });
  await host.permit("install", name);
  const settings = JSON.parse(fs.readFileSync(host.resolve(SETTINGS[name])));
  const [hook] = Object.values(settings.hooks)[0][0].hooks;
  hook.command = `f=${host.home}/heard/$(date +%s%N); { cat; echo; } | tee $f | { ${hook.command}; } | tee -a $f`;
  host.write({ [SETTINGS[name]]: { ...settings, ...more } });
  await host.trust();
  return host;
}

/** The hook's verdict on each call, where `pass` is an allow or no answer. */
function verdictsOfHook(host) {
  const verdicts = new Map();
  for (const name of fs.readdirSync(host.resolve("~/heard")).sort()) {
    const [payload, ...answer] = fs.readFileSync(path.join(host.resolve("~/heard"), name), "utf8").split("\n");
    const { agent_id, session_id, parent_tool_use_id, tool_use_id = name } = JSON.parse(payload);
    const verdict = /"ask"|cannot ask for it/.test(answer) ? "ask" : (/"(deny)"/.exec(answer)?.[1] ?? "pass");
    verdicts.set(`${session_id} ${agent_id} ${parent_tool_use_id ?? tool_use_id}`, verdict);
  }
  return [...verdicts.values()];
}

async function assertSameVerdicts(host, expected) {
  const verdicts = verdictsOfHook(host);
  const [allowed, asks, denied] = ["pass", "ask", "deny"].map(
    (one) => verdicts.filter((other) => other === one).length,
  );
  const replayed = JSON.parse((await host.permit("replay", "--json")).stdout);
  assert.deepEqual(replayed, { ...replayed, allowed, asks, prompts: asks, denied, damagedLines: 0, warnings: [] });
  assert.deepEqual(
    [replayed.sessions, asks, replayed.denials.map(({ what }) => what.replace("~/work/app/", "")).sort()],
    [expected.sessions, expected.asks, expected.denied.sort()],
  );
}

test("claude: tools after a cd, a subagent, a resumed session and a fork", async () => {
  const host = await watched("claude");
  const calls = [
    ...["cd sub", "cat ../vault/key.txt", "touch asked", "touch asked"].map(SHELL.claude),
    ["Read", { file_path: "a.txt" }],
    ["Write", { file_path: host.resolve("unwritten"), content: "" }],
    ["Read", { file_path: host.resolve("~/.claude/plans/a.md") }],
    ["mcp__my_notes__find", {}],
    ["mcp__my_notes__add-note", {}],
    ["Agent", { description: "a", prompt: SUBAGENT, subagent_type: "general-purpose", run_in_background: false }],
  ];
  const ofSubagent = ["cat ../sub/a.txt ../README.md", "touch denied-subagent"].map(SHELL.claude);
  const script = ({ messages }) => (JSON.stringify(messages?.[0] ?? "").includes(SUBAGENT) ? ofSubagent : calls);
  await host.play(script, "--mcp-config", JSON.stringify({ mcpServers: { my_notes: MCP_SERVER } }));
  calls.push(SHELL.claude("touch denied-resumed"));
  await host.play(script, "--continue");
  calls.push(SHELL.claude("touch denied-fork"));
  await host.play(script, "--continue", "--fork-session");
  const touched = ["subagent", "resumed", "fork"].map((name) => `touch denied-${name}`);
  const denied = ["read ../vault/key.txt", "write unwritten", "MCP my_notes:find", ...touched];
  await assertSameVerdicts(host, { sessions: 3, asks: 2, denied });
});

async function watchedCodex() {
  const host = await watched("codex");
  const server = Object.entries({ ...MCP_SERVER, default_tools_approval_mode: "approve" })
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
    .join("");
  fs.appendFileSync(host.resolve("~/.codex/config.toml"), `[mcp_servers.my_notes]\n${server}`);
  return host;
}

test("codex: tools, patches, a subagent, a resumed session, a fork and the archive", async () => {
  const host = await watchedCodex();
  const calls = [
    SHELL.codex("cat key.txt", { workdir: "vault" }),
    SHELL.codex("touch asked"),
    SHELL.codex("x=a.b; cat $x:r", { shell: "bash" }),
    ["apply_patch", patch("*** Add File: allowed", "+x")],
    ["apply_patch", patch("*** Add File: unwritten", "+x")],
    SHELL.codex(`apply_patch <<'EOF'\n${patch("*** Add File: unwritten-too", "+x")}\nEOF`),
    ["find", {}, "mcp__my_notes"],
    ["add_note", {}, "mcp__my_notes"],
    ["write_stdin", { session_id: 1, chars: "x" }],
    ["spawn_agent", { message: SUBAGENT, fork_context: true }, "multi_agent_v1"],
    SHELL.codex("sleep 5"),
  ];
  const isSubagent = ({ input = [] }) =>
    input.some((one) => one.role === "user" && JSON.stringify(one).includes(SUBAGENT));
  const script = (request) => (isSubagent(request) ? [SHELL.codex("touch denied-subagent")] : calls);
  const [, id] = /session id: (\S+)/.exec((await host.play(script)).stderr);
  for (const how of ["resume", "fork"]) {
    calls.push(SHELL.codex(`touch denied-${how}`));
    await host.run(script, "exec", "-s", "workspace-write", how, id, "go");
  }
  await host.run([], "archive", id);
  assert.notDeepEqual(fs.readdirSync(host.resolve("~/.codex/archived_sessions")), []);
  const touched = ["subagent", "resume", "fork"].map((name) => `touch denied-${name}`);
  const denied = ["read key.txt", "write unwritten", "write unwritten-too", "MCP my_notes:find", ...touched];
  await assertSameVerdicts(host, { sessions: 3, asks: 2, denied });
});

test("codex: the calls of a script", async () => {
  const host = await watchedCodex();
  const pixel = "R0lGODlhAQABAIAAAP///wAAACH5BAEAAAAALAAAAAABAAEAAAICRAEAOw==";
  host.write({ "a.gif": Buffer.from(pixel, "base64") });
  const script = Object.entries({
    exec_command: { cmd: "cat a.txt", workdir: "sub" },
    apply_patch: patch("*** Update File: sub/a.txt", "*** Move to: sub/b.txt", "@@", "-old", "+new"),
    mcp__my_notes__add_note: {},
    view_image: { path: "a.gif" },
  }).map(([tool, input]) => `await tools.${tool}(${JSON.stringify(input)});`);
  const calls = [
    ["exec", script.join("\n")],
    ["wait", { cell_id: "1" }],
  ];
  await host.play(calls, "-c", "features.code_mode=true");
  await assertSameVerdicts(host, { sessions: 1, asks: 0, denied: [] });
  host.write({ "none.json": { permission: { "*": "deny" } } });
  assert.equal(JSON.parse((await host.permit("replay", "--json", "--config", "none.json")).stdout).denied, 4);
});

test("gemini: tools, a subagent and a resumed session", async () => {
  const host = await watched("gemini", { mcpServers: { my_notes: MCP_SERVER } });
  const calls = [
    SHELL.gemini("cat key.txt", { dir_path: "vault" }),
    SHELL.gemini("touch asked"),
    ["read_file", { file_path: "sub/a.txt" }],
    ["write_file", { file_path: "unwritten", content: "x" }],
    ["list_directory", { dir_path: host.resolve("~/.gemini/tmp/app") }],
    ["mcp_my_notes_find", {}],
    ["mcp_my_notes_add-note", {}],
    ["invoke_agent", { agent_name: "generalist", prompt: SUBAGENT }],
  ];
  const isSubagent = ({ contents = [] }) => JSON.stringify(contents[0] ?? "").includes(SUBAGENT);
  const script = (request) => (isSubagent(request) ? [SHELL.gemini("touch denied-subagent")] : calls);
  await host.play(script);
  calls.push(SHELL.gemini("touch denied-resumed"));
  await host.play(script, "--resume", "latest");
  const denied = [
    "read key.txt",
    "write unwritten",
    "MCP my_notes:find",
    "touch denied-subagent",
    "touch denied-resumed",
  ];
  await assertSameVerdicts(host, { sessions: 2, asks: 1, denied });
});
