import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { HookEntry } from "../../src/hosts/setup/hook-entry.ts";
import { withHook, withoutHook } from "../../src/hosts/setup/install.ts";
import { openCli } from "../support/cli.mjs";
import { GLOBAL_CONFIG } from "../support/folders.mjs";
import { installPi, PACKAGE } from "../support/pi.mjs";

const FILES = { claude: "~/.claude/settings.json", codex: "~/.codex/hooks.json", gemini: "~/.gemini/settings.json" };
const EVENTS = { claude: "PreToolUse", codex: "PreToolUse", gemini: "BeforeTool" };
const THEIRS = { matcher: "Bash", hooks: [{ type: "command", command: "theirs" }] };
const read = (cli, file) => fs.readFileSync(cli.resolve(file), "utf8");
const stateOf = (cli, name) => cli.json("doctor").hosts.find(({ host }) => host === name);

for (const [host, file] of Object.entries(FILES))
  test(`install ${host} keeps all else, can be repeated, and is undone to the byte`, () => {
    const before = `${JSON.stringify({ model: "m", hooks: { Stop: [], [EVENTS[host]]: [THEIRS] } }, null, 4)}\n`;
    const cli = openCli(undefined, { "~/dotfiles/a.json": before, [file]: { symlink: "~/dotfiles/a.json" } });
    assert.match(
      cli.run("install", "--dry-run", host).stdout,
      new RegExp(`^Would change .*^\\+ +"command": .* hook ${host}.*remains`, "ms"),
    );
    assert.equal(read(cli, file), before);
    assert.equal(cli.json("install", host).changed, true);
    const installed = read(cli, file);
    const [theirs, ours, more] = JSON.parse(installed).hooks[EVENTS[host]];
    assert.deepEqual([theirs, ours.hooks[0].timeout, more], [THEIRS, host === "gemini" ? 30_000 : 30, undefined]);
    assert.equal(installed, `${JSON.stringify(JSON.parse(installed), null, 4)}\n`);
    assert.deepEqual([cli.json("install", host).changed, read(cli, file)], [false, installed]);
    assert.deepEqual([cli.json("uninstall", "--dry-run", host).changed, read(cli, file)], [true, installed]);
    assert.deepEqual([cli.json("uninstall", host).changed, cli.json("uninstall", host).changed], [true, false]);
    assert.deepEqual(
      [read(cli, "~/dotfiles/a.json"), fs.lstatSync(cli.resolve(file)).isSymbolicLink()],
      [before, true],
    );
  });

test("a missing file is made only by a real install, also in a folder that has been moved", () => {
  const cli = openCli();
  cli.run("install", "--dry-run", "claude");
  cli.run("uninstall", "claude");
  assert.equal(fs.existsSync(cli.resolve("~/.claude")), false);
  cli.runWith({ env: { CODEX_HOME: cli.resolve("~/moved") } }, "install", "codex");
  assert.equal(JSON.parse(read(cli, "~/moved/hooks.json")).hooks.PreToolUse[0].hooks[0].onFailure, "block");
});

test("an older or hand-written hook is replaced, and its neighbours stay", () => {
  const old = { type: "command", command: "pi-permit hook claude" };
  const groups = [
    { matcher: "Bash", hooks: [old] },
    { ...THEIRS, hooks: [old, ...THEIRS.hooks] },
  ];
  const cli = openCli(undefined, { [FILES.claude]: { hooks: { PreToolUse: groups } } });
  cli.run("install", "claude");
  const [ours, ...rest] = JSON.parse(read(cli, FILES.claude)).hooks.PreToolUse;
  assert.deepEqual([ours.matcher, ours.hooks.length, rest], ["*", 1, [THEIRS]]);
});

test("a file that cannot be edited safely is left alone, with the cause", () => {
  const causes = [
    ['{\n"a": 1\n"b": 2}', /settings\.json:3: comma expected/],
    ["[]", /an object is expected/],
    ['{"hooks": []}', /'hooks' is not an object/],
    ['{"hooks": {"PreToolUse": {}}}', /'PreToolUse' is not a list/],
    ['{"hooks": {}, "hooks": {}}', /appears twice/],
    [Buffer.from("\uFEFF{}", "utf16le"), /not saved as UTF-8/],
  ];
  for (const [content, cause] of causes) {
    const cli = openCli(undefined, { [FILES.claude]: content });
    const { status, stderr } = cli.run("install", "claude");
    assert.deepEqual([status, fs.readFileSync(cli.resolve(FILES.claude))], [2, Buffer.from(content)]);
    assert.match(stderr, cause);
  }
});

test("however a file is laid out, its values and comments come through", () => {
  const entry = new HookEntry("gemini", { home: "/home/a b", agentDir: "/home/a b/it's" });
  const values = [
    {},
    { a: "//" },
    { a: 1, hooks: { Other: [] }, b: [] },
    { hooks: { BeforeTool: [THEIRS, THEIRS] }, a: 1 },
  ];
  const gaps = fc.infiniteStream(fc.constantFrom("", "", " ", "\n\t", "\r\n  ", "/* a, } */", " // b, ]\n"));
  const property = fc.property(
    fc.constantFrom(...values),
    gaps,
    fc.boolean(),
    fc.boolean(),
    (value, gap, marked, trailing) => {
      const json = JSON.stringify(value).replace(/(?<![[{])[\]}]/g, (end) => (trailing ? `,${end}` : end));
      const text =
        (marked ? "\uFEFF" : "") + json.replace(/[[\]{},:]/g, (mark) => gap.next().value + mark + gap.next().value);
      const parsed = (one) => {
        const errors = [];
        const result = parse(one.replace("\uFEFF", ""), errors, { allowTrailingComma: true });
        return [JSON.parse(JSON.stringify(result)), errors, one.match(/\/\* a, \} \*\/|\/\/ b, \]|\uFEFF/g)];
      };
      const installed = withHook(entry, text);
      const BeforeTool = [...(value.hooks?.BeforeTool ?? []), entry.group];
      assert.deepEqual(parsed(installed), [{ ...value, hooks: { ...value.hooks, BeforeTool } }, [], parsed(text)[2]]);
      assert.equal(withHook(entry, installed), installed);
      assert.deepEqual(parsed(withoutHook(entry, installed)), parsed(text));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("the installed command ignores a project's variables, and blocks where it cannot start", () => {
  const cli = openCli(
    { permission: { bash: "deny" } },
    { [`other/${GLOBAL_CONFIG.split("agent/")[1]}`]: { extends: "open" } },
  );
  cli.run("install", "gemini");
  const [{ command }] = JSON.parse(read(cli, FILES.gemini)).hooks.BeforeTool[0].hooks;
  const input = JSON.stringify({
    hook_event_name: "BeforeTool",
    cwd: cli.cwd,
    tool_name: "run_shell_command",
    tool_input: { command: "ls" },
  });
  const env = {
    HOME: cli.home,
    PATH: "/nowhere",
    PI_CODING_AGENT_DIR: cli.resolve("other"),
    NODE_OPTIONS: "--require nothing",
  };
  const run = (line) => spawnSync("/bin/bash", ["-c", line], { input, env, encoding: "utf8" });
  assert.equal(JSON.parse(run(command).stdout).decision, "deny");
  const { status, stderr } = run(command.replace("dist/", "gone/"));
  assert.equal(status, 2);
  assert.match(stderr, /The permission gate failed/);
});

test("doctor names what keeps a hook from running", () => {
  const cli = openCli(undefined, { "~/.claude/": "", "~/.codex/": "" });
  assert.match(
    cli.run("doctor").stdout,
    /^Pi +not found\nClaude Code +NOT in force\n.*pi-permit install claude\n.*Gemini CLI +not found\n(?:The sandbox is off.*)?$/s,
  );
  for (const host of Object.keys(FILES)) cli.run("install", host);
  const problems = (host) => stateOf(cli, host).problems.join("\n");
  assert.match(problems("codex"), /until you trust it/);
  assert.match(problems("gemini"), /until you trust this folder/);
  cli.write({ "~/.gemini/trustedFolders.json": { [cli.cwd]: "TRUST_PARENT", [cli.home]: "DO_NOT_TRUST" } });
  fs.rmSync(cli.resolve("~/.codex"), { recursive: true });
  assert.deepEqual(
    [stateOf(cli, "claude").inForce, stateOf(cli, "gemini").inForce, cli.run("doctor").status],
    [true, true, 0],
  );
  assert.deepEqual(cli.json("log").entries, []);

  cli.run("install", "codex");
  cli.write({
    ".claude/settings.local.json": { disableAllHooks: true, env: { CLAUDE_CODE_SIMPLE: "1" } },
    ".claude/settings.json": "{ broken",
    ".codex/config.toml": "[features]\nhooks = false",
    ".gemini/settings.json": { hooks: null, hooksConfig: { enabled: false, disabled: ["pi-permit"] } },
    [FILES.claude]: read(cli, FILES.claude).replace("dist/", "gone/").replace('"*"', '"Bash"'),
  });
  assert.match(
    problems("claude"),
    /only the tools that match 'Bash'.*does not work \(.*Cannot find module.*local\.json sets disableAllHooks.*SIMPLE is set/s,
  );
  assert.match(problems("codex"), /app\/\.codex\/config\.toml switches hooks off/);
  assert.match(problems("gemini"), /switches hooks off.*replaces the user's hooks.*as disabled/s);
  assert.equal(cli.run("doctor").status, 1);
});

test("doctor agrees with real Pi on whether it loads the gate", async () => {
  const pi = await installPi({ permission: { bash: { "echo *": "deny" } } }, { "~/.pi/agent/trust.json": {} });
  const cli = openCli(undefined, {}, pi);
  const user = "~/.pi/agent/settings.json";
  const filtered = (extensions) => ({ packages: [{ source: PACKAGE, extensions }] });
  const steps = [
    [true, {}],
    [true, { ".pi/settings.json": filtered([]) }],
    [false, { "~/.pi/agent/trust.json": { [pi.cwd]: true } }],
    [false, { ".pi/settings.json": {}, [user]: filtered(["-src/extension.ts"]) }],
    [true, { [user]: filtered(["src/*.ts", "!other.ts"]) }],
    [false, { [user]: { packages: ["/gone/pi-permission-system"] } }],
    [true, { [user]: {}, "~/.pi/agent/extensions/gate": { symlink: PACKAGE } }],
  ];
  for (const [index, [inForce, files]] of steps.entries()) {
    pi.write(files);
    const { results } = await pi.print([["bash", { command: "echo ran" }]]);
    assert.deepEqual([index, stateOf(cli, "pi").inForce, /not permitted/.test(results[0])], [index, inForce, inForce]);
  }
});
