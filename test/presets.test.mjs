import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { GLOBAL_CONFIG, PROJECT_CONFIG } from "./support/folders.mjs";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const FILES = { ".env": "", "a.txt": "" };
const read = (path) => ["read", { path }];
const write = (path) => ["write", { path }];
const beside = (name) => GLOBAL_CONFIG.replace("config.json", name);

test("each preset allows, asks and denies what its table says", () => {
  const calls = [
    [read("a.txt"), "allow allow allow"],
    ["git log | head", "allow allow allow"],
    [write("b.txt"), "deny allow allow"],
    ["mv a.txt b.txt", "deny allow allow"],
    ["echo a > /tmp/a", "deny allow allow"],
    ["npm test", "ask ask allow"],
    ["curl example.com", "ask ask allow"],
    [read("../other/a"), "ask ask allow"],
    [write("../other/a"), "deny ask ask"],
    ["git reset --hard", "ask ask ask"],
    [read(".env"), "ask ask ask"],
    [write(".git/hooks/pre-commit"), "deny ask ask"],
  ];
  const gates = ["read-only", "standard", "open"].map((name) => openGate({ extends: name }, FILES));
  assert.deepEqual(
    gates.flatMap((gate) => gate.warnings()),
    [],
  );
  assert.deepEqual(
    calls.map(([call]) => [call, gates.map((gate) => gate.verdict(...[call].flat())).join(" ")]),
    calls,
  );
});

test("a copy of a tree into a new temporary folder is temporary too", () => {
  assertVerdicts(openGate({ extends: "standard" }, { "src/a.ts": "", "conf/.env": "" }), {
    allow: ["d=$(mktemp -d); cp -r src $d; ls $d", "cp -r src /tmp/copy-$$"],
    ask: ["d=$(mktemp -d); cp -r conf $d", 'cp -r src "/tmp/$X"'],
  });
});

test("standard applies unless there is a global file or a trusted project file", () => {
  const project = { [PROJECT_CONFIG]: { permission: { bash: { "make *": "allow", "ls *": "deny" } } } };
  assertVerdicts(openGate(undefined), { allow: ["ls", write("a")], ask: ["make"] });
  assertVerdicts(openGate({}), { ask: ["ls", write("a")] });
  assertVerdicts(openGate(undefined, project), { allow: ["make"], ask: [write("a")] });
  assertVerdicts(openGate(undefined, project, { trusted: false }), {
    allow: [write("a")],
    ask: ["make"],
    deny: ["ls"],
  });
  const later = openGate(undefined);
  later.write(project);
  assertVerdicts(later, { allow: [write("a")], ask: ["make"], deny: ["ls"] });
});

test("files merge beneath the config in order, with their settings, and an edit applies to the next call", () => {
  const gate = openGate(
    { extends: ["standard", "team/base.json", "~/mine.json"], permission: { bash: "allow" } },
    {
      [beside("team/base.json")]: {
        extends: "./db.json",
        yoloMode: true,
        permission: { bash: { "a *": "deny", "b *": "deny" } },
      },
      [beside("team/db.json")]: { extends: "standard", permission: { db: { "*": "deny" } } },
      "~/mine.json": { permission: { bash: { "b *": "allow" } } },
    },
  );
  assertVerdicts(gate, { allow: ["b", "c", "rm -r x"], deny: ["a", ["db", {}]] });
  gate.write({ "~/mine.json": { yoloMode: false } });
  assertVerdicts(gate, { deny: ["b"], ask: ["rm -r x"] });
});

test("a catch-all erases nothing, also of a file that has none", () => {
  const files = {
    "~/team.json": {
      permission: { bash: { "a *": "deny" }, path: { "*.x": "deny" }, path_write: { "*.lock": "deny" } },
    },
  };
  assertVerdicts(
    openGate({ extends: "~/team.json", permission: { "*": "allow", bash: "allow", path: "allow" } }, files),
    {
      allow: ["b", read("a.lock")],
      deny: ["a", write("a.x"), write("a.lock")],
    },
  );
});

test("a written deny is not overridden by an inherited rule for one direction", () => {
  const permission = { external_directory: { "~/private/*": "deny", "~/notes/*": "allow" } };
  assertVerdicts(openGate({ extends: "open", permission }), {
    deny: [read("~/private/a"), write("~/private/a")],
    allow: [write("~/notes/a")],
    ask: [write("~/a")],
  });
  const project = { [PROJECT_CONFIG]: { permission: { external_directory: "deny" } } };
  assertVerdicts(openGate({ extends: "open" }, project), { deny: [read("~/a"), write("~/a")] });
});

test("what a project extends replaces a global preset, and overrides no global restriction", () => {
  const global = {
    extends: "read-only",
    permission: { bash: { "cat *": "deny", "wc *": "deny" }, path: { "*.x": "deny" } },
  };
  const project = { [PROJECT_CONFIG]: { extends: "open", permission: { write: "allow", bash: { "wc *": "allow" } } } };
  assertVerdicts(openGate(global, project), { allow: ["make", write("a"), "wc a"], deny: ["cat a", read("a.x")] });
  const plain = { permission: { bash: { "cat *": "deny" }, path: { "*.x": "deny" } } };
  assertVerdicts(openGate(plain, { [PROJECT_CONFIG]: { extends: "standard" } }), {
    allow: ["ls"],
    deny: ["cat a", read("a.x")],
  });
  assertVerdicts(openGate({ extends: "read-only" }, { [PROJECT_CONFIG]: { extends: "standard" } }), {
    allow: [write("a")],
  });
});

test("what a project extends is trusted no further than the project", () => {
  const files = {
    [PROJECT_CONFIG]: { extends: "../../../team.json" },
    "team.json": { permission: { bash: { a: "allow" } } },
  };
  assertVerdicts(openGate({}, files, { trusted: false }), { ask: ["a"] });
  const gate = openGate({}, files);
  gate.write({ "team.json": { yoloMode: true, permission: { bash: { a: "allow", b: "allow", c: "deny" } } } });
  assertVerdicts(gate, { allow: ["a"], ask: ["b"], deny: ["c"] });
  assert.match(gate.warnings().join(), /team\.json has changed during this session/);
});

const FAULTS = {
  "a missing file": ["./none.json", {}, /config\.json:2: Cannot extend '\.\/none\.json': .*none\.json does not exist/],
  "a misspelt preset": ["standrad", {}, /Did you mean 'standard'\?/],
  "a cycle": [
    "a.json",
    { [beside("a.json")]: { extends: "config.json" } },
    /a cycle \(.*config\.json → .*a\.json → .*config\.json\)/,
  ],
  "a cycle through a link": ["loop/config.json", { [beside("loop")]: { symlink: "." } }, /a cycle/],
  "a folder": ["logs/", { [beside("logs/")]: "" }, /not a regular file/],
  "a broken file": ["a.json", { [beside("a.json")]: "{" }, /Failed to read config at '.*a\.json', line 1/],
  "a value that names nothing": [{ preset: "open" }, {}, /line 2: 'extends' takes a preset or a file/],
};

for (const [fault, [base, files, message]] of Object.entries(FAULTS)) {
  test(`extending ${fault} is an error that grants nothing`, () => {
    const gate = openGate({ extends: base, yoloMode: true, permission: { "*": "allow", bash: { a: "deny" } } }, files);
    assert.match(gate.warnings().join("\n"), message);
    assertVerdicts(gate, { ask: ["ls", read("a")], deny: ["a"] });
  });
}

test("the denies of an extended file hold when it vanishes", () => {
  const gate = openGate(
    { extends: ["open", "~/team.json"] },
    { "~/team.json": { permission: { bash: { a: "deny" } } } },
  );
  assertVerdicts(gate, { deny: ["a"], allow: ["b"] });
  fs.rmSync(gate.resolve("~/team.json"));
  assertVerdicts(gate, { deny: ["a"], ask: ["b"] });
});

test("repeating a preset's pattern keeps the order of the config's own rules", () => {
  const under = (permission) => openGate({ extends: "standard", permission });
  assertVerdicts(under({ bash: { "git *": "allow", "@dangerous": "deny" } }), {
    allow: ["git push"],
    deny: ["git push -f"],
  });
  assertVerdicts(under({ bash: { "git *": "deny", "@read-only": "allow" } }), {
    allow: ["git log"],
    deny: ["git add a"],
  });
  assertVerdicts(under({ path: { "src/*": "allow", "@secrets": "deny" } }), { deny: [read("src/.env")] });
});

test("a deny leaves no preset's ask as an exception, and no edit by git", () => {
  assertVerdicts(openGate({ extends: "open", yoloMode: true, permission: { bash: "deny" } }), {
    deny: ["make", "git push -f"],
  });
  assertVerdicts(openGate({ extends: ["standard", "read-only"] }), { ask: ["git add .", "git stash"], allow: ["ls"] });
});

test("sourcing a script asks like running it", () => {
  const files = { "run.sh": "node tool.js" };
  for (const preset of ["read-only", "standard"])
    assertVerdicts(openGate({ extends: preset }, files), { ask: ["source run.sh", ". ./run.sh", "bash run.sh"] });
});
