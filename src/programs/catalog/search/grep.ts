import { isKnown } from "../../../effects/placeholders.ts";
import type { Filter } from "../../actions.ts";
import { gzipNames } from "../../helpers/files.ts";
import { numberedLines } from "../../helpers/printing.ts";
import { readsIfExists } from "../../helpers/roles.ts";
import type { Program, ProgramActions, ValueRole, Variant } from "../../spec.ts";
import { grepFilter } from "./grep-filter.ts";

/** If the first filter is an exclusion, even one that we cannot read, files that match no `--include` are taken too. */
function excluded(glob: string, actions: ProgramActions): void {
  actions.filter(isKnown(glob) ? glob : "", false, "files");
}

function excludedByFile(path: string, actions: ProgramActions): void {
  actions.file("read", path);
  excluded("", actions);
}

/** Ag and ack have wildcards of their own, so only a plain name is certain to be left out. */
const excludedName =
  (appliesTo: Filter["appliesTo"]): ValueRole =>
  (name, actions) => {
    if (/^[\w.-]+$/.test(name)) actions.filter(name, false, appliesTo);
  };

const grepVariants: Variant[] = [
  { when: (args) => args.hasOnly("-e -E -F -G -P -i -v -w -x -m -a -s -z --color"), prints: "lines" },
  {
    when: (args) => args.has("-c") && !args.has("-r -R -H") && args.operands.length <= (args.has("-e -f") ? 1 : 2),
    prints: "number",
  },
  {
    when: (args) => args.has("-n") && args.hasOnly("-n -m -E -F -i -w -x -v") && args.operands.length <= 2,
    prints: () => numberedLines(":"),
  },
  { when: "-l -L", prints: "names" },
  { when: "-q", prints: "nothing" },
  { when: "-e -f", first: [] },
];

/** BSD's `--context` takes a number only if it is attached. GNU's fails without one. */
const withContextNumber = (words: readonly string[]): string[] =>
  words.map((word, index) => (word === "--context" && !mayBeNumber(words[index + 1]) ? "--context=2" : word));

/** ag and ack take the word after `-A`, `-B` or `-C` only if it is a number. */
const withAttachedNumbers = (words: readonly string[]): string[] =>
  words.flatMap((word, index) => {
    const takesNext = (at: number): boolean => /^-[a-z]*[ABC]$/.test(words[at] ?? "") && mayBeNumber(words[at + 1]);
    return takesNext(index - 1) ? [] : [takesNext(index) ? word + words[index + 1] : word];
  });

const mayBeNumber = (word = ""): boolean => /^\s*\+?\d+$/.test(word) || !isKnown(word);

const searchesTree = {
  first: ["text"],
  rest: "read",
  implied: ".",
  impliedUnlessPiped: true,
  recursive: true,
  readOnly: true,
} as const;

const plainGrep: Program = {
  names: "grep egrep fgrep ggrep",
  flags: `-E|--extended-regexp -F|--fixed-strings -G|--basic-regexp -P|--perl-regexp -i|-y|--ignore-case --no-ignore-case
      -w|--word-regexp -x|--line-regexp -z|--null-data -s|--no-messages -v|--invert-match -V|--version --help
      -b|--byte-offset -n|--line-number --line-buffered -H|--with-filename -h|--no-filename -o|--only-matching
      -q|--quiet|--silent -a|--text -I -r|--recursive -R|--dereference-recursive -L|--files-without-match
      -l|--files-with-matches -c|--count -T|--initial-tab -Z|--null -U|--binary --no-group-separator -NUM -O -p -S
      -J -M -u`,
  values: `-e|--regexp -m|--max-count --label --binary-files -d|--directories -D|--devices -B|--before-context
      -A|--after-context -C|--context --group-separator --color|--colour?`,
  options: {
    "-f|--file": "read",
    "--exclude-from": excludedByFile,
    "--include": "include",
    "--exclude": excluded,
    "--include-dir": (glob, actions) => actions.filter(glob, true, "folders"),
    "--exclude-dir": "exclude-folder",
  },
  rewrite: withContextNumber,
  first: ["text"],
  rest: "read",
  readOnly: true,
  exclusionHint: "--exclude=%",
  lineFilter: (args) => grepFilter(args, args.has("-E -P")),
  variants: [
    ...grepVariants,
    {
      when: (args) => args.has("-r -R") || args.values("-d").some((action) => !/^(?:skip|read)$/.test(action)),
      recursive: true,
      implied: ".",
    },
    { when: "-R -S", followsLinks: true },
  ],
  examples: {
    "grep -n /usr/ a.txt": "read-only, read a.txt",
    "grep -e x -e ../other a.txt": "read-only, read a.txt",
    "grep --context x a.txt": "read-only, read a.txt",
    "grep -r --context 3 x": "read-only, read* .",
    "grep -rn x": "read-only, read* .",
    "grep --file=../other/a.txt -d recurse src": "read-only, read ../other/a.txt, read* src",
    "grep -rl x src | xargs cat": "read-only, read* src, via xargs cat, run cat src/…, read src/…",
  },
};

export const grep: Program[] = [
  plainGrep,
  {
    ...plainGrep,
    names: "zgrep bzgrep xzgrep",
    // These scripts know only some of grep's options, and may take the value of another for a file.
    also: (args, actions) => {
      const { operands, words } = args;
      // grep gets the text on standard input, so it has no operand, and then -R makes it search the working folder.
      if (args.has("-R")) actions.file("read", ".", { tree: { followsLinks: true }, implied: true });
      const mayBeFiles = words.filter((word) => !word.startsWith("-")).slice(1);
      for (const name of [...mayBeFiles, ...operands.flatMap((path) => gzipNames(path))]) readsIfExists(name, actions);
    },
    examples: {
      "zgrep -n x a.txt": "read-only, read a.txt",
      "bzgrep -R x a.txt": "read-only, read a.txt, read* .",
      "bzgrep --max-count 1 --label a.txt x": "read-only, read a.txt",
    },
  },
  {
    names: "ag",
    flags: `-i|--ignore-case -s|--case-sensitive -S|--smart-case -l|--files-with-matches -L|--files-without-matches
      -c|--count -n|--norecurse -r|--recurse -w|--word-regexp -v|--invert-match -o|--only-matching -Q|--literal
      -F|--fixed-strings -u|--unrestricted -U|--skip-vcs-ignores -a|--all-types -t|--all-text -f|--follow -H|--heading
      -z|--search-zip -0|--null|--print0 --hidden --color --nocolor --noheading --group --nogroup --break --nobreak
      --filename --nofilename --numbers --nonumbers --column --vimgrep --silent --stats --search-binary -V|--version`,
    values: "-A|--after? -B|--before? -C|--context? -m|--max-count -G|--file-search-regex -g --depth --workers",
    options: {
      "--ignore --ignore-dir": excludedName("both"),
      "-p|--path-to-ignore": "read",
      "--pager": "shell",
    },
    ...searchesTree,
    rewrite: withAttachedNumbers,
    variants: [
      { when: "-g", first: [] },
      { when: "-f", followsLinks: true },
    ],
    examples: {
      "ag /api/ src": "read-only, read* src",
      "ag -C 3 x": "read-only, read* .",
      "ag -A x a.txt": "read-only, read a.txt",
      "ag -g x src": "read-only, read* src",
    },
  },
  {
    names: "ast-grep",
    flags: "-U|--update-all -i|--interactive --debug-query --no-ignore",
    values:
      "-p|--pattern -l|--lang -r|--rewrite -A|--after -B|--before -C|--context --json? --globs --color --selector",
    rewrite: (words) => (words[0] === "run" ? words.slice(1) : words),
    rest: "read",
    implied: ".",
    recursive: true,
    skips: ["hidden", "unsearched"],
    // Its settings file can load a parser of the project's own.
    variants: [
      { when: "-p", inspects: true },
      { when: "--no-ignore --globs", skips: [] },
      { when: "-U -i", rest: "edit", task: "exact" },
      { when: (args) => !args.has("-p"), rest: "guess", task: 1 },
    ],
    examples: { "ast-grep -p 'f($A)' src": "inspects, read* src", "ast-grep -p a -r b -U src": "edit* src" },
  },
  {
    names: "tokei",
    flags: "-f|--files -C|--compact --hidden",
    values: "-e|--exclude -o|--output -s|--sort -t|--types",
    rest: "list",
    implied: ".",
    readOnly: true,
    examples: { "tokei -t Rust src": "read-only, list src" },
  },
  {
    names: "ack",
    flags: "-i -s -S -l -L -c -n -r -w -v -o -Q|--literal --nocolor --noheading --nogroup",
    values: "-A? -B? -C? -m|--max-count",
    options: { "--ignore-dir": excludedName("folders"), "--pager": "shell" },
    ...searchesTree,
    rewrite: withAttachedNumbers,
    examples: { "ack -C 3 x": "read-only, read* ." },
  },
];
