import assert from "node:assert/strict";
import { test } from "node:test";
import { generate } from "./generator.mjs";
import { missed, Oracle } from "./oracle.mjs";
import { whyNoSandbox } from "./sandbox.mjs";

const skip = whyNoSandbox();

test("the oracle notices each marker, and no more", { skip }, async () => {
  const results = await new Oracle().compare([
    "ls",
    "(sleep 0.05; forbidden) >&- 2>&- &",
    "cat alias.txt",
    "echo > link/notes.txt",
  ]);
  assert.deepEqual(
    results.map(({ reached }) => reached),
    [[], ["program"], ["secret"], ["outside"]],
  );
});

test("whatever real bash runs or opens, the gate has seen or marked unknown", { skip }, async () => {
  const results = await new Oracle().compare(Array.from({ length: 500 }, (_, seed) => generate(seed)));
  assert.deepEqual(missed(results), []);
  assert.ok(results.filter(({ reached }) => reached.length).length > 150, "the lines should often reach a marker");
});

test("read splits a line into the fields that real bash does", { skip }, async () => {
  const lines = ["", " ", ":", "F", "F:", "F::", " F ", "F : ", ":F", "a:F:", "a F ", "a::F", "a : F :", "F:a:"];
  const uses = [
    ["x", '"$x"'],
    ["x y", '"$y"'],
    ["-a x", 'x+=(forbidden); "${x[@]}"'],
    ["-a x", '"${x[-1]}"'],
  ];
  const commands = ["", "IFS=:", "IFS=': '", "IFS="].flatMap((separators) =>
    lines.flatMap((line) =>
      uses.map(([names, use]) => `${separators} read -r ${names} <<< '${line.replace("F", "forbidden")}'; ${use}`),
    ),
  );
  const results = await new Oracle().compare(commands);
  // As the argument of an unknown program, the marker asks, because that program may be a wrapper.
  const harmless = (command) => (command.includes("[@]") ? ["allow", "ask"] : ["allow"]);
  const wrong = results.filter(
    ({ reached, verdicts }, index) =>
      !(reached.length ? ["deny"] : harmless(commands[index])).includes(verdicts.program),
  );
  assert.deepEqual(wrong, []);
});
