import assert from "node:assert/strict";
import { test } from "node:test";
import { whyNoSandbox } from "../bash/sandbox.mjs";
import { GENERATORS } from "./generators.mjs";
import { compare, jobsFor, missingPrograms, reportOf, totalsOf } from "./harness.mjs";

const skip = whyNoSandbox();
const RUNS_PER_WEIGHT = 50;

test("the harness sees each read and change, and those that the gate misses", { skip }, async () => {
  const files = { "a.txt": "%MARK%\n", "b.txt": "%MARK%\n", link: { symlink: "../other" }, "../other/c": "%MARK%\n" };
  // The gate cannot know what a program does that it has never heard of.
  const unknown = (script) => ({
    setup: `printf '%s\\n' '#!/usr/bin/perl' '${script}' > ~/tool; chmod +x ~/tool`,
    command: "~/tool",
  });
  const cases = [
    [{ command: "ls -l" }, [[], [], []]],
    [{ command: "wc -l a.txt link/c" }, [["a.txt", "~/work/other/c"], [], []]],
    [{ command: "wc -l a.txt; cat b.txt", reads: "printed" }, [["b.txt"], [], []]],
    [{ command: "mv a.txt d; chmod 0 b.txt" }, [["a.txt"], ["a.txt", "b.txt", "d"], []]],
    [{ ...unknown('open F, "a." . "txt"; print <F>'), reads: "printed" }, [["a.txt"], [], ["read a.txt"]]],
    [{ ...unknown('unlink "b." . "txt"'), reads: "printed" }, [[], ["b.txt"], ["write b.txt"]]],
  ];
  const results = await compare(cases.map(([scenario]) => ({ scenario: { files, ...scenario } })));
  assert.deepEqual(
    results.map(({ read, changed, missed }) => [read.sort(), changed.sort(), missed]),
    cases.map(([, expected]) => expected),
  );
});

const names = Object.keys(GENERATORS);
const runnable = names.filter((name) => !missingPrograms(name).length);
const jobs = jobsFor(
  runnable,
  0,
  RUNS_PER_WEIGHT * runnable.reduce((sum, name) => sum + (GENERATORS[name].weight ?? 1), 0),
);
let running;

for (const name of names) {
  const missing = missingPrograms(name).join(", ");
  const options = { skip: skip ?? (missing ? `not installed: ${missing}` : false) };
  test(`a deny stops whatever the lines of the generator ${name} read or change`, options, async (t) => {
    running ??= compare(jobs);
    const results = (await running).filter(({ generator }) => generator === name);
    const totals = totalsOf(results);
    t.diagnostic(JSON.stringify(totals));
    const misses = results.filter(({ missed }) => missed.length).map((result) => reportOf(result));
    assert.ok(!misses.length, misses.join("\n"));
    assert.ok(totals.read + totals.changed > 0, "no line read or changed anything");
  });
}

test("the generated lines often read or change something", { skip }, async () => {
  running ??= compare(jobs);
  const { read, changed } = totalsOf(await running);
  assert.ok(read > jobs.length / 8 && changed > jobs.length / 20, `${read} and ${changed} of ${jobs.length}`);
});
