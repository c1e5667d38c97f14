import fs from "node:fs";
import { test } from "node:test";
import { makeHome } from "./support/folders.mjs";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const ANYWHERE = { extends: "open", permission: { external_directory_write: { "*": "allow" } } };
const calls = (tool, paths) => paths.match(/\S+/g).map((path) => [tool, { path }]);

test("what another agent runs or takes permissions from asks, and what only instructs it does not", () => {
  const startUp = `.opencode/plugins/a.js .opencode/tool/a.ts sub/opencode.jsonc ~/.config/opencode/plugin/a.js
    .github/hooks/a.json ~/.copilot/mcp-config.json .vscode/mcp.json .cursor/hooks.json ~/.cursor/mcp.json
    .windsurf/hooks.json ~/.codeium/windsurf/mcp_config.json .clinerules/hooks/PreToolUse .roo/mcp.json
    .kiro/hooks/a.kiro.hook .kiro/settings/mcp.json .amp/plugins/a.ts ~/.config/amp/settings.json .aider.conf.yml
    ~/.config/goose/config.yaml .continue/mcpServers/a.yaml .zed/settings.json .qwen/settings.json .factory/mcp.json
    crush.json .codex/rules/a.rules ~/.codex/rules/default.rules ~/.gemini/policies/a.toml ~/.claude.json`;
  const instructions = `AGENTS.md CLAUDE.md .cursorrules .cursor/rules/a.mdc .github/copilot-instructions.md
    .github/workflows/ci.yml .clinerules/style.md .windsurf/rules/a.md .roo/rules/a.md .kiro/steering/a.md
    .kiro/specs/a/tasks.md .agents/skills/a/SKILL.md .continue/rules/a.md ~/.config/opencode/AGENTS.md
    ~/.codex/AGENTS.md .vscode/extensions.json src/hooks/a.ts src/plugins/a.js config/mcp_settings.json`;
  assertVerdicts(openGate(ANYWHERE), {
    ask: [...calls("write", startUp), "cp a.js .opencode/plugins/", "echo {} > .cursor/mcp.json"],
    allow: [...calls("read", startUp), ...calls("write", instructions), "mkdir -p .cursor/rules .github .opencode"],
  });
});

test("Pi's keys are secrets and its programs run later, in the usual folder and in a moved one", () => {
  const folders = makeHome();
  const gate = openGate(ANYWHERE, {}, { folders });
  const moved = openGate(
    undefined,
    { "~/moved/extensions/pi-permission-system/config.json": ANYWHERE },
    { folders: { ...folders, agentDir: folders.resolve("~/moved") } },
  );
  for (const [one, folder] of [
    [gate, "~/.pi/agent"],
    [moved, "~/.pi/agent"],
    [moved, "~/moved"],
  ]) {
    const inFolder = (tool, names) => calls(tool, names.replace(/\S+/g, `${folder}/$&`));
    assertVerdicts(one, {
      ask: [
        ...inFolder("read", "models.json oauth.json"),
        ...inFolder("write", "models.json bin/rg tools/fd tmp/extensions/npm/a/index.js"),
      ],
      allow: [...inFolder("read", "bin/rg"), ...inFolder("write", "AGENTS.md themes/a.json"), "cat src/models.json"],
    });
  }
  const secretsAllowed = { ...ANYWHERE, permission: { path: { "@secrets": "allow", "@runs-later": "deny" } } };
  assertVerdicts(openGate(secretsAllowed), { deny: calls("write", "~/.pi/agent/models.json ~/.pi/agent/auth.json") });
});

test("a host's files are found where a variable has moved its folder", () => {
  const folders = makeHome();
  const variables = { CODEX_HOME: folders.resolve("~/x"), CLAUDE_CONFIG_DIR: folders.resolve("~/c") };
  const files = [...calls("read", "~/x/auth.json"), ...calls("write", "~/x/rules/a.rules ~/c/hooks/a.sh")];
  assertVerdicts(openGate(ANYWHERE, {}, { folders, variables }), {
    ask: files,
    allow: calls("write", "~/x/AGENTS.md"),
  });
  assertVerdicts(openGate(ANYWHERE, {}, { folders }), { allow: files });
});

test("the backup of a template is no secret, and that of a secret is", () => {
  assertVerdicts(openGate({ extends: "standard" }), {
    allow: calls("write", ".env.example.bak .env.sample.orig .env.example~ .env.dist.~1~"),
    ask: calls("write", ".env.bak .env.local.orig"),
  });
});

test("the examples that the manual gives for each agent are in the class", () => {
  const manual = fs.readFileSync(new URL("../docs/classes.md", import.meta.url), "utf8");
  const [table] = /^\| Agent .*?\n\n/ms.exec(manual);
  const paths = table.match(/(?<=`)[^`\s,]+(?=`)/g).map((path) => path.replace(/\/$/, "/a"));
  assertVerdicts(openGate(ANYWHERE), { ask: calls("write", paths.join(" ")) });
});
