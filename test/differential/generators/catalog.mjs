import * as groups from "../../../src/programs/catalog/groups.ts";
import { harmlessWords, TARGETS } from "../catalog-lines.mjs";
import { lineOf, scenarioFor } from "../project.mjs";

const ABOUT_FILES = new Set([groups.files, groups.text, groups.archives, groups.sed, groups.awk].flat(2));
const FILE_TARGETS = TARGETS.filter(({ program }) => ABOUT_FILES.has(program));
const CHANGING_TARGETS = FILE_TARGETS.filter(({ entry }) => entry.edits || typeof entry.rest !== "string");

function scenarioOf(random, target, variables = "") {
  const words = harmlessWords(random, target) ?? target.prefix;
  const input = random.chance(0.1) ? " < list.txt" : "";
  return scenarioFor(words[0], variables + lineOf(words) + input);
}

/** Any installed entry that can run unasked. */
export const catalog = (random) => scenarioOf(random, random.pick(TARGETS));

/** The programs whose job is files, with more weight on those that change them. */
export const utilities = (random) =>
  scenarioOf(random, random.pick(random.chance(0.5) ? FILE_TARGETS : CHANGING_TARGETS));
utilities.weight = 3;

const GREP = TARGETS.filter(({ prefix }) => prefix[0] === "grep");

/** GNU's programs, told to end their options at the first operand as BSD's do. */
export const posix = (random) =>
  scenarioOf(random, random.pick(random.chance(0.1) ? GREP : FILE_TARGETS), "POSIXLY_CORRECT=1 ");
