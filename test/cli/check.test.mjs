import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { CLI, openCli, SYSTEM_NODE } from "../support/cli.mjs";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "../support/folders.mjs";

const CONFIG = `{
  "permission": {
    "*": "ask",
    "read": "allow",
    "path": { "*.env": "deny" },
    "bash": {
      "@read-only": "allow",
      "npm *": { "action": "deny", "reason": "Use pnpm" }
    }
  }
}`;

test("the exit code is the verdict", () => {
  const cli = openCli(CONFIG);
  const codes = [["ls"], ["npm i"], ["make"], ["--tool", "read", "--input", '{"path":".env"}'], ["--tool", "other"]];
  assert.deepEqual(
    codes.map((args) => cli.run("check", ...args).status),
    [0, 1, 3, 1, 3],
  );
  assert.equal(cli.runWith({ input: "ls\nnpm i\n" }, "check", "-").status, 1);
});

test("each effect is nested beneath its command, with its rule, file and line", () => {
  const file = "~/.pi/agent/extensions/pi-permission-system/config.json";
  const { stdout } = openCli(CONFIG).run("check", 'for f in a b; do timeout 5 npm "$f"; done; make > "$(cat .env)"');
  assert.deepEqual(
    stdout.split("\n").filter((line) => /─|^\w/.test(line)),
    [
      'deny  for f in a b; do timeout 5 npm "$f"; done; make > "$(cat .env)"',
      "├─ allow  for",
      "│  ├─ allow  timeout 5 npm a",
      "│  │  └─ deny   npm a",
      "│  └─ allow  timeout 5 npm b",
      "│     └─ deny   npm b",
      "└─ ask    make",
      "   ├─ ask    write …",
      "   └─ allow  cat .env",
      "      └─ deny   read .env",
    ],
  );
  for (const note of [`bash "npm *": deny · ${file}:8`, "Reason: Use pnpm", `path "*.env": deny · ${file}:5`])
    assert.ok(stdout.includes(note), note);
});

test("a push says why a yes to topic branches does not cover it", () => {
  const cli = openCli({ extends: "standard" }, { ".git/HEAD": "ref: refs/heads/topic\n" });
  const why = (command) => cli.json("check", command).reasons[0].why;
  assert.equal(why("git push origin HEAD:main"), "It may push more than a topic branch.");
  assert.equal(why("git push origin topic"), "It uses the network.");
});

test("the JSON has the verdict, and the deciding reason first", () => {
  const cli = openCli(CONFIG);
  const { verdict, reasons, warnings } = cli.json("check", "ls && npm i");
  assert.deepEqual([verdict, warnings, reasons.length], ["deny", [], 2]);
  assert.deepEqual(reasons[0], {
    verdict: "deny",
    by: "rule",
    surface: "bash",
    value: "npm i",
    cause: "npm i",
    why: "It uses the network.",
    rule: {
      action: "deny",
      pattern: "npm *",
      reason: "Use pnpm",
      guard: null,
      origin: "global",
      file: cli.resolve(GLOBAL_CONFIG),
      line: 8,
    },
  });
});

test("--cwd, --agent and --config choose the policy", () => {
  const cli = openCli(CONFIG, {
    [`../other/${PROJECT_CONFIG}`]: { permission: { bash: { "ls *": "deny" } } },
    "~/.pi/agent/agents/builder.md": "---\npermission:\n  bash:\n    make: allow\n---\n",
    "mine.jsonc": { extends: "open" },
  });
  const status = (...args) => cli.run("check", ...args).status;
  assert.deepEqual(
    [
      status("--cwd", "../other", "ls"),
      status("--agent", "builder", "make"),
      status("--config", "mine.jsonc", "npm i"),
      status("--config", "read-only", "touch a"),
    ],
    [1, 0, 0, 1],
  );
  assert.match(cli.run("check", "--agent", "bilder", "make").stderr, /'bilder' has no file/);
  assert.equal(cli.runWith({ env: { PI_CODING_AGENT_DIR: "~/elsewhere" } }, "check", "npm i").status, 3);
});

test("a project loosens only if Pi trusts it, or --trust says so", () => {
  const cli = openCli(CONFIG, { [PROJECT_CONFIG]: { permission: { bash: { make: "allow" } } } });
  const untrusted = cli.run("check", "make");
  assert.equal(untrusted.status, 3);
  assert.match(untrusted.stderr, /not trusted.*--trust/);
  assert.equal(cli.run("check", "--trust", "make").status, 0);
  cli.write({ "~/.pi/agent/trust.json": { [cli.resolve("..")]: true } });
  assert.deepEqual([cli.run("check", "make").status, cli.run("check", "--no-trust", "make").status], [0, 3]);
  cli.write({ "~/.pi/agent/trust.json": { [cli.resolve("..")]: true, [cli.cwd]: false } });
  assert.equal(cli.run("check", "make").status, 3);
});

test("a denied skill's files are denied, as in Pi", () => {
  const skill = "---\nname: deploy\ndescription: Ships it\n---\n";
  const cli = openCli(
    { extends: "open", permission: { skill: { deploy: "deny" } } },
    { "~/.agents/skills/ship/SKILL.md": skill },
  );
  assert.equal(cli.run("check", "cat ~/.agents/skills/ship/notes.md").status, 1);
});

test("usage and config errors exit 2 and name the cause", () => {
  const cli = openCli(CONFIG, {
    "broken.json": '{\n"permission": {"*" "allow"}}',
    "orphan.json": { extends: "gone.json" },
  });
  const errors = [
    [[], /Commands:/],
    [["chek"], /Did you mean 'check'/],
    [["check"], /Give a command/],
    [["check", "git", "status"], /in quotes/],
    [["check", "--jsn", "ls"], /Did you mean '--json'/],
    [["check", "ls", "--cwd"], /--cwd needs a value/],
    [["check", "ls", "--cwd", "nowhere"], /nowhere is not a folder/],
    [["check", "ls", "--tool", "read"], /either/],
    [["check", "--tool", "read", "--input", "{path}"], /not a JSON object/],
    [["check", "--tool", "read", "--input", "[]"], /not a JSON object/],
    [["check", "--tool", "read", "--input", '{"file":".env"}'], /needs "path"/],
    [["check", "ls", "--config", "missing.json"], /missing\.json does not exist/],
    [["check", "ls", "--config", "broken.json"], /broken\.json', line 2: colon expected/],
    [["check", "ls", "--config", "orphan.json"], /Cannot extend 'gone\.json'/],
    [["check", "ls", "--config", "."], /not a regular file/],
    [["lint", "broken.json"], /line 2/],
    [["replay", "--config", "broken.json"], /line 2/],
    [["log", "--since", "01/02/2026"], /--since takes a date/],
    [["init", "strict"], /Unknown preset 'strict'/],
    [["approvals", "revoke", "1"], /no approval 1/],
  ];
  for (const [args, cause] of errors) {
    const { status, stdout, stderr } = cli.run(...args);
    assert.deepEqual([status, stdout], [2, ""], args.join(" "));
    assert.match(stderr, cause);
  }
});

test("every command has help, and its examples are accepted", () => {
  const cli = openCli(undefined, {
    "policy.jsonl": '{"id":"git/a","steps":[{"tool":"bash","input":{"command":"ls"},"expect":"allow"}]}',
    "team.jsonc": "{}",
    "proposed.jsonc": "{}",
    "payload.json": { hook_event_name: "PreToolUse", cwd: "/", tool_name: "Bash", tool_input: { command: "ls" } },
    "~/.pi/agent/sessions/--home-me-app--/": "",
    "bin/pi-permit": `#!/bin/sh\nexec "${SYSTEM_NODE}" "${CLI}" "$@"\n`,
  });
  const names = [...cli.run("--help").stdout.matchAll(/^ {2}([a-z]+) {2,}[A-Z]/gm)].map(([, name]) => name);
  assert.deepEqual(names, [
    "check",
    "test",
    "lint",
    "replay",
    "init",
    "import",
    "approvals",
    "sandbox",
    "log",
    "install",
    "uninstall",
    "doctor",
    "trust",
    "hook",
  ]);
  for (const name of names) {
    const [, examples] = cli.run(name, "--help").stdout.split("Examples:\n");
    for (const example of examples.trim().split("\n")) {
      const { status, stderr } = spawnSync("bash", ["-c", `bin/${example.trim()}`], {
        cwd: cli.cwd,
        env: cli.env,
        encoding: "utf8",
      });
      assert.ok([0, 1, 3].includes(status), `${example}: ${stderr}`);
    }
  }
});

test("no control character of a call reaches the output", () => {
  const cli = openCli(CONFIG);
  for (const args of [[], ["--json"]]) {
    const { stdout } = cli.run("check", ...args, "cat '\x1b]0;x\x07\u202e\x9b' $'\\e[2J'");
    assert.doesNotMatch(stdout, /(?!\n)[\p{Cc}\p{Cf}]/u);
    assert.match(stdout, /\\u001b/);
  }
});

test("there is colour on a terminal, unless NO_COLOR is set", {
  skip: !fs.existsSync("/usr/bin/script") && "script is not installed",
}, () => {
  const cli = openCli(CONFIG);
  const onTerminal = (variables) =>
    spawnSync("script", ["-qec", `${SYSTEM_NODE} ${CLI} check ls`, "/dev/null"], {
      cwd: cli.cwd,
      env: { ...cli.env, TERM: "xterm", ...variables },
      encoding: "utf8",
    }).stdout;
  assert.ok(onTerminal({}).startsWith("\x1b[32mallow"));
  assert.ok(onTerminal({ NO_COLOR: "1" }).startsWith("allow  ls"));
});

test("a reason quotes only rules that are written, under their own key", () => {
  const cli = openCli({ extends: "standard" }, { [PROJECT_CONFIG]: { extends: "open" } });
  const { stdout } = cli.run("check", "--trust", "make > ../a");
  assert.match(stdout, /external_directory_write "\*": ask · presets\/open/);
  assert.doesNotMatch(stdout, /bash .*standard/);
});
