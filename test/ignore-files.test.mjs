import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { seeded } from "./bash/random.mjs";
import { GLOBAL_CONFIG, makeHome } from "./support/folders.mjs";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const noRipgrep = spawnSync("rg", ["--version"]).error && "ripgrep (rg) is not installed";
const FILES = ["a", "b.x", "é", "d/a", "d/b.x", "d/e/a", "d/e/d/b.x", "e/a", "e/d"];
const NAMES = ["a", "d", "e", "*", "**", "*.x", "?", "[ad]", "[a-d]", "b.x"];
const RUNS = Number(process.env.RUNS ?? 40);

function repository(files) {
  const folders = makeHome(files);
  const env = { PATH: process.env.PATH, HOME: folders.home };
  const run = (program, ...args) => spawnSync(program, args, { cwd: folders.cwd, env, encoding: "utf8" }).stdout;
  run("git", "init", "-q");
  return { ...folders, run };
}

function ignoreFile(random) {
  const line = () => {
    const names = Array.from({ length: random.pick([1, 1, 2, 3]) }, () => random.pick(NAMES));
    return random.pick(["", "", "!", "/", "!/", "#"]) + names.join("/") + random.pick(["", "", "/", " "]);
  };
  return Array.from({ length: random.below(4) }, line).join(random.pick(["\n", "\r\n"]));
}

/** The files for which a deny of just that file stops a command. */
const reached = (folders, command) =>
  FILES.filter((file) => {
    folders.write({ [GLOBAL_CONFIG]: { permission: { "*": "allow", path: { [folders.resolve(file)]: "deny" } } } });
    return openGate(undefined, {}, { folders }).verdict(command) === "deny";
  });

function agreesWith(ignoreFiles, listing, command) {
  const folders = repository(Object.fromEntries(FILES.map((file) => [file, "a"])));
  for (let seed = 0; seed < RUNS; seed++) {
    const random = seeded(seed);
    const written = Object.fromEntries(ignoreFiles.map((name) => [name, ignoreFile(random)]));
    const root = random.pick([".", ".", "d", "d/e"]);
    folders.write(written);
    const listed = folders.run(...listing, root).split("\0");
    const real = FILES.filter((file) => listed.includes(file) || listed.includes(`./${file}`));
    const checked = reached(folders, `${command} ${root}`);
    // From above its root, what ripgrep leaves out depends on its version, so the gate may check more files.
    const exact = root === "." || listing[0] === "git";
    assert.deepEqual(
      exact ? checked : checked.filter((file) => real.includes(file)),
      real,
      JSON.stringify({ root, written }),
    );
  }
}

test("ignore files leave out what git leaves out", () => {
  const listing = ["git", "ls-files", "-zo", "--exclude-standard"];
  agreesWith([".git/info/exclude", ".gitignore", "d/.gitignore"], listing, "git add");
});

test("ignore files leave out what ripgrep leaves out", { skip: noRipgrep }, () => {
  agreesWith([".gitignore", ".ignore", "d/.gitignore"], ["rg", "--files", "-0"], "rg a");
});

const withKey = (ignored) =>
  openGate(
    { permission: { "*": "allow", path: { "*.pem": "deny" } } },
    { ".git/HEAD": "", ".gitignore": ignored, "dist/a.pem": "" },
  );

test("a search of an ignored folder by its name reaches its files", () => {
  assertVerdicts(withKey("dist/\n"), { allow: ["rg a"], deny: ["rg a dist", "cd dist && rg a", "fd . dist -x cat"] });
});

test("an ignore file hides nothing that a later line may re-include", () => {
  assertVerdicts(withKey("\uFEFF# keys\r\n*.pem\r\n"), { allow: ["rg a", "git add -A"] });
  // Ripgrep 13 takes a byte order mark for a part of the first line.
  assertVerdicts(withKey("\uFEFF*.pem\r\n"), { allow: ["git add -A"], deny: ["rg a"] });
  assertVerdicts(withKey("*.pem\n!*.{pem,key}\n"), { deny: ["rg a"] });
  assertVerdicts(withKey(`*.pem\n${"#\n".repeat(200_000)}!a.pem\n`), { deny: ["rg a"] });
});

test("an ignore file counts as the line itself leaves it", () => {
  assertVerdicts(withKey("dist/\n"), {
    deny: [
      "rm .gitignore; rg a",
      "mv .gitignore old; rg a",
      "mv .git old; rg a",
      "echo '!dist' > .ignore; rg a",
      "echo '!dist' > new; cp new .rgignore; rg a",
      "echo '!dist/' >> .gitignore; git add -A",
      ": > .gitignore; fd . -x cat",
      "sed -i d .gitignore; rg a",
    ],
    allow: [
      "echo build >> .gitignore && git add -A",
      "printf 'dist\\nbuild\\n' > .gitignore && rg a",
      "touch .gitignore; rm -r build; rg a",
    ],
  });
});

test("under a root that starts with ./., an ignore file is not certain to leave a file out", () => {
  const config = { extends: "standard", permission: { path: { "*.key": "deny" } } };
  const gate = openGate(config, { "s/t/.ignore": "/u/a.key\n", "s/t/u/a.key": "KEY\n" });
  assertVerdicts(gate, {
    allow: ["rg KEY ./s", "fd . ./s -x cat"],
    deny: ["rg KEY ./.", "rg KEY ././s", "fd . ././s -x cat"],
  });
});

test("fd may not exclude a name that starts like the first of several roots", () => {
  const config = { extends: "standard", permission: { path: { "*.key": "deny" } } };
  const gate = openGate(config, { "src/a/b.ts": "", "src/ab/c.key": "KEY\n" });
  assertVerdicts(gate, { allow: ["fd -E ab . src -x cat"], deny: ["fd -E ab . src/a src -x cat"] });
});
