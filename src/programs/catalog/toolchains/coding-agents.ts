import { firstOperandIs } from "../../helpers/entries.ts";
import { mayRead, packageSpec } from "../../helpers/roles.ts";
import type { Program, ProgramActions } from "../../spec.ts";

/** A prompt is text, and `@file` attaches a file to it. */
function promptOrFile(word: string, actions: ProgramActions): void {
  if (word.startsWith("@")) actions.file("read", word.slice(1));
}

function reconfiguresGate(_: string, actions: ProgramActions): void {
  actions.reconfigures = true;
}

/**
 * Coding agents. A prompt can ask for anything, so an approval covers no other. Even to print its version,
 * one may write its settings or update itself.
 */
export const codingAgents: Program[] = [
  {
    names: "pi",
    flags: `-p|--print -c|--continue -r|--resume --no-session -nt|--no-tools -ne|--no-extensions -ns|--no-skills
      -np|--no-prompt-templates -nc|--no-context-files -l|--local --offline --verbose -v|--version -h|--help`,
    values: `--provider --model --models --api-key --mode --thinking -t|--tools -xt|--exclude-tools --list-models? --session-id
      -n|--name --tui-mode`,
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
    variables: { PI_CODING_AGENT_DIR: reconfiguresGate, PI_PERMISSION_PARENT: reconfiguresGate },
    variants: [
      { when: ({ operands }) => operands[0] === "install", rest: packageSpec },
      // Each of these changes Pi's settings, or starts an agent that has no gate.
      { when: firstOperandIs(/^(?:install|remove|uninstall|config)$/), reconfigures: true },
      { when: (args) => args.has("-ne --agent-dir"), reconfigures: true },
      { when: "--help", reconfigures: false },
      { when: "--export", rest: "write" },
    ],
    examples: {
      "pi -p --model a/b @a.txt '/usr/ is slow'": "network, read a.txt",
      "pi install ../other": "network, reconfigures, read ../other",
    },
  },
  {
    names: "pi-permit pi-permission-system",
    flags: "--json --trust --no-trust --project --all --dry-run --revoke -h|--help -v|--version",
    values: "--agent --host --tool --input --only --since --result --grep -n|--limit",
    options: { "--cwd": "list", "--config": mayRead },
    rest: mayRead,
    task: 1,
    variants: [
      { when: ({ operands: [verb] }) => verb === "check", rest: "text" },
      { when: firstOperandIs(/^(?:check|lint)$/), readOnly: true },
      {
        when: ({ operands: [verb, next] }) =>
          /^(?:init|install|uninstall|trust)$/.test(verb ?? "") || (verb === "approvals" && next === "revoke"),
        reconfigures: true,
      },
      { when: "--help", reconfigures: false },
    ],
    examples: {
      "pi-permit check 'rm /etc/hosts'": "read-only",
      "pi-permit lint a.txt": "read-only, guess a.txt",
      "pi-permit --json init open": "reconfigures",
      "pi-permit uninstall claude": "reconfigures",
      "pi-permit approvals revoke all": "reconfigures",
    },
  },
  {
    names: "claude",
    flags: "-p|--print -c|--continue --verbose --dangerously-skip-permissions --bare -v|--version -h|--help",
    values: `--model --fallback-model --output-format --input-format --permission-mode --max-turns --session-id --agent
      --allowedTools|--allowed-tools --disallowedTools|--disallowed-tools --tools --system-prompt --append-system-prompt
      -r|--resume? -d|--debug?`,
    options: {
      "--settings --mcp-config --plugin-dir": mayRead,
      "--system-prompt-file --append-system-prompt-file": "read",
      "--add-dir": "edit",
    },
    rest: "text",
    task: "exact",
    network: true,
    variables: {
      CLAUDE_CONFIG_DIR: reconfiguresGate,
      CLAUDE_CODE_SIMPLE: reconfiguresGate,
      CLAUDE_CODE_SAFE_MODE: reconfiguresGate,
    },
    variants: [{ when: "--bare", reconfigures: true }],
    examples: {
      "claude -p /usr/bin --add-dir ../other": "network, edit ../other",
      "claude --bare": "network, reconfigures",
    },
  },
  {
    names: "codex",
    flags: "--full-auto --json --search --oss --skip-git-repo-check -V|--version -h|--help",
    values: "-m|--model -p|--profile -s|--sandbox -a|--ask-for-approval -c|--config --color --enable --disable",
    options: {
      "-C|--cd": "folder",
      "-i|--image --output-schema": "read",
      "-o|--output-last-message": "write",
      "--add-dir": "edit",
    },
    rest: "text",
    task: "exact",
    network: true,
    variables: { CODEX_HOME: reconfiguresGate },
    variants: [
      {
        when: ({ words }) => words.some((word) => /^(?:--disable=)?hooks$|features\.hooks\s*=/.test(word)),
        reconfigures: true,
      },
    ],
    examples: {
      "codex exec --full-auto -o out.txt /usr/bin": "network, write out.txt",
      "codex --disable hooks": "network, reconfigures",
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
