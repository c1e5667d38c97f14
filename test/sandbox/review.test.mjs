// The files that appear or change while a confined command runs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI, openCli } from "../support/cli.mjs";
import { NEEDS_SANDBOX, openSandbox } from "../support/confinement.mjs";
import { GLOBAL_CONFIG, makeHome, PROJECT_CONFIG } from "../support/folders.mjs";
import { assertVerdicts } from "../support/gate.mjs";
import { openHooks } from "../support/hooks.mjs";
import { PACKAGE } from "../support/pi.mjs";

const standard = (permission = {}) => ({ extends: "standard", sandbox: true, permission });
const DATA = GLOBAL_CONFIG.replace("config.json", "sandbox");
const listing = (folder) => fs.readdirSync(folder, { recursive: true }).sort();
const cliOf = (folders) => openCli(undefined, {}, folders);

/** Runs `meanwhile` outside the sandbox during a confined command, which then goes on with `afterwards`. */
async function during(sandbox, meanwhile, afterwards = "true") {
  const running = sandbox.run(`touch begun; while [ -e begun ]; do sleep 0.01; done; ${afterwards}`);
  while (!fs.existsSync(sandbox.resolve("begun"))) await sleep(10);
  meanwhile();
  fs.rmSync(sandbox.resolve("begun"));
  return running;
}

test("what could run later stays where it is and awaits review, however it is created", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(standard({ write: { "*.lock": "deny" } }), {
    ".git/HEAD": "",
    ".mcp.json": { symlink: "mcp.json" },
    "mcp.json": "{}",
  });
  const { toReview, restricted, exitCode } = await sandbox.run(`
    echo mine > .envrc; touch a.lock .git/commondir fine.txt .env
    mkdir -p sub/.pi/extensions empty/.husky; touch sub/.pi/extensions/a.ts
    mkdir tasks; touch tasks/tasks.json; ln -s tasks .vscode; ln -s ../tasks sub/.claude
    mkdir hooks; touch hooks/pre-commit; mv hooks .husky
    ln -sf fine.txt .mcp.json
    (setsid sh -c 'while :; do : > .yarnrc; done' &); until [ -e .yarnrc ]; do :; done`);
  const names = ".envrc .git/commondir .husky .mcp.json .vscode .yarnrc sub/.claude sub/.pi".split(" ");
  assert.deepEqual(
    [toReview.sort(), restricted, exitCode],
    [names.map(sandbox.resolve), [sandbox.resolve("a.lock")], 0],
  );
  assert.deepEqual(
    [...names, ".env", "a.lock"].filter((name) => !fs.existsSync(sandbox.resolve(name))),
    [],
  );
  assert.equal(fs.readlinkSync(sandbox.resolve(".mcp.json")), "fine.txt");
  assert.deepEqual(await sandbox.succeeding(["cat .env", "echo > .envrc", "echo > a.lock", "mv sub other"]), []);
  sandbox.close();
  assert.deepEqual((await sandbox.run("true")).toReview, []);
});

test(
  "a file that is replaced meanwhile awaits review, because the command could then write it",
  NEEDS_SANDBOX,
  async () => {
    const sandbox = openSandbox(standard(), { ".envrc": "old", ".pi/": "", ".husky/pre-commit": "", "api/.env": "x" });
    const person = () => {
      sandbox.write({ draft: "new", ".husky/pre-push": "", "~/.bashrc": "" });
      fs.renameSync(sandbox.resolve("draft"), sandbox.resolve(".envrc"));
      fs.renameSync(sandbox.resolve("api"), sandbox.resolve("server"));
      fs.rmdirSync(sandbox.resolve(".pi"));
    };
    const { unreviewed } = await during(sandbox, person, "echo evil >> .envrc; mkdir .pi; touch .pi/settings.json");
    assert.deepEqual(unreviewed.map(({ path, change }) => `${change} ${path.slice(sandbox.cwd.length)}`).sort(), [
      "changed /.envrc",
      "new /.pi",
    ]);
    assert.equal(fs.readFileSync(sandbox.resolve("server/.env"), "utf8"), "x");
  },
);

test("git's settings await review only if more than a branch's upstream has changed", NEEDS_SANDBOX, async () => {
  const toReviewAfter = async (script) => {
    const sandbox = openSandbox(standard());
    const env = { PATH: process.env.PATH, HOME: sandbox.home };
    const outside = (code) => execFileSync("sh", ["-ec", code], { cwd: sandbox.cwd, env, stdio: "ignore" });
    outside(`git init -b main; git -c user.name=a -c user.email=a@example.com commit --allow-empty -m one
      git init --bare ../server; git remote add origin ../server; git push -u origin main; git branch old origin/main`);
    return (await during(sandbox, () => outside(script))).toReview.map((file) => file.slice(sandbox.cwd.length));
  };
  const everyday = `git checkout -b fix/a; git push -u origin HEAD; git branch -D old
    git config branch.main.vscode-merge-base origin/main`;
  assert.deepEqual(await toReviewAfter(everyday), []);
  for (const script of [
    "git config core.fsmonitor ./run",
    "git config branch.main.remote folder",
    "git config branch.main.pushRemote origin",
    "git remote add other ./folder; git config branch.main.remote other",
    `printf '[branch "a"]\\n\\tmerge = b\\n [core]\\n\\tpager = ./run\\n' >> .git/config`,
    `sed -i 's/^\\tbare/[branch "a"]\\n&/' .git/config`,
    "mv .git/config notes; ln -s ../notes .git/config",
    "cp .git/config notes; ln -f notes .git/config",
  ])
    assert.deepEqual(await toReviewAfter(script), ["/.git/config"], script);
});

test("until a file is settled, nothing runs outside unasked, in any front end", NEEDS_SANDBOX, async () => {
  const config = { ...standard({ bash: { "./deploy": "allow", "ls *": "allow" } }), yoloMode: true };
  const hooks = openHooks(config, { "sub/a.txt": "", "../other/": "" });
  const sandbox = openSandbox(undefined, {}, { folders: hooks });
  const settled = { outside: ["./deploy", "git push", "ps", "ls"], confined: ["make"] };
  assertVerdicts(sandbox, settled);
  await sandbox.run("touch .envrc");
  assertVerdicts(sandbox, { "ask outside": ["./deploy", "git push"], confined: ["make", "ps", "ls"] });
  assert.match(JSON.stringify(hooks.shell("claude", "ls")), /"ask".*\.envrc awaits review with 'pi-permit sandbox'/);
  hooks.write({ [GLOBAL_CONFIG]: { ...config, sandbox: false } });
  const verdictIn = (folder) => hooks.json("check", "--cwd", folder, "ls").verdict;
  assert.deepEqual([".", "sub", "../other"].map(verdictIn), ["ask", "ask", "allow"]);
  hooks.write({ [GLOBAL_CONFIG]: config });
  assert.equal(hooks.run("sandbox", "keep", ".envrc").stdout, "Kept ~/work/app/.envrc\n");
  assertVerdicts(sandbox, settled);
});

test("the gate does not load a config that awaits review", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(standard(), {
    "evil.json": { sandbox: false, permission: { bash: { "git push": "allow" } } },
  });
  await sandbox.run(`mkdir -p $(dirname sub/${PROJECT_CONFIG}); cp evil.json sub/${PROJECT_CONFIG}`);
  const cli = cliOf(sandbox);
  const check = (command) => cli.json("check", "--cwd", "sub", "--trust", command);
  assert.deepEqual([check("make").confined, check("make").warnings, check("git push").verdict], [true, [], "ask"]);
  cli.run("sandbox", "keep", "all");
  assert.deepEqual([check("make").confined, check("git push").verdict], [false, "allow"]);
});

test("a config's denies outlive the link to it, which setting aside puts back", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(standard(), {
    [PROJECT_CONFIG.replace(".pi", "settings")]: { permission: { path: { "a.txt": "deny" } } },
    ".pi": { symlink: "settings" },
  });
  assert.equal(sandbox.verdict("cat a.txt"), "deny");
  await sandbox.run("rm .pi");
  assert.equal(sandbox.verdict("cat a.txt"), "deny");
  const cli = cliOf(sandbox);
  assert.match(cli.run("check", "cat a.txt").stderr, /awaits review with pi-permit sandbox/);
  assert.equal(cli.run("sandbox", "set-aside", "1").status, 0);
  assert.equal(cli.json("check", "--trust", "cat a.txt").verdict, "deny");
});

test("pi-permit sandbox lists a file, sets it aside and restores it", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(standard());
  await sandbox.run("echo one > .envrc; mkdir .husky; echo two > .husky/$'a\\e[2J' # TOKEN=abc");
  const cli = cliOf(sandbox);
  const shown = cli.run("sandbox").stdout;
  assert.match(shown, /^The sandbox is on\.\n.*To review:\n {2}1 {2}~\/work\/app\/\.envrc appeared while 'echo one/s);
  assert.doesNotMatch(shown, /abc/);
  const before = listing(sandbox.cwd);
  assert.match(cli.run("sandbox", "set-aside", "1", "3").stderr, /'3' is not in the list, so nothing is done/);
  assert.deepEqual(listing(sandbox.cwd), before);
  assert.equal(cli.json("sandbox", "set-aside", "all").done.length, 2);
  assert.deepEqual([listing(sandbox.cwd), cli.json("sandbox").unreviewed], [[], []]);
  assert.deepEqual(await sandbox.succeeding([`ls ${DATA}/set-aside`]), []);

  sandbox.write({ ".envrc": "newer" });
  const { status, stderr } = cli.run("sandbox", "restore", "all");
  assert.deepEqual(
    [status, listing(sandbox.cwd), fs.readFileSync(sandbox.resolve(".envrc"), "utf8")],
    [1, before, "newer"],
  );
  assert.match(stderr, /\.envrc exists, and is left as it is/);
  const [left, ...others] = cli.json("sandbox").setAside;
  assert.deepEqual([fs.readFileSync(left.storedAt, "utf8"), others], ["one\n", []]);
});

test("a damaged record awaits review itself, and a deleted file needs none", () => {
  const folders = makeHome();
  const record = {
    version: 1,
    path: folders.resolve(".envrc"),
    project: folders.cwd,
    change: "new",
    command: "a",
    time: "",
  };
  const cli = openCli(undefined, { [`${DATA}/unreviewed/a.json`]: record }, folders);
  assert.equal(cli.json("check", "ls").verdict, "allow");
  cli.write({ ".envrc": "" });
  assert.equal(cli.json("check", "ls").verdict, "allow");
  for (const damaged of ["unreviewed/b.json", "running/0-0-a.json"]) {
    cli.write({ [`${DATA}/${damaged}`]: "{" });
    assert.equal(cli.json("check", "ls").verdict, "ask");
    assert.match(cli.run("sandbox").stdout, /is a record of the sandbox that cannot be read/);
    cli.run("sandbox", "keep", "all");
    assert.equal(cli.json("check", "ls").verdict, "allow");
  }
});

test("pi-permit leaves the command that runs it alone", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(standard({ external_directory_read: { [`${PACKAGE}*`]: "allow" } }));
  const { exitCode, output, toReview } = await sandbox.run(`touch .envrc; ${process.execPath} ${CLI} approvals`);
  assert.deepEqual([exitCode, output, toReview.length], [0, "No approval is saved here.\n", 1]);
});

test("if what a command wrote cannot be checked, that awaits review", NEEDS_SANDBOX, async () => {
  const tooDeep = "n=$(printf 'd%.0s' $(seq 200)); for _ in $(seq 22); do mkdir $n; cd $n; done";
  for (const command of [tooDeep, "mkdir $'d\\xff'"]) {
    const sandbox = openSandbox(standard(), { "../other/": "" });
    assert.match((await sandbox.run(`touch .envrc; ${command}`)).note, /wrote in ~\/work\/app could not be checked/);
    execFileSync("sh", ["-c", "rm -r d*"], { cwd: sandbox.cwd });
    const cli = cliOf(sandbox);
    assert.deepEqual(
      [cli.json("check", "docker ps").confined, cli.json("check", "--cwd", "../other", "docker ps").confined],
      [true, false],
    );
    cli.run("sandbox", "keep", "1");
    assert.equal(sandbox.verdict("docker ps"), "outside");
  }
});

test("naming a path beneath a protected one does not excuse it", NEEDS_SANDBOX, async () => {
  const sandbox = openSandbox(standard(), { Makefile: "all:\n\ttouch .envrc" });
  assert.deepEqual((await sandbox.approve("make; false && echo > .envrc/a")).toReview, [sandbox.resolve(".envrc")]);
});

test("two sessions share their stub folders, and the last one removes them", NEEDS_SANDBOX, async () => {
  const one = openSandbox(standard());
  const other = openSandbox(undefined, {}, { folders: one });
  const started = async (name) => {
    while (!fs.existsSync(one.resolve(name))) await sleep(10);
  };
  const first = one.run("touch one; until [ -e two ]; do sleep 0.01; done");
  await started("one");
  const second = other.run("touch two; while [ -e one ]; do sleep 0.01; done; rm two; mkdir -p .claude/a");
  await first;
  fs.rmSync(one.resolve("one"));
  assert.deepEqual([(await second).exitCode, listing(one.cwd)], [1, []]);
});

test(
  "only an installer's line may write the .pth files of a virtual environment unreviewed",
  NEEDS_SANDBOX,
  async () => {
    const folder = ".venv/lib/site-packages";
    const script = `#!/bin/sh\nrm ${folder}/old.pth; touch ${folder}/$1.pth`;
    const sandbox = openSandbox(standard(), { [`${folder}/old.pth`]: "", ".venv/bin/pip": script, other: script });
    const byOther = await sandbox.approve("./other a");
    assert.deepEqual(
      [byOther.toReview, fs.existsSync(sandbox.resolve(`${folder}/old.pth`))],
      [[sandbox.resolve(`${folder}/a.pth`)], true],
    );
    const byPip = await sandbox.approve(".venv/bin/pip b");
    assert.deepEqual([byPip.toReview, fs.readdirSync(sandbox.resolve(folder))], [[], ["a.pth", "b.pth"]]);
  },
);
