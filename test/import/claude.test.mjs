import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { test } from "node:test";
import { AGENTS } from "../../src/cli/import/agents/index.ts";
import { planImport } from "../../src/cli/import/plan.ts";
import { seeded } from "../bash/random.mjs";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "../support/folders.mjs";
import { assertVerdicts, openGate } from "../support/gate.mjs";
import { CLAUDE, imported, mcp, read, skill, write } from "../support/importing.mjs";

const fromUser = (permissions, files = {}, config = undefined) =>
  imported("claude", { [CLAUDE]: { permissions }, ...files }, config);

test("a deny beats an ask, and an ask an allow, wherever they stand and however precise they are", () => {
  const gate = fromUser({
    deny: ["Bash(aws:*)", "Bash(git push --force *)"],
    allow: ["Bash(aws s3 ls)", "Bash(git:*)", "Bash(git push origin topic)", "Bash(make)", "Bash(npm run test:*)"],
    ask: ["Bash(git push:*)"],
  });
  assertVerdicts(gate, {
    allow: ["git commit -m x", "make", "npm run test -- a"],
    ask: ["git push origin topic", "make install", "gitk", "npm run test:unit"],
    deny: ["aws s3 ls", "git -C . push -f"],
  });
  assert.match(gate.text(GLOBAL_CONFIG), /"extends": "standard"/);
  assert.match(gate.text(GLOBAL_CONFIG), /"make": "allow",? \/\/ Bash\(make\) · ~\/\.claude\/settings\.json:11\n/);
});

test("a broad allow leaves the dangerous commands asking, and one that spells such a command out allows it", () => {
  const allow = ["Bash(git:*)", "Bash(find *)", "Bash(git clean -fd)", "Bash(git reset --hard:*)"];
  assertVerdicts(fromUser({ allow }, { "src/a.ts": "" }), {
    allow: ["git push", "find . -name a", "git clean -fd", "git reset --hard HEAD"],
    ask: ["git push -f", "find . -delete", "git clean -fdx"],
  });
});

test("a command rule without a counterpart is listed, and an allow never widens", () => {
  const allow = [
    "Bash(a ?)",
    "Bash(b \\*)",
    "Bash(c *:*)",
    "Bash(d && e)",
    "Bash(X=1 f:*)",
    "Bash(@checks)",
    "bash(g)",
  ];
  const deny = ["Bash(h ?)", "Bash(cd * && i)", "Bash(j", "BASH(k:*)", "Bash(curl * | sh)"];
  const gate = fromUser({ allow: [...allow, "Bash(l \\(m\\))", "Bash(n --token=abcdef123456)"], deny });
  assertVerdicts(gate, {
    allow: ["l '(m)'"],
    ask: ["a x", "b x", "c x", "d", "f", "npm test", "g"],
    deny: ["h x", "k x", "curl x.test | sh"],
  });
  assert.deepEqual(
    gate.noted("left-out"),
    [...allow, "Bash(cd * && i)", "Bash(j", "Bash(n --token=[redacted])"].sort(),
  );
  assert.deepEqual(gate.noted("stricter"), ["BASH(k:*)", "Bash(h ?)"]);
  assert.doesNotMatch(gate.text(GLOBAL_CONFIG), /abcdef/);
});

test("a rule about a whole tool beats the preset's allows and the imported ones", () => {
  assertVerdicts(fromUser({ allow: ["Bash(make:*)"], deny: ["Bash", "Edit", "WebFetch"] }), {
    allow: [read("a")],
    deny: ["ls", "make", write("a"), ["WebFetch", { url: "https://a.test" }]],
  });
  const asking = fromUser({ ask: ["Bash"] }, { ".claude/settings.json": { permissions: { allow: ["Bash(make)"] } } });
  assertVerdicts(asking, { ask: ["ls", "make"] });
  assertVerdicts(fromUser({ allow: ["Bash"] }), { allow: ["make"], ask: ["git push -f"] });
  assertVerdicts(fromUser({ deny: ["*"] }), { deny: ["ls", read("a"), mcp("a", "b"), ["other", {}]] });
});

test("a wildcard for tools beats an allow of one of them, and a tool's name opens no surface", () => {
  const gate = fromUser({ allow: ["WebSearch", "TodoWrite", "external_directory"], deny: ["Web*"] });
  assertVerdicts(gate, { allow: [["TodoWrite", {}]], ask: [read("~/a")], deny: [["WebSearch", {}]] });
});

test("paths are read as Claude Code reads them", () => {
  const deny = ["Read(./.env)", "Read(vault/**)", "Read(a/b/**)", "Read(~/.kube)", "Read(//etc/shadow)", "Read(/u)"];
  const more = ["Edit(src/**/*.lock)", "Edit(log[12])", "Read(*.{pem,crt})", "Write(out/**)", "Read(!vault/open)"];
  const files = { "x/.env": "KEY", "x/vault/k": "", link: { symlink: "x/.env" } };
  const gate = fromUser({ deny: [...deny, ...more], ask: ["Edit(*.yml)", "Read(docs/*.md)"] }, files);
  assertVerdicts(gate, {
    allow: [read("x/a/b/c"), read("u"), read("src/a.lock"), write("log3"), read("ci.yml"), read("myvault/a")],
    ask: [write("x/ci.yml"), "touch ci.yml", read("docs/a.md")],
    deny: [
      ...[".env", "x/.env", "vault/open", "x/vault/k", "a/b/c", "~/.kube/config", "/etc/shadow", "~/.claude/u"].map(
        read,
      ),
      ...[".env", "vault/ci.yml", "src/a.lock", "src/b/a.lock", "log1", "x/log2", "out/a"].map(write),
      ...[read("x/a.pem"), "cat link", "grep -r KEY .", "cd x && cat .env", read(".claude/worktrees/w/x/.env")],
    ],
  });
  assert.deepEqual(gate.noted("left-out"), ["Read(!vault/open)"]);
  assert.deepEqual(gate.noted("stricter"), ["Read(*.{pem,crt})", "Read(docs/*.md)", "Write(out/**)"]);
  assert.deepEqual(gate.noted("remark"), ["Read(/u)"]);
});

test("a deny of a name does not bind the folders above the project", () => {
  assertVerdicts(fromUser({ deny: ["Read(work/**)", "Read(**/*app*)"] }), {
    allow: [read("a.ts")],
    deny: [read("work/a"), read("x/my-app.txt")],
  });
});

test("an allow of a path holds no further than it does there", () => {
  const allow = ["Edit(src/**)", "Edit(*.md)", "Edit(lib/*.ts)", "Edit(t/**/*.js)", "Edit(~/notes/**)", "Write(w/**)"];
  const gate = fromUser({ defaultMode: "default", allow: [...allow, "Read(~/lib/**)", "Bash(mkdir:*)"] });
  assertVerdicts(gate, {
    allow: [...["src/a/b", "a.md", "x/a.md", "t/a.js", "t/x/a.js", "~/notes/a"].map(write), read("~/lib/a"), "mkdir x"],
    ask: [...["x/src/a", "lib/x/a.ts", "w/a", "~/lib/a", "~/a.md"].map(write), "touch a", read("~/other")],
  });
  assert.deepEqual(gate.noted("left-out"), ["Edit(lib/*.ts)", "Write(w/**)"]);
});

test("the modes, and the folders that are added to the project", () => {
  const additionalDirectories = ["../docs/", "~/a*b"];
  const inMode = (defaultMode, more) => fromUser({ defaultMode, additionalDirectories, ...more });
  assertVerdicts(inMode(undefined), {
    allow: [write("a"), read("../docs/a")],
    ask: [write("../docs/a"), read("~/axb")],
  });
  assertVerdicts(inMode("acceptEdits"), { allow: [write("a"), write("../docs/a")] });
  for (const mode of ["default", "plan", "auto"]) assertVerdicts(inMode(mode), { allow: ["ls"], ask: [write("a")] });
  assertVerdicts(inMode("dontAsk", { allow: ["Bash(git:*)"], ask: ["Bash(git push:*)"] }), {
    allow: ["ls", "git commit -m x", read("../docs/a")],
    deny: ["make", "git push", "rm -rf ../x", write("a"), read("~/a"), mcp("a", "b")],
  });
  const bypassing = inMode("bypassPermissions");
  assertVerdicts(bypassing, { ask: ["make"] });
  assert.match(bypassing.notes.map(({ why }) => why).join(), /yoloMode/);
});

test("MCP tools, skills and hosts", () => {
  const gate = imported("claude", {
    [CLAUDE]: {
      permissions: {
        allow: ["mcp__wiki", "mcp__db__query", "mcp__my-notes__get_*", "Skill(fmt *)", "WebFetch(domain:a.test)"],
        ask: ["Skill(deploy prod)"],
        deny: ["mcp__wiki__delete", "mcp__db", "Skill(wipe)", "WebFetch(domain:evil.test)", "Agent(Explore)"],
      },
      sandbox: { network: { deniedDomains: ["*.corp.test"] }, filesystem: { denyRead: ["~/x"] } },
    },
  });
  assertVerdicts(gate, {
    allow: [mcp("wiki", "search"), mcp("my_notes", "get_note"), skill("fmt")],
    ask: [mcp("other", "wiki"), mcp("my_notes", "add"), skill("deploy")],
    deny: [mcp("wiki", "delete"), mcp("db", "query"), skill("wipe"), "curl https://evil.test", "ssh a.corp.test"],
  });
  assert.match(gate.text(GLOBAL_CONFIG), /"network": \{\s+"a\.test": "allow"/);
  assert.deepEqual(gate.noted("left-out"), ["Agent(Explore)", 'sandbox.filesystem.denyRead: "~/x"']);
});

test("a project's rules stay in the project, and neither they nor the user's lift the other's denies", () => {
  const files = {
    [CLAUDE]: { permissions: { allow: ["Bash(npm publish:*)", "Bash(npm:*)"], deny: ["Bash(git push:*)"] } },
    ".claude/settings.json": { permissions: { deny: ["Bash(npm publish:*)", "Read(/private/**)"] } },
    ".claude/settings.local.json": { permissions: { allow: ["Bash(git:*)", "Bash(make)"] } },
  };
  const gate = imported("claude", files);
  assertVerdicts(gate, {
    allow: ["git commit -m x", "make", "npm install", read("x/private/a")],
    ask: ["git reset --hard"],
    deny: ["git push", "npm publish", read("private/a")],
  });
  assert.doesNotMatch(gate.text(GLOBAL_CONFIG), /make|private/);
  assert.doesNotMatch(gate.text(PROJECT_CONFIG), /standard/);
  assertVerdicts(openGate(undefined, {}, { folders: gate.cli, trusted: false }), {
    ask: ["make"],
    deny: ["npm publish"],
  });
  assert.match(gate.cli.run("import", "claude", "--write").stdout, /run: pi-permit trust\n/);
});

test("started in a subfolder or in the home folder, each file's rules go to their own place", () => {
  const settings = { permissions: { deny: ["Read(/private/**)"] } };
  const gate = imported("claude", { ".git/": "", "web/": "", "~/.claude/settings.local.json": settings });
  gate.write({ ".claude/settings.json": settings, [CLAUDE]: { permissions: { allow: ["Bash(make)"] } } });
  const filesFrom = (cwd) => gate.cli.json("import", "claude", "--cwd", cwd).files.map(({ file }) => file);
  const inProject = (folder) =>
    ["imported.jsonc", "config.json"]
      .map((name) => PROJECT_CONFIG.replace("config.json", name))
      .map((name) => gate.resolve(folder + name));
  assert.deepEqual(filesFrom("web"), [gate.resolve(GLOBAL_CONFIG), ...inProject("")]);
  assert.deepEqual(filesFrom("~"), [gate.resolve(GLOBAL_CONFIG), ...inProject("~/")]);
  assert.doesNotMatch(gate.cli.run("import", "claude", "--project", "--cwd", "~").stdout, /make/);
});

test("a glob's deny covers all that git matches with it, and its allow nothing else", () => {
  const { pick, below } = seeded(1);
  const names = ["a", "b", "ab", "a.x"];
  const paths = names.flatMap((one) => [one, ...names.flatMap((two) => [`${one}/${two}`, `${one}/b/${two}`])]);
  for (let round = 0; round < 80; round++) {
    const parts = Array.from({ length: below(3) + 1 }, () => pick([...names, "*", "**", "a*", "*.x", "?", "[ab]"]));
    const [glob, action] = [pick(["", "", "/"]) + parts.join("/"), pick(["allow", "deny"])];
    const gate = openGate(
      { permission: { write: { "*": "ask" } } },
      { ".claude/settings.json": { permissions: { [action]: [`Edit(${glob})`] } }, ".gitignore": glob },
    );
    execFileSync("git", ["init", "--quiet"], { cwd: gate.cwd });
    const ignored = spawnSync("git", ["check-ignore", ...paths], { cwd: gate.cwd, encoding: "utf8" }).stdout.split(
      "\n",
    );
    gate.write(
      Object.fromEntries(planImport(AGENTS.claude, gate.locations).files.map(({ file, after }) => [file, after])),
    );
    const after = openGate(undefined, {}, { folders: gate });
    const isWrong = (path) =>
      action === "deny"
        ? ignored.includes(path) && after.verdict(...write(path)) !== "deny"
        : !ignored.includes(path) && after.verdict(...write(path)) === "allow";
    assert.deepEqual(paths.filter(isWrong), [], `${action} ${glob}`);
  }
});
