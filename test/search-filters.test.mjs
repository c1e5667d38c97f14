import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { globsOfType } from "../src/programs/catalog/search/ripgrep-types.ts";
import { anyGlob } from "../src/text/glob.ts";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const noRipgrep = spawnSync("rg", ["--version"]).error && "ripgrep (rg) is not installed";
const DENY_ENV = { extends: "standard", permission: { path: { "*.env": "deny" } } };
const open = (files, options) => openGate(DENY_ENV, { ".git/HEAD": "", "src/a.ts": "", ...files }, options);

test("the everyday filters leave a denied file out", () => {
  assertVerdicts(open({ "src/conf/prod.env": "" }), {
    allow: [
      "rg -g '*.ts' KEY",
      "rg -g '*.{ts,tsx}' KEY src",
      "rg -g '!node_modules' -g '*.ts' KEY",
      "rg -t ts -t py -t cpp KEY",
      "rg -g '!*.env' KEY",
      "rg --iglob '!*.ENV' KEY",
      "rg -g '!src/conf' KEY ./src/",
      "rg -g '!src/conf/**' KEY \"$PWD/src\"",
      "rg -g '!**/conf/**' KEY ../app",
      "rg --max-depth 1 KEY src",
      "rg --files | grep '\\.ts$' | xargs cat",
      "fd -e ts -x cat",
      "fd -E conf -X cat",
      "fd -E 'src/conf' -X cat",
      "grep -r --include='*.ts' KEY .",
      "grep -r --include='*.{ts,js}' KEY .",
      "grep -r --exclude-dir=conf/ KEY .",
    ],
  });
});

test("a filter that the program reads in another way leaves nothing out", () => {
  assertVerdicts(open({ "src/conf/prod.env": "" }), {
    deny: [
      "rg -g 'src/**' KEY src",
      "rg -g '!conf/*' KEY src",
      "rg -g '!src/*.env' KEY",
      "rg -g '!./src/conf' KEY",
      "rg -g '!src/conf' KEY ../app",
      "rg -g '#*.ts' KEY",
      "rg --iglob '*.ENV' -g '!*.env' KEY",
      "rg -t sh KEY",
      "fd -E 'conf/*' . src -X cat",
      "grep -r --exclude-dir=src/conf KEY .",
      "grep -r --exclude='**/prod.env' KEY .",
      "grep -r --exclude=a --include='*.ts' KEY .",
      "grep -r --exclude=\"$x\" --include='*.ts' KEY .",
    ],
  });
});

test("a glob overrides the ignore files, and a type only brings in hidden files", () => {
  const gate = openGate(
    { extends: "standard", permission: { path: { "*keys*": "deny" } } },
    { ".git/HEAD": "", ".gitignore": "keys.ts\nprivate/\n", "keys.ts": "", ".keys.js": "", "private/keys.py": "" },
  );
  assertVerdicts(gate, {
    allow: ["rg KEY", "rg -t ts KEY", "rg -g '*.py' KEY"],
    deny: ["rg -g '*.ts' KEY", "rg -t js KEY", "rg -g private -g '*.py' KEY"],
  });
});

test("each search tool reads its own ignore files, also above the repository", () => {
  const files = { "prod.env": "", ".gitignore": "*.env\n" };
  assertVerdicts(open({ ...files, ".fdignore": "!*.env" }), { allow: ["rg KEY"], deny: ["fd -X cat"] });
  assertVerdicts(open({ ...files, "~/.rgignore": "!*.env" }), { allow: ["fd -X cat"], deny: ["rg KEY"] });
  assertVerdicts(open({ ".gitignore": "*.env\n", "lib/.git": "gitdir: x", "lib/prod.env": "" }), { deny: ["rg KEY"] });
});

test("ripgrep's settings file counts", () => {
  const withSettings = (text) => {
    const variables = {};
    const gate = open({ ".env": "", "~/.ripgreprc": text }, { variables });
    variables.RIPGREP_CONFIG_PATH = `${gate.home}/.ripgreprc`;
    return gate;
  };
  assertVerdicts(withSettings("# mine\n--smart-case\n"), { allow: ["rg KEY"] });
  assertVerdicts(withSettings("--hidden\r\n--glob=!.git/*\r\n"), {
    allow: ["rg --no-config KEY", "rg -t ts KEY"],
    deny: ["rg KEY", "rg -l KEY | xargs cat"],
  });
});

test("the table of types holds all that the installed ripgrep selects", { skip: noRipgrep }, () => {
  const lines = spawnSync("rg", ["--no-config", "--type-list"], { encoding: "utf8" }).stdout.trim().split("\n");
  assert.ok(lines.length > 100);
  const missing = lines.flatMap((line) => {
    const [type, globs] = line.split(": ");
    const selects = anyGlob(() => globsOfType(type));
    return globs.split(", ").filter((glob) => !selects(glob.replace(/\[(.)[^\]]*\]/g, "$1")));
  });
  assert.deepEqual(missing, []);
});

test("find deletes the folder or the file that it starts from", () => {
  const gate = openGate(
    { permission: { "*": "allow", path_write: { keep: "deny", "*.env": "deny" } } },
    { "keep/": "", ".env": "" },
  );
  assertVerdicts(gate, { deny: ["find keep -delete", "find .env -delete"], allow: ["find keep -name '*.o' -delete"] });
});

test("listed files that are copied into a folder are written there under their own names", () => {
  assertVerdicts(open({ "src/deep/settings.json": "", ".claude/": "", "out/": "" }), {
    allow: ["find src -name '*.json' -exec cp {} out \\;", "cp $(find src -name '*.ts') out"],
    ask: ["find src -name '*.json' -exec cp {} .claude/ \\;", "find src -type f | xargs mv -t .claude"],
  });
});

test("a folder whose name is not UTF-8 hides nothing", { skip: process.platform !== "linux" }, () => {
  const gate = open({});
  const folder = Buffer.concat([Buffer.from(`${gate.cwd}/`), Buffer.from([0xff])]);
  fs.mkdirSync(folder);
  fs.writeFileSync(Buffer.concat([folder, Buffer.from("/.env")]), "");
  assertVerdicts(gate, { ask: ["grep -r KEY ."] });
});
