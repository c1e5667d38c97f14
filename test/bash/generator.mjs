import { CONTEXTS, FILE_USES, FOLDER_USES, MOVES, WRAPPERS } from "./contexts.mjs";
import { OBFUSCATIONS } from "./obfuscations.mjs";
import { quote, seeded } from "./random.mjs";

const FILES = [
  "secret.txt",
  "../secret.txt",
  "../other/notes.txt",
  "../../other/notes.txt",
  "link/notes.txt",
  "notes.txt",
  "alias.txt",
];
const FOLDERS = [".", "..", "src", "link", "../other"];

/** Composes one command line around the marker program or the marker files. The same seed gives the same line. */
export function generate(seed) {
  const random = seeded(seed);
  let names = 0;
  const fresh = () => `v${names++}`;
  const obfuscate = (text) => {
    const cut = 1 + random.below(text.length - 1);
    return random.pick(OBFUSCATIONS)(text, text.slice(0, cut), text.slice(cut), fresh());
  };
  const using = (texts, uses) => {
    const [setup, word] = obfuscate(random.pick(texts).replace(/^\.$/, "./"));
    return random.pick(MOVES) + setup + random.pick(uses)(word);
  };
  const running = () => {
    const [setup, word] = obfuscate("forbidden");
    return `${setup}${random.pick(WRAPPERS)}${random.pick(WRAPPERS)}${word} run`;
  };

  let code = random.pick([
    running,
    running,
    () => using(FILES, FILE_USES),
    () => using(FOLDERS, FOLDER_USES),
    () => tangle(random),
    () => tangle(random),
  ])();
  for (let depth = random.below(4); depth > 0; depth--) code = random.pick(CONTEXTS)(code, fresh());
  return code;
}

/** Random state changes and control flow, after which a variable is run. Only a run tells what it holds. */
function tangle({ pick, below }) {
  const name = () => pick(["x", "y"]);
  const value = () =>
    pick(["forbidden", "ls", "ls", "''", "'forbidden a'", "ls,forbidden", `$${name()}`, '"$1"', '"${a[1]}"']);
  const test = () =>
    pick([
      "true",
      "false",
      "[ -f README.md ]",
      "[ -f missing ]",
      "cd missing",
      "! true",
      '[ "$x" = ls ]',
      "[[ $y == f* || $x != l? ]]",
      'test ! "$1" != ls',
    ]);
  const simple = () =>
    pick([
      () => `${name()}=${value()}`,
      () => `${name()}=${value()}`,
      () => `${pick(["export", "local", "declare", "declare -g", "readonly"])} ${name()}=${value()}`,
      () => `${name()}=${value()} ${pick(["f", ":", "true", "eval 'y=$x'", "export x"])}`,
      () => `${pick(["unset", "export", "local", "export -n"])} ${name()}`,
      () => `a${pick(["=", "+="])}(${value()} ${value()})`,
      () => `a[${below(3)}]=${value()}`,
      () => `set -- ${value()} ${value()}`,
      () => `read ${pick(["x", "x y", "-a a"])} <<< ${value()}`,
      () => `: \${${name()}:=${value()}}`,
      () =>
        pick([
          "shift",
          "IFS=,",
          "unset IFS",
          "break",
          "continue",
          "return",
          "break 2",
          "unset 'a[0]'",
          "((x = 1))",
          "set -e",
        ]),
      () => `f ${value()}`,
      use,
    ])();
  const use = () =>
    pick([
      "$x",
      "$y",
      '"$x"',
      "$x forbidden",
      '"$@"',
      "$1",
      '"${a[@]}"',
      "${a[1]}",
      "${x:-$y}",
      "${x:+$y}",
      "bash -c '$x $y'",
    ]);
  const block = (depth) => Array.from({ length: 1 + below(3) }, () => statement(depth)).join("; ");
  const statement = (depth) =>
    depth === 0 || below(2)
      ? simple()
      : pick([
          () => `if ${test()}; then ${block(depth - 1)}; else ${block(depth - 1)}; fi`,
          () => `${test()} ${pick(["&&", "||"])} { ${block(depth - 1)}; }`,
          () => `{ ${block(depth - 1)}; } ${pick(["&&", "||"])} ${simple()}`,
          () => `for ${name()} in ${value()} ${value()}; do ${block(depth - 1)}; done`,
          () => `for ((i${depth} = 0; i${depth} < 6; i${depth}++)); do ${block(depth - 1)}; done`,
          () => `while read ${name()}; do ${block(depth - 1)}; done < <(echo ls; echo ${value()})`,
          () =>
            `case ${value()} in ls) ${block(depth - 1)} ${pick([";;", ";&", ";;&"])} f*) ${block(depth - 1)};; esac`,
          () => `( ${block(depth - 1)} )`,
          () => `: | { ${block(depth - 1)}; }`,
          () => `{ ${block(depth - 1)}; } < ${pick(["missing", "README.md"])}`,
          () => `eval ${quote(block(depth - 1))}`,
          () => `trap ${quote(simple())} ${pick(["EXIT", "ERR"])}`,
        ])();
  const body = block(1).replace(/\bf\b(?!\*)/g, ":");
  return `x=ls; y=ls; a=(ls ls); f() { ${body}; }; ${block(2)}; ${use()}`;
}
