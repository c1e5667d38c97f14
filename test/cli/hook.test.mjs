import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { NEEDS_SANDBOX } from "../support/confinement.mjs";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "../support/folders.mjs";
import { openGate } from "../support/gate.mjs";
import { openHooks, SHELLS } from "../support/hooks.mjs";

const HOSTS = Object.keys(SHELLS);
const RECORDED = path.join(import.meta.dirname, "../fixtures/host-payloads");
const standard = (permission, more) => ({ extends: "standard", permission, ...more });
const NO_ENV = standard({ path: { "*.env": "deny" } });
const FILES = { ".env": "KEY=1", "a.txt": "old", "sub/b.txt": "", "~/notes.txt": "" };
const patch = (...lines) => ({ command: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") });

/** For each recorded payload, a rule that fits that call alone. */
const RULES = {
  "claude-Bash": ["bash", "cd sub"],
  "claude-Bash-after-cd": ["path", "sub/after-cd"],
  "claude-Edit": ["edit", "a.txt"],
  "claude-PermissionRequest": ["bash", "touch M_none"],
  "claude-Read": ["read", "a.txt"],
  "claude-Write": ["write", "sub/rel.txt"],
  "claude-mcp": ["mcp", "my-notes:add_note"],
  "codex-Bash": ["bash", "touch M_none"],
  "codex-Bash-apply_patch": ["write", "viashell.txt"],
  "codex-Bash-code-mode": ["bash", "touch M_deny"],
  "codex-Bash-workdir": ["path", "sub/in-workdir"],
  "codex-PermissionRequest": ["bash", "touch e_M_allow"],
  "codex-apply_patch": ["write", "b.txt"],
  "codex-apply_patch-from-shell": ["write", "viashell.txt"],
  "codex-mcp": ["mcp", "my-notes:add_note"],
  "gemini-mcp": ["mcp", "my-notes:add_note"],
  "gemini-read_file": ["read", "a.txt"],
  "gemini-replace": ["edit", "a.txt"],
  "gemini-run_shell_command": ["path", "sub/in-workdir"],
  "gemini-write_file": ["write", "new.txt"],
};

for (const name of fs.readdirSync(RECORDED).map((file) => path.basename(file, ".json")))
  test(`the recorded ${name} is allowed, asked about and denied`, () => {
    const [host] = name.split("-");
    const [surface, pattern] = RULES[name];
    const hooks = openHooks(undefined, FILES);
    const text = fs.readFileSync(path.join(RECORDED, `${name}.json`), "utf8");
    const payload = JSON.parse(text.replaceAll("/home/user/app", hooks.cwd));
    const [allowed, asked, denied] = ["allow", "ask", "deny"].map((action) => {
      hooks.write({
        [GLOBAL_CONFIG]: { permission: { "*": "allow", [surface]: { "*": "allow", [pattern]: action } } },
      });
      return hooks.send(host, payload);
    });
    const atPrompt = name.endsWith("PermissionRequest");
    const expected = atPrompt ? ["host", "host"] : host === "claude" ? ["allow", "ask"] : ["host", "deny"];
    assert.deepEqual([allowed.verdict, asked.verdict], expected);
    if (!atPrompt) assert.match(asked.reason, /The user can allow it with the rule/);
    const { reason } = denied;
    const forms = {
      BeforeTool: { decision: "deny", reason },
      PreToolUse: {
        hookSpecificOutput: {
          hookEventName: "PreToolUse",
          permissionDecision: "deny",
          permissionDecisionReason: reason,
        },
      },
      PermissionRequest: {
        hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "deny", message: reason } },
      },
    };
    assert.deepEqual(denied.answer, forms[payload.hook_event_name]);
    assert.ok(reason.includes(`matched '${pattern}'`), reason);
  });

test("the project stays the boundary wherever a call runs, and its config applies", () => {
  const hooks = openHooks(NO_ENV, { ...FILES, [PROJECT_CONFIG]: { permission: { bash: { "wc *": "deny" } } } });
  const [sub, home] = [hooks.resolve("sub"), hooks.home];
  const rows = (yes, asks, at) => [
    [yes, ...at("cat ../a.txt", sub)],
    ["deny", ...at("cat ../.env", sub)],
    ["deny", ...at("wc b.txt", sub)],
    [asks, ...at("cat notes.txt", home)],
    [asks, ...at("ls", home)],
  ];
  const inCwd = (command, cwd) => ["Bash", { command }, { cwd }];
  hooks.assertAnswers("claude", rows("allow", "ask", inCwd));
  hooks.assertAnswers("codex", rows("host", "refused", inCwd));
  hooks.assertAnswers(
    "gemini",
    rows("host", "refused", (command, folder) => [
      "run_shell_command",
      { command, dir_path: path.relative(hooks.cwd, folder) },
    ]),
  );
  const transcript_path = `${home}/.claude/projects/${hooks.cwd.replace(/\W/g, "-")}/a.jsonl`;
  const payload = {
    hook_event_name: "PreToolUse",
    cwd: sub,
    transcript_path,
    tool_name: "Bash",
    tool_input: { command: "wc b.txt" },
  };
  assert.equal(hooks.send("claude", payload, { CLAUDE_PROJECT_DIR: "" }).verdict, "deny");
});

test("Claude Code's other tools are judged as what they do", () => {
  const hooks = openHooks(
    standard({
      path: { "*.env": "deny" },
      read: { "*.csv": "deny" },
      skill: { deploy: "deny" },
      mcp: { a__b: "deny" },
    }),
    {
      ...FILES,
      "data/a.csv": "",
      "a\u00A0b": { symlink: ".env" },
    },
  );
  hooks.assertAnswers("claude", [
    ["deny", "Read", { file_path: hooks.resolve("a\u00A0b") }],
    ["deny", "NotebookEdit", { notebook_path: hooks.resolve(".env") }],
    ["deny", "Monitor", { command: "tail -f .env" }],
    ["deny", "Grep", { pattern: "KEY" }],
    ["deny", "Grep", { pattern: "KEY", path: "data" }],
    ["deny", "Grep", { pattern: "KEY", path: "data/a.csv" }],
    ["deny", "Grep", { pattern: "KEY", glob: "*.ts,.e*" }],
    ["allow", "Grep", { pattern: "KEY", glob: "!.env !*.csv" }],
    ["allow", "Grep", { pattern: "KEY", glob: "*.{ts,txt}" }],
    ["allow", "Grep", { pattern: "KEY", type: "ts" }],
    ["allow", "Grep", { pattern: "KEY", path: "sub" }],
    ["allow", "Glob", { pattern: "**/*" }],
    ["ask", "Glob", { pattern: `${hooks.home}/*.txt` }],
    ["ask", "Grep", { pattern: "a", path: "~/notes.txt" }],
    ["deny", "Skill", { skill: "/deploy" }],
    ["deny", "mcp__a__b__c", {}, { mcp_server: { name: "a__b" } }],
    ["deny", "ReadMcpResourceTool", { server: "a__b", uri: "x://y" }],
    ["ask", "Write", { file_path: hooks.resolve(".claude/settings.json") }],
  ]);
  assert.match(hooks.call("claude", "Grep", { pattern: "KEY", glob: "!*.csv" }).reason, /add !\.env to the glob/);
  hooks.write({ ".gitignore": ".env\ndata" });
  execFileSync("git", ["init", "--quiet"], { cwd: hooks.cwd });
  hooks.assertAnswers("claude", [["allow", "Grep", { pattern: "KEY" }]]);
});

test("every file of a patch counts, in the tool and in the shell", () => {
  const hooks = openHooks(
    standard({ path: { "*.env": "deny" }, read: { "*.csv": "deny" }, edit: { "kept.txt": "deny" } }),
    {
      ...FILES,
      "kept.txt": "",
      "a.csv": "",
      out: { symlink: "~/work" },
    },
  );
  const rows = [
    ["host", "*** Add File: new.txt", "+*** Add File: .env", "*** Update File: a.txt", "*** Delete File: sub/b.txt"],
    ["deny", "*** Add File: new.txt", "+x", "*** Update File: .env"],
    ["deny", "*** Update File: a.txt", "*** Move to: sub/.env"],
    ["deny", "*** Update File: a.csv", "*** Move to: a.log"],
    ["deny", "*** Delete File: kept.txt"],
    ["deny", " \t*** Add File: .env \u0085\r"],
    ["refused", "*** Add File: ../other.txt"],
    ["refused", "*** Add File: out/../x"],
    ["refused", "*** Add File: .codex/config.toml"],
  ];
  hooks.assertAnswers("codex", [
    ...rows.map(([verdict, ...lines]) => [verdict, "apply_patch", patch(...lines)]),
    ...rows.map(([verdict, ...lines]) => [
      verdict,
      "Bash",
      { command: `true; apply_patch <<'EOF'\n${patch(...lines).command}\nEOF` },
    ]),
    ["refused", "Bash", { command: 'apply_patch "$PATCH"' }],
    ["blocked", "apply_patch", { command: "no patch" }],
    ["deny", "view_image", { path: ".env" }],
  ]);
});

test("in Codex, what could be typed into a shell or an interpreter is unknown", () => {
  const hooks = openHooks({ extends: "open", permission: { bash: { "git push*": "deny" } } }, FILES);
  const rows = (verdict, commands) => commands.map((command) => [verdict, "Bash", { command }]);
  hooks.assertAnswers("codex", [
    ...rows("refused", [
      "sh",
      "bash -i",
      "env bash --norc",
      "cat | sh",
      "read -r x; $x",
      "python3",
      "node",
      "python3 -i -c 1",
    ]),
    ...rows("host", [
      "sh -c ls",
      "echo ls | sh",
      "sh < /dev/null",
      "python3 -c 1",
      "echo 1 | python3",
      "rg a",
      "cat a.txt",
      "npm test",
    ]),
  ]);
});

test("Gemini CLI's paths are taken as it takes them", () => {
  const hooks = openHooks(
    standard({ path: { "vault/*": "deny" }, skill: { deploy: "deny" }, mcp: { my_notes: "deny" } }),
    { ...FILES, ".env": undefined, "vault/key.txt": "" },
  );
  const edit = (file_path) => ["replace", { file_path, old_string: "a", new_string: "b" }];
  hooks.assertAnswers("gemini", [
    ...["%76ault/key.txt", "%2576ault/key.txt", "@vault/key.txt", "@/vault/key.txt", "vau\0lt/key.txt"].map(
      (file_path) => ["deny", "read_file", { file_path }],
    ),
    ["host", "write_file", { file_path: "100%.txt" }],
    ["deny", ...edit("key.txt")],
    ["deny", ...edit("ult/key.txt")],
    ["host", ...edit("b.txt")],
    ["deny", "grep_search", { pattern: "a" }],
    ["host", "grep_search", { pattern: "a", include_pattern: "*.ts" }],
    ["deny", "read_many_files", { include: ["a.txt", "**/*.TXT"] }],
    ["host", "read_many_files", { include: ["a.txt", "sub/**", "**/*.{ts,js}"] }],
    ["refused", "list_directory", { dir_path: ".." }],
    ["deny", "activate_skill", { name: "deploy" }],
    ["deny", "mcp_my_notes_add", {}, { mcp_context: { server_name: "my_notes", tool_name: "add" } }],
  ]);
});

test("a tool that we do not know is left to the host, unless a rule names it or a file in it", () => {
  for (const fallback of ["allow", "ask", "deny"]) {
    const hooks = openHooks(
      { permission: { "*": fallback, "Web*": "deny", Agent: "allow", Cron: "ask", path: { "*.env": "deny" } } },
      FILES,
    );
    hooks.assertAnswers("claude", [
      ["host", "TodoWrite", { todos: [] }],
      ["host", "constructor", {}],
      ["host", "Artifact", { file_path: "a.txt" }],
      ["deny", "Artifact", { file_path: ".env" }],
      ["deny", "WebFetch", { url: "https://example.com" }],
      ["allow", "Agent", {}],
      ["ask", "Cron", {}],
    ]);
  }
});

test("a host's own skills and plans are left to it, but not its credentials or settings", () => {
  const hooks = openHooks(standard(), { "~/.codex/skills/a/SKILL.md": "", "~/.codex/auth.json": "" });
  hooks.assertAnswers("claude", [
    ["host", "Write", { file_path: hooks.resolve("~/.claude/plans/a.md") }],
    ["host", "Read", { file_path: hooks.resolve("~/.claude/skills/a/SKILL.md") }],
    ...[
      "~/.claude/settings.json",
      "~/.claude/rules/a.md",
      "~/.claude/plugins/a/hooks.json",
      ".claude/skills/a/SKILL.md",
    ].map((file) => ["ask", "Write", { file_path: hooks.resolve(file) }]),
  ]);
  const session = { transcript_path: hooks.resolve("~/.gemini/tmp/app/chats/a.jsonl") };
  hooks.assertAnswers("gemini", [
    ["host", "write_file", { file_path: hooks.resolve("~/.gemini/tmp/app/plans/a.md") }, session],
    ["refused", "read_file", { file_path: hooks.resolve("~/.gemini/tmp/other/chats/a.jsonl") }, session],
  ]);
  hooks.assertAnswers("codex", [
    ["host", "Bash", { command: "cat ~/.codex/skills/a/SKILL.md" }],
    ["refused", "Bash", { command: "cat ~/.codex/skills/a/SKILL.md ~/.codex/auth.json" }],
  ]);
});

test("a relative rule binds in Claude Code's worktrees too", () => {
  const hooks = openHooks(standard({ path: { "vault/*": "deny" } }));
  hooks.assertAnswers("claude", [
    ["deny", "Read", { file_path: hooks.resolve(".claude/worktrees/a/vault/key.txt") }],
    ["allow", "Write", { file_path: hooks.resolve(".claude/worktrees/vault/a.txt") }],
  ]);
});

test("a refused ask gives rules that can be pasted, and how to leave a file out", () => {
  const hooks = openHooks(standard(), FILES);
  assert.match(hooks.shell("codex", "grep -rn a .").reason, /To leave it out, add --exclude/);
  const { reason } = hooks.shell("codex", "cat notes.txt; make", { cwd: hooks.home });
  assert.match(reason, /via bash command 'cat notes\.txt; make'/);
  hooks.write({ [GLOBAL_CONFIG]: standard(JSON.parse(`{${/with the rules (.*\})\./.exec(reason)[1]}}`)) });
  assert.equal(hooks.shell("codex", "cat notes.txt; make", { cwd: hooks.home }).verdict, "host");
});

test("an allow never answers for leaving a host's sandbox or plan mode", () => {
  openHooks(NO_ENV, FILES).assertAnswers("claude", [
    ["host", "Bash", { command: "ls", dangerouslyDisableSandbox: true }],
    ["deny", "Bash", { command: "cat .env", dangerouslyDisableSandbox: true }],
    ["host", "Bash", { command: "touch a" }, { permission_mode: "plan" }],
  ]);
});

test("our sandbox never counts", NEEDS_SANDBOX, () => {
  const hooks = openHooks(standard({}, { sandbox: true }));
  assert.deepEqual(
    HOSTS.map((host) => hooks.shell(host, "make").verdict),
    ["ask", "deny", "deny"],
  );
});

test("the agent cannot take the hook away unasked", () => {
  const hooks = openHooks({ extends: "open", yoloMode: true });
  const commands = [
    "pi-permit uninstall claude",
    "pi-permit trust",
    "claude --bare -p x",
    "codex -c features.hooks=false",
    "rm ~/.gemini/settings.json",
  ];
  hooks.assertAnswers(
    "claude",
    commands.map((command) => ["ask", "Bash", { command }]),
  );
  const payload = {
    hook_event_name: "PreToolUse",
    cwd: hooks.cwd,
    tool_name: "Bash",
    tool_input: { command: "echo > /tmp/moved/hooks.json" },
  };
  assert.equal(hooks.send("codex", payload, { CODEX_HOME: "/tmp/moved" }).verdict, "deny");
});

test("a bad payload blocks the call, and names the cause", () => {
  const hooks = openHooks({ extends: "open" });
  for (const host of HOSTS) {
    const good = {
      hook_event_name: host === "gemini" ? "BeforeTool" : "PreToolUse",
      cwd: hooks.cwd,
      tool_name: SHELLS[host],
      tool_input: { command: "ls" },
    };
    const bad = [
      ["", /not JSON/],
      ["null", /needs "hook_event_name"/],
      [{ ...good, hook_event_name: "AfterTool" }, /and not AfterTool/],
      [{ ...good, cwd: "app" }, /not an absolute path/],
      [{ ...good, tool_name: 1 }, /needs "tool_name"/],
      [{ ...good, tool_input: { command: ["ls"] } }, /needs "command"/],
    ];
    for (const [payload, cause] of bad) {
      const { verdict, reason, stdout } = hooks.send(
        host,
        typeof payload === "string" ? payload : JSON.stringify(payload),
      );
      assert.deepEqual([verdict, stdout], ["blocked", ""]);
      assert.match(reason, cause);
    }
    assert.notEqual(
      hooks.send(host, `\uFEFF${JSON.stringify(good, null, 2).replaceAll("\n", "\r\n")}`).verdict,
      "blocked",
    );
  }
  assert.equal(hooks.run("hook", "cursor").status, 2);
  assert.equal(
    hooks.json("log", "--host", "codex").entries.filter(({ resolution }) => resolution === "gate_error").length,
    6,
  );
});

test("a payload past the limit blocks the call, even if it never ends", () => {
  const hooks = openHooks({ extends: "open" });
  const endless = fs.openSync("/dev/zero");
  for (const host of HOSTS) {
    const { status, stdout, stderr } = hooks.runWith({ stdio: [endless, "pipe", "pipe"] }, "hook", host);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, /larger than the limit of 16 MB/);
  }
  fs.closeSync(endless);
  const write = (megabytes) => hooks.call("claude", "Write", { file_path: "a", content: "x".repeat(megabytes << 20) });
  assert.deepEqual([write(15).verdict, write(16).verdict], ["allow", "blocked"]);
});

test("any key that names a local path counts, in any case style", () => {
  const config = { extends: "standard", permission: { path: { "vault/*": "deny" }, mcp: "allow" } };
  const hooks = openHooks(config, { "vault/key": "", "sub/a": "", "~/.claude/projects/app/run.js": "" });
  const gate = openGate(config, { "vault/key": "" });
  const verdicts = (inputs) => inputs.map((input) => gate.verdict("mcp__files__put", input));
  const keys = "local_path scriptPath OUTPUT_FILE source-dir fileName filepath outDir inputCSVPath path2 src".split(
    " ",
  );
  const local = [
    ...keys.map((key) => ({ [key]: "vault/key" })),
    { file_paths: ["a", "vault/key"] },
    { files: [{ path: "vault/key" }] },
    { save_path: "vault/new/folder/file" },
  ];
  assert.deepEqual(new Set(verdicts(local)), new Set(["deny"]));
  const foreign = ["remote_path", "urlPath", "xpath", "profile", "text"].map((key) => ({ [key]: "/etc/passwd" }));
  const absent = [{ base_path: "/api/v1" }, { file_path: "https://example.com/vault/key" }, { folder: "INBOX" }];
  assert.deepEqual(new Set(verdicts([...foreign, ...absent])), new Set(["allow"]));
  const transcript_path = hooks.resolve("~/.claude/projects/app/1.jsonl");
  hooks.assertAnswers("claude", [
    ["deny", "Upload", { local_path: "../vault/key" }, { cwd: hooks.resolve("sub") }],
    ["deny", "Workflow", { scriptPath: "vault/key" }],
    ["host", "Workflow", { scriptPath: "sub/a" }],
    ["host", "Workflow", { scriptPath: hooks.resolve("~/.claude/projects/app/run.js") }, { transcript_path }],
  ]);
});

test("a decision that does not end is cut short", () => {
  const hooks = openHooks(NO_ENV, { "stall.cjs": "require('fs').realpathSync.native = () => { for (;;); };" });
  const payload = {
    hook_event_name: "BeforeTool",
    cwd: hooks.cwd,
    tool_name: "read_file",
    tool_input: { file_path: "a" },
  };
  const { verdict, reason } = hooks.send("gemini", payload, {
    NODE_OPTIONS: `--require ${hooks.resolve("stall.cjs")}`,
  });
  assert.equal(verdict, "blocked");
  assert.match(reason, /took more than 10 seconds/);
});

test("a broken config grants nothing, keeps its denies, and is named", () => {
  const hooks = openHooks('{"permission": {"bash": {"git push*": "deny", "ls": "allow"}}', FILES);
  assert.equal(hooks.shell("claude", "git push").verdict, "deny");
  const { verdict, reason } = hooks.shell("claude", "ls");
  assert.equal(verdict, "ask");
  assert.match(reason, /config\.json:1/);
});

test("a project's config only tightens until it is trusted as it is, or its folder is trusted in Pi", () => {
  const loose = { extends: "./team.json", yoloMode: true };
  const team = PROJECT_CONFIG.replace("config.json", "team.json");
  const hooks = openHooks(standard(), {
    [PROJECT_CONFIG]: loose,
    [team]: { permission: { bash: { "ls *": "deny" } } },
  });
  const verdicts = () => ["make", "ls"].map((command) => hooks.shell("claude", command).verdict);
  assert.deepEqual(verdicts(), ["ask", "deny"]);
  assert.match(hooks.shell("claude", "make").reason, /pi-permit trust/);
  assert.equal(hooks.json("trust").trusted, true);
  assert.deepEqual(verdicts(), ["allow", "deny"]);
  hooks.write({ [team]: {} });
  assert.deepEqual(verdicts(), ["ask", "allow"]);
  hooks.run("trust");
  assert.equal(hooks.json("trust", "--revoke").trusted, false);
  assert.deepEqual(verdicts(), ["ask", "allow"]);
  hooks.write({ "~/.pi/agent/trust.json": { [hooks.cwd]: true } });
  assert.deepEqual(verdicts(), ["allow", "allow"]);

  const old = openHooks(standard(), { ".pi/agent/pi-permissions.jsonc": { yoloMode: true } });
  assert.equal(old.shell("claude", "make").verdict, "ask");
});

test("trust that was stored in version 1 holds", () => {
  const hooks = openHooks(standard(), { [PROJECT_CONFIG]: '{"yoloMode":true}' });
  const stored = "~/.pi/agent/extensions/pi-permission-system/trusted-projects.json";
  hooks.write({ [stored]: { version: 1, projects: { [hooks.cwd]: "aj1Tsl2ex0cFjF2RokM/83yVpbpZ80Olch1kV/0l1Wc=" } } });
  assert.equal(hooks.shell("claude", "make").verdict, "allow");
  hooks.write({ [stored]: { version: 2 } });
  assert.match(hooks.shell("claude", "make").reason, /Cannot read .*trusted-projects\.json/);
});

test("saved approvals count, and decisions are logged with the host's name", () => {
  const hooks = openHooks(NO_ENV, FILES);
  const approvals = [{ project: hooks.cwd, grant: { kind: "class", id: "checks" } }];
  hooks.write({
    "~/.pi/agent/extensions/pi-permission-system/approvals.json": { version: 1, approvals },
  });
  assert.equal(hooks.shell("claude", "npm test").verdict, "allow");
  const { answer } = hooks.shell("claude", "curl -H 'Authorization: Bearer abcdefghijkl' \u009b\x1b[2Jexample.com");
  assert.doesNotMatch(answer.hookSpecificOutput.permissionDecisionReason, /[^\P{Cc}\n]/u);
  hooks.shell("codex", "git push");
  hooks.shell("gemini", "cat .env");
  const { entries } = hooks.json("log");
  assert.deepEqual(
    entries.map(({ host, resolution }) => `${host} ${resolution}`),
    ["claude session_approved", "claude asked_by_host", "codex confirmation_unavailable", "gemini policy_denied"],
  );
  assert.doesNotMatch(JSON.stringify(entries), /abcdefghijkl/);
  assert.match(hooks.run("log", "--host", "gemini").stdout, /policy denied +bash \(gemini\) +\*\.env +cat \.env\n$/);
});
