// Rules about branches, and git's settings in variables, with real git as the judge.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { settingsInFile, settingsInVariables } from "../src/programs/git-settings.ts";
import { whyNoSandbox } from "./bash/sandbox.mjs";
import { makeHome } from "./support/folders.mjs";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const skip = whyNoSandbox();

/** Runs a script with no network, where only the throw-away home folder can be changed. */
function bash({ root, home, cwd }, script, variables = {}) {
  const isolation = ["--ro-bind", "/", "/", "--dev", "/dev", "--bind", root, root, "--unshare-all", "--chdir", cwd];
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1", ...variables };
  return execFileSync("bwrap", [...isolation, "bash", "-c", script], { env, encoding: "utf8", stdio: "pipe" });
}

/** Both `main` and `topic` are ahead of the remote. `~/work/linked` is a worktree with the branch `side`. */
const SETUP = `set -e
  git config --global user.name A; git config --global user.email a@example.com
  git init -q --bare -b other ../remote.git; git init -q -b main; git remote add origin ../remote.git
  git commit -q --allow-empty -m a; git branch topic; git push -qu origin main topic
  git commit -q --allow-empty -m b; git branch -f topic main; git worktree add -qb side ../linked`;

const denying = (...patterns) => ({
  permission: { "*": "allow", bash: { "*": "allow", ...Object.fromEntries(patterns.map((one) => [one, "deny"])) } },
});

const NAMED = [
  ..."main HEAD:main +main refs/heads/main topic:refs/heads/main topic:heads/main :main +topic:main".split(" "),
  ..."topic main:topic HEAD:topic :topic refs/heads/topic main:refs/tags/v1 main:maintenance HEAD @ :".split(" "),
  ...["--delete main", "-d topic", "topic main", "-u main", "-f -o a topic", "--all", "--mirror", "--tags", ""],
  ...["'refs/heads/*:refs/heads/*'", "'refs/heads/t*:refs/heads/t*'", "'refs/tags/*:refs/tags/*'"],
].map((words) => `git push origin ${words}`);

const IMPLIED = [
  "git push",
  "git push -u origin HEAD",
  "git push ../remote.git HEAD",
  "git -c push.default=matching push",
  "git -c remote.origin.push=topic:main push",
  "git -c remote.origin.push=refs/heads/topic:refs/heads/main push origin topic",
  "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.origin.push GIT_CONFIG_VALUE_0=HEAD:main git push",
  "git switch -q topic && git push",
  "git checkout -q main && git push origin @",
  "git switch -q main && git switch -qc new && git push -u origin HEAD",
  "cd ../linked && git push origin HEAD",
];

const SITUATIONS = {
  "on main": ["", [...NAMED, ...IMPLIED]],
  "on a topic branch": ["git switch -q topic", ["git push origin", "git push origin HEAD", ...IMPLIED]],
  "with main in a linked worktree": [
    "git switch -q topic; git -C ../linked switch -q main; git pack-refs --all",
    ["git push", "git -C ../linked push", "cd ../linked && git push origin HEAD", "git push --all"],
  ],
  "on a branch that pushes to its upstream": [
    "git switch -q topic; git branch -qu origin/main; git config --global push.default upstream",
    ["git push", "git push origin topic", "git push origin HEAD", "git push origin topic:topic"],
  ],
  "with a detached HEAD": ["git switch -q --detach", ["git push", "git push origin HEAD:main"]],
};

for (const [situation, [change, commands]] of Object.entries(SITUATIONS)) {
  test(`a deny of a branch binds just the pushes that change it, ${situation}`, { skip }, () => {
    const folders = makeHome();
    bash(folders, `${SETUP}; git -C ../remote.git config receive.advertisePushOptions true; ${change}`);
    const state = "$(git -C ../remote.git rev-parse -q --verify refs/heads/main)";
    const restore = "cd ~; rm -r work; cp -a saved work; cd work/app";
    const tries = commands.map(
      (one) => `a=${state}; (${one}) >&2; [ "$a" = "${state}" ] && echo allow || echo deny; ${restore}`,
    );
    const verdicts = bash(folders, `cp -a ~/work ~/saved; ${tries.join("\n")}`).split("\n");
    const expected = Object.groupBy(commands, (_, index) => verdicts[index]);
    assert.deepEqual(Object.keys(expected).sort(), ["allow", "deny"]);
    for (const pattern of ["git push origin main", "git push * main", "git push origin main *", "git push *:main"])
      assertVerdicts(openGate(denying(pattern), {}, { folders }), expected);
    for (const pattern of ["git push *main*", "*push*main*", "*push origin main*"])
      assertVerdicts(openGate(denying(pattern), {}, { folders }), { deny: expected.deny });
  });
}

test("a push asks where its branch is not certain", { skip }, () => {
  const folders = makeHome();
  bash(folders, `${SETUP}; git switch -q topic`);
  assertVerdicts(openGate(denying("git push origin main"), {}, { folders }), {
    deny: ["git switch main; git push", "for i in 1 2; do git push; git switch main; done"],
    ask: [
      "(git switch main); git push",
      "git switch - && git push",
      'git checkout "$branch" && git push',
      "git branch -M main && git push -u origin HEAD",
      "git rebase topic main && git push",
      "gh pr checkout 1 && git push",
      "git config push.default matching && git push",
      "git worktree add ../new main && cd ../new && git push",
      "git --git-dir ../a push",
      'git push origin "HEAD:$branch"',
      "ssh web git push",
    ],
    allow: [
      "git checkout a.txt && git push",
      'git push origin "HEAD:fix/$name"',
      "git push fork main",
      "git push; git switch main",
    ],
  });
  bash(folders, "git switch -q main");
  assertVerdicts(openGate(denying("git push origin main"), {}, { folders }), {
    ask: [
      "git switch -c new; git push origin HEAD",
      "git checkout gone && git push",
      "git -C ../linked switch -c a && git push",
    ],
    allow: ["git push --help", "git checkout -b new || exit; git push -u origin HEAD"],
    deny: ["git checkout -- a.txt && git push"],
  });
  assertVerdicts(openGate(denying("git push origin main")), { ask: ["git push"], allow: ["git push -u origin topic"] });
});

test("a rule about an option or a spelling is no rule about every push", () => {
  const rules = ["git push *:*", "git push *--force*", "git* push * +* *", "git* push * -u*f* *", "git push * refs/*"];
  assertVerdicts(openGate(denying(...rules)), { allow: ["git push", "git push -u origin feature", "git push --all"] });
  assertVerdicts(openGate(denying("git push --force origin main", "git push origin :release/*")), {
    deny: ["git push -u origin +HEAD:main", "git push origin --delete release/1"],
    allow: ["git push origin main", "git push -f origin topic", "git push origin release/1"],
  });
});

const numbered = (...settings) =>
  [
    `GIT_CONFIG_COUNT=${settings.length}`,
    ...settings.map(([key, value], n) => `GIT_CONFIG_KEY_${n}=${key} GIT_CONFIG_VALUE_${n}='${value}'`),
  ].join(" ");

test("settings in variables get the verdict that they get after -c", () => {
  const cases = [
    ["alias.up", "push", "up origin"],
    ["alias.undo", "reset --hard", "undo"],
    ["alias.st", "status", "st"],
    ["core.fsmonitor", "forbidden", "status"],
    ["core.hooksPath", "hooks", "commit -m a"],
    ["core.excludesFile", ".env", "status"],
    ["color.ui", "never", "log | head"],
    ["core.pager", "cat", "log"],
    ["user.name", "A", "commit -m a"],
  ];
  const commitOnly = { permission: { "*": "allow", bash: { "*": "ask", "git commit *": "allow" } } };
  for (const config of [
    { extends: "standard" },
    { extends: "open" },
    denying("git push *", "forbidden *"),
    commitOnly,
  ]) {
    const gate = openGate(config, { ".env": "" });
    for (const [key, value, rest] of cases) {
      const spellings = [
        numbered([key, value]),
        `GIT_CONFIG_PARAMETERS="'${key}=${value}'"`,
        `GIT_CONFIG_PARAMETERS="'${key}'='${value}'"`,
      ];
      const lines = spellings.flatMap((one) => [
        `${one} git ${rest}`,
        `env ${one} git ${rest}`,
        `export ${one}; git ${rest}`,
      ]);
      assertVerdicts(gate, { [gate.verdict(`git -c '${key}=${value}' ${rest}`)]: lines });
    }
  }
});

test("settings that cannot be seen ask, and those in a named file count", () => {
  const files = { mine: "[alias]\n  up = go\n  go = push\n  st = status\n", more: "[include]\n path = mine\n" };
  assertVerdicts(openGate(denying("git push *"), files), {
    deny: [
      `${numbered(["color.ui", "never"], ["alias.up", "push"])} bash -c 'git up'`,
      "GIT_CONFIG_GLOBAL=mine git up",
    ],
    stop: [
      'GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=alias.up GIT_CONFIG_VALUE_0="$x" git up',
      'GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="$x" GIT_CONFIG_VALUE_0=push git up',
      "GIT_CONFIG_COUNT=$n GIT_CONFIG_KEY_7=alias.up GIT_CONFIG_VALUE_7=push git up",
      "GIT_CONFIG_PARAMETERS=\"'color.ui=$x'\" git up",
      "GIT_CONFIG_SYSTEM=more git up",
      "GIT_CONFIG_GLOBAL=../mine git -C src up",
      'GIT_CONFIG_GLOBAL="$x" git up',
      "printf '[alias]\\nup=push' > new; GIT_CONFIG_GLOBAL=new git up",
    ],
    allow: [
      "GIT_CONFIG_GLOBAL=mine git st",
      "GIT_CONFIG_GLOBAL=/dev/null git status",
      "GIT_CONFIG_COUNT=0 GIT_CONFIG_KEY_0=alias.up GIT_CONFIG_VALUE_0=push git up",
    ],
  });
  const allowsMake = openGate({ permission: { "*": "allow", bash: { "*": "ask", "make *": "allow" } } });
  assertVerdicts(allowsMake, {
    allow: [`${numbered(["color.ui", "never"])} make`],
    ask: [`${numbered(["core.pager", "a"])} make`],
  });
});

const listed = (output) =>
  output
    .split("\0")
    .filter(Boolean)
    .map((setting) => setting.replace("\n", "="));

test("variables and files are read as git reads them", { skip }, () => {
  const text = `# a\n[Alias] up = push "a # b" ; c\n\tgo = "!x \\"y\\"" \\\nz\\n\r\n[remote "A.b\\"c"]\nmirror\nURL=\n[a.B]\nc=[d]`;
  const folders = makeHome({ settings: text });
  assert.deepEqual(settingsInFile(text), listed(bash(folders, "git config -z -l -f settings")));
  for (const parameters of ["'a.b=c d'  'a.c'", "'a.b'='it'\\''s'\t'a.c'= 'a.d'=''", "'a.b='\\!'x=y' "]) {
    const variables = {
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: "k.a",
      GIT_CONFIG_VALUE_0: "x='y",
      GIT_CONFIG_PARAMETERS: parameters,
    };
    const environment = Object.entries(variables).map((pair) => pair.join("="));
    assert.deepEqual(settingsInVariables(environment), listed(bash(folders, "git config -z -l", variables)));
  }
});
