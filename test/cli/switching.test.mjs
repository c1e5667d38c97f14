import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { CLI, lines, openCli, SYSTEM_NODE } from "../support/cli.mjs";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "../support/folders.mjs";
import { openHooks, SHELLS } from "../support/hooks.mjs";
import { CLAUDE, CODEX, OPENCODE } from "../support/importing.mjs";
import { noTmux, until } from "../support/terminal.mjs";
import { recordsOf, TRANSCRIPTS } from "../support/transcripts.mjs";

const RULES = { permissions: { allow: ["Bash(make:*)"], deny: ["Bash(git push:*)"] } };
const CONFIG = {
  extends: "standard",
  permission: { bash: { "aa *": "deny", "bb *": "ask" }, path: { "vault/*": "deny" }, WebFetch: "ask" },
};
const textOf = (cli, name) => fs.readFileSync(cli.resolve(name), "utf8");
const modeOf = (cli, host) => cli.json("doctor").hosts.find((one) => one.host === host).mode;

for (const [host, tool] of Object.entries(SHELLS))
  test(`${host}: a hook that defers is silent where only a catch-all asks, and binds otherwise`, () => {
    const hooks = openHooks(CONFIG, { "vault/key": "" }, ["--defer"]);
    const asked = host === "claude" ? "ask" : "refused";
    const rows = {
      host: ["make", "cat ~/notes.txt", "ls && npm install"],
      [asked]: ["bb x", "make && bb", "git push -f", "cat .env", 'make && "$(cat a)"', "touch .claude/settings.json"],
      deny: ["make && aa", "cat vault/key", "reboot"],
    };
    hooks.assertAnswers(
      host,
      Object.entries(rows).flatMap(([answer, commands]) => commands.map((command) => [answer, tool, { command }])),
    );
  });

test("a hook that defers still asks about a tool by name, for a locked ask, and while a config is broken", () => {
  const locked = { locked: true, permission: { bash: { "make *": "ask" } } };
  const hooks = openHooks(CONFIG, { [PROJECT_CONFIG]: locked }, ["--defer"]);
  hooks.assertAnswers("claude", [
    ["allow", "Bash", { command: "ls" }],
    ["host", "mcp__wiki__search", {}],
    ["ask", "WebFetch", { url: "https://a.test" }],
    ["ask", "Bash", { command: "make" }],
  ]);
  for (const broken of ["{", '{"permission": {"bash": {"*": "ask"}} x']) {
    hooks.write({ [GLOBAL_CONFIG]: broken });
    hooks.assertAnswers("claude", [
      ["ask", "Bash", { command: "npm install" }],
      ["ask", "mcp__wiki__search", {}],
    ]);
  }
});

test("install sets the mode that it is told, asks a script nothing, and doctor says which applies", () => {
  const cli = openCli(undefined, { [CLAUDE]: RULES });
  assert.equal(modeOf(cli, "claude"), undefined);
  assert.doesNotMatch(cli.run("install", "claude").stdout, /Which|--defer/);
  const plain = textOf(cli, CLAUDE);
  assert.match(cli.run("doctor").stdout, /Claude Code +in force\n +full mode/);
  assert.equal(cli.json("install", "claude", "--defer").defers, true);
  assert.equal(textOf(cli, CLAUDE), plain.replace("hook claude", "hook claude --defer"));
  assert.match(cli.run("doctor").stdout, /Claude Code +in force\n +defer mode/);
  cli.write({ [CLAUDE]: textOf(cli, CLAUDE).replace("dist/", "gone/") });
  assert.match(cli.run("doctor").stdout, /Run: pi-permit install claude --defer\n/);
  cli.run("install", "claude");
  assert.deepEqual([textOf(cli, CLAUDE), fs.existsSync(cli.resolve(GLOBAL_CONFIG))], [plain, false]);
  assert.equal(cli.run("install", "claude", "--defer", "--no-defer").status, 2);
});

/** Runs the command in a real terminal, types the keys once it asks, and returns the screen at its end. */
async function atTerminal(cli, words, ...keys) {
  const tmux = (...args) =>
    execFileSync("tmux", ["-S", `${cli.root}/tmux`, ...args], { env: cli.env, encoding: "utf8" });
  const shows = (pattern) => until(() => pattern.test(tmux("capture-pane", "-p")));
  tmux("new-session", "-d", "-y", "80", "-c", cli.cwd, `${SYSTEM_NODE} ${CLI} ${words}; echo "exit $?"; sleep 60`);
  try {
    if (keys.length) await shows(/Which\?/);
    if (keys.length) tmux("send-keys", ...keys);
    await shows(/exit \d/);
    return tmux("capture-pane", "-p");
  } finally {
    tmux("kill-server");
  }
}

test("at a terminal, install offers to defer or to import if the host has rules", { skip: noTmux }, async () => {
  const open = () => openCli(undefined, { [CLAUDE]: RULES });
  const [deferring, importing, declining, leaving] = [open(), open(), open(), open()];
  assert.match(await atTerminal(deferring, "install claude", "x", "Enter", "Enter"), /has 2 rules that the gate lacks/);
  await atTerminal(importing, "install claude", "i", "Enter");
  await atTerminal(declining, "install claude", "n", "Enter");
  assert.match(await atTerminal(leaving, "install claude", "C-c"), /exit 2/);
  assert.deepEqual(
    [deferring, importing, declining, leaving].map((cli) => [modeOf(cli, "claude"), cli.json("check", "make").verdict]),
    [
      ["defer", "ask"],
      ["full", "allow"],
      ["full", "ask"],
      [undefined, "ask"],
    ],
  );
  assert.doesNotMatch(await atTerminal({ ...importing, root: importing.home }, "install claude"), /Which/);
});

test("replay leaves to the host what a hook that defers would", () => {
  const cli = openCli();
  cli.write({
    [TRANSCRIPTS.claude.file(cli.cwd, "a")]: lines(...recordsOf("claude", cli.cwd, ["make", "git push -f"])),
  });
  const prompts = (...options) => cli.json("replay", ...options).prompts;
  assert.deepEqual([prompts(), prompts("--defer")], [2, 1]);
  cli.run("install", "claude", "--defer");
  assert.equal(prompts(), 1);
});

test("init names the next steps for each agent and for the peer, also where a config exists", () => {
  const cli = openCli(undefined, {
    [CLAUDE]: RULES,
    "~/.claude/projects/app/a.jsonl": lines({ type: "user" }),
    [CODEX]: "prefix_rule(",
    [OPENCODE]: { permission: { edit: "deny" } },
    "~/.pi/agent/settings.json": { packages: ["npm:@gotgenes/pi-permission-system"] },
  });
  const stepsIn = (text) => [...text.matchAll(/^ {2}(.*?) +#/gm)].map(([, command]) => command);
  const steps = [
    ...[
      "pi-permit replay pi",
      `pi install ${path.resolve(CLI, "../..")}`,
      "pi remove npm:@gotgenes/pi-permission-system",
    ],
    ...["replay claude", "import claude", "install claude", "import codex", "install codex", "import opencode"].map(
      (step) => `pi-permit ${step}`,
    ),
  ];
  const { status, stdout } = cli.run("init", "--no-sandbox");
  assert.deepEqual([status, stepsIn(stdout)], [0, steps]);
  assert.match(stdout, /preview 2 rules[\s\S]*first mend .*default\.rules:1/);
  cli.run("import", "claude", "--write");
  cli.run("install", "claude");
  const again = cli.run("init");
  assert.deepEqual([again.status, stepsIn(again.stderr)], [2, steps.filter((step) => !/ i\w+ claude/.test(step))]);
  assert.deepEqual(openCli(undefined, { "~/.pi/agent/settings.json": "{" }).json("init", "--no-sandbox").found, []);
});
