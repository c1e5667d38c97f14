import assert from "node:assert/strict";
import { test } from "node:test";
import { PROGRAMS } from "../../src/programs/table.ts";
import { withSubcommands } from "../support/summary.mjs";
import { ALL_TARGETS, harmlessWords, TARGETS } from "./catalog-lines.mjs";
import { isInstalled } from "./installed.mjs";
import { randomSource } from "./random.mjs";

const entriesOf = (programs) =>
  programs.flatMap((program) =>
    withSubcommands(program)
      .filter((entry) => [entry, ...(entry.variants ?? [])].some(({ readOnly, edits }) => readOnly || edits))
      .map((entry) => ({ entry, name: `${program.names}: ${entry.names}` })),
  );

function leftOut(programs, targets) {
  const covered = new Set(targets.map(({ entry }) => entry));
  return entriesOf(programs).flatMap(({ entry, name }) => (covered.has(entry) ? [] : name));
}

test("a harmless line can be generated for every entry that can be read-only or an edit", () => {
  const hasLine = (target) => [0, 1, 2, 3, 4].some((seed) => harmlessWords(randomSource(seed), target));
  assert.deepEqual(leftOut(PROGRAMS, ALL_TARGETS.filter(hasLine)), []);
});

test("no such entry that is installed is left out of the runs", (t) => {
  const installed = PROGRAMS.filter(({ names }) => names.split(/\s+/).some(isInstalled));
  t.diagnostic(`${entriesOf(installed).length} of ${entriesOf(PROGRAMS).length} entries are installed`);
  assert.ok(entriesOf(installed).length > 50);
  assert.deepEqual(leftOut(installed, TARGETS), []);
});
