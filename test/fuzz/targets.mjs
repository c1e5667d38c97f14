import { UNKNOWN_NAME, UNKNOWN_NUMBER, UNKNOWN_TEXT, UNKNOWN_WORDS } from "../../src/effects/placeholders.ts";
import { ProgramActions } from "../../src/programs/actions.ts";
import { behaviourOf } from "../../src/programs/behaviour.ts";
import { readAwkProgram } from "../../src/programs/languages/awk.ts";
import { readSedScript } from "../../src/programs/languages/sed.ts";
import { PROGRAMS } from "../../src/programs/table.ts";
import { generate } from "../bash/generator.mjs";
import { seeded } from "../bash/random.mjs";
import { openGate } from "../support/gate.mjs";
import { EXAMPLE_FILES, withSubcommands } from "../support/summary.mjs";

const words = (text) => text.trim().split(/\s+/);
const ODD = [
  UNKNOWN_WORDS,
  UNKNOWN_TEXT,
  UNKNOWN_NAME,
  UNKNOWN_NUMBER,
  "\uFFFF",
  "\ud800",
  "😀",
  "\0",
  "\n",
  "\t",
  " ",
  " ",
  "\\",
  "",
  "constructor",
  "__proto__",
];
const SED = words(
  String.raw`s y / | , ; { } ! $ 1 ~ + I M g p e w r a i c b t q # : [ ] [^ [:alpha:] \( \n \, & . * x s/a/b/ /a/`,
);
const AWK = words(
  String.raw`BEGIN { } ( ) print printf getline system close > >> < | |& " ' / \" ; $1 , ~ == ? : # @load [ ] in a 1 ++ /a/ "a"`,
);
const SHELL = words(
  `$( ) \` ' " $' \${ } $(( )) (( [[ ]] [ ] { , .. ; && || | & < > >> << <<- <<< >& <( E # ! = += ~ * ? ** / ../ - -- : % ^ @ $x $@ $1 x a[ 0 -1 1e9 99999999999
  if then else fi for in do done while case esac ;; () function f eval source cd exec local declare read printf set shift trap alias %s %*d %999999999s`,
);
export const EXAMPLES = PROGRAMS.flatMap(withSubcommands).flatMap(({ examples = {} }) => Object.keys(examples));

const several = (random, most, make) => Array.from({ length: random.below(most + 1) }, make);

/** Now and then a stretch is repeated thousands of times, which shows a cost that grows faster than the text. */
function soup(random, tokens, most) {
  const stretch = (count) =>
    several(random, count, () => random.pick(random.below(6) ? tokens : ODD)).join(random.pick(["", "", " "]));
  return stretch(most) + (random.below(40) ? "" : stretch(3).repeat(random.pick([100, 3000, 30_000]))) + stretch(most);
}

function mutated(random, text) {
  const at = random.below(text.length + 1);
  const inserted = random.below(4) ? soup(random, SHELL, 2) : random.pick(EXAMPLES);
  return text.slice(0, at) + inserted + text.slice(at + random.pick([0, 0, 1, 5]));
}

function argumentsFor(random, program) {
  const entries = withSubcommands(program);
  const entry = random.pick(entries);
  const known = [program, entry].flatMap(({ flags = "", values = "", options = {} }) =>
    `${flags} ${values} ${Object.keys(options).join(" ")}`.split(/[\s|?]+/),
  );
  const plain = [
    ...entries.flatMap(({ examples = {} }) => Object.keys(examples).flatMap(words)),
    "-",
    "--",
    "=",
    "@",
    ":",
    "/",
    "{}",
    "+",
    ";",
    "(",
    "!",
  ];
  const word = () =>
    random.pick([
      () => random.pick(known),
      () => random.pick(plain),
      () => random.pick(known) + soup(random, plain, 1),
      () => soup(random, plain, 2),
    ])();
  const start = random.pick([
    [],
    words(entry.names).slice(0, entry === program ? 0 : 1),
    words(random.pick(Object.keys(entry.examples ?? { a: "" }))).slice(1),
  ]);
  const repeated = random.below(200)
    ? []
    : Array(3000)
        .fill(several(random, 2, word).map((one) => one.slice(0, 20)))
        .flat();
  return [...start, ...several(random, 4, word), ...repeated, ...several(random, 3, word)];
}

function callFor(random) {
  if (!random.below(10)) {
    const value = () =>
      random.pick([soup(random, [...SHELL, "file://", "%2e", "a.txt"], 4), null, 7, [], {}, [soup(random, SHELL, 2)]]);
    const keys = words("path command tool server args arguments name uri paths edits content search");
    const tool = random.pick(
      words("read write edit grep ls mcp mcp__a__b read_mcp_resource skill powershell bash other"),
    );
    return [tool, Object.fromEntries(several(random, 3, () => [random.pick(keys), value()]))];
  }
  const start = random.pick([
    () => generate(random.below(1e9)),
    () => random.pick(EXAMPLES),
    () => soup(random, SHELL, 10),
  ])();
  return ["bash", { command: several(random, 3, () => 0).reduce((text) => mutated(random, text), start) }];
}

let gate;

async function judge([tool, input]) {
  const permission = {
    bash: { "git push -f*": "deny", "* | sh": "deny", "*a?b*": "ask" },
    path: { "*.env": "deny" },
    mcp: { "a_*": "deny" },
  };
  gate ??= openGate({ extends: "standard", permission }, { ...EXAMPLE_FILES, ".env": "", loop: { symlink: "loop" } });
  const refusal = await gate.review(tool, input, async () => ({ kind: "no" }));
  gate.events.length = 0;
  if (/the permission check failed/.test(refusal)) throw new Error(refusal);
}

/** Each makes an input from a seed, and reads it. Nothing is executed. */
const TARGETS = {
  sed: { make: (random) => soup(random, SED, 8), read: (script) => readSedScript(script, new ProgramActions()) },
  awk: { make: (random) => soup(random, AWK, 8), read: (program) => readAwkProgram(program, new ProgramActions()) },
  options: {
    make(random) {
      const index = random.below(PROGRAMS.length);
      return [index, words(PROGRAMS[index].names)[0], argumentsFor(random, PROGRAMS[index])];
    },
    read: ([index, , args]) =>
      behaviourOf(PROGRAMS[index], args, { piped: args.length % 2 === 0, exported: () => args[0] }),
  },
  judge: { make: callFor, read: judge },
};

export const TARGET_NAMES = Object.keys(TARGETS);

export const inputFor = (target, seed) => TARGETS[target].make(seeded(seed));

export const read = (target, input) => TARGETS[target].read(input);
