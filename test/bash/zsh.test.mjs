import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { missed, Oracle } from "./oracle.mjs";
import { quote } from "./random.mjs";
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

test("zsh that a line starts is read as zsh, however it gets its code", { skip }, async () => {
  const starts = [
    (code) => `zsh -c ${quote(code)}`,
    (code) => `echo ${quote(code)} | env /usr/bin/zsh -f`,
    (code) => `printf '#!/usr/bin/env zsh\\n%s\\n' ${quote(code)} > run; chmod +x run; ./run`,
  ];
  const lines = ["=forbidden", "chpwd() { forbidden; }; cd src", "x=secret.txt.a; cat $x:r", "echo a >! secret.txt"];
  const results = await new Oracle().compare([
    ...starts.flatMap((start) => lines.map(start)),
    "zsh -fi <<< 'echo # ; forbidden'",
    "zsh -T -c 'x=$PWD/../other; cd x; cat notes.txt'",
    "ARGV0=forbidden zsh -c \"sh -c '\\$0'\"",
  ]);
  assert.deepEqual(missed(results), []);
  assert.deepEqual(
    results.filter(({ reached }) => !reached.length),
    [],
  );
});

test("no line is allowed that reaches a marker only in dash", { skip: whyNo("dash") }, async () => {
  const lines = [
    "((forbidden))",
    "[[ a || forbidden ]]",
    "x=ls; x=forbidden :; $x",
    "x=forbidden; [[ a == a ]] && x=ls; $x",
  ];
  const results = await new Oracle("dash", "any").compare(lines);
  assert.deepEqual([missed(results), results.filter(({ reached }) => !reached.length)], [[], []]);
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
