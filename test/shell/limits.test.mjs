import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { assertVerdicts, openGate } from "../support/gate.mjs";

const RULES = {
  permission: { "*": "allow", bash: { "*": "allow", "forbidden *": "deny" }, path: { "*.env": "deny" } },
};
const nested = (levels, open, close) => `${open.repeat(levels)}ls${close.repeat(levels)}`;

test("past a limit a call is denied, and the limit is named", async () => {
  const gate = openGate(RULES);
  const limits = [
    [`echo ${"a".repeat(2 * 1024 * 1024)}`, "2 MB for a command"],
    ["a;".repeat(20_001), "20000 commands in a line"],
    [nested(65, "echo $(", ")"), "64 levels of nesting"],
    [nested(5000, "( ", " )"), "64 levels of nesting"],
    [nested(5000, "{ ", "; }"), "64 levels of nesting"],
    [nested(300, ": ${x:-", "}"), "64 levels of nesting"],
    [`${"env ".repeat(100)}ls`, "64 levels of nesting"],
  ];
  for (const [command, limit] of limits)
    assert.match(await gate.review(command), new RegExp(`past the limit of ${limit}`));
  const rules = Object.fromEntries(Array.from({ length: 20_001 }, (_, index) => [`tool${index}`, "allow"]));
  assert.match(await openGate({ permission: { bash: rules } }).review("tool1"), /past the limit of 20000 rules/);
});

test("below the limits a large line is judged in full", () => {
  const gate = openGate(RULES);
  const large = [
    "a;".repeat(19_999),
    "a && ".repeat(5000),
    "a | ".repeat(5000),
    `echo ${"a".repeat(1_000_000)} ${Array.from({ length: 1000 }, (_, index) => `>f${index}`).join(" ")}; `,
    `echo ${"$(echo $(pwd)) <(pwd) ".repeat(500)}; `,
    `cat <<E\n${"some text\n".repeat(100_000)}E\n`,
  ];
  assertVerdicts(gate, {
    allow: [...large.map((start) => `${start}ls`), nested(64, "( ", " )"), nested(64, "echo $(", ")")],
    deny: large.map((start) => `${start}forbidden`),
  });
});

test("a trap counts in a branch that is not taken, as any command does", () => {
  assertVerdicts(openGate(RULES), { deny: ["if false; then trap forbidden EXIT; fi", "exit; trap forbidden EXIT"] });
});

test("what grows past its budget becomes unknown", () => {
  const gate = openGate(RULES, { a: { symlink: "b" }, b: { symlink: "a" } });
  execFileSync("mkfifo", [gate.resolve("fifo")]);
  assertVerdicts(gate, {
    ask: [
      `cat ${"{a,b}".repeat(40)}`,
      `x=a; ${"x=$x$x; ".repeat(60)}$x`,
      `${"for a in 1 2 3 4 5 6 7 8; do ".repeat(12)}ls${"; done".repeat(12)}`,
      "f() { f $1$1; f a$1; $1; }; f ls",
    ],
    allow: [`echo ${"{a,b}".repeat(40)}`, "f() { f; }; f", "cat a", "bash fifo", "x=x; echo $((x))"],
  });
});
