import { test } from "node:test";
import { GLOBAL_CONFIG, makeHome, PROJECT_CONFIG } from "./support/folders.mjs";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const read = (path) => ["read", { path }];
const write = (path) => ["write", { path }];
const over = (preset, permission, files) => openGate({ extends: preset, permission }, files);

test("a deny that ends in a slash binds the folder and all in it, but no file of that name", () => {
  const path = { "payroll/": "deny", "build*/": "deny", "**/keys/": "deny", "run/": "deny", "~/notes/": "deny" };
  const files = {
    "payroll/2024/a.csv": "",
    "payroll.md": "",
    "build-1/a": "",
    "a/keys/k": "",
    run: "",
    "~/notes/a": "",
  };
  assertVerdicts(over("open", { path }, { ...files, link: { symlink: "payroll" } }), {
    deny: [
      ...["ls payroll", "ls payroll/", "cat link/2024/a.csv", "grep -r x .", "mv payroll b", "ls build-1"],
      ...["ls a/keys", "mkdir keys", "ls ~/notes", read("payroll/2024/a.csv"), write("build-2/a"), read("~/notes/a")],
    ],
    allow: ["ls", "cat payroll.md run", write("build.txt"), write("src/payroll/a")],
  });
});

test("two stars between slashes may be no folder in a deny, and not in an allow", () => {
  const many = "m/**/1/**/2/**/3/**/4/**/5";
  assertVerdicts(over("standard", { write: { "db/**/*.sql": "deny", "a/**/b/**/**/c": "ask", [many]: "deny" } }), {
    deny: ["db/1.sql", "db/x/y/1.sql", "m/1/2/x/3/4/5"].map(write),
    ask: ["a/b/c", "a/x/b/c", "a/b/x/c"].map(write),
    allow: ["db/a.md", "db.sql", "a/xb/c", "a/b/xc"].map(write),
  });
  assertVerdicts(openGate({ permission: { write: { "a/**/b": "allow", "out/": "allow" } } }), {
    allow: [write("a/x/b")],
    ask: [write("a/b"), write("out/a")],
  });
});

test("a rule with an absolute path binds the relative spelling, also through links", () => {
  const folders = makeHome({ "a/1": "", "b/1": "", "c/1": "", "~/app": { symlink: "work/app" } });
  const { cwd, home } = folders;
  const path = { [`${cwd}/a/*`]: "deny", [`${home}/app/b/`]: "deny", "~/app/c/**/1": "deny" };
  for (const start of [cwd, `${home}/app`]) {
    assertVerdicts(openGate({ extends: "open", permission: { path } }, {}, { folders: { ...folders, cwd: start } }), {
      deny: ["cat a/1", "cd b && cat ./1", "ls b", read("c/1")],
      allow: ["cat c/2"],
    });
  }
});

test("a deny of dir/* stops a program that fills the folder, whether or not it exists", () => {
  const path_write = { "vault/*": "deny", "new/**": "deny", "src/*/*": "deny", "notes/*": "deny" };
  const gate = openGate({ permission: { "*": "allow", bash: "allow", path_write } }, { "vault/a": "", notes: "" });
  const filling = ["tsc --outDir", "tar xf a.tar -C", "git clone ../x", "git format-patch -1 -o", "npm ls --cache"];
  assertVerdicts(gate, {
    deny: filling.flatMap((command) => [`${command} vault`, `${command} new`]),
    allow: [
      ...filling.map((command) => `${command} other`),
      ...["mkdir -p vault new", "chmod 700 vault", "ls vault", "touch src/a.ts", "sort -o notes"],
    ],
  });
});

test("an allow of dir/* lets the folder be listed and searched, and not changed", () => {
  const files = { "~/lib/a": "", "~/lib2/a": "", "~/file": "", "~/keys/a": "", "~/mixed/a.key": "" };
  const allows = Object.fromEntries(["lib", "file", "keys", "mixed"].map((name) => [`~/${name}/*`, "allow"]));
  const external_directory = { "~/*": "deny", "~/keys": "deny", ...allows, "*.key": "deny" };
  assertVerdicts(over("standard", { external_directory }, files), {
    allow: [
      ...["ls ~/lib", "ls ~/lib/", "grep -r x ~/lib", "find ~/lib -name a", "cd ~/lib && ls"],
      ...["ls", "find", "grep"].map((tool) => [tool, { path: "~/lib" }]),
    ],
    deny: ["rm -r ~/lib", "mv ~/lib x", "chmod 700 ~/lib", "ls ~/lib2", "cat ~/file", "ls ~/keys"],
    stop: ["grep -r x ~/mixed"],
  });
  const inside = { "src/a": "", "other/a": "", "src/link": { symlink: "../other" } };
  assertVerdicts(over("open", { path: { "*": "deny", "src/**": "allow" } }, inside), {
    allow: ["ls src", "grep -r x src"],
    deny: ["ls other", "grep -R x src", "rmdir src"],
  });
});

test("a single ask or deny leaves no inherited allow on its surface", () => {
  assertVerdicts(over("standard", { bash: "deny" }), { deny: ["ls", "touch a", "make"], allow: [read("a")] });
  assertVerdicts(over("standard", { bash: "ask" }), { ask: ["ls", "touch a"] });
  assertVerdicts(over("standard", { bash: { "*": "deny" } }), { allow: ["ls"], deny: ["make"] });
  for (const preset of ["standard", "open"])
    for (const key of ["external_directory", "external_directory_write"])
      assertVerdicts(over(preset, { [key]: "deny" }), { deny: [write("/tmp/a")] });

  const team = { "~/team.json": { permission: { bash: { "git *": "deny", "git log": "allow", make: "ask" } } } };
  assertVerdicts(over("~/team.json", { bash: "ask" }, team), { deny: ["git push"], ask: ["git log"] });
  assertVerdicts(over("~/team.json", { bash: "deny" }, team), { deny: ["git log", "make"] });

  const project = { [PROJECT_CONFIG]: { extends: "standard", permission: { bash: "deny" } } };
  const global = { [GLOBAL_CONFIG]: { extends: "standard", permission: { bash: { make: "allow" } } } };
  assertVerdicts(openGate(undefined, { ...global, ...project }), { deny: ["make", "ls"] });
});
