import assert from "node:assert/strict";
import { test } from "node:test";
import { generateDiffString } from "@earendil-works/pi-coding-agent";
import fc from "fast-check";
import { Choices } from "../src/pi/dialog/choices.ts";
import { plainText, rowsOf } from "../src/pi/dialog/content.ts";
import { TypingGuard } from "../src/pi/dialog/typing-guard.ts";
import { openGate } from "./support/gate.mjs";

async function questionFor(gate, what, input) {
  let asked;
  await gate.review(what, input, async (question) => {
    asked = question;
    return { kind: "no" };
  });
  return asked;
}

const shown = async (...call) =>
  rowsOf(await questionFor(...call), { ...call[0], generateDiff: generateDiffString }).map(plainText);

test("the parts that ask are highlighted, and listed riskiest first", async () => {
  const command = "ls; make; curl a > ../b; git reset --hard; echo > .pi/settings.json";
  const question = await questionFor(openGate(undefined), command);
  assert.deepEqual(
    question.parts.map(({ what }) => what.split(" (")[0]),
    ["write .pi/settings.json", "git reset --hard", "write ../b", "curl a", "make"],
  );
  const marked = rowsOf(question, question)
    .flatMap(({ prefix, pieces }) => (prefix === "$ " ? pieces : []))
    .filter(({ tone }) => tone === "highlight");
  assert.deepEqual(
    marked.map(({ text }) => text),
    ["make", "curl a > ../b", "git reset --hard", "> .pi/settings.json"],
  );
  assert.deepEqual([question.risky, (await questionFor(openGate(undefined), "make")).risky], [true, false]);
});

test("an edit shows its diff, and an MCP call its server, tool and arguments", async () => {
  const gate = openGate({});
  const edits = [
    { oldText: "a\n1 b", newText: "a\n2 b" },
    { oldText: "c", newText: "" },
  ];
  assert.deepEqual((await shown(gate, "edit", { path: "f", edits })).slice(-6), [
    "f",
    "  a",
    "- 1 b",
    "+ 2 b",
    "  …",
    "- c",
  ]);
  assert.deepEqual((await shown(gate, "mcp__wiki__save", { id: 7 })).slice(0, 4), [
    "server: wiki",
    "tool: save",
    "arguments:",
    "  id: 7",
  ]);
});

test("a diff hides no change, and finds one line among thousands", async () => {
  const many = Array.from({ length: 5000 }, (_, index) => `line ${index}\n`).join("");
  const diffs = [
    ["b\n", "b", ["  b", "- "]],
    ["\ta\n", "    a\n", ["- ⇥   a", "+     a"]],
    ["a\r\nb\r\n", "a\r\nc\r\n", ["  a", "- b", "+ c"]],
    ["a\n", "a\r\n", ["- a", "+ a\\u000d"]],
    [many, many.replace("line 9\n", ""), ["  …", "  line 7", "  line 8", "- line 9", "  line 10", "  line 11", "  …"]],
  ];
  for (const [before, content, expected] of diffs) {
    const rows = await shown(openGate({}, { f: before }), "write", { path: "f", content });
    assert.deepEqual(rows.slice(rows.indexOf("f") + 1).slice(0, expected.length), expected);
  }
});

test("no control character or line break from the agent reaches a row", async () => {
  const gate = openGate({});
  const hostile = fc.string({
    unit: fc.constantFrom(..."\x1b\r\n\t\x07\x9b\u202E\u2066\u200B\u{E0041}a /'"),
    minLength: 1,
  });
  await fc.assert(
    fc.asyncProperty(hostile, async (text) => {
      const calls = [
        [`make ${text}`],
        ["write", { path: text, content: text }],
        ["mcp", { tool: text, server: text }],
        [text, { [text]: text }],
      ];
      for (const [what, input] of calls)
        for (const row of await shown(gate, what, input)) assert.doesNotMatch(row, /[\p{Cc}\p{Cf}]/u);
    }),
    { seed: 5, numRuns: 40 },
  );
});

test("typed words followed by Enter never approve, unless they start with a doubled key", async (t) => {
  const { offers } = await questionFor(openGate({}), "make");
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const text = fc.stringMatching(/^[ysanr e]{2,12}$/).filter((typed) => !/^(.)\1/.test(typed));
  const gaps = fc.array(fc.nat(750), { minLength: 12, maxLength: 12 });
  fc.assert(
    fc.property(text, fc.nat(2000), gaps, fc.nat(5000), fc.boolean(), (typed, start, pauses, end, doublePress) => {
      const [choices, chosen] = [new Choices({ offers }, undefined, "/home"), []];
      choices.suggestYes();
      const guard = new TypingGuard(choices, {
        doublePress,
        wasTyping: false,
        onChange() {},
        choose: ({ id }) => chosen.push(id),
      });
      t.mock.timers.tick(start);
      for (const [index, key] of [...typed].entries()) {
        guard.type(key);
        t.mock.timers.tick(pauses[index]);
      }
      t.mock.timers.tick(end);
      guard.enter();
      guard.dispose();
      // A first choice of "tell the agent why" takes the rest as the reason.
      assert.doesNotMatch(chosen[0] ?? "", /^approve/);
    }),
    { seed: 5, numRuns: 2000 },
  );
});
