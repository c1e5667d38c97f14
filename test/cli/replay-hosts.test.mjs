import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { test } from "node:test";
import zlib from "node:zlib";
import { historyFilesOf } from "../../src/hosts/history-files.ts";
import { seeded } from "../bash/random.mjs";
import { CLI, lines, openCli } from "../support/cli.mjs";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "../support/folders.mjs";
import { openHooks } from "../support/hooks.mjs";
import { claudeFolder, completed, patch, recordsOf, TRANSCRIPTS } from "../support/transcripts.mjs";

const HOSTS = Object.keys(TRANSCRIPTS);
const CONFIG = { extends: "standard", permission: { bash: { "rm *": "deny" }, path: { "vault/*": "deny" } } };
const DAY = ["ls", "npm test", "npm test", "rm a"];

/** Saves a session where its host would, and returns the file. */
function save(cli, host, calls, { project = cli.cwd, name = "a", more = [] } = {}) {
  const { file, beside } = TRANSCRIPTS[host];
  cli.write({ ...beside?.(project), [file(project, name)]: lines(...recordsOf(host, project, calls, name), ...more) });
  return cli.resolve(file(project, name));
}

function withHistory(calls = DAY, config = CONFIG) {
  const cli = openHooks(config);
  return { ...cli, files: HOSTS.map((host) => save(cli, host, calls)) };
}

const counts = ({ calls, allowed, asks, denied }) => [calls, allowed, asks, denied];
const denied = (cli, ...args) => cli.json("replay", ...args).denials.map(({ what }) => what);

test("it reads every agent's history, or one agent's, and every ask under a hook is a prompt", () => {
  const cli = withHistory();
  const content = DAY.map((command) => ({ type: "toolCall", name: "bash", arguments: { command } }));
  const session = lines({ type: "session", cwd: cli.cwd }, { message: { role: "assistant", content } });
  cli.write({ "~/.pi/agent/sessions/a/a.jsonl": session });
  const all = cli.json("replay");
  assert.deepEqual([all.sessions, ...counts(all), all.prompts, all.warnings], [4, 16, 4, 8, 4, 7, []]);
  for (const [index, host] of ["pi", ...HOSTS].entries()) {
    assert.deepEqual(cli.json("replay", host).hosts, [all.hosts[index]]);
    assert.deepEqual([all.hosts[index].host, all.hosts[index].canAsk], [host, host !== "codex"]);
  }
  assert.match(
    cli.run("replay").stdout,
    /Codex cannot ask, so its 2 asks would be refused.*4 {2}rm a\n +bash "rm \*"/s,
  );
  assert.deepEqual(
    HOSTS.flatMap((host) => historyFilesOf(host, cli.home)),
    cli.files,
  );
  cli.write({ "claude/": "" });
  assert.equal(cli.run("replay", "claude").stdout, "There are no sessions in claude.\n");
  assert.match(cli.run("replay", "codx").stderr, /does not exist.*codex/);
});

test("a history is found where a variable has moved it, and recognised wherever it lies", () => {
  const cli = withHistory();
  cli.write({ "~/moved/": "" });
  for (const [from, to] of Object.entries({ ".claude": "a", ".codex": "b", ".gemini": ".gemini" }))
    fs.renameSync(cli.resolve(`~/${from}`), cli.resolve(`~/moved/${to}`));
  const moved = cli.resolve("~/moved");
  const env = { CLAUDE_CONFIG_DIR: `${moved}/a`, CODEX_HOME: `${moved}/b`, GEMINI_CLI_HOME: moved };
  assert.equal(cli.json("replay").calls, 0);
  assert.deepEqual(counts(JSON.parse(cli.runWith({ env }, "replay", "--json").stdout)), [12, 3, 6, 3]);
  cli.write({
    "~/moved/a/history.jsonl": lines({ display: "go", project: cli.cwd }),
    "~/moved/a/projects/a/empty.jsonl": lines({ type: "summary", leafUuid: "a" }),
    "~/moved/b/history.jsonl": lines({ session_id: "a", text: "go" }),
    "~/moved/b/session_index.jsonl": lines({ id: "a", thread_name: "a" }),
    "~/moved/.gemini/tmp/app/other.jsonl": `${lines({ a: 1 })}text`,
    "~/moved/loop": { symlink: "." },
  });
  const named = cli.json("replay", moved);
  assert.deepEqual([named.sessions, named.calls, named.damagedLines, named.warnings], [3, 12, 0, []]);
  assert.equal(cli.run("replay", `${moved}/a/projects/a/empty.jsonl`).status, 0);
});

test("each call gets the verdict of the hook", () => {
  const rules = { ...CONFIG.permission, WebFetch: "deny", mcp: { "my_notes:find": "deny" } };
  const cli = openHooks({ extends: "standard", sandbox: true, permission: rules }, { "vault/key": "" });
  const mcp_context = { server_name: "my_notes", tool_name: "find" };
  const added = patch("*** Add File: vault/a");
  // Each row is a host, a call as its transcript has it, and as the hook gets it if that differs.
  const rows = [
    ["claude", ["Bash", { command: "npm test" }]],
    ["claude", ["Bash", { command: "cat key" }, { cwd: cli.resolve("vault") }]],
    ["claude", ["Grep", { pattern: "a" }]],
    ["claude", ["Edit", { file_path: cli.resolve("~/.claude/settings.json") }]],
    ["claude", ["Write", { file_path: cli.resolve(`${claudeFolder(cli.cwd)}/memory/a.md`) }]],
    ["claude", ["Write", { file_path: cli.resolve("a") }]],
    ["claude", ["TodoWrite", {}]],
    ["claude", ["WebFetch", { url: "https://a.example" }]],
    ["codex", ["exec_command", { cmd: "x=a.b; cat $x:r", shell: "bash" }], ["Bash", { command: "x=a.b; cat $x:r" }]],
    ["codex", ["apply_patch", added], ["apply_patch", { command: added }]],
    ["codex", ["find", {}, { namespace: "mcp__my_notes" }], ["mcp__my_notes__find", {}]],
    ["gemini", ["run_shell_command", { command: "cat key", dir_path: "vault" }]],
    ["gemini", ["mcp_my_notes_find", {}, { displayName: "find (my_notes MCP Server)" }], ["a", {}, { mcp_context }]],
  ];
  for (const [host, recorded, [tool, input, more] = recorded] of rows) {
    const transcript_path = save(cli, host, [recorded]);
    const { verdict, reason } = cli.call(host, tool, input, { transcript_path, ...more });
    const field = { allow: "allowed", host: "leftToHost", ask: "asks", deny: "denied" }[verdict];
    const replayed = cli.json("replay", transcript_path);
    assert.equal(replayed[/cannot ask/.test(reason) ? "asks" : field], 1, JSON.stringify(recorded));
    assert.equal(replayed.leftToHost, Number(verdict === "host"));
  }
});

test("the project is the transcript's, with the hooks' trust, and may be gone or have a broken config", () => {
  const cli = openCli(CONFIG, {
    [`../other/${PROJECT_CONFIG}`]: { permission: { bash: { make: "allow", "ls *": "deny" } } },
    [`../broken/${PROJECT_CONFIG}`]: "{",
    "~/.pi/agent/agents/mute.md": "---\npermission:\n  bash: deny\n---\n",
  });
  for (const host of HOSTS) save(cli, host, ["make", "ls"], { project: cli.resolve("../other") });
  const replayed = (...args) =>
    counts(JSON.parse(cli.runWith({ env: { CLAUDE_PROJECT_DIR: cli.cwd } }, "replay", "--json", ...args).stdout));
  const [untrusted, trusted] = [
    [6, 0, 3, 3],
    [6, 3, 0, 3],
  ];
  assert.deepEqual([replayed(), replayed("--trust"), replayed("--cwd", ".")], [untrusted, trusted, [6, 3, 3, 0]]);
  cli.run("trust", "--cwd", "../other");
  assert.deepEqual([replayed(), replayed("--agent", "mute"), replayed("--no-trust")], [trusted, trusted, untrusted]);
  const gone = HOSTS.map((host) => save(cli, host, ["cat a", "cat vault/a"], { project: "/a/gone", name: "b" }));
  assert.deepEqual(replayed(...gone), [6, 3, 0, 3]);
  const broken = cli.json("replay", save(cli, "claude", ["rm a"], { project: cli.resolve("../broken") }));
  assert.deepEqual([broken.denied, broken.warnings.length > 0], [1, true]);
  cli.write({ [GLOBAL_CONFIG]: "{" });
  assert.equal(cli.run("replay").status, 2);
});

test("claude: a subagent is in its parent's project, and a copied call counts once", () => {
  const cli = openCli(CONFIG);
  const { start, call, shell } = TRANSCRIPTS.claude;
  const vault = cli.resolve("vault");
  const first = call(vault, shell("cat key"), "first");
  const inFork = call(cli.cwd, [...shell("cat key"), { sessionId: "a", requestSessionId: "b" }], "first");
  for (const folder of [claudeFolder(cli.cwd), "~/copy"]) {
    cli.write({
      [`${folder}/a.jsonl`]: lines(...start(cli.cwd, "a"), ...inFork, ...call(cli.cwd, shell("ls"))),
      [`${folder}/b.jsonl`]: lines(...start(cli.cwd, "b"), ...first, ...first),
      [`${folder}/b/subagents/agent-a.jsonl`]: lines(...start(vault, "b"), ...call(vault, shell("cat a"), "first")),
      [`${folder}/c.jsonl`]: lines(...start(cli.cwd, "c"), ...first),
    });
    assert.deepEqual(counts(cli.json("replay", cli.resolve(folder))), [3, 1, 0, 2]);
    assert.equal(cli.json("replay", cli.resolve(`${folder}/a.jsonl`)).calls, 2);
  }
});

test("codex: scripts, patches in a shell and the tools of older versions", () => {
  const cli = openCli({
    extends: "standard",
    permission: { ...CONFIG.permission, write: { "b/*": "deny" }, mcp: "deny" },
  });
  const calls = [
    ["exec", "await tools.exec_command({})"],
    ["write_stdin", { chars: "a" }],
    `cd b && apply_patch <<EOF\n${patch("*** Add File: a")}\nEOF`,
    ["shell", { command: ["bash", "-lc", "rm b"] }],
    ["shell", { command: ["rm", "c; ls"] }],
    ["shell", { command: ["apply_patch", patch("*** Add File: vault/d")] }],
    ["shell_command", { command: "cat e", workdir: "vault" }],
  ];
  const more = [
    { type: "response_item", payload: { type: "local_shell_call", action: { command: ["rm", "f"] } } },
    completed({ type: "CommandExecution", id: "g", command: ["sh", "-c", "cat g"], cwd: `file://${cli.cwd}/%76ault` }),
    completed({ type: "CommandExecution", id: "user", command: ["rm", "a"], source: "user_shell" }),
    completed({ type: "FileChange", id: "h", changes: { a: { type: "update", move_path: "vault/h" } } }),
    completed({ type: "McpToolCall", id: "i", server: "a", tool: "i" }),
  ];
  const replayed = cli.json("replay", save(cli, "codex", calls, { more }));
  assert.deepEqual(
    [replayed.calls, replayed.denials.map(({ what }) => what)],
    [9, ["write a", "rm b", "rm 'c; ls'", "write vault/d", "read e", "rm f", "read g", "write vault/h", "MCP a_i"]],
  );
});

test("codex: the archive and compressed files are read, and only a fork's calls can be copies", () => {
  const cli = openCli(CONFIG);
  const call = TRANSCRIPTS.codex.call(cli.cwd, ["exec_command", { cmd: "ls" }], "call_0");
  const session = (meta) => lines({ type: "session_meta", payload: { cwd: cli.cwd, ...meta } }, ...call);
  cli.write({
    "~/.codex/sessions/fork.jsonl": session({ id: "b", forked_from_id: "a" }),
    "~/.codex/archived_sessions/a.jsonl": session({ id: "a" }),
    "~/.codex/sessions/c.jsonl.zst": zlib.zstdCompressSync(session({ id: "c" })),
    "~/.codex/sessions/d.jsonl.zst": "damaged",
  });
  const replayed = (...options) =>
    JSON.parse(spawnSync(process.execPath, [...options, CLI, "replay", "--json"], { env: cli.env }).stdout);
  const { sessions, calls, warnings } = replayed();
  assert.deepEqual([sessions, calls, warnings.length], [3, 2, 1]);
  assert.match(warnings[0], /Cannot read .*d\.jsonl\.zst/);
  // The Node that runs npm may have no zstd.
  const onSystem = cli.json("replay");
  assert.ok(onSystem.calls === 2 || /c\.jsonl\.zst.*needs Node 22\.15/.test(onSystem.warnings));
});

test("gemini: an older file is one object, with older names, and its project may be unknown", () => {
  const cli = openCli(CONFIG);
  const toolCalls = [
    { id: "a", name: "read_file", args: { absolute_path: cli.resolve("vault/a") } },
    { id: "b", name: "run_shell_command", args: { command: "cat b", directory: "vault" } },
  ];
  const projectHash = createHash("sha256").update(cli.cwd).digest("hex");
  const session = { sessionId: "a", projectHash, messages: [{ type: "gemini", toolCalls }] };
  const file = `~/.gemini/tmp/${projectHash}/chats/session-a.json`;
  cli.write({ [file]: session });
  assert.match(cli.run("replay").stderr, /session-a\.json does not name its project/);
  const both = ["read ~/work/app/vault/a", "read b"];
  assert.deepEqual([denied(cli), denied(cli, "--cwd", ".")], [["read b"], both]);
  // Gemini CLI copies such a file into the newer format when the session is resumed.
  cli.write({
    "~/.gemini/projects.json": { projects: { [cli.cwd]: "app" } },
    [`${file}l`]: lines({ sessionId: "a", projectHash }, ...session.messages),
  });
  assert.deepEqual([denied(cli), cli.json("replay").calls], [both, 2]);
});

test("the suggested rules remove the prompts that they promise, under the hook too", () => {
  const commands = ["npm test", "npm test", "git commit -am a", "cat /usr/include/a.h"];
  const cli = withHistory([...commands, "git push", "npm test; echo > ~/.claude/settings.json", "npm test $x:r"]);
  const { prompts, suggestions } = cli.json("replay");
  const permission = structuredClone(CONFIG.permission);
  for (const { surface, pattern } of suggestions) permission[surface] = { [pattern]: "allow", ...permission[surface] };
  cli.write({ [GLOBAL_CONFIG]: { ...CONFIG, permission } });
  const promised = suggestions.reduce((sum, suggestion) => sum + suggestion.prompts, 0);
  assert.deepEqual([prompts, cli.json("replay").prompts], [21, 21 - promised]);
  for (const host of HOSTS) for (const one of commands) assert.match(cli.shell(host, one).verdict, /allow|host/);
});

test("credentials are masked, and no control character is printed", () => {
  const cli = withHistory([
    "rm --token=abcdefgh1234 '\x1b[2J\x9b'",
    "deploy --password=abcdefgh1234",
    "'\x1b]0;a\x07'",
  ]);
  cli.write({ [`${claudeFolder(cli.cwd)}/\x1b[2J.jsonl`]: "{" });
  for (const { stdout, stderr } of [cli.run("replay"), cli.run("replay", "--json")]) {
    assert.match(stdout, /rm --token=\[redacted\]/);
    assert.doesNotMatch(stdout + stderr, /abcdefgh|[^\P{Cc}\n]/u);
  }
});

test("damaged lines and unreadable calls are counted, in few warnings", () => {
  const cli = openCli(CONFIG);
  const lacking = { claude: "Bash", codex: "exec_command", gemini: "read_file" };
  for (const host of HOSTS)
    for (let name = 0; name < 20; name++)
      fs.appendFileSync(save(cli, host, [[lacking[host], {}], "rm a"], { name: `s${name}` }), '\0\0\n\n{"type": "ass');
  const { calls, damagedLines, unreadableCalls, warnings } = cli.json("replay");
  assert.deepEqual([calls, damagedLines, unreadableCalls, warnings.length], [60, 120, 60, 10]);
  assert.match(cli.run("replay").stdout, /Skipped 120 damaged lines and 60 unreadable calls/);
});

test("a byte order mark and CRLF change nothing", () => {
  const cli = withHistory();
  const plain = cli.json("replay");
  for (const file of cli.files)
    fs.writeFileSync(file, `\uFEFF${fs.readFileSync(file, "utf8").replaceAll("\n", "\r\n")}`);
  assert.deepEqual([cli.json("replay"), plain.calls], [plain, 12]);
});

test("a history that is larger than the heap is streamed, and so is a line", () => {
  const cli = withHistory([]);
  for (const [index, { call, shell, output }] of Object.values(TRANSCRIPTS).entries()) {
    fs.appendFileSync(cli.files[index], lines(output(index ? "" : "x".repeat(60e6))));
    for (let count = 0; count < 25; count++)
      fs.appendFileSync(cli.files[index], lines(...call(cli.cwd, shell("ls")), output("é".repeat(5e5))));
  }
  const { stdout } = cli.runWith({ env: { NODE_OPTIONS: "--max-old-space-size=48" } }, "replay");
  assert.match(stdout, /^75 calls in 3 sessions.*Skipped 1 damaged line\./s);
});

test("whatever the damage, the replay ends, counts each cut line and finds no more calls than there were", () => {
  const ODD = [null, 1, "", "file://a/%", "/\0", [], [null], {}, { toString: 1 }];
  for (let seed = 0; seed < 5; seed++) {
    const { below, pick } = seeded(seed);
    const cli = openCli(CONFIG);
    let cut = 0;
    const damaged = (record) => {
      const line = JSON.stringify(record, (key, value) => (key && !/id$/i.test(key) && !below(25) ? pick(ODD) : value));
      if (below(6)) return line;
      cut++;
      return line.slice(0, 1 + below(line.length - 1));
    };
    for (const host of HOSTS)
      for (let name = 0; name < 20; name++) {
        const records = recordsOf(host, cli.cwd, [...DAY, ...DAY]);
        fs.writeFileSync(save(cli, host, [], { name: `s${name}` }), records.map(damaged).join("\n"));
      }
    const { calls, unreadableCalls, damagedLines } = cli.json("replay");
    assert.ok(calls > 200 && calls + unreadableCalls <= 480 && damagedLines >= cut, `seed ${seed}`);
  }
});
