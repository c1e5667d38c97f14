import { isKnown } from "../../../effects/placeholders.ts";
import { firstOperandIs } from "../../helpers/entries.ts";
import { mayRead, packageSpec } from "../../helpers/roles.ts";
import type { Arguments, Program, ProgramActions, ValueRole } from "../../spec.ts";

/** A prompt is text, and `@file` attaches a file to it. */
function promptOrFile(word: string, actions: ProgramActions): void {
  if (word.startsWith("@")) actions.file("read", word.slice(1));
}

const reconfiguresIf =
  (test: (value: string) => boolean): ValueRole =>
  (value, actions) => {
    if (test(value)) actions.reconfigures = true;
  };

/** It looks at every word, because an option that we do not know may take `--` or another option as its value. */
const hasWord =
  (options: string) =>
  ({ words }: Arguments): boolean =>
    words.some((word) => options.split(" ").includes(word.split("=", 1)[0] ?? ""));

/** Inline settings of Claude Code that only choose how the model answers. Others can switch hooks off. */
const ONLY_PREFERENCES =
  /^\s*\{(?:\s*"(?:model|effortLevel|outputStyle|language|theme)"\s*:\s*"[^"\\]*"\s*(?:,|(?=\})))*\s*\}\s*$/;

/** Codex's keys that concern hooks, or that bring in other settings. A table such as `features` may hold any key. */
const HOOK_KEY = /^(?:features(?:\.\w*hooks)?$|(?:\w*hooks\w*|profiles?|projects)(?:\.|$))/;

function overridesHooks(setting: string): boolean {
  const key = (setting.replace(/^=/, "").split("=", 1)[0] ?? "").replace(/[\s"']/g, "");
  return !isKnown(key) || HOOK_KEY.test(key);
}

const mayBeHooks = (feature = ""): boolean => !isKnown(feature) || feature.endsWith("hooks");

/**
 * Coding agents. A prompt can ask for anything, so an approval covers no other. Even to print its version,
 * one may write its settings or update itself.
 */
export const codingAgents: Program[] = [
  {
    names: "pi",
    help: "keeps-state",
    flags: `-p|--print -c|--continue -r|--resume --no-session -nt|--no-tools -ne|--no-extensions -ns|--no-skills
      -np|--no-prompt-templates -nc|--no-context-files -l|--local -a|--approve -na|--no-approve --offline --verbose -v|--version -h|--help`,
    values: `--provider --model --models --api-key --mode --thinking -t|--tools -xt|--exclude-tools --list-models? --session-id
      -n|--name --tui-mode --permit --refusal-exit-code`,
    options: {
      "-e|--extension": packageSpec,
      "--skill --prompt-template --theme --export": "read",
      "--system-prompt --append-system-prompt --fork": mayRead,
      "--session": "guess",
      "--session-dir --agent-dir": "write",
    },
    rest: promptOrFile,
    task: "exact",
    network: true,
    gateVariables: "HOME PI_CODING_AGENT_DIR PI_PACKAGE_DIR PI_PERMISSION_PARENT",
    variants: [
      { when: ({ operands }) => operands[0] === "install", rest: packageSpec },
      // Each of these changes Pi's settings, starts an agent with no gate or other rules, or lets the project remove it.
      { when: firstOperandIs(/^(?:install|remove|uninstall|config)$/), reconfigures: true },
      { when: hasWord("-ne --no-extensions --agent-dir -a --approve --permit"), reconfigures: true },
      { when: "--help", reconfigures: false },
      { when: "--export", rest: "write" },
    ],
    examples: {
      "pi -p --model a/b @a.txt '/usr/ is slow'": "network, read a.txt",
      "pi --permit=open -p go": "network, reconfigures",
      "pi install ../other": "network, reconfigures, read ../other",
    },
  },
  {
    names: "pi-permit pi-permission-system",
    needs: "gate-files",
    flags: `--json --trust --no-trust --user --project --all --dry-run --revoke --sandbox --no-sandbox --summary --write
      --defer --no-defer -h|--help -v|--version`,
    values: "--agent --host --tool --input --only --since --until --session --result --grep -n|--limit",
    options: { "--cwd": "list", "--config --permit": mayRead },
    rest: mayRead,
    task: 1,
    variants: [
      { when: ({ operands: [verb] }) => verb === "check", rest: "text" },
      { when: firstOperandIs(/^(?:check|lint)$/), readOnly: true },
      {
        when: ({ operands: [verb, next = "list"], words }) =>
          /^(?:init|install|uninstall|trust)$/.test(verb ?? "") ||
          (verb === "import" && words.some((word) => word === "--write" || !isKnown(word))) ||
          (verb === "approvals" && next === "revoke") ||
          (verb === "sandbox" && next !== "list"),
        reconfigures: true,
      },
      { when: "--help", reconfigures: false },
    ],
    examples: {
      "pi-permit check 'rm /etc/hosts'": "read-only",
      "pi-permit lint a.txt": "read-only, guess a.txt",
      "pi-permit --json init open": "reconfigures",
      "pi-permit uninstall claude": "reconfigures",
      "pi-permit import claude --write": "reconfigures",
      "pi-permit approvals revoke all": "reconfigures",
      "pi-permit sandbox keep all": "reconfigures",
    },
  },
  {
    names: "claude claude-code",
    help: "keeps-state",
    flags: `-p|--print -c|--continue --verbose --dangerously-skip-permissions --bare --safe-mode --restricted
      -v|--version -h|--help`,
    values: `--model --fallback-model --output-format --input-format --permission-mode --max-turns --session-id --agent
      --allowedTools|--allowed-tools --disallowedTools|--disallowed-tools --tools --system-prompt --append-system-prompt
      -r|--resume? -d|--debug?`,
    options: {
      "--settings --mcp-config --plugin-dir": mayRead,
      // The hook is in the user's settings.
      "--setting-sources": reconfiguresIf((sources) => !isKnown(sources) || !sources.split(",").includes("user")),
      "--system-prompt-file --append-system-prompt-file": "read",
      "--add-dir": "edit",
    },
    rest: "text",
    task: "exact",
    network: true,
    gateVariables: `HOME CLAUDE_CONFIG_DIR CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE CLAUDE_CODE_RESTRICTED
      CLAUDE_CODE_USE_COWORK_PLUGINS CLAUDE_CODE_SHELL_PREFIX`,
    variants: [
      { when: hasWord("--bare --safe-mode --restricted --managed-settings"), reconfigures: true },
      {
        when: (args) => args.values("--settings").some((text) => !isKnown(text) || !ONLY_PREFERENCES.test(text)),
        reconfigures: true,
      },
      { when: ({ operands: [group, verb] }) => group === "mcp" && verb === "serve", reconfigures: true },
    ],
    examples: {
      "claude -p /usr/bin --add-dir ../other": "network, edit ../other",
      "claude --bare": "network, reconfigures",
    },
  },
  {
    names: "codex",
    help: "keeps-state",
    flags: "--full-auto --json --search --oss --skip-git-repo-check -V|--version -h|--help",
    values: "-m|--model -p|--profile -s|--sandbox -a|--ask-for-approval --color --enable",
    options: {
      "-c|--config": reconfiguresIf(overridesHooks),
      "--disable": reconfiguresIf(mayBeHooks),
      "-C|--cd": "folder",
      "-i|--image --output-schema": "read",
      "-o|--output-last-message": "write",
      "--add-dir": "edit",
    },
    rest: "text",
    task: "exact",
    network: true,
    gateVariables: "HOME CODEX_HOME",
    variants: [
      // The user's config holds the trust in the hook, and a trusted project's can switch hooks off.
      { when: hasWord("--ignore-user-config --trust"), reconfigures: true },
      // A profile is a settings file, which may switch hooks off.
      { when: "--profile", reconfigures: true },
      {
        when: ({ operands: [group, verb, name] }) => group === "features" && verb === "disable" && mayBeHooks(name),
        reconfigures: true,
      },
      // These run the commands that they are given, and no hook.
      { when: firstOperandIs(/^(?:sandbox|exec-server)$/), reconfigures: true },
    ],
    examples: {
      "codex exec --full-auto -o out.txt /usr/bin": "network, write out.txt",
      "codex --disable hooks": "network, reconfigures",
    },
  },
  {
    names: "gemini gemini-cli",
    help: "keeps-state",
    flags: "-y|--yolo -s|--sandbox -d|--debug --skip-trust -v|--version -h|--help",
    values: "-m|--model -o|--output-format --approval-mode --session-id",
    options: { "-p|--prompt -i|--prompt-interactive": promptOrFile },
    task: "exact",
    network: true,
    gateVariables: `HOME GEMINI_CLI_HOME GEMINI_CLI_SYSTEM_SETTINGS_PATH GEMINI_CLI_SYSTEM_DEFAULTS_PATH
      GEMINI_CLI_TRUSTED_FOLDERS_PATH GEMINI_RESTRICTED_MODE`,
    // It runs no hook in a folder that it does not trust.
    variables: { GEMINI_CLI_TRUST_WORKSPACE: reconfiguresIf((value) => value !== "true") },
    variants: [
      { when: firstOperandIs(/^hooks?$/), reconfigures: true },
      { when: "--help", reconfigures: false },
    ],
    examples: {
      "gemini -m a -p @a.txt": "network, read a.txt",
      "gemini hooks migrate": "network, reconfigures",
    },
  },
  {
    names: "apply_patch applypatch",
    rest: "text",
    edits: true,
    also: ({ operands: [text] }, actions) =>
      actions.applyPatch({ sources: [], strip: 0, access: "edit", applyPatchFormat: { text } }),
    examples: { "apply_patch '*** Delete File: a.txt'": "edits, delete a.txt" },
  },
];
