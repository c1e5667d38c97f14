import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { quote } from "../bash/random.mjs";
import { assertVerdicts, openGate } from "../support/gate.mjs";

const FILES = { ".env": "", "a.ts": "", "conf/yarn.lock": "", "conf/tool.py": "", "src/a.ts": "", "src/tool.py": "" };
const RULES = {
  permission: {
    "*": "allow",
    bash: { "*": "allow", "forbidden *": "deny", "uname * > *": "deny", "@dangerous": "ask" },
    path: { "*.env": "deny" },
    path_write: { "*.lock": "deny" },
  },
};

/** Each gives its commands one place in the line. */
const SHARED_PLACES = [
  (commands) => `bash -c ${quote(commands.join("; "))}`,
  (commands) => `eval ${quote(commands.join("; "))}`,
  (commands) => `for c in ${commands.map(quote).join(" ")}; do eval "$c"; done`,
  (commands) => `f() { sh -c "$1"; }; ${commands.map((command) => `f ${quote(command)}`).join("; ")}`,
];

test("a harmless command does not stand in for a similar one that follows it", () => {
  const pairs = [
    ["grep -r --include='*.ts' a .", "grep -r a ."],
    ["rg a", "rg --hidden a"],
    ["find . -name '*.ts' -delete", "find . -name '*.env' -delete"],
    ["find ~ -name '*.pyc' -delete", "find ~ -delete"],
    ["tar cf /dev/null --exclude=.env .", "tar cf /dev/null ."],
    ["git grep a -- '*.ts'", "git grep a -- '*'"],
    ["ls | wc -l", "git ls-files | xargs cat"],
    ["cp -r src/. out", "cp -r conf/. out"],
    ["chmod 600 /dev/sda", "tee /dev/sda"],
    ["echo -a > out", "uname -a > out"],
    ["(cd src; echo a > hosts)", "(cd /etc; echo a > hosts)"],
  ];
  const gate = openGate(RULES, FILES);
  execFileSync("git", ["init", "-q"], { cwd: gate.cwd });
  execFileSync("git", ["add", "."], { cwd: gate.cwd });
  for (const [harmless, other] of pairs) {
    const verdict = gate.verdict(other);
    assert.notEqual(verdict, "allow", other);
    assertVerdicts(gate, { [verdict]: SHARED_PLACES.map((inContext) => inContext([harmless, other])) });
  }
});

test("a command that comes round again is judged as it then is", () => {
  assertVerdicts(openGate(RULES, { ...FILES, "~/bin/forbidden": "" }), {
    deny: [
      'search() { grep -r "$@" a .; }; search --include="*.ts"; search',
      'for name in "*.ts" .env; do rg -g "$name" a; done',
      "for round in 1 2; do ./x a; ln -s ~/bin/forbidden x; done",
    ],
    allow: ['for word in a b c; do grep -r --include="*.ts" $word .; done'],
  });
});

test("approving a script in one folder does not cover its namesake in a loop", async () => {
  const gate = openGate({ extends: "standard" }, FILES);
  await gate.review("python3 src/tool.py", undefined, async ({ offers }) => ({ kind: "remember", offer: offers[0] }));
  assertVerdicts(gate, {
    allow: ["for d in src; do (cd $d; python3 tool.py); done"],
    ask: ["for d in src conf; do (cd $d; python3 tool.py); done"],
  });
});
