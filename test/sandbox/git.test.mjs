import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { NEEDS_SANDBOX, openSandbox } from "../support/confinement.mjs";
import { makeHome } from "../support/folders.mjs";
import { assertVerdicts } from "../support/gate.mjs";

const ON = { extends: "standard", sandbox: true };
const IDENTITY = "[user]\nname=a\nemail=a@example.com\n";
const COMMIT = "echo a >> a.txt && git add -A && git commit -qm two";

function makeRepository(files = {}) {
  const folders = makeHome({ "src/a.txt": "a", ".gitignore": ".env", ".env": "x", "~/.gitconfig": IDENTITY, ...files });
  const env = { HOME: folders.home, PATH: process.env.PATH };
  const sh = (script) => execFileSync("sh", ["-c", script], { cwd: folders.cwd, env, encoding: "utf8", stdio: "pipe" });
  sh("git init -q && git add -A && git commit -qm one");
  const open = (folder, config = ON) =>
    openSandbox(config, {}, { folders: { ...folders, cwd: folders.resolve(folder) } });
  return { ...folders, sh, open };
}

test("git works, sees nothing of the sandbox, and nothing is left", NEEDS_SANDBOX, async () => {
  const { open, cwd } = makeRepository();
  const { output, exitCode, notes } = await open(".").approve(
    `git checkout -qb fix/config && git checkout -qb fix/hooks && ${COMMIT} && git status --porcelain && git ls-files`,
  );
  assert.deepEqual([output, exitCode, notes], [".gitignore\na.txt\nsrc/a.txt\n", 0, []]);
  assert.deepEqual(fs.readdirSync(cwd).sort(), [".env", ".git", ".gitignore", "a.txt", "src"]);
});

const LAYOUTS = {
  "a subfolder": ["true", "src"],
  "a linked worktree": ["git worktree add -q ../linked", "../linked"],
  "a subfolder of a linked worktree": ["git worktree add -q ../linked", "../linked/src"],
  "a worktree of a bare repository": [
    "git clone -q --bare . ../bare.git && git -C ../bare.git worktree add -q ../linked",
    "../linked",
  ],
  "a submodule": ["git clone -q . ../lib && git -c protocol.file.allow=always submodule -q add ../lib", "lib"],
};

for (const [name, [setUp, folder]] of Object.entries(LAYOUTS))
  test(`a commit works from ${name}, and hooks and settings stay read-only`, NEEDS_SANDBOX, async () => {
    const { open, sh, resolve } = makeRepository();
    sh(setUp);
    const sandbox = open(folder);
    assert.equal(sandbox.verdict(COMMIT), "confined");
    const { output, exitCode, notes } = await sandbox.approve(`git checkout -qb config/hooks && ${COMMIT}`);
    assert.deepEqual([output, exitCode, notes], ["", 0, []]);
    assert.equal(sh(`cd ${folder} && git log -1 --format=%s && git status --porcelain`), "two\n");
    const common = "$(git rev-parse --git-common-dir)";
    const refused = [`touch ${common}/hooks/pre-commit`, "git config a.b c", `mv ${common}/hooks ${common}/old`];
    assert.deepEqual(await sandbox.succeeding([...refused, `cat ${resolve(".env")}`, `touch ${resolve("a")}`]), []);
    assert.equal((await sandbox.run(`echo /tmp > ${common}/commondir`)).toReview.length, 1);
  });

test("a .git file that leads to another repository does not open it", NEEDS_SANDBOX, async () => {
  const { open, sh, write } = makeRepository();
  sh("git worktree add -q ../linked");
  write({ "../forged/.git": "gitdir: ../app/.git/worktrees/linked\n" });
  assert.deepEqual(await open("../forged").succeeding(["touch ../app/.git/a", "touch a"]), ["touch a"]);
});

test("from a subfolder that may not see the rest of the work tree, git leaves the sandbox", NEEDS_SANDBOX, () => {
  const sandbox = makeRepository().open("src", { ...ON, permission: { external_directory: "deny" } });
  assertVerdicts(sandbox, { "ask outside": ["git commit -m x"], outside: ["git log --oneline"] });
});

test("the hooks and settings that git's settings point to are used, and read-only", NEEDS_SANDBOX, async () => {
  const { open, sh } = makeRepository({
    "~/.gitconfig": `${IDENTITY}[includeIf "gitdir:~/work/"]\npath = work/identity\n`,
    "~/work/identity": "[user]\nemail = work@example.com",
    "tools/git/pre-commit": "#!/bin/sh\necho checked",
    ...Object.fromEntries(Array.from({ length: 51 }, (_, index) => [`~/work/large/${index}/`, ""])),
  });
  sh("git config core.hooksPath tools/git");
  const sandbox = open(".");
  assert.equal((await sandbox.approve(`${COMMIT} && git log -1 --format=%ae`)).output, "checked\nwork@example.com\n");
  assert.deepEqual(
    await sandbox.succeeding(["echo > tools/git/pre-commit", "touch tools/git/pre-push", "mv tools a"]),
    [],
  );
});

test("a commit that would be signed asks beforehand", NEEDS_SANDBOX, () => {
  const { open, write } = makeRepository({ "~/signing": "[commit]\ngpgSign = yes\n[tag]\ngpgsign" });
  const sandbox = open(".");
  assertVerdicts(sandbox, {
    confined: ["git commit -m x", "git tag v1"],
    "ask outside": ["git commit -Sm x", "git -c commit.gpgSign=true commit -m x", "git tag -s v1"],
  });
  write({ "~/.gitconfig": `${IDENTITY}[includeIf "gitdir:~/work/app/"]\npath = signing\n` });
  assertVerdicts(sandbox, {
    confined: ["git commit --no-gpg-sign -m x", "git -c commit.gpgsign=false commit -m x", "git tag -l", "git status"],
    "ask outside": ["git add -A && git commit -m x", "cd src && git commit -m x", "git tag -a v1"],
  });
  assert.equal(sandbox.evaluation({ command: "git commit" }).outside.why, "git signs with the user's key");
});

test("where git tracks a hidden file, it neither lies about it nor commits it as changed", NEEDS_SANDBOX, async () => {
  const { open, sh } = makeRepository({ "test/a.key": "x" });
  const sandbox = open(".");
  assertVerdicts(sandbox, {
    outside: ["git status", "git diff", "git add -A"],
    confined: ["git commit -m x", "git log"],
  });
  assert.match((await sandbox.approve("make -q; git status -s")).note, /git takes it for changed/);
  const { exitCode, note } = await sandbox.approve("echo b >> src/a.txt && git commit -qam two");
  assert.deepEqual([exitCode > 0, sh("git log --format=%s")], [true, "one\n"]);
  assert.match(note, /test\/a\.key is hidden/);
  assert.equal((await sandbox.approve("git add src && git commit -qm two")).exitCode, 0);
  assert.equal(sh("git show --format= --name-only"), "src/a.txt\n");
});

test("git clean finds no folder of the sandbox's", NEEDS_SANDBOX, async () => {
  const { open, write } = makeRepository();
  write({ "junk/a.txt": "" });
  const { output, exitCode } = await open(".").approve("git clean -fd");
  assert.deepEqual([output, exitCode], ["Removing junk/\n", 0]);
});

test("a git in the project is not asked about signing, even if it is first on the PATH", NEEDS_SANDBOX, (t) => {
  const { open, resolve } = makeRepository({ ".venv/bin/git": "#!/bin/sh\necho true" });
  const { PATH } = process.env;
  process.env.PATH = `${resolve(".venv/bin")}:${PATH}`;
  t.after(() => Object.assign(process.env, { PATH }));
  assert.equal(open(".").verdict("git commit -m x"), "confined");
});
