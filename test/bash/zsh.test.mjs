import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { missed, Oracle } from "./oracle.mjs";
import { whyNoSandbox } from "./sandbox.mjs";
import { generateForZsh, ZSH_ONLY } from "./zsh-generator.mjs";

const whyNo = (shell) => whyNoSandbox() ?? (spawnSync(shell, ["-c", ":"]).error && `${shell} is not installed`);
const skip = whyNo("zsh");
/** For a longer run: `ZSH_SEEDS=1000-21000 node --test test/bash/zsh.test.mjs`. */
const [FIRST, END] = (process.env.ZSH_SEEDS ?? "0-300").split("-").map(Number);
const generated = Array.from({ length: END - FIRST }, (_, index) => generateForZsh(FIRST + index));

test("no line is allowed that reaches a marker only in zsh", { skip }, async () => {
  const results = await new Oracle("zsh", "zsh").compare(ZSH_ONLY);
  assert.deepEqual(missed(results), []);
  assert.deepEqual(
    results.filter(({ reached }) => !reached.length),
    [],
  );
});

for (const [shell, dialect] of Object.entries({ zsh: "zsh", dash: "any" }))
  test(`whatever real ${shell} runs or opens, the gate has seen or marked unknown`, {
    skip: whyNo(shell),
  }, async () => {
    const oracle = new Oracle(shell, dialect);
    const results = await oracle.compare(generated);
    assert.deepEqual(missed(results), []);
    assert.ok(results.filter(({ reached }) => reached.length).length > generated.length / 25, "too few reach a marker");
    const lostDenies = results.filter(({ command, verdicts }) =>
      Object.entries(oracle.verdicts(command, "bash")).some(([key, one]) => one === "deny" && verdicts[key] !== "deny"),
    );
    assert.deepEqual(lostDenies, []);
  });
