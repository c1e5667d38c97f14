import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { generate } from "./bash/generator.mjs";
import { quote } from "./bash/random.mjs";
import { EXAMPLES, inputFor, read, TARGET_NAMES } from "./fuzz/targets.mjs";
import { GLOBAL_CONFIG, makeHome } from "./support/folders.mjs";
import { openGate } from "./support/gate.mjs";
import { EXAMPLE_FILES } from "./support/summary.mjs";

const SEEDED = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 400) };
const STRICTNESS = ["allow", "ask", "deny"];
const FILES = ["*", "*.txt", "src/*", "a.txt", "../other/*", "@secrets", "@temp"];
const PATTERNS = {
  bash: "*,git *,git push *,rm -rf *,cat *,forbidden *,* -f*,*>*,* | sh,npm *,timeout *,@read-only,@edits,@checks,@network,@dangerous".split(
    ",",
  ),
  ...Object.fromEntries(
    "path path_read path_write external_directory read write edit".split(" ").map((surface) => [surface, FILES]),
  ),
};

const places = fc.oneof(
  ...Object.entries(PATTERNS).map(([surface, patterns]) => ({
    weight: surface === "bash" ? 6 : 1,
    arbitrary: fc.tuple(fc.constant(surface), fc.constantFrom(...patterns)),
  })),
);
const policies = fc.record({
  extends: fc.constantFrom([], "standard", "open", "read-only"),
  fallback: fc.constantFrom(...STRICTNESS),
  rules: fc.array(fc.tuple(places, fc.constantFrom("allow", ...STRICTNESS)), { maxLength: 8 }),
});
const commands = fc.oneof(
  fc.constantFrom(...EXAMPLES),
  fc.nat(1e6).map(generate),
  fc.constantFrom("git push -f", "rm -rf src", "cat .env > a.txt"),
);
const folders = makeHome({ ...EXAMPLE_FILES, ".env": "" });

function gateFor({ fallback, rules, ...settings }, more) {
  const permission = { "*": fallback };
  for (const [[surface, pattern], action] of rules) permission[surface] = { ...permission[surface], [pattern]: action };
  return openGate({ ...settings, permission }, {}, { folders, ...more });
}

function assertNoLooser(before, after) {
  assert.ok(STRICTNESS.indexOf(after) >= STRICTNESS.indexOf(before), `${before} became ${after}`);
}

test("adding a deny never loosens", () => {
  const property = (policy, rule, at, command) => {
    fc.pre(!policy.rules.some(([other]) => String(other) === String(rule)));
    const before = gateFor(policy).verdict(command);
    assertNoLooser(
      before,
      gateFor({ ...policy, rules: policy.rules.toSpliced(at, 0, [rule, "deny"]) }).verdict(command),
    );
  };
  fc.assert(fc.property(policies, places, fc.nat(8), commands, property), SEEDED);
});

test("appending a command never loosens", () => {
  const property = (policy, first, operator, second) => {
    const gate = gateFor(policy);
    assertNoLooser(gate.verdict(`{ ${first}\n}`), gate.verdict(`{ ${first}\n} ${operator} { ${second}\n}`));
  };
  fc.assert(fc.property(policies, commands, fc.constantFrom(";", "&&", "||", "|", "&"), commands, property), SEEDED);
});

test("wrapping a command never loosens", () => {
  const wrappers = [
    (command) => `bash -c ${quote(command)}`,
    (command) => `timeout 5 env A=1 bash -c ${quote(command)}`,
    (command) => `eval ${quote(command)}`,
    (command) => `( ${command}\n)`,
    (command) => `: "$( ${command}\n)"`,
    (command) => `wrapped() { ${command}\n}; wrapped`,
    (command) => `if false; then ${command}\nfi`,
    (command) => `for i in 1; do ${command}\ndone`,
  ];
  const property = (policy, command, wrapper) => {
    const gate = gateFor(policy);
    assertNoLooser(gate.verdict(command), gate.verdict(wrappers[wrapper](command)));
  };
  fc.assert(fc.property(policies, commands, fc.nat(wrappers.length - 1), property), SEEDED);
});

test("no approval overrides a deny, and yolo mode does not", async () => {
  const property = async (policy, command, offer, yoloMode) => {
    const denied = gateFor(policy).verdict(command) === "deny";
    // It is approved while the denies are asks, so that the approval names the very rules.
    const lenient = policy.rules.map(([rule, action]) => [rule, action === "deny" ? "ask" : action]);
    const entries = [];
    await gateFor({ ...policy, fallback: "ask", rules: lenient }, { entries }).review(
      command,
      undefined,
      async ({ offers }) => {
        const own = offers.filter(({ span }) => span === "session");
        return own.length ? { kind: "remember", offer: own[offer % own.length] } : { kind: "once" };
      },
    );
    assert.equal(gateFor({ ...policy, yoloMode }, { entries }).verdict(command) === "deny", denied);
  };
  await fc.assert(fc.asyncProperty(policies, commands, fc.nat(1), fc.boolean(), property), SEEDED);
});

test("an edited rule and a changed link apply to the next call", async () => {
  const rules = (action) => ({
    extends: "open",
    permission: { bash: { "make *": action }, path: { "*.env": "deny", "keys/*": "deny" } },
  });
  const gate = openGate(rules("allow"), { ".env": "", "safe/a": "", "other/a": "" });
  const relink = (name, target) => {
    fs.rmSync(gate.resolve(name), { force: true });
    gate.write({ [name]: { symlink: target } });
  };
  for (let round = 0; round < 20; round++) {
    const denies = round % 2 === 1;
    gate.write({ [GLOBAL_CONFIG]: JSON.stringify(rules(denies ? "deny " : "allow")) });
    relink("link", denies ? ".env" : "safe/a");
    relink("keys", denies ? "other" : "nowhere");
    const verdicts = ["make", "cat link", "cat other/a"].map((command) => gate.verdict(command));
    assert.deepEqual(verdicts, Array(3).fill(denies ? "deny" : "allow"));
    // Some edits come at once, and some after the file has come to be believed unchanged.
    await sleep(round % 4 > 1 ? 60 : 0);
    gate.verdict("make");
  }
});

for (const target of TARGET_NAMES)
  test(`malformed input makes the reader '${target}' throw nothing`, async () => {
    for (let seed = 0; seed < (target === "judge" ? 300 : 3000); seed++)
      await assert.doesNotReject(async () => read(target, inputFor(target, seed)), `seed ${seed}`);
  });
