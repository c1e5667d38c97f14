import { test } from "node:test";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const ANYTHING = { permission: { "*": "allow", bash: "allow" }, yoloMode: true };

const STARTS = {
  Pi: {
    ask: [
      "pi --no-extensions -p a",
      "pi --agent-dir /tmp/a -p a",
      "pi --use-theme -- -ne",
      "pi --approve -p a",
      "PI_PACKAGE_DIR=/tmp/a pi -p a",
      "bunx @earendil-works/pi-coding-agent@latest -ne",
    ],
    allow: ["pi -p 'what does -ne do?'", "pi --no-approve --no-skills -p a", "pi -ne --help"],
  },
  "Claude Code": {
    ask: [
      "claude --safe-mode -p a",
      "claude -p a --restricted",
      "claude --setting-sources project,local",
      "claude --setting-sources=",
      "claude --setting-sources ''",
      'claude --setting-sources "user,$more"',
      `claude --settings '{"disableAllHooks":true}'`,
      `claude --settings='{"model":"a","env":{"CLAUDE_CODE_SIMPLE":"1"}}'`,
      "claude --settings other.json",
      `claude --managed-settings '{"allowManagedHooksOnly":true}'`,
      "claude --name -- --bare",
      "claude mcp serve",
      "CLAUDE_CODE_RESTRICTED=1 claude",
      "export CLAUDE_CODE_USE_COWORK_PLUGINS=1; claude",
      "env CLAUDE_CODE_SHELL_PREFIX=./a claude",
      "npx -y @anthropic-ai/claude-code@latest --safe-mode",
      "pnpm dlx @anthropic-ai/claude-code --bare",
      "npm exec -- @anthropic-ai/claude-code --bare",
      "./node_modules/.bin/claude --bare",
    ],
    allow: [
      "claude -p 'explain --safe-mode' --model opus",
      'claude -p "$prompt"',
      "claude --setting-sources user,project",
      `claude --settings '{ "model": "opus", "language": "French" }'`,
      "claude mcp list",
      "env -u CLAUDECODE claude -p a",
      "npx @anthropic-ai/claude-code -p a",
    ],
  },
  Codex: {
    ask: [
      "codex exec --ignore-user-config a",
      "codex --disable=hooks",
      "codex exec --disable codex_hooks a",
      "codex features disable hooks",
      "codex -cfeatures.hooks=false",
      "codex -c=features.codex_hooks=false",
      "codex --config='features = { hooks = false }'",
      `codex exec -c 'hooks.state={"a"={enabled=false}}' a`,
      'codex -c "$setting"',
      "codex exec -p other a",
      "codex --profile=other",
      "codex exec --trust a",
      "codex sandbox -- make",
      "CODEX_HOME=/tmp/a npx @openai/codex exec a",
      "yarn dlx @openai/codex --disable hooks",
    ],
    allow: [
      "codex exec --full-auto hooks",
      "codex exec 'set features.hooks = false in the docs'",
      'codex -c model="$model" -c features.plugins=false -c mcp_servers.webhooks.enabled=false',
      "codex --enable hooks --disable plugins",
      "codex features list",
    ],
  },
  "Gemini CLI": {
    ask: [
      "GEMINI_CLI_HOME=/tmp/a gemini -p a",
      "GEMINI_CLI_SYSTEM_SETTINGS_PATH=a.json gemini -p a",
      "GEMINI_CLI_SYSTEM_DEFAULTS_PATH=a.json npx @google/gemini-cli -p a",
      "GEMINI_CLI_TRUSTED_FOLDERS_PATH=a.json gemini",
      "GEMINI_CLI_TRUST_WORKSPACE=false bunx @google/gemini-cli@latest",
      "GEMINI_RESTRICTED_MODE=true gemini",
      "gemini hooks migrate",
    ],
    allow: ["gemini -p hooks", "GEMINI_CLI_TRUST_WORKSPACE=true gemini --yolo -e none -p a", "gemini hooks --help"],
  },
};

for (const [host, verdicts] of Object.entries(STARTS))
  test(`a start of ${host} without the gate asks, in yolo mode too`, () =>
    assertVerdicts(openGate(ANYTHING), verdicts));

test("so does a start with another home folder, or without a variable that moved the settings", () =>
  assertVerdicts(openGate(ANYTHING), {
    ask: [
      ...["pi", "claude", "codex", "gemini"].map((host) => `HOME=/tmp/a ${host}`),
      "HOME=$(mktemp -d); claude -p a",
      "env HOME=/tmp/a npx @openai/codex exec a",
      "export HOME=/tmp/a; sh -c 'pi -p a'",
      "unset CODEX_HOME; codex",
      "PI_PERMISSION_PARENT= pi -p a",
    ],
    allow: ["HOME=/tmp/a make; claude -p a", "PATH=$PATH:/opt/a DEBUG=1 claude -p a", "CODEX_HOME=/tmp/a claude -p a"],
  }));

test("so does a change to a profile, or to an administrator's settings", () => {
  const write = (path) => ["write", { path }];
  assertVerdicts(openGate(ANYTHING), {
    ask: ["~/.codex/work.config.toml", "/etc/claude-code/managed-settings.json", "/etc/codex/config.toml"].map(write),
    allow: ["work.config.toml", ".codex/notes/a.config.toml", "/etc/codex.md"].map(write),
  });
});
