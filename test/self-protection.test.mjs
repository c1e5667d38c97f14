import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { GLOBAL_CONFIG, makeHome, PROJECT_CONFIG } from "./support/folders.mjs";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const ANYTHING = { permission: { "*": "allow", bash: "allow" }, yoloMode: true };
const write = (path) => ["write", { path }];

test("a write that lands on one of the gate's files asks, in yolo mode too", () => {
  const files = { "~/team.json": {}, settings: { symlink: ".pi/settings.json" }, "template/.pi/settings.json": {} };
  assertVerdicts(openGate({ ...ANYTHING, extends: "~/team.json" }, files), {
    ask: [
      ...[GLOBAL_CONFIG, PROJECT_CONFIG, "~/team.json", "settings", ".PI/Settings.json", "sub/.pi/agents/a.md"].map(
        write,
      ),
      ...[
        "extensions/pi-permission-system/approvals.json",
        "extensions/pi-permission-system/logs/a",
        "trust.json",
        "sessions/a/b.jsonl",
        "agents/a.md",
      ].map((name) => write(`~/.pi/agent/${name}`)),
      ...[".claude/settings.local.json", "~/.codex/hooks.json", ".gemini/settings.json"].map(write),
      `sed -i s/a/b/ ${GLOBAL_CONFIG}`,
      "cd ~/.pi/agent && echo {} > settings.json",
      'tee "$DIR/.pi/settings.json"',
      "cp -r template/. .",
      "ln -s template/.pi .pi",
      `ln ${GLOBAL_CONFIG} a`,
      `my-editor ${GLOBAL_CONFIG}`,
      "find ~/.pi -name '*.json' -exec sed -i d {} +",
      `node -e 'fs.writeFileSync(".pi/settings.json", "")'`,
      "pi remove npm:pi-permission-system",
      "pi -ne -p hello",
      "PI_CODING_AGENT_DIR=/tmp/a pi -p hello",
      "npx @earendil-works/pi-coding-agent config",
      "tar xf a.tar -C ~/.pi/agent",
      "git clone a .pi",
      "chmod 0 ~/.pi/agent",
      "mv template sub/.pi",
      "rm -r template/.pi",
      "npm rm -g pi-permission-system",
    ],
    allow: [
      ["read", { path: GLOBAL_CONFIG }],
      `cat ${GLOBAL_CONFIG}`,
      `cp ${GLOBAL_CONFIG} copy.json`,
      "grep -r a ~/.pi",
      write("settings.json"),
      write(".pi/prompts/a.md"),
      write("~/.pi/agent/themes/a.json"),
      "mkdir -p .pi/skills",
      'echo a > "$FILE"',
      "my-tool .",
      "tar xf a.tar",
      "tar xf a.tar -C ~",
      "pi install --help",
      "my-tool ~/.pi",
      "rm settings",
      "npm rm left-pad",
      "pi -p hello",
    ],
  });
});

test("so does moving or deleting a folder that holds one", () => {
  assertVerdicts(openGate(ANYTHING, { ".pi/settings.json": {}, "src/a": "" }), {
    ask: [
      "rm -rf .pi",
      "mv .pi old",
      "rm -rf ../app",
      "rm -rf ~/.pi",
      "mv ~/.pi/agent/extensions /tmp",
      "rm -rf .[a-z]*",
      "find . -type f -delete",
    ],
    allow: ["rm -rf src", "rm -rf *", "rm -rf .claude", "find . -name '*.o' -delete", "cp -r .pi /tmp/copy"],
  });
});

test("the real file behind a linked config is guarded", () => {
  const folders = makeHome({
    "dotfiles/pi.json": ANYTHING,
    [GLOBAL_CONFIG]: { symlink: "~/work/app/dotfiles/pi.json" },
  });
  assertVerdicts(openGate(undefined, {}, { folders }), { ask: [write("dotfiles/pi.json"), "rm -r dotfiles"] });
});

test("git may put tracked ones back, and not clean untracked ones away", () => {
  const gate = openGate(ANYTHING, { ".claude/settings.json": {} });
  execFileSync("sh", ["-c", "git init -q && git add ."], { cwd: gate.cwd });
  assertVerdicts(gate, {
    allow: ["git restore .", "git clean -fdx"],
    ask: ["git checkout main -- .claude/settings.json", "git restore -s main .claude"],
  });
  gate.write({ ".pi/settings.json": {} });
  assertVerdicts(gate, { ask: ["git clean -fd", "git stash -u"] });
});

test("nothing can be remembered, no earlier approval counts, and a deny still denies", async () => {
  const gate = openGate({ permission: { write: "ask", path: { "*/trust.json": "deny" } } });
  await gate.review(...write("README.md"), async ({ offers }) => ({ kind: "remember", offer: offers[0] }));
  const asked = [];
  await gate.review(...write(".pi/settings.json"), async (question) => asked.push(question) && { kind: "once" });
  assert.deepEqual(asked[0].offers, []);
  assert.match(asked[0].message, /a person must approve it each time/);
  assertVerdicts(gate, {
    allow: [write(".pi/a.md")],
    ask: [write(".pi/settings.json")],
    deny: [write("~/.pi/agent/trust.json")],
  });
});

test("the compiled copies that Pi loads the gate from count as its code", () => {
  const cached = ["jiti/extension.mjs", "node-compile-cache/a"].map((name) => write(path.join(os.tmpdir(), name)));
  assertVerdicts(openGate({ extends: "standard" }), { ask: cached, allow: [write(path.join(os.tmpdir(), "a"))] });
});
