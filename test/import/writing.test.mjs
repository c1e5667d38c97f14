import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { AGENTS } from "../../src/cli/import/agents/index.ts";
import { planImport } from "../../src/cli/import/plan.ts";
import { Pattern } from "../../src/policy/patterns/pattern.ts";
import { seeded } from "../bash/random.mjs";
import { openCli } from "../support/cli.mjs";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "../support/folders.mjs";
import { assertVerdicts, openGate } from "../support/gate.mjs";
import { CLAUDE, CODEX, GEMINI, imported, mcp, OPENCODE, read, write } from "../support/importing.mjs";

const RULES = { permissions: { allow: ["Bash(git:*)"], ask: ["Bash(npm:*)"], deny: ["Bash(git push:*)"] } };
const claude = (permissions, config, files) => imported("claude", { [CLAUDE]: { permissions }, ...files }, config);
const beside = (cli) => fs.readdirSync(path.dirname(cli.resolve(GLOBAL_CONFIG))).sort();

test("without --write nothing is written, and what is printed is a config", () => {
  const cli = openCli(undefined, {
    [CLAUDE]: { permissions: { ...RULES.permissions, deny: ["Bash(a && b)", "Bash(c)"] } },
  });
  const { stdout } = cli.run("import", "claude");
  assert.ok(!fs.existsSync(cli.resolve(GLOBAL_CONFIG)));
  assert.match(
    stdout,
    /\/\/ Left out:\n.*judged by itself.*\n\/\/ +deny +Bash\(a && b\) · ~\/\.claude\/settings\.json:10\n/,
  );
  assertVerdicts(openGate(stdout), { allow: ["git commit", "ls"], deny: ["c"] });
  assert.equal(cli.run("import", "codex", "--write").stdout, "Codex has no rules in ~/.codex or in this folder.\n");
  assert.match(cli.run("import", "claud").stderr, /Did you mean 'claude'/);
});

test("the config keeps its comments, its layout and a backup", () => {
  const lines = [
    "\uFEFF// Mine",
    "{",
    '\t"extends": "standard",',
    '\t"permission": {',
    '\t\t"bash": {',
    '\t\t\t"*": "ask", // First',
    "\t\t\t// Never",
    '\t\t\t"npm publish *": "deny" /* Last */',
    "\t\t}",
    "\t}",
    "}",
    "",
  ];
  const gate = claude(RULES.permissions, lines.join("\r\n"));
  assert.deepEqual(
    gate
      .text(GLOBAL_CONFIG)
      .replace(/ \/\/ (?:Bash|Rep).*/g, "")
      .split("\r\n"),
    [
      ...lines.slice(0, 6),
      ...[
        '"git *": "allow",',
        '"@dangerous": "ask",',
        '"@publish": "ask",',
        '"@credentials": "ask",',
        '"npm *": "ask",',
      ].map((line) => `\t\t\t${line}`),
      "\t\t\t// Never",
      '\t\t\t"npm publish *": "deny", /* Last */',
      '\t\t\t"git push *": "deny"',
      ...lines.slice(8),
    ],
  );
  assert.equal(gate.text(`${GLOBAL_CONFIG}.bak`), lines.join("\r\n"));
  gate.write({ [CLAUDE]: { permissions: { deny: ["Bash(make)"] } } });
  assert.match(gate.cli.run("import", "claude", "--write").stdout, /Added 1 rule .* backup is config\.json\.2\.bak/);
  assert.deepEqual(beside(gate), ["config.json", "config.json.2.bak", "config.json.bak"]);
});

test("a config of any shape takes the rules", () => {
  const fresh = openCli();
  fresh.run("init", "--no-sandbox");
  const configs = ["", "// Soon", "{}", '{"permission":{"bash":{"ls":"allow"},}}', '{"permission":{"bash":"allow"}}'];
  for (const config of [...configs, fs.readFileSync(fresh.resolve(GLOBAL_CONFIG), "utf8")])
    assertVerdicts(claude(RULES.permissions, config), { allow: ["git commit"], ask: ["npm ci"], deny: ["git push"] });
});

test("an imported rule lifts nothing that the config, its preset or a file that it extends denies", () => {
  const wide = { allow: ["Bash(git:*)", "Edit(src/**)", "Read(~/**)"], ask: ["Read(*.key)"] };
  const denies = { bash: { "git push *": "deny" }, path: { "*.key": "deny" }, external_directory: { "~/x/*": "deny" } };
  const wanted = { allow: ["git commit", read("~/y")], deny: ["git push", read("a.key"), read("~/x/a")] };
  assertVerdicts(claude(wide, { extends: "standard", permission: denies }), wanted);
  assertVerdicts(
    claude(wide, { extends: ["standard", "~/team.json"] }, { "~/team.json": { permission: denies } }),
    wanted,
  );
  const readOnly = claude(wide, { extends: "read-only" });
  assertVerdicts(readOnly, { deny: [write("src/a")] });
  assert.match(readOnly.notes[0].why, /could lift your "\*": "deny" at .*read-only\.jsonc/);
  const single = claude(wide, { extends: "standard", permission: { bash: "ask" } });
  assertVerdicts(single, { allow: ["git commit"], ask: ["ls"] });
  assertVerdicts(claude(wide, { extends: "standard", permission: { bash: "deny" } }), { deny: ["git commit", "ls"] });
});

test("nor does it lift a deny of the fallback, of the other direction, of a less precise name, or of the project", () => {
  const allow = ["Bash(make:*)", "Read", "mcp__gh__delete", "mcp__db__drop", "mcp__wiki"];
  const rules = { allow, ask: ["Bash(rm:*)", "Edit(*.md)"], additionalDirectories: ["~/lib"] };
  const rows = [
    [{ "*": "deny" }, ["make", "rm a", read("~/lib/a")]],
    [{ "*": "ask", external_directory: "deny", path: { "*": "deny", "src/*": "allow" } }, [read("~/x"), write("a.md")]],
    [
      { mcp: { gh: "deny", drop: "deny", wiki_wipe: "deny" } },
      [mcp("gh", "delete"), mcp("db", "drop"), mcp("wiki", "wipe")],
    ],
  ];
  for (const [permission, deny] of rows) {
    assertVerdicts(claude(rules, { permission }), { deny });
    const files = { ".claude/settings.json": { permissions: rules } };
    assertVerdicts(imported("claude", files, { permission }), { deny });
    assertVerdicts(imported("claude", { ...files, [PROJECT_CONFIG]: { permission } }, {}), { deny });
  }
});

test("an allow of the config does not lift an imported deny, and what gives way is listed", () => {
  const permission = { bash: { "git push *": "allow", "git *": "allow" }, path_read: { "vault/*": "allow" } };
  const gate = claude({ deny: ["Bash(git push:*)", "Read(vault/key)"] }, { extends: "standard", permission });
  assertVerdicts(gate, { allow: ["git commit"], deny: ["git push", read("vault/key")] });
  assert.match(gate.text(GLOBAL_CONFIG), /\n +\/\/ "git push \*": "allow",\n/);
  assert.match(gate.notes[0].why, /replaces your "git push \*": "allow" at ~.*config\.json:5/);
});

test("a project's config keeps what it extends, and a single action of the global config goes on holding", () => {
  const files = { ".claude/settings.json": RULES, [PROJECT_CONFIG]: '{ "extends": "./team.json" } // Ours' };
  const team = { [PROJECT_CONFIG.replace("config", "team")]: { permission: { read: { "a.key": "deny" } } } };
  const gate = imported("claude", { ...files, ...team }, { permission: { "*": "allow", bash: "ask" } });
  assertVerdicts(gate, { allow: ["git commit"], ask: ["make"], deny: [read("a.key"), "git push"] });
  assert.match(gate.text(PROJECT_CONFIG), /team\.json",\s+"\.\/imported\.jsonc"[^/]*\/\/ Ours$/);
});

test("no link makes a project's rules global", () => {
  const links = [
    { [PROJECT_CONFIG]: { symlink: GLOBAL_CONFIG } },
    { [PROJECT_CONFIG.replace("config.json", "imported.jsonc")]: { symlink: GLOBAL_CONFIG } },
    { ".pi": { symlink: "~/.pi/agent" } },
  ];
  for (const link of links) {
    const cli = openCli("{}", { ".claude/settings.json": RULES, ...link });
    assert.match(cli.run("import", "claude", "--write").stderr, /is not the project's own file/);
    assert.deepEqual([beside(cli), fs.readFileSync(cli.resolve(GLOBAL_CONFIG), "utf8")], [["config.json"], "{}"]);
  }
});

const SAVED = {
  claude: [CLAUDE, '{\n  "permissions": {\n    "deny": ["Bash(git push:*)"]\n  }\n}\n', "//"],
  codex: [CODEX, 'prefix_rule(\n  pattern = ["git", "push"],\n  decision = "forbidden",\n)\n', "#"],
  gemini: [
    GEMINI,
    '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "git push"\ndecision = "deny"\npriority = 1\n',
    "#",
  ],
  opencode: [OPENCODE, '{\n  "permission": {\n    "bash": { "git push *": "deny" }\n  }\n}\n', "//"],
};

for (const [agent, [file, clean, comment]] of Object.entries(SAVED)) {
  test(`${agent}: a file as people save it gives the same rules`, () => {
    const capitals = clean.replace(/\b(?:permissions?|deny|forbidden|decision|rule|bash|Bash)\b/g, (word) =>
      word.toUpperCase(),
    );
    const variants = [
      `\uFEFF${clean}`,
      clean.replaceAll("\n", "\r\n"),
      clean.replaceAll("\n", ` ${comment} "allow" ]\n`),
      capitals,
    ];
    for (const text of variants) assertVerdicts(imported(agent, { [file]: text }), { deny: ["git push"] });
  });

  test(`${agent}: a broken file is named with its line, and nothing is written`, () => {
    const broken = [
      clean.replace(/(?<=push.*)"/, ""),
      clean.replace(/"deny"(?!:)|"forbidden"|\["Bash.*\]/, "forbidden"),
    ];
    for (const text of [...broken, Buffer.from(`\uFEFF${clean}`, "utf16le")]) {
      const cli = openCli(undefined, { [file]: text });
      const { status, stdout, stderr } = cli.run("import", agent, "--write");
      assert.deepEqual([status, stdout, fs.existsSync(cli.resolve(GLOBAL_CONFIG))], [2, "", false], `${text}`);
      assert.ok(stderr.includes(cli.resolve(file)));
      assert.match(stderr, /(?::\d: .*|is not saved as UTF-8\.) Nothing has been written/);
    }
  });
}

test("a mistake that would lose or loosen a rule is an error, and so is a broken config of ours", () => {
  const rows = [
    ["codex", { "~/.codex/config.toml": '\nsandbox_mode = "readonly"' }, /:2: 'sandbox_mode' should be one of/],
    [
      "claude",
      { [CLAUDE]: '{"permissions": {"deny": ["Bash(a)"],\n"deny": []}}' },
      /:2: 'permissions.deny' appears twice/,
    ],
    ["claude", { [CLAUDE]: RULES, ".claude/settings.json": "{" }, /app\/\.claude\/settings\.json:1/],
    ["claude", { [CLAUDE]: RULES, [GLOBAL_CONFIG]: '{"permission": {\n"bash" }' }, /config\.json:2/],
    ["codex", { [CODEX]: '\nprefix_rule(pattern = ["a"], decison = "forbidden")' }, /:2: .* no parameter 'decison'/],
    ["codex", { [CODEX]: 'prefix_rule(pattern = ["a"]\n decision = "forbidden")' }, /:2: "decision" is not expected/],
    [
      "codex",
      { [CODEX]: `a = ["x"${',"y"'.repeat(200)}]\nfor b in a:\n for c in a:\n  prefix_rule([b, c])` },
      /limited to/,
    ],
  ];
  for (const [agent, files, message] of rows) {
    const cli = openCli(undefined, files);
    assert.match(cli.run("import", agent, "--write").stderr, message);
    assert.ok(!fs.existsSync(cli.resolve(`${GLOBAL_CONFIG}.bak`)) && !fs.existsSync(cli.resolve(".pi")));
    assert.equal(fs.existsSync(cli.resolve(GLOBAL_CONFIG)), GLOBAL_CONFIG in files);
  }
});

test("a rule's text reaches neither the terminal nor the config as anything but text", () => {
  const gate = claude({ deny: ["Bash(a\u001b[2J *)", 'Bash(b *\n"*": "allow", */)'] });
  assertVerdicts(gate, { ask: ["make"] });
  assert.doesNotMatch(gate.cli.run("import", "claude").stdout + gate.text(GLOBAL_CONFIG), /[^\n\P{Cc}]/u);
});

test("the agent has to ask before it writes an import", () => {
  assertVerdicts(openGate({ yoloMode: true, permission: { "*": "allow", bash: "allow" } }), {
    allow: ["pi-permit import claude"],
    ask: [
      "pi-permit import --write claude",
      "npx pi-permit import codex --write",
      'pi-permit import claude "$(cat a)"',
    ],
  });
});

const RANK = { allow: 0, ask: 1, deny: 2 };
const ACTIONS = Object.keys(RANK);
const PATTERNS = ["aa *", "aa x *", "aa x y", "aa * y", "aa y *", "bb *", "bb x", "* y", "*"];
const COMMANDS = ["aa", "aa x", "aa x y", "aa y", "aa y y", "bb", "bb x", "bb y", "cc"];
const matches =
  (command) =>
  ([pattern]) =>
    new Pattern(pattern, "").matchesCertainly([command]);

/** For each agent: its file for some rules, and what it decides. */
const MODELS = {
  claude: {
    files: (rules) => {
      const list = (wanted) => rules.filter(([, action]) => action === wanted).map(([one]) => `Bash(${one})`);
      return { permissions: Object.fromEntries(ACTIONS.map((action) => [action, list(action)])) };
    },
    decide: (rules, command) => ACTIONS.findLast((one) => rules.filter(matches(command)).some(([, a]) => a === one)),
    places: [CLAUDE, ".claude/settings.json"],
  },
  opencode: {
    files: (rules) => ({ permission: { bash: Object.fromEntries(rules) } }),
    decide: (rules, command) => rules.findLast(matches(command))?.[1],
    places: [OPENCODE, "opencode.json"],
  },
};

/** Imports some random rules into a random config. */
function importAtRandom(seed) {
  const { pick, below } = seeded(seed);
  const some = (most) => [...new Map(Array.from({ length: below(most) }, () => [pick(PATTERNS), pick(ACTIONS)]))];
  const [agent, theirs, own, team] = [pick(Object.keys(MODELS)), some(6), some(pick([1, 4])), some(pick([1, 1, 3]))];
  const bases = pick([["standard"], ["standard", "~/team.json"], []]);
  const single = below(5) ? undefined : pick(ACTIONS);
  const config = { extends: bases, permission: { bash: single ?? Object.fromEntries(own) } };
  const gate = openGate(config, {
    [pick(MODELS[agent].places)]: MODELS[agent].files(theirs),
    "~/team.json": { permission: { bash: Object.fromEntries(team) } },
  });
  const before = COMMANDS.map((command) => gate.verdict(command));
  const { files, notes } = planImport(AGENTS[agent], gate.locations);
  gate.write(Object.fromEntries(files.map(({ file, after }) => [file, after])));
  const context = `seed ${seed}: ${JSON.stringify([agent, theirs, config, team])}\n${files[0]?.after}`;
  return { agent, theirs, gate, before, notes, context, isPlain: !own.length && !single && bases.length < 2 };
}

test("for any rules and any config, no deny is lifted, an import is no looser than its source, and it is stable", () => {
  for (let seed = 0; seed < Number(process.env.IMPORT_SEEDS ?? 300); seed++) {
    const { agent, theirs, gate, before, notes, context, isPlain } = importAtRandom(seed);
    const again = planImport(AGENTS[agent], gate.locations);
    assert.ok(
      again.files.every((file) => file.before === file.after),
      context,
    );
    const after = openGate(undefined, {}, { folders: gate });
    const isSaid = notes.some(({ why }) => /exception|You have|could lift/.test(why));
    const isWrong = (command, index) => {
      const [verdict, wanted] = [after.verdict(command), MODELS[agent].decide(theirs, command)];
      const isLooser = !isSaid && RANK[verdict] < RANK[wanted];
      return isLooser || (before[index] === "deny" && verdict !== "deny") || (isPlain && verdict !== (wanted ?? "ask"));
    };
    assert.deepEqual(COMMANDS.filter(isWrong), [], context);
  }
});
