import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { UNKNOWN_NUMBER, UNKNOWN_TEXT, UNKNOWN_WORDS } from "../src/effects/placeholders.ts";
import { Pattern } from "../src/policy/patterns/pattern.ts";
import { Glob } from "../src/text/glob.ts";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const SEEDED = { seed: 1, numRuns: 3000 };
const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
const [patterns, texts] = [textOf("a", "b", " ", "*", "?", "😀"), textOf("a", "b", " ", "\n", "😀")];
const naive = (pattern) => pattern.replace(/\*+/g, ".*").replaceAll("?", ".");
const match = (pattern, text) => new Pattern(pattern, "/home").match([text]);

test("a pattern matches what the plain regular expression does", () => {
  const agrees = (pattern, text) =>
    (match(pattern, text) === "yes") === new RegExp(`^${naive(pattern).replace(/ \.\*$/, "( .*)?")}$`, "su").test(text);
  fc.assert(fc.property(patterns, texts, agrees), SEEDED);
});

test("the answer for a text with a placeholder holds for every value of it", () => {
  const plain = textOf("a", "b", " ");
  const holds = (pattern, before, filling, after) => {
    const [open, filled] = [match(pattern, before + UNKNOWN_WORDS + after), match(pattern, before + filling + after)];
    return open === "maybe" || open === filled;
  };
  fc.assert(fc.property(textOf("a", "b", " ", "*", "?"), plain, plain, plain, holds), SEEDED);
});

test("a text with placeholders might match just where some value of them does", () => {
  const word = textOf("a", "b", "1");
  const fillings = (units) =>
    [0, 1, 2, 3].reduce(
      (all) => [...new Set(all.flatMap((text) => [text, ...units.map((unit) => text + unit)]))],
      [""],
    );
  const FILLINGS = { [UNKNOWN_TEXT]: fillings(["a", "b", "1"]), [UNKNOWN_NUMBER]: fillings(["1"]) };
  const agrees = (pattern, before, placeholder, after) =>
    (match(pattern, before + placeholder + after) !== "no") ===
    FILLINGS[placeholder].some((filling) => match(pattern, before + filling + after) === "yes");
  const short = fc.string({ unit: fc.constantFrom("a", "b", "1", "*", "?"), maxLength: 4 });
  fc.assert(
    fc.property(
      short,
      word.map((text) => text.slice(0, 2)),
      fc.constantFrom(UNKNOWN_TEXT, UNKNOWN_NUMBER),
      word.map((text) => text.slice(0, 2)),
      agrees,
    ),
    SEEDED,
  );
});

test("a glob matches what the plain regular expression does", () => {
  const agrees = (pattern, text) =>
    new Glob(pattern).matches(text) === new RegExp(`^${naive(pattern).replaceAll("[!", "[^")}$`, "su").test(text);
  fc.assert(fc.property(textOf("a", "b", "*", "?", "[ab]", "[!a]", "[a-c]", "😀"), texts, agrees), SEEDED);
});

test("a pattern with many stars is answered", () => {
  assert.equal(match(`${"*a".repeat(30)}b`, "a".repeat(10_000)), "no");
  assert.equal(match(`${"*a".repeat(30)}b`, `${"a".repeat(10_000)}${UNKNOWN_WORDS}c`), "no");
});

test("the closest MCP name decides, and any name beats a catch-all", () => {
  const mcp = {
    "*": "ask",
    "wiki_*": "allow",
    "wiki:delete": "deny",
    db: "deny",
    db_query: "allow",
    "ci:get_secret": "ask",
    mcp_search: "allow",
  };
  const proxy = (input) => ["mcp", input];
  assertVerdicts(openGate({ permission: { "mcp__db__*": "allow", "mcp__ci__get_*": "allow", mcp } }), {
    allow: [
      proxy({ tool: "wiki:find" }),
      proxy({ tool: "db:query" }),
      proxy({ search: "a" }),
      ["mcp__wiki__find", {}],
      ["mcp__ci__get_job", {}],
    ],
    deny: [
      proxy({ tool: "delete", server: "wiki" }),
      proxy({ connect: "db" }),
      ["mcp__db__drop", {}],
      ["read_mcp_resource", { server: "db", uri: "a" }],
    ],
    ask: [proxy({}), ["mcp__ci__run", {}], ["mcp__ci__get_secret", {}]],
  });
});

test("powershell is matched as text, and a specific allow covers no chain", () => {
  const run = (command) => ["powershell", { command }];
  assertVerdicts(
    openGate({ permission: { bash: "allow", powershell: { "Get-* *": "allow", "Remove-Item *": "deny" } } }),
    {
      allow: [run("Get-Item a")],
      ask: [run("Get-Item a; Stop-Computer")],
      deny: [run("Get-Item a | Remove-Item")],
    },
  );
});
