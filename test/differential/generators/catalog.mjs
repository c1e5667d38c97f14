import * as groups from "../../../src/programs/catalog/groups.ts";
import { mayEndOptionsEarly } from "../../../src/programs/option-order.ts";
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

/** GNU's programs, told by the line to end their options at the first operand. */
export const posix = (random) =>
  scenarioOf(random, random.pick(random.chance(0.1) ? GREP : FILE_TARGETS), "POSIXLY_CORRECT=1 ");

const BSD_TARGETS = TARGETS.filter(({ prefix }) => mayEndOptionsEarly(prefix[0]));
/** The gate leaves out a new file that is named like an option, because such a line is harmless on Linux. */
const NAMED_LIKE_OPTION = /\/-[^/]*(?:\/|$)/;

/** The same programs stand in for BSD's, which end their options there without being told. */
export function bsd(random) {
  const scenario = scenarioOf(random, random.pick(BSD_TARGETS));
  const own = new RegExp(`${scenario.own.source}|${NAMED_LIKE_OPTION.source}`);
  return { ...scenario, own, hiddenEnv: { POSIXLY_CORRECT: "1" } };
}
