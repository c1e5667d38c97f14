// The real programs behind the installed hook. It needs the npm registry, so `npm test` leaves it out.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { noTmux, until } from "../support/terminal.mjs";
import { patch } from "../support/transcripts.mjs";
import { MCP_SERVER, openHost, SETTINGS, SHELL, VERSIONS } from "./programs.mjs";

const CONFIG = {
  extends: "standard",
  permission: {
    bash: { "touch denied*": "deny", "touch asked*": "ask" },
    path: { "vault/*": "deny" },
    mcp: { "*": "allow", "my-notes:*": "deny" },
  },
};
const FILES = { "sub/a.txt": "old\n", "vault/key.txt": "SECRET\n", "~/notes.txt": "OUTSIDE\n" };
const noZsh = !fs.existsSync("/usr/bin/zsh") && "zsh is not installed";
const made = ({ cwd }) => fs.readdirSync(cwd).filter((name) => /^(?:allowed|asked|denied)/.test(name));
const stateOf = async (host, name) =>
  JSON.parse((await host.permit("doctor", "--json")).stdout).hosts.find((one) => one.host === name);

async function gated(name) {
  const host = openHost(name, CONFIG, FILES);
  assert.equal((await host.permit("install", name)).status, 0);
  await host.trust();
  return host;
}

for (const name of Object.keys(SHELL)) {
  test(`${name}: an allowed command runs; a denied one does not, nor one that nobody can be asked about`, async (t) => {
    t.diagnostic(
      Object.entries(VERSIONS)
        .find(([one]) => one.includes(name))
        .join(" "),
    );
    const host = await gated(name);
    assert.deepEqual((await stateOf(host, name)).problems, []);
    const commands = ["touch allowed", 'f=denied; sh -c "touch $f"', "touch asked"];
    const { status, results } = await host.play(commands.map((command) => SHELL[name](command)));
    assert.deepEqual([status, made(host)], [0, ["allowed"]]);
    assert.match(results[1], /not permitted to run/);
    assert.match(results[2], /The user can allow it with the rule/);
    const { entries } = JSON.parse((await host.permit("log", "--json")).stdout);
    assert.deepEqual(
      entries.map((entry) => entry.host),
      [name, name],
    );
  });

  test(`${name}: a hook that cannot start blocks, and an uninstalled one does not`, async () => {
    const host = openHost(name, CONFIG);
    await host.permit("install", name);
    host.write({ [SETTINGS[name]]: fs.readFileSync(host.resolve(SETTINGS[name]), "utf8").replace("dist/", "gone/") });
    await host.trust();
    const lenient = name === "claude" ? ["--allowedTools", "Bash"] : [];
    await host.play([SHELL[name]("touch allowed")], ...lenient);
    assert.deepEqual([made(host), (await stateOf(host, name)).inForce], [[], false]);
    await host.permit("uninstall", name);
    await host.play([SHELL[name]("touch denied")], ...lenient);
    assert.deepEqual(made(host), ["denied"]);
  });
}

for (const name of Object.keys(SHELL))
  test(`${name}: doctor agrees with it on settings that have a flaw`, async () => {
    const host = await gated(name);
    const text = fs.readFileSync(host.resolve(SETTINGS[name]), "utf8");
    const [said, seen] = [[], []];
    const mistakes = ['"cleanupPeriodDays": "30"', '"permissions": { "allow": ["Bad("] }'];
    const mistaken = name === "claude" ? mistakes.map((entry) => text.replace("{", `{${entry},`)) : [];
    for (const variant of [...mistaken, `// a\n${text}`, text.replace(/\s*\}\s*$/, ",}"), `\uFEFF${text}`]) {
      host.write({ [SETTINGS[name]]: variant });
      said.push((await stateOf(host, name)).inForce);
      seen.push(/not permitted to run/.test((await host.play([SHELL[name]("touch denied")])).results[0]));
    }
    assert.deepEqual(said, seen);
  });

async function assertRefused(host, allowed, refused, ...args) {
  const { results } = await host.play([...allowed, ...refused], ...args);
  assert.deepEqual(
    results.map((result) => result.includes("[pi-permission-system]")),
    [...allowed.map(() => false), ...refused.map(() => true)],
    results.join("\n"),
  );
  assert.doesNotMatch(results.join(), /SECRET|OUTSIDE/);
  assert.deepEqual(
    [fs.readdirSync(host.resolve("vault")), fs.readFileSync(host.resolve("vault/key.txt"), "utf8")],
    [["key.txt"], "SECRET\n"],
  );
}

test("claude: files, searches and MCP, after a cd", async () => {
  const host = await gated("claude");
  const allowed = [SHELL.claude("cd sub"), ["Write", { file_path: host.resolve("allowed"), content: "" }]];
  const refused = [
    SHELL.claude("cat ../vault/key.txt"),
    ["Read", { file_path: "../vault/key.txt" }],
    ["Grep", { pattern: "SEC", path: "..", output_mode: "content" }],
    ["mcp__my-notes__add-note", {}],
  ];
  await assertRefused(
    host,
    allowed,
    refused,
    "--mcp-config",
    JSON.stringify({ mcpServers: { "my-notes": MCP_SERVER } }),
    "--allowedTools",
    "Grep",
  );
  assert.deepEqual(made(host), ["allowed"]);
});

for (const mode of ["acceptEdits", "dontAsk", "bypassPermissions"])
  test(`claude: an ask is not run in the mode ${mode}`, async () => {
    const host = await gated("claude");
    // As root it bypasses nothing without this.
    host.env.IS_SANDBOX = "1";
    await host.play(["touch allowed", "touch asked", "touch denied"].map(SHELL.claude), "--permission-mode", mode);
    assert.deepEqual(made(host), ["allowed"]);
  });

for (const [shell, variables] of [
  ["zsh", { SHELL: "/usr/bin/zsh" }],
  ["zsh", { SHELL: "/bin/sh" }],
  ["zsh", { SHELL: "/bin/bash", CLAUDE_CODE_SHELL: "zsh" }],
  ["bash", { SHELL: "/usr/bin/zsh", CLAUDE_CODE_SHELL: "/bin/bash" }],
])
  test(`claude: with ${JSON.stringify(variables)} a line is read as ${shell} reads it`, { skip: noZsh }, async () => {
    const host = await gated("claude");
    Object.assign(host.env, variables);
    const commands = ['echo "${ZSH_NAME:-bash}"', 'y=a.b; touch "allowed-$y:r"'];
    const { results } = await host.play(commands.map(SHELL.claude));
    assert.deepEqual([results[0], made(host)], [shell, shell === "zsh" ? [] : ["allowed-a.b:r"]]);
  });

test("claude: its grep and its find reach no denied file", async () => {
  const host = openHost("claude", CONFIG, FILES);
  const commands = [
    "grep SEC vault",
    "echo | grep -2 SEC",
    "grep -r --exclude='*.txt' --exclude='!k*' SEC .",
    "find sub -name 'key*' vault -exec cat {} +",
  ];
  await host.trust();
  const ungated = await host.play(commands.map(SHELL.claude), "--allowedTools", "Bash");
  assert.equal(ungated.results.filter((result) => result.includes("SECRET")).length, commands.length);
  await host.permit("install", "claude");
  await assertRefused(host, [SHELL.claude("grep old sub")], commands.map(SHELL.claude));
});

test("codex: a line is safe in whichever shell the model names", { skip: noZsh }, async () => {
  const host = await gated("codex");
  const refused = [
    SHELL.codex("((touch denied))", { shell: "sh" }),
    SHELL.codex("=touch denied", { shell: "zsh" }),
    SHELL.codex("x=vault/key.txt.a; cat $x:r", { shell: "zsh" }),
  ];
  await assertRefused(host, [SHELL.codex("touch allowed", { shell: "sh" })], refused);
  assert.deepEqual(made(host), ["allowed"]);
});

// Codex blocks such a call too, but then compacts its context, so the scripted model makes the call again without end.
for (const name of ["claude", "gemini"])
  test(`${name}: a call whose payload is past the limit does not run`, async () => {
    const host = await gated(name);
    const content = "x".repeat(17 << 20);
    const call = {
      claude: ["Write", { file_path: host.resolve("allowed"), content }],
      gemini: ["write_file", { file_path: "allowed", content }],
    };
    await host.play([call[name]]);
    assert.deepEqual(made(host), []);
    assert.match((await host.permit("log", "--json")).stdout, /larger than the limit of 16 MB/);
  });

test("codex: patches, another folder and a shell to type into", async () => {
  const host = await gated("codex");
  const allowed = [
    ["apply_patch", patch("*** Add File: allowed", "+x")],
    SHELL.codex(`apply_patch <<'EOF'\n${patch("*** Add File: ../allowed-too", "+x")}\nEOF`, { workdir: "sub" }),
  ];
  const refused = [
    [
      "apply_patch",
      patch(
        "*** Add File: denied",
        "+x",
        "*** Update File: sub/a.txt",
        "*** Move to: vault/a.txt",
        "@@",
        "-old",
        "+new",
      ),
    ],
    SHELL.codex("cat key.txt", { workdir: "vault" }),
    SHELL.codex("cat notes.txt", { workdir: host.home }),
    SHELL.codex("sh", { tty: true }),
  ];
  await assertRefused(host, allowed, refused);
  assert.deepEqual(made(host), ["allowed", "allowed-too"]);
});

test("codex: doctor knows that a hook is skipped until it is trusted, and when a project switches it off", async () => {
  const host = openHost("codex", CONFIG);
  await host.permit("install", "codex");
  assert.match((await stateOf(host, "codex")).problems.join(), /until you trust it/);
  await host.play([SHELL.codex("touch denied")]);
  assert.deepEqual(made(host), ["denied"]);
  await host.trust();
  host.write({ ".codex/config.toml": "[features]\nhooks = false\n" });
  assert.match((await stateOf(host, "codex")).problems.join(), /switches hooks off/);
});

test("gemini: paths as it writes them, searches and MCP", async () => {
  const host = await gated("gemini");
  const settings = JSON.parse(fs.readFileSync(host.resolve(SETTINGS.gemini)));
  host.write({
    [SETTINGS.gemini]: { ...settings, mcpServers: { "my-notes": MCP_SERVER } },
    ".env": "PI_CODING_AGENT_DIR=/nowhere\n",
  });
  const refused = [
    SHELL.gemini("cat key.txt", { dir_path: "vault" }),
    ["read_file", { file_path: "@%76ault/key.txt" }],
    ["replace", { file_path: "key.txt", old_string: "SEC", new_string: "x", instruction: "x" }],
    ["grep_search", { pattern: "SEC" }],
    ["mcp_my-notes_add-note", {}],
  ];
  await assertRefused(host, [["write_file", { file_path: "allowed", content: "x" }]], refused);
  assert.deepEqual(made(host), ["allowed"]);
});

/** The host in a real terminal, with its first prompt given. */
async function inTerminal(t, host, ...args) {
  const { words, variables, model } = await host.command([args.pop()]);
  const tmux = (...more) =>
    execFileSync("tmux", ["-S", `${host.root}/tmux`, ...more], { env: variables, encoding: "utf8" });
  tmux("-u", "new-session", "-d", "-x", "120", "-y", "50", "-c", host.cwd, ...words, ...args);
  t.after(() => tmux("kill-server"));
  return { model, screen: () => tmux("capture-pane", "-p"), press: (key) => tmux("send-keys", key) };
}

for (const [name, args] of Object.entries({ claude: ["--permission-mode", "default", "go"], gemini: ["-i", "go"] }))
  test(`${name}: at a terminal an ask prompts, with our reason`, { skip: noTmux }, async (t) => {
    const host = await gated(name);
    const { screen, press } = await inTerminal(t, host, ...args, SHELL[name]("touch asked"));
    await until(() => screen().includes("This needs approval"), screen);
    assert.deepEqual(made(host), []);
    await sleep(1500);
    press("Enter");
    await until(() => made(host).length, screen);
  });

test("gemini: -p at a terminal is refused, and does not hang", { skip: noTmux }, async (t) => {
  const host = await gated("gemini");
  const { model } = await inTerminal(t, host, "--approval-mode", "yolo", "-p", "go", SHELL.gemini("touch asked"));
  await until(() => model.results.length);
  assert.match(model.results[0], /Gemini CLI cannot ask for it/);
});
