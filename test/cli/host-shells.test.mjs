import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate } from "../../src/engine/evaluate.ts";
import { claudeShell } from "../../src/hosts/claude/shell.ts";
import { openGate } from "../support/gate.mjs";
import { openHooks } from "../support/hooks.mjs";

const CONFIG = { extends: "standard", permission: { bash: { "forbidden *": "deny" }, path: { "*.key": "deny" } } };
const FILES = { "src/a.ts": "", "src/deep/b.key": "", "vault/c.key": "", "vault/d.txt": "" };

/** Asserts the verdicts of lines that a host runs in the given way. */
function assertVerdicts(shell, lists) {
  const { gate } = openGate(CONFIG, FILES);
  const wrong = Object.entries(lists).flatMap(([wanted, commands]) =>
    commands.flatMap((command) => {
      const { verdict } = evaluate({ call: { name: "bash", input: { command }, shell } }, gate.context({}));
      return verdict === wanted ? [] : `${command}: ${verdict}, not ${wanted}`;
    }),
  );
  assert.deepEqual(wrong, []);
}

const EVERYDAY = [
  "git log --oneline HEAD~3..HEAD^ | head -5",
  "git log @{u}..HEAD stash@{1}",
  "grep -rn 'a$' src --include=*.ts 2>/dev/null || echo ===",
  'cd src && for f in *.ts; do echo "== ${f%.ts}: $(wc -l < "$f")"; done',
  "find src -name '*.ts' | while IFS= read -r f; do head -1 \"$f\"; done",
  "find src -name '*.ts' -exec wc -l {} +",
  "mkdir -p out/{a,b} && cat > out/a/x.txt <<'EOF'\n$=x $x:h\nEOF",
  'set -euo pipefail; export A=1; [ "$A" == 1 ] && printf "%s %d\\n" a 2',
  '[[ -f src/a.ts && -d src || -e a ]] && echo "${A:-none} $((1 + 2))"',
  'ls | tail -1; echo "exit ${PIPESTATUS[0]} $?"',
  "ls src/**/*.ts ~/work/app; command -v node; diff <(ls src) <(ls vault)",
  "bash -c 'a=(x y); echo ${a[0]}'",
];

for (const dialect of ["zsh", "any"])
  test(`everyday lines are allowed, and bash's denies hold, in the dialect ${dialect}`, () =>
    assertVerdicts(
      { dialect, embeddedSearch: true },
      {
        allow: EVERYDAY,
        ask: ["a=(x y); echo ${a[1]}", "echo a >! b", "=ls", "x='a b'; ls $x", "cd a b", "path=src; ls"],
        deny: ["a=(ls forbidden); ${a[1]}", "echo $=x; cat vault/c.key", "cat **/b.key"],
      },
    ));

test("Claude Code's grep reads the files in a folder without -r, and its find takes folders anywhere", () => {
  const reaching = ["grep x vault", "grep x *", "grep -lP x vault", "cd src; ls | grep -2 x", "grep -3 x src"];
  const unexcluded = "grep -r --exclude='*.key' --exclude='!c.*' x vault";
  const unsure = ["grep --label a x src/a.ts", "pwd() { npm publish; }"];
  assertVerdicts({}, { allow: [...reaching, ...unsure] });
  assertVerdicts(
    { embeddedSearch: true },
    {
      deny: [...reaching, unexcluded],
      ask: [...unsure, "find src -rm", "find src -name x ../other"],
      allow: [
        "grep x src",
        "grep x .",
        "grep -l x vault",
        "grep --include='*.txt' x vault",
        "grep --exclude='*.key' x vault",
        "ls | grep -A2 x",
        "command grep x vault",
        "sh -c 'grep x vault'",
        "find -L src -maxdepth 2 \\( -name a -o -type d \\) -print",
      ],
    },
  );
});

test("Claude Code's shell is bash only if its variables say so", () => {
  const rows = [
    ["bash", { SHELL: "/bin/bash" }],
    ["bash", { SHELL: "/bin/zsh", CLAUDE_CODE_SHELL: "/bin/bash" }],
    ["bash", { SHELL: "/bin/bash", CLAUDE_CODE_SHELL: "/bin/dash" }],
    ["zsh", {}],
    ["zsh", { SHELL: "/usr/bin/fish" }],
    ["zsh", { SHELL: "/bin/bash", CLAUDE_CODE_SHELL: "zsh" }],
    ["zsh", { SHELL: "/bin/zsh", CLAUDE_CODE_SHELL: "/missing/bash" }],
  ];
  assert.deepEqual(
    rows.map(([, variables]) => [claudeShell(variables).dialect, variables]),
    rows,
  );
});

test("a line that zsh reads differently asks if a rule might restrict it, and is otherwise left to Claude Code", () => {
  const answer = (config, SHELL, command) => {
    const hooks = openHooks(config);
    const payload = { hook_event_name: "PreToolUse", cwd: hooks.cwd, tool_name: "Bash", tool_input: { command } };
    return hooks.send("claude", payload, { SHELL }).verdict;
  };
  const everything = { permission: { "*": "allow" } };
  assert.deepEqual(
    [
      answer(CONFIG, "/bin/bash", "echo =x"),
      answer(CONFIG, "/bin/zsh", "echo =x"),
      answer({ ...CONFIG, yoloMode: true }, "/bin/zsh", "echo =x"),
      answer(everything, "/bin/zsh", "echo =x"),
      answer(everything, "/bin/zsh", "echo x"),
    ],
    ["allow", "ask", "ask", "host", "allow"],
  );
});

test("Codex's line is read in the shell that it names, and otherwise in all that the model can choose", () => {
  const command = "((forbidden))";
  openHooks(CONFIG).assertAnswers("codex", [
    ["refused", "Bash", { command }],
    ["refused", "Bash", { command: "echo =x" }],
    ["refused", "Bash", { command, shell: "/bin/sh" }],
    ["host", "Bash", { command, shell: "/bin/bash" }],
    ["host", "Bash", { command: "echo =x", shell: "sh" }],
    ["refused", "Bash", { command: "ls", shell: "pwsh" }],
    ["deny", "Bash", { command: "forbidden", shell: "fish" }],
    ["host", "Bash", { command: `bash -c '${command}'` }],
  ]);
});

test("the glob of a host's search tool counts from the searched folder", () => {
  const hooks = openHooks(CONFIG, FILES);
  hooks.assertAnswers("claude", [
    ["deny", "Grep", { pattern: "x", path: "src", glob: "deep/*" }],
    ["deny", "Grep", { pattern: "x", path: "src", glob: "!src/deep/*" }],
    ["allow", "Grep", { pattern: "x", path: "src", glob: "!deep/*" }],
  ]);
  hooks.assertAnswers("gemini", [
    ["deny", "grep_search", { pattern: "x", dir_path: "src", include_pattern: "deep/*" }],
    ["deny", "grep_search", { pattern: "x", dir_path: "src", include_pattern: "src/deep/*" }],
    ["host", "grep_search", { pattern: "x", include_pattern: "src/**/*.{ts,js}" }],
  ]);
});
