import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { seeded } from "./bash/random.mjs";
import { openCli } from "./support/cli.mjs";
import { NEEDS_SANDBOX, openSandbox } from "./support/confinement.mjs";
import { GLOBAL_CONFIG, makeHome, PROJECT_CONFIG } from "./support/folders.mjs";
import { assertVerdicts, openGate } from "./support/gate.mjs";
import { openHooks } from "./support/hooks.mjs";

// The working folder is ~/work/app, and the repository's root is ~/work.
const ROOT_CONFIG = `../${PROJECT_CONFIG}`;
const REPOSITORY = { "../.git/": "", "../secrets/key": "", "private/x": "", "secrets/key": "" };
const STANDARD = { extends: "standard" };
const OPEN = { extends: "open" };
const read = (path) => ["read", { path }];
const bashRules = (bash) => ({ permission: { bash } });
const NO_MAKE = bashRules({ "make *": "deny" });

/** The gate, started in `start`. */
function startIn(start, config, files, options) {
  const folders = makeHome(files);
  return openGate(config, {}, { ...options, folders: { ...folders, cwd: folders.resolve(start) } });
}

test("the paths of a config above, and of what it extends, start at its own folder", () => {
  const path = { "secrets/*": "deny", "./app/private/": "deny", "*.x": "deny", "../*": "deny", "app/**/b": "ask" };
  const files = {
    ...REPOSITORY,
    [ROOT_CONFIG]: { extends: "../../../team.json", permission: { path, read: { deny: ["app/listed"] } } },
    "../team.json": { permission: { read: { "app/team": "deny" } } },
    "private/out": { symlink: "/etc/hostname" },
    "~/link": { symlink: "work/app" },
  };
  for (const start of [".", "~/link"]) {
    assertVerdicts(startIn(start, OPEN, files), {
      deny: [
        ...["cat ../secrets/key", "cat private/x", "ls private", "grep -r x .", "cat a.x", "cat ~/other"],
        ...["~/work/secrets/key", "private/out", "team", "listed", "~/work/.claude/worktrees/w/secrets/key"].map(read),
      ],
      ask: [read("b")],
      stop: ['cat "../secrets/$name"'],
      allow: ["cat secrets/key", "cat ../README.md", "ls"],
    });
  }
});

test("a wildcard in the name of the config's folder is text", () => {
  const config = { permission: { path: { "a/*": "deny" } } };
  const files = { "~/r*/.git/": "", "~/r*/sub/": "", [`~/r*/${PROJECT_CONFIG}`]: config };
  assertVerdicts(startIn("~/r*/sub", OPEN, files), { deny: [read("../a/1")], allow: [read("~/rest/a/1")] });
});

test("a rule for a script above names that script", () => {
  const rules = bashRules({ "./bin/deploy *": "deny", "git push origin a/b": "deny" });
  assertVerdicts(openGate(OPEN, { ...REPOSITORY, [ROOT_CONFIG]: rules }), {
    deny: ["../bin/deploy now", "cd .. && ./bin/deploy", "git push origin a/b"],
  });
});

test("the paths in a command's rule above start at its folder", () => {
  const rules = bashRules({ "rm app/private/*": "deny", "touch secrets/*": "deny", "wc ./*": "deny" });
  assertVerdicts(openGate(OPEN, { ...REPOSITORY, [ROOT_CONFIG]: rules }), {
    deny: ["rm private/x", "touch ../secrets/key"],
    allow: ["rm secrets/key", "touch a", "wc private/x"],
  });
});

test("a command's pattern that a config above repeats keeps its place", () => {
  const global = bashRules({ "git *": "allow", "git push *": "deny" });
  const cli = openCli(global, { ...REPOSITORY, [ROOT_CONFIG]: bashRules({ "git *": "ask" }) });
  cli.run("trust", "--cwd", "..");
  assert.deepEqual(
    ["git push", "git log"].map((command) => cli.json("check", command).verdict),
    ["deny", "ask"],
  );
});

test("the search ends at the repository's root, and never takes the home folder for a project", () => {
  const verdictWith = (files) => openGate(OPEN, { [ROOT_CONFIG]: NO_MAKE, ...files }).verdict("make");
  assert.equal(verdictWith({}), "allow");
  assert.equal(verdictWith({ "../.git": "gitdir: /elsewhere/.git/worktrees/work" }), "deny");
  assert.equal(verdictWith({ "../.git/": "", ".git/": "" }), "allow");
  assert.equal(verdictWith({ "~/.git/": "" }), "deny");
  assert.equal(openGate(OPEN, { "~/.git/": "", [`~/${PROJECT_CONFIG}`]: NO_MAKE }).verdict("make"), "allow");
});

test("a submodule is a part of the repository around it, and a linked worktree is not", () => {
  const folders = makeHome({ [ROOT_CONFIG]: NO_MAKE, "~/lib/": "" });
  const settings = ["user.name=a", "user.email=a@example.com", "protocol.file.allow=always"].flatMap((one) => [
    "-c",
    one,
  ]);
  const git = (folder, ...args) =>
    execFileSync("git", [...settings, ...args], {
      cwd: folders.resolve(folder),
      env: { PATH: process.env.PATH, HOME: folders.home },
      stdio: "pipe",
    });
  for (const folder of ["~/lib", ".."]) {
    git(folder, "init");
    git(folder, "commit", "--allow-empty", "-m", "a");
  }
  git("..", "submodule", "add", folders.resolve("~/lib"), "lib");
  git("..", "worktree", "add", "modules/tree");
  const verdictIn = (start) =>
    openGate(OPEN, {}, { folders: { ...folders, cwd: folders.resolve(start) } }).verdict("make");
  assert.deepEqual(["../lib", "../modules/tree"].map(verdictIn), ["deny", "allow"]);
});

test("an untrusted config above only tightens, and leaves the default preset on", () => {
  const root = { yoloMode: true, ...bashRules({ "make *": "allow", "wc *": "deny" }) };
  const gate = openGate(undefined, { ...REPOSITORY, [ROOT_CONFIG]: root });
  assertVerdicts(gate, { allow: ["ls", "touch a"], ask: ["make"], deny: ["wc a"] });
  assert.match(gate.warnings().join(), /^The folder \S+\/work is not trusted, so \S+ can only tighten the rules\.$/);
});

test("a nearer config overrides a farther one only if it is trusted, and only by its own rules", () => {
  const root = { permission: { bash: { "make *": "deny", "wc *": "deny" }, path: { "secrets/*": "deny" } } };
  const own = { ...STANDARD, permission: { bash: { "make *": "allow" }, path: { "secrets/*": "allow" } } };
  const files = { ...REPOSITORY, [ROOT_CONFIG]: root, [PROJECT_CONFIG]: own };
  assertVerdicts(openGate(OPEN, files), { allow: ["make"], deny: ["wc a", "cat ../secrets/key"] });
  assertVerdicts(openGate(OPEN, files, { trusted: false }), { deny: ["make", "wc a", "cat ../secrets/key"] });

  const lifting = {
    ...REPOSITORY,
    [ROOT_CONFIG]: bashRules({ "make *": "ask", "m*": "allow" }),
    [PROJECT_CONFIG]: NO_MAKE,
  };
  for (const trusted of [true, false]) assertVerdicts(openGate(OPEN, lifting, { trusted }), { deny: ["make"] });
});

test("a config above applies as soon as it is written, and keeps its denies while it is broken", () => {
  const gate = openGate(OPEN, REPOSITORY);
  assertVerdicts(gate, { allow: ["make"] });
  gate.write({ [ROOT_CONFIG]: '{"permission": {"path": {"secrets/*": "deny"' });
  assertVerdicts(gate, { deny: ["cat ../secrets/key"], ask: ["make"] });
  gate.write({ [ROOT_CONFIG]: NO_MAKE });
  assertVerdicts(gate, { deny: ["make"], allow: ["cat ../secrets/key"] });
});

test("an agent's file above binds, and a config in the old place is reported", () => {
  const files = {
    ...REPOSITORY,
    "../.pi/agents/a.md": "---\npermission:\n  read:\n    app/private/*: deny\n---",
    "../.pi/agent/pi-permissions.jsonc": { yoloMode: true },
  };
  const gate = openGate(STANDARD, files, { agent: "a" });
  assertVerdicts(gate, { deny: [read("private/x")], ask: ["make"] });
  assert.match(gate.warnings()[0], /mv '\S+\/work\/\.pi\/agent\/pi-permissions\.jsonc' '\S+\/work\/\.pi\/extensions/);
});

const LOOSENS = { permission: { bash: { "make *": "allow", "./run *": "allow" }, path: { "app/private/*": "deny" } } };

test("check names the config above, which loosens only if its own folder is trusted", () => {
  const cli = openCli(STANDARD, { ...REPOSITORY, [ROOT_CONFIG]: LOOSENS, "../run": "", run: "" });
  const verdict = (...args) => cli.json("check", ...args).verdict;
  const trustInPi = (decisions) => cli.write({ "~/.pi/agent/trust.json": decisions });
  const root = cli.resolve("..");
  assert.equal(cli.json("check", "cat private/x").reasons[0].rule.file, cli.resolve(ROOT_CONFIG));
  trustInPi({ [cli.cwd]: true });
  assert.equal(verdict("--trust", "make"), "ask");
  trustInPi({ [root]: true, [cli.cwd]: false });
  assert.equal(verdict("make"), "ask");
  trustInPi({ [cli.home]: true });
  assert.deepEqual([verdict("make"), verdict("--no-trust", "make"), verdict("./run")], ["allow", "ask", "ask"]);
  const forRun = cli.json("check", "../run").reasons.find(({ surface }) => surface === "bash");
  assert.equal(forRun.verdict, "allow");
  trustInPi({});
  assert.match(cli.run("trust").stderr, /run: pi-permit trust --cwd '?\S+\/work'?$/m);
  cli.run("trust", "--cwd", root);
  assert.deepEqual([verdict("make"), verdict("--cwd", root, "make")], ["allow", "allow"]);
});

test("lint reads the configs above, and looks for their folders there", () => {
  const cli = openCli(STANDARD, { ...REPOSITORY, [ROOT_CONFIG]: { permission: { path: { "app/private": "deny" } } } });
  const found = cli.json("lint").findings.map(({ file, kind }) => [file, kind]);
  assert.deepEqual(found, [[cli.resolve(ROOT_CONFIG), "folder-without-star"]]);
  assert.deepEqual(cli.json("lint", cli.resolve(GLOBAL_CONFIG)).findings, []);
});

test("the hooks enforce the config above, and let it loosen only as it was trusted", () => {
  const hooks = openHooks(OPEN, { ...REPOSITORY, [ROOT_CONFIG]: LOOSENS });
  for (const host of ["claude", "codex", "gemini"]) assert.equal(hooks.shell(host, "cat private/x").verdict, "deny");

  hooks.write({ [GLOBAL_CONFIG]: STANDARD });
  assert.equal(hooks.shell("claude", "make").verdict, "ask");
  hooks.run("trust", "--cwd", "..");
  assert.equal(hooks.shell("claude", "make").verdict, "allow");
  fs.appendFileSync(hooks.resolve(ROOT_CONFIG), "\n");
  assert.equal(hooks.shell("claude", "make").verdict, "ask");
});

test("the readable paths of a trusted config above start at its folder", () => {
  const root = { piInfrastructureReadPaths: ["../docs"] };
  const cli = openCli(STANDARD, { ...REPOSITORY, [ROOT_CONFIG]: root, "~/docs/a": "", "../docs/a": "" });
  cli.run("trust", "--cwd", "..");
  const verdict = (path) => cli.json("check", "--tool", "read", "--input", JSON.stringify({ path })).verdict;
  assert.deepEqual(["~/docs/a", "../docs/a"].map(verdict), ["allow", "ask"]);
});

test("the sandbox hides what a config above denies", NEEDS_SANDBOX, async () => {
  const root = { permission: { path: { "secrets/": "deny", "app/private/*": "deny", "app/db/**/*.sql": "deny" } } };
  const files = { ...REPOSITORY, [ROOT_CONFIG]: root, "db/1.sql": "", "db/a/2.sql": "", "db/a.md": "", "../a.md": "" };
  const hidden = ["../secrets/key", "private/x", "db/1.sql", "db/a/2.sql"].map((file) => `cat ${file}`);
  const shown = ["secrets/key", "db/a.md", "../a.md"].map((file) => `cat ${file}`);
  const sandbox = openSandbox({ ...OPEN, sandbox: true }, files);
  assert.deepEqual(await sandbox.succeeding([...hidden, `echo >> ${ROOT_CONFIG}`, ...shown]), shown);
});

test("a config at the root says the same about a file wherever the gate is started", () => {
  const { pick } = seeded(5);
  const names = ["app", "lib", "a.x", ".b"];
  const several = (choices) => Array.from({ length: pick([1, 2, 3]) }, () => pick(choices)).join("/");
  const pattern = () =>
    pick(["", "", "./", "../"]) + several([...names, "*", "**", "*.x", "?pp"]) + pick(["", "", "/"]);
  const folders = makeHome({ "../.git/": "", "app/a.x": "", "../lib/.b/": "" });
  const gates = ["..", ".", "app"].map((start) =>
    openGate(
      { permission: { "*": "allow" } },
      {},
      { trusted: false, folders: { ...folders, cwd: folders.resolve(start) } },
    ),
  );
  for (let round = 0; round < 80; round++) {
    const path = Object.fromEntries(["deny", "allow", "ask"].map((action) => [pattern(), action]));
    folders.write({ [ROOT_CONFIG]: { permission: { path } } });
    for (let tries = 0; tries < 8; tries++) {
      const file = pick(["~/work/", "~/work/", "~/"]) + several(names);
      const [atRoot, ...beneath] = gates.map((gate) => gate.verdict(...read(file)));
      assert.deepEqual([path, file, beneath], [path, file, [atRoot, atRoot]]);
    }
  }
});
