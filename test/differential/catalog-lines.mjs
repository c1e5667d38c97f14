// Makes command lines for the entries of the program table that run unasked, from each entry's own options.
import { behaviourOf } from "../../src/programs/behaviour.ts";
import { optionTable } from "../../src/programs/option-parser.ts";
import { PROGRAMS } from "../../src/programs/table.ts";
import { withSubcommands } from "../support/summary.mjs";
import { isInstalled } from "./installed.mjs";
import { anyPath, dataFor, newPath, plainValue, shellWords } from "./project.mjs";

const MAX_DRAWS = 100;
/** A variant that a function selects does not tell what it waits for. It is mostly one of these. */
const SELECTING_WORDS = ["--version", "-V", "--help", "-v", "list", "get name", "show", "ls", "status"];

const namesOf = ({ names }) => names.split(/\s+/);
const mayRunUnasked = (entry) => [entry, ...(entry.variants ?? [])].some((one) => one.readOnly || one.edits);

function* targetsIn(program, entry, prefix, inherited) {
  const table = optionTable(entry, inherited);
  if (mayRunUnasked(entry)) yield { program, entry, prefix, options: [...new Set(table.values())] };
  for (const subcommand of entry.subcommands ?? [])
    yield* targetsIn(program, subcommand, [...prefix, namesOf(subcommand)[0]], entry.sharesOptions ? table : inherited);
}

/** Each program or subcommand that can be `@read-only` or `@edits`. `prefix` has the words that name it. */
export const ALL_TARGETS = PROGRAMS.flatMap((program) =>
  namesOf(program).flatMap((name) => [...targetsIn(program, program, [name])]),
);

export const TARGETS = ALL_TARGETS.filter(({ program, prefix }) => program.builtin || isInstalled(prefix[0]));

/** Draws lines until the table calls one harmless. Returns its words, or nothing if there was none. */
export function harmlessWords(random, target) {
  for (let draw = 0; draw < MAX_DRAWS; draw++) {
    const words = [...target.prefix, ...argumentsFor(random, target)];
    const { readOnly, traits, invocation } = behaviourOf(target.program, words.slice(1), NO_ENVIRONMENT);
    if ((readOnly || traits.includes("edits")) && invocation.entries.at(-1) === target.entry) return words;
  }
}

const NO_ENVIRONMENT = { piped: false, exported() {} };

function argumentsFor(random, target) {
  const { chance, several, pick, below } = random;
  const examples = examplesOf(target);
  const fromExample = examples.length > 0 && chance(0.4);
  const operands = fromExample
    ? pick(examples).map((word) => (/^\w+\.\w+$/.test(word) && chance(0.5) ? anyPath(random) : word))
    : operandsFor(random, target);
  const options = target.options.length ? several(0, fromExample ? 2 : 3, () => optionWords(random, target)) : [];
  if (fromExample && chance(0.5)) return [...operands, ...options.flat()];
  if (chance(0.7)) return [...clustered(random, options), ...(chance(0.05) ? ["--"] : []), ...operands];
  const parts = operands.map((word) => [word]);
  for (const option of options) parts.splice(below(parts.length + 1), 0, option);
  return parts.flat();
}

/** The arguments of the examples, and the options and words that select a variant. */
function examplesOf({ program, entry, prefix }) {
  const all = withSubcommands(program).flatMap(({ examples = {} }) => Object.keys(examples));
  const fitting = all
    .map(shellWords)
    .filter((words) => words && namesOf(program).includes(words[0]))
    .filter((words) => prefix.every((word, index) => index === 0 || words[index] === word))
    .map((words) => words.slice(prefix.length));
  const selectors = (entry.variants ?? []).filter(({ readOnly, edits }) => readOnly || edits).map(({ when }) => when);
  const words = selectors.flatMap((when) => (typeof when === "string" ? when.split(/\s+/) : SELECTING_WORDS));
  return [...fitting, ...words.map((word) => word.split(" "))];
}

function operandsFor(random, { entry, prefix: [name] }) {
  const { pick, chance, several } = random;
  const { leading, paths } = dataFor(name);
  const operand = (role) => {
    if (paths && chance(0.6)) return pick(paths);
    return role === "text" && chance(0.5) ? plainValue(random) : anyPath(random);
  };
  const first = leading ? pick(leading) : (entry.first ?? []).map(operand);
  return [...first, ...several(chance(0.15) ? 0 : 1, entry.last ? 3 : 2, () => operand(entry.rest))];
}

function optionWords(random, { options, entry }) {
  const { pick, chance, below } = random;
  const spec = pick(chance(0.3) && options.some(takesValue) ? options.filter(takesValue) : options);
  const whole = pick(spec.names).replace(/^-NUM$/, "-2");
  const isLong = whole.startsWith("--");
  const name = isLong && chance(0.15) ? whole.slice(0, 4 + below(whole.length - 3)) : whole;
  const [value, ...others] = spec.roles.map((role) => valueFor(random, role));
  // An option that is listed wrongly shows when it is written as if it took a value, or none.
  if (value === undefined) return chance(0.1) ? [name, anyPath(random)] : [name];
  if (spec.attachedOnly && chance(0.4)) return [name];
  if (!spec.attachedOnly && chance(0.6)) return [name, value, ...others];
  return [`${name}${isLong || entry.singleDashOptions ? "=" : ""}${value}`, ...others];
}

const takesValue = ({ roles }) => roles.length > 0;

function valueFor(random, role) {
  if (role === "write") return random.chance(0.6) ? newPath(random) : anyPath(random);
  return random.chance(role === "text" ? 0.65 : 0.2) ? plainValue(random) : anyPath(random);
}

/** Sometimes joins `-a -b x` into `-ab x`. */
function clustered({ chance }, options) {
  const words = [];
  let afterFlag = false;
  for (const option of options) {
    const joins = afterFlag && /^-[a-z]/i.test(option[0]) && chance(0.5);
    words.push(joins ? words.pop() + option[0].slice(1) : option[0], ...option.slice(1));
    afterFlag = option.length === 1 && /^-[a-z]$/i.test(option[0]);
  }
  return words;
}
