import assert from "node:assert/strict";
import { test } from "node:test";
import { PROGRAMS } from "../src/programs/table.ts";
import { makeHome } from "./support/folders.mjs";
import { EXAMPLE_FILES, summary, withSubcommands } from "./support/summary.mjs";

const folders = makeHome(EXAMPLE_FILES);
const namesOf = ({ names }) => names.split(/\s+/);

for (const program of PROGRAMS) {
  test(`${namesOf(program)[0]} does what its examples say`, () => {
    const examples = withSubcommands(program).flatMap((entry) => Object.entries(entry.examples ?? {}));
    assert.notEqual(examples.length, 0, "an entry needs examples");
    const actual = examples.map(([command]) => [command, summary(folders, command)]);
    assert.deepEqual(Object.fromEntries(actual), Object.fromEntries(examples));
  });
}

const duplicatesIn = (names) => names.filter((name, index) => names.indexOf(name) !== index);

test("no name stands for two programs, subcommands or options", () => {
  assert.deepEqual(duplicatesIn(PROGRAMS.flatMap(namesOf)), []);
  for (const entry of PROGRAMS.flatMap(withSubcommands)) {
    const groups = [entry.flags, entry.values, ...Object.keys(entry.options ?? {})].join(" ");
    const options = groups
      .split(/[\s|]+/)
      .filter(Boolean)
      .map((name) => name.replace(/(?<!-)\?$/, ""));
    assert.deepEqual(duplicatesIn(options), [], entry.names);
    assert.deepEqual(duplicatesIn((entry.subcommands ?? []).flatMap(namesOf)), [], entry.names);
  }
});
