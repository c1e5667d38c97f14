import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { toolCallEffects } from "../src/calls/tool-call.ts";
import { parseJsonc } from "../src/config/formats/jsonc.ts";
import { mergeRuleMaps } from "../src/config/merging.ts";
import { readRuleMap } from "../src/config/rule-map.ts";
import { decide } from "../src/engine/decide.ts";
import { emptyDisk } from "../src/paths/disk.ts";
import { WINDOWS } from "../src/paths/notation.ts";
import { PathContext } from "../src/paths/path-context.ts";
import { Policy } from "../src/policy/policy.ts";
import { makeHome } from "./support/folders.mjs";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const read = (path) => ["read", { path }];
const write = (path) => ["write", { path, content: "" }];

test("a tool's path is resolved as Pi resolves it", () => {
  const files = {
    ".env": "",
    "bob\u2019s.key": "",
    "cafe\u0301.key": "",
    "1\u202FPM.key": "",
    "deep/down/": "",
    link: { symlink: "deep/down" },
  };
  const path = {
    "*.env": "deny",
    "my key": "deny",
    "bob\u2019s.key": "deny",
    "cafe\u0301.key": "deny",
    "1\u202FPM.key": "deny",
  };
  const gate = openGate({ permission: { "*": "allow", path } }, files);
  assertVerdicts(gate, {
    deny: [
      "@.env",
      `file://${gate.cwd}/%2Eenv`,
      "my\u00A0key",
      "bob's.key",
      "caf\u00e9.key",
      "1 PM.key",
      "link/../my key",
      " '.env' ",
    ].map(read),
    allow: [write("bob's.key"), read("deep/my key")],
  });
});

test("an allow must match the real path, and a restricting rule any alias", () => {
  const files = {
    "docs/out": { symlink: "../src" },
    "src/a": "",
    "~/dotfiles/ssh/id": "",
    "~/.ssh": { symlink: "dotfiles/ssh" },
    "../lib/a": "",
  };
  const permission = {
    read: "allow",
    write: { "*": "deny", "docs/*": "allow" },
    path: { "~/.ssh/*": "deny" },
    external_directory: { "../lib/*": "allow" },
  };
  const gate = openGate({ permission }, files);
  assertVerdicts(gate, {
    allow: [write("docs/a"), read("~/work/lib/a")],
    deny: [write("docs/out/a"), write("docs/../a"), read("~/dotfiles/ssh/id")],
    ask: [read("../lib/../a")],
  });
  fs.symlinkSync("../src/a", gate.resolve("docs/a"));
  assertVerdicts(gate, { deny: [write("docs/a")] });
});

test("a wildcard in the home folder's name is text", () => {
  const base = makeHome();
  const folders = { ...base, home: `${base.root}/u*` };
  const gate = openGate({ permission: { read: "allow", external_directory: { "~/*": "allow" } } }, {}, { folders });
  assertVerdicts(gate, { allow: [read(`${base.root}/u*/a`)], ask: [read(`${base.root}/us/a`)] });
});

test("other tools' paths are found under their usual names", () => {
  const gate = openGate({ permission: { "*": "allow", path: { "*.env": "deny" }, external_directory: "deny" } });
  assertVerdicts(gate, {
    deny: [
      ["peek", { file: ".env" }],
      ["peek", { paths: ["a", "../b"] }],
      ["mcp", { tool: "fs:read", args: '{"path":".env"}' }],
      ["read_mcp_resource", { server: "fs", uri: "file:///etc/hosts" }],
    ],
    allow: [["peek", { source: "/api/v1", file: 7 }]],
  });
});

function onWindows(permission) {
  const home = "C:\\Users\\Ann";
  const { node } = parseJsonc(JSON.stringify(permission));
  const ruleSet = mergeRuleMaps([
    readRuleMap(node.entries, { file: "config.json", origin: "global", home, report: assert.fail }),
  ]);
  const paths = new PathContext({ cwd: "C:\\Users\\Ann\\App", home, notation: WINDOWS, disk: emptyDisk });
  const verdict = (what, input) => {
    const call = input ? { name: what, input } : { name: "bash", input: { command: what } };
    const policy = new Policy([ruleSet], paths);
    const results = toolCallEffects(call, {}, paths).flatMap((effect) => policy.match(effect));
    return decide(results, new Set(), false).verdict;
  };
  return { verdict };
}

test("on Windows, paths ignore case and take either separator", () => {
  const path = { "*.env": "deny", "~/.ssh/*": "deny", "Private\\*": "deny" };
  assertVerdicts(
    onWindows({
      "*": "allow",
      path,
      external_directory: { "*": "ask", "D:\\Shared\\*": "allow" },
      bash: { "git push *": "deny" },
    }),
    {
      deny: [
        ...[
          ".ENV",
          ".env.",
          ".env::$DATA",
          "private/A",
          "c:/users/ann/.SSH/id",
          "~\\.ssh\\id",
          "/c/Users/Ann/.ssh/id",
        ].map(read),
        ...["\\\\?\\C:\\Users\\Ann\\.ssh\\id", "file:///C:/Users/Ann/.ssh/id", "src\\..\\Private\\a"].map(read),
        "cat /c/users/ann/.ssh/id",
        "cat 'private\\a'",
        "cat ~/.ssh/id",
        "GIT.EXE push",
      ],
      allow: [read("C:\\USERS\\ann\\app\\a"), read("/mnt/d/shared/a"), "cat /c/Users/Ann/App/a > /dev/null"],
      ask: [read("..\\App2\\a"), read("D:\\Shared\\..\\a"), read("\\\\server\\share\\a"), "cat /etc/hosts"],
    },
  );
});

test("rules against dotfiles and the parent folder leave the project alone", () => {
  const permission = {
    "*": "allow",
    bash: "allow",
    path: { ".*": "deny", "../*": "deny", "./src/*.key": "deny" },
    ls: { "*": "ask", ".": "allow" },
  };
  assertVerdicts(openGate({ permission }), {
    allow: [["ls", {}], "ls; ls .; rg a; cat ./a", read("./a"), ["peek", { uri: "file://server/share" }]],
    deny: [read("./.env"), read("~/work/other/a"), "cat src/a.key"],
  });
});
