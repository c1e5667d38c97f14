import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { parseIndex } from "../src/paths/git/index-file.ts";
import { GLOBAL_CONFIG, makeHome } from "./support/folders.mjs";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const DENY_ENV = {
  extends: "standard",
  permission: { bash: { "git *": "allow", "find *": "allow" }, path: { "*.env": "deny" } },
};
const FILES = { ".gitignore": "*.env\n", "conf/prod.env": "KEY=1\n", "src/a.ts": "a\n" };

/** A repository with two commits, the first of which adds a file that is denied, ignored and tracked. */
function repository(files = FILES, init = "") {
  const folders = makeHome({ ...files, "~/.gitconfig": "[user]\nname = a\nemail = a@example.com\n" });
  const env = { PATH: process.env.PATH, HOME: folders.home };
  const sh = (script) =>
    execFileSync("bash", ["-ec", script], { cwd: folders.cwd, env, encoding: "utf8", stdio: "pipe" });
  sh(
    `git init -q -b main ${init}; git add -f .; git commit -qm one; mkdir -p src; echo b >> src/a.ts; git add src; git commit -qm two`,
  );
  folders.write({ [GLOBAL_CONFIG]: DENY_ENV });
  const gateIn = (folder) => openGate(undefined, {}, { folders: { ...folders, cwd: folders.resolve(folder) } });
  return { ...folders, sh, gateIn, gate: gateIn(".") };
}

const FORMS = {
  "a plain repository": [".", ":"],
  "a version 4 index": [".", "git update-index --index-version 4"],
  "a split index": [".", "git update-index --split-index; echo c >> src/a.ts; git add src"],
  "a linked worktree": ["../linked", "git worktree add -q ../linked"],
  "a submodule": [
    "../outer/lib",
    "git init -q ../outer; cd ../outer; git -c protocol.file.allow=always submodule -q add ../app lib",
  ],
};

for (const [form, [folder, script]] of Object.entries(FORMS))
  test(`what git tracks and what has changed is known in ${form}`, () => {
    const { sh, gateIn } = repository();
    sh(script);
    sh(`echo KEY=2 > ${folder}/src/local.env`);
    const gate = gateIn(folder);
    assertVerdicts(gate, {
      allow: ["git add -A", "git diff", "git diff HEAD", "git diff --cached", "git grep KEY src", "git stash -u"],
      deny: ["git grep KEY", "git grep KEY main", "git ls-files | xargs cat"],
    });
    sh(`echo KEY=3 >> ${folder}/conf/prod.env`);
    assertVerdicts(gate, {
      allow: ["git diff --cached", "git diff --stat", "git diff src", "git diff -- ':!*prod.env'", "git add src"],
      deny: [
        "git add -A",
        "git add -u",
        "git commit -am x",
        "git diff",
        "git diff HEAD~1",
        "git status -vv",
        "git stash",
      ],
    });
  });

test("a search of the superproject may reach the files of a submodule", () => {
  const { sh, gateIn } = repository();
  sh(FORMS["a submodule"][1]);
  assertVerdicts(gateIn("../outer"), { allow: ["git add -A"], deny: ["git grep --recurse-submodules KEY"] });
});

test("a file is unchanged if only its times differ, or if git is told to assume so", () => {
  const { sh, gate } = repository();
  sh("touch conf/prod.env");
  assertVerdicts(gate, { allow: ["git add -A", "git diff"], deny: ["git add --renormalize ."] });
  sh("git update-index --skip-worktree conf/prod.env; echo KEY=mine > conf/prod.env");
  assertVerdicts(gate, { allow: ["git add -A", "git diff"] });
});

test("in a sparse checkout, a file outside it is compared as soon as it is there", () => {
  const { sh, gate } = repository();
  sh("git sparse-checkout set src");
  assertVerdicts(gate, { allow: ["git diff"] });
  assert.match(
    sh("mkdir -p conf; echo KEY=mine > conf/prod.env; cp .git/index ..; GIT_INDEX_FILE=$PWD/../index git diff"),
    /mine/,
  );
  assertVerdicts(gate, { deny: ["git diff"] });
});

test("git clean removes a whole folder despite a pathspec that excludes or names one of its files", () => {
  const { sh, gate } = repository({ ".gitignore": "dist\n" });
  sh("mkdir -p dist/a notes; touch dist/.env dist/a/b.js notes/.env notes/a.md");
  assert.equal(sh("git clean -nX dist/a/b.js; git clean -nd ':!*.env'"), "Would remove dist/\nWould remove notes/\n");
  assertVerdicts(gate, {
    allow: ["git clean -fx dist/a/b.js", "git clean -fd -e .env", "git clean -fX src"],
    deny: [
      "git clean -fX dist/a/b.js",
      "git clean -fX '*.js'",
      "git clean -fd ':!*.env'",
      "git clean -fd dist ':!*.js'",
    ],
  });
});

test("a file that a filter stores in another form is unchanged by its times", () => {
  const { sh, gate } = repository();
  sh(`git config filter.hide.clean 'tr A-Z a-z'; echo '*.env filter=hide' > .gitattributes
    touch -d 2020-01-01 conf/prod.env; git add --renormalize .; git commit -qm three`);
  assertVerdicts(gate, { allow: ["git add -A", "git diff HEAD"] });
});

test("a diff prints a file that is deleted, staged or changed between two commits", () => {
  const { sh, gate } = repository();
  sh("rm conf/prod.env");
  assertVerdicts(gate, { allow: ["git add -A", "git diff --cached"], deny: ["git diff", "git stash"] });
  sh("git add -A");
  assertVerdicts(gate, {
    allow: ["git diff", "git show"],
    deny: ["git diff --staged", "git status -v", "git commit -m x && git show"],
  });
  sh("git commit -qm three; git branch topic HEAD~1; git commit -q --allow-empty -m four");
  assertVerdicts(gate, {
    allow: [
      "git diff HEAD~1",
      "git show",
      "git show topic",
      "git log -p -1",
      "git log -p -- src",
      "git log --stat",
      "git diff topic~1 topic",
    ],
    deny: [
      "git diff topic",
      "git diff topic...HEAD",
      "git show HEAD~1",
      "git log -p",
      "git log -p -2",
      "git grep KEY topic",
    ],
  });
});

test("what the line itself does to the repository counts", () => {
  const { gate } = repository();
  assertVerdicts(gate, {
    allow: [
      "git add -A && git diff --cached && git commit -m x",
      "git checkout -b x && git add -A",
      "git stash && ls && git stash pop",
      "git reset --hard && git clean -fd",
      "git clean -fd && git add -A && git diff",
      "find . -name '*.o' -delete && git add -A && git diff --cached",
    ],
    deny: [
      "git rm -r --cached . && git diff --cached",
      "git rm -r --cached . && git clean -fdx",
      "git diff $(git merge-base main HEAD)",
    ],
  });
});

test("in a subfolder, git reaches the whole repository without asking about the rest of it", () => {
  const { sh, gateIn } = repository();
  const gate = gateIn("src");
  sh("echo a > README.md; git add README.md; echo b >> README.md");
  assertVerdicts(gate, { allow: ["git diff HEAD", "git add -A", "git show HEAD:src/a.ts"], deny: ["git grep KEY :/"] });
  sh("echo KEY=2 >> conf/prod.env");
  assertVerdicts(gate, {
    allow: ["git diff .", "git add .", "git grep KEY", "git diff -- ':/!*prod.env'"],
    deny: ["git diff", "git add -A", "git diff -- ':!*prod.env'", "git add :/conf"],
  });
});

test("asking git about its history runs nothing that the repository names", () => {
  const { sh, gate, resolve } = repository();
  const keys = ["core.fsmonitor", "core.pager", "diff.external", "filter.x.clean", "diff.x.textconv", "gpg.program"];
  sh(`printf '#!/bin/sh\\ntouch %s\\n' '${resolve("ran")}' > spy; chmod +x spy; echo '* filter=x diff=x' > .git/info/attributes
    git config log.showSignature true; git config core.worktree "$PWD"; touch src/a.ts
    ${keys.map((key) => `git config ${key} "$PWD/spy"`).join("\n")}`);
  assertVerdicts(gate, {
    allow: ["git diff HEAD~1", "git diff --cached", "git show"],
    deny: ["git log -p", "git diff HEAD^{/a..b}"],
  });
  assert.equal(fs.existsSync(resolve("ran")), false);
});

for (const format of ["sha1", "sha256"])
  test(`every form of a ${format} index lists what git does`, () => {
    const many = Array.from({ length: 300 }, (_, index) => `d/${"long".repeat(index % 50)}${index}`);
    const files = Object.fromEntries([...many, "d.x", "é/😀", "src/a.ts"].map((file) => [file, "a"]));
    const { sh, resolve } = repository(files, `--object-format=${format}`);
    const read = (name) => fs.readFileSync(resolve(`.git/${name}`));
    for (const step of [
      "touch later; git add --intent-to-add later",
      "git config splitIndex.maxPercentChange 100; git update-index --split-index",
      "git rm -qf 'd/long*7' d.x; for f in d/*1; do echo b > $f; done; touch new; git add .",
      "git update-index --index-version 4; git rm -qrf d",
      "git reset -q; git update-index --no-split-index",
    ]) {
      sh(step);
      const listed = parseIndex(read("index"), (hash) => read(`sharedindex.${hash}`)).map(({ path }) => path);
      assert.deepEqual(listed.sort(), sh("git ls-files -z").split("\0").slice(0, -1).sort(), step);
    }
  });

test("if the index is damaged, any file may be tracked", () => {
  const { sh, gate } = repository();
  sh("truncate -s 150 .git/index");
  assertVerdicts(gate, { deny: ["git grep KEY", "git add -A"] });
});

test("a command that discards all changes writes the files that have changed", () => {
  const { sh, gate } = repository();
  const commands = ["git reset --hard", "git checkout -f", "git switch --discard-changes main"];
  sh("echo c >> src/a.ts");
  assertVerdicts(gate, { allow: commands });
  sh("echo KEY=3 >> conf/prod.env");
  assertVerdicts(gate, { deny: commands });
});

test("restoring from a commit writes its files, also those that are no longer tracked", () => {
  const { sh, gate } = repository();
  sh("git rm -q --cached conf/prod.env; git commit -qm three");
  assertVerdicts(gate, {
    allow: ["git checkout -- .", "git checkout HEAD -- .", "git restore -s HEAD~1 src", "git checkout HEAD~1 '*.ts'"],
    deny: ["git checkout HEAD~1 -- .", "git checkout HEAD~1 conf", "git restore --source HEAD~1 ."],
  });
});

test("a file that the line adds is deleted when the line stashes or discards its changes", () => {
  const permission = { bash: { "git *": "allow" }, path_write: { "*.lock": "deny", "*.key": "deny" } };
  const { sh, write, gateIn } = repository({ ".gitignore": "*.key\n" });
  write({ [GLOBAL_CONFIG]: { extends: "standard", permission } });
  sh("touch a.key");
  assertVerdicts(gateIn("."), {
    allow: ["git add -A; git stash"],
    deny: ["git add -f .; git stash", "git add -f .; git stash -u"],
  });
  sh("touch a.lock");
  assertVerdicts(gateIn("."), {
    allow: ["git add -A", "git stash", "git add -A; git commit -m x"],
    deny: ["git add -A; git stash", "git add .; git reset --hard"],
  });
});

test("a deletion that the line stages shows in its diff, and a commit that it undoes in its stash", () => {
  const { sh, gate } = repository();
  assertVerdicts(gate, {
    allow: ["git reset; git stash", "git rm src/a.ts; git stash"],
    deny: ["git reset --soft HEAD~1; git stash", "git rm -r --cached .; git stash"],
  });
  sh("rm conf/prod.env");
  assertVerdicts(gate, {
    allow: ["git add -A; git status", "git diff --cached", "git add src; git diff --cached"],
    deny: ["git add -A; git diff --cached", "git add .; git status -v", "git add conf; git commit -m x; git show"],
  });
});

test("each pathspec and each comparison of one command counts, also where they start from the same folder", () => {
  const { sh, gate } = repository();
  sh("echo KEY=3 >> conf/prod.env");
  assertVerdicts(gate, {
    allow: ["git add 'conf/*.ts' 'conf/*.md'", "git grep KEY -- '*.ts' '*.md'"],
    deny: [
      "git add 'conf/*.ts' 'conf/p*'",
      "git grep KEY -- '*.ts' 'c*'",
      "git commit -a -v --dry-run",
      "find conf -name '*.ts' -delete -o -name 'p*' -delete",
      "find conf/. -name . -exec grep -r KEY {} +",
    ],
  });
});

test("a file that is only in git still counts when the line has added every other file", () => {
  const { sh, gate } = repository();
  sh("rm conf/prod.env");
  assertVerdicts(gate, { deny: ["git add -f src; git restore .", "git add -f src; git checkout HEAD~1 -- ."] });
});

test("git clean -ff removes a nested repository with the files that -e names", () => {
  const { sh, gate } = repository({ "a.txt": "" });
  sh("touch .env");
  assertVerdicts(gate, { allow: ["git clean -ffd -e .env"] });
  assert.equal(sh("git init -q lib; touch lib/.env; git clean -nffd -e .env"), "Would remove lib/\n");
  assertVerdicts(gate, { deny: ["git clean -ffd -e .env", "git clean -ffd -e '*.env'"] });
});

test("a pathspec may name a folder that is only in git", () => {
  const { sh, gate } = repository();
  sh("rm -r conf");
  assertVerdicts(gate, { allow: ["git diff -- gone"], deny: ["git diff -- conf", "git restore conf"] });
  sh("git commit -qam three");
  assertVerdicts(gate, {
    allow: ["git grep KEY HEAD", "git diff -- conf"],
    deny: ["git log -p -- conf", "git checkout HEAD~1 -- conf", "git reset --soft HEAD~1; git grep KEY HEAD"],
  });
});

test("a folder with a final slash is a path and not a revision", () => {
  const { sh, gate } = repository();
  sh("touch conf/a.txt; git rm -q conf/prod.env; git commit -qm three");
  assertVerdicts(gate, { allow: ["git diff src/", "git show HEAD src/"], deny: ["git show HEAD conf/"] });
});

test("two paths from a subfolder are still pathspecs, and --full-diff shows more than they select", () => {
  const { sh, gate, gateIn } = repository();
  assertVerdicts(gate, { allow: ["git show HEAD~1 -- src"], deny: ["git show --full-diff HEAD~1 -- src"] });
  sh("rm conf/prod.env");
  assertVerdicts(gateIn("conf"), { deny: ["git diff . ../src"] });
});

test("without two dashes, a pathspec from the top may be a search for a commit", () => {
  const { sh, gate } = repository();
  assert.match(sh("git grep KEY ':/.*'; git grep KEY ':/^t'"), /KEY=1.*KEY=1/s);
  assertVerdicts(gate, {
    allow: ["git grep KEY -- ':/.*'", "git log -p ':/!*.env'"],
    deny: ["git grep KEY ':/.*'", "git grep KEY ':/^t'", "git grep KEY ':/!-*.env'"],
  });
});

test("a commit of named paths takes in a file that has just been untracked", () => {
  const { sh, gate } = repository();
  sh("git rm -q --cached conf/prod.env; echo KEY=2 > conf/prod.env");
  assertVerdicts(gate, { allow: ["git commit -m x", "git commit -m x src"], deny: ["git commit -m x ."] });
  assert.equal(sh("git commit -qm x .; git show HEAD:conf/prod.env"), "KEY=2\n");
});

test("git checkout-index -a copies or replaces every tracked file", () => {
  assertVerdicts(repository().gate, {
    allow: ["git checkout-index -f src/a.ts"],
    deny: ["git checkout-index -af", "git checkout-index -a --prefix=out/", "git checkout-index -a --temp"],
  });
});
