import { UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import { readOnlyFiles, readOnlyText } from "../../helpers/entries.ts";
import { optionsInVariable } from "../../helpers/files.ts";
import { firstFields } from "../../helpers/printing.ts";
import { readsIfExists } from "../../helpers/roles.ts";
import type { Program } from "../../spec.ts";

/** Filters that reshape lines, and programs that make text from their arguments. */
export const formatting: Program[] = [
  {
    names: "nl gnl",
    flags: "-p|--no-renumber --help --version",
    values: `-b|--body-numbering -d|--section-delimiter -f|--footer-numbering -h|--header-numbering -i|--line-increment
      -l|--join-blank-lines -n|--number-format -s|--number-separator -v|--starting-line-number -w|--number-width`,
    ...readOnlyFiles,
    examples: { "nl -ba -s / a.txt": "read-only, read a.txt" },
  },
  {
    names: "cut gcut",
    flags: "-n|--no-partial -w --complement -s|--only-delimited -z|--zero-terminated --help --version",
    values: "-b|--bytes -c|--characters -d|--delimiter -f|--fields -F -O|--output-delimiter --whitespace-delimited?",
    ...readOnlyFiles,
    prints: (args, { stdin }) =>
      args.hasOnly("-d -f") && args.value("-f") === "1" && !args.operands.length
        ? firstFields(stdin, args.value("-d") ?? "\t")
        : UNKNOWN_TEXT,
    examples: { "cut -d / -f 2- a.txt": "read-only, read a.txt", "cut -F 2 -O / a.txt": "read-only, read a.txt" },
  },
  {
    names: "paste gpaste",
    flags: "-s|--serial -z|--zero-terminated --help --version",
    values: "-d|--delimiters",
    ...readOnlyFiles,
    examples: { "paste -sd / - a.txt": "read-only, read a.txt" },
  },
  {
    names: "join gjoin",
    flags: "-i|--ignore-case --check-order --nocheck-order --header -z|--zero-terminated --help --version",
    values: "-a -e -j -o -t -v -1 -2",
    ...readOnlyFiles,
    examples: { "join -t / -1 2 a.txt b.txt": "read-only, read a.txt, read b.txt" },
  },
  {
    names: "column",
    flags: `-t|--table -d|--table-noheadings -e|--table-header-repeat -L|--keep-empty-lines -J|--json -m|--table-maxout
      -x|--fillrows -h|--help -V|--version`,
    // BSD's -n takes no value.
    values: `-n? --table-name -O|--table-order -N|--table-columns -C|--table-column -l|--table-columns-limit
      -E|--table-noextreme -H|--table-hide -R|--table-right -T|--table-truncate -W|--table-wrap -r|--tree -i|--tree-id
      -p|--tree-parent -c|--output-width -o|--output-separator -s|--separator`,
    ...readOnlyFiles,
    examples: { "column -t -s / a.txt": "read-only, read a.txt" },
  },
  { names: "col", flags: "-b -f -h -p -x", values: "-l", readOnly: true, examples: { "col -bx": "read-only" } },
  {
    names: "fold",
    flags: "-NUM -b|--bytes -s|--spaces --help --version",
    values: "-w|--width",
    ...readOnlyFiles,
    examples: { "fold -sw 80 a.txt": "read-only, read a.txt" },
  },
  {
    names: "fmt",
    flags: `-NUM -c|--crown-margin -m -n -s|--split-only -t|--tagged-paragraph -u|--uniform-spacing --help --version`,
    // BSD's -p takes no value.
    values: "-p? --prefix -w|--width -g|--goal -d -l",
    ...readOnlyFiles,
    // To GNU, the next word is the prefix even if it looks like an option, so any later word may be a file.
    also: ({ words }, actions) => {
      const prefix = words.findIndex((word, index) => /^-\w*p$/.test(words[index - 1] ?? "") && word.startsWith("-"));
      for (const word of prefix < 0 ? [] : words.slice(prefix + 1)) readsIfExists(word, actions);
    },
    examples: { "fmt -72 --prefix // a.txt": "read-only, read a.txt", "fmt -p -g 9 -w a.txt": "read-only, read a.txt" },
  },
  {
    names: "pr",
    flags: `-NUM -a|--across -c|--show-control-chars -d|--double-space -F|-f|--form-feed -J|--join-lines -m|--merge
      -r|--no-file-warnings -t|--omit-header -T|--omit-pagination -v|--show-nonprinting --help --version`,
    values: `--columns --pages -D|--date-format -e|--expand-tabs? -h|--header -i|--output-tabs? -l|--length
      -n|--number-lines? -N|--first-line-number -o|--indent -s|--separator? -S|--sep-string? -w|--width -W|--page-width`,
    ...readOnlyFiles,
    examples: { "pr -2 -h /title -n a.txt": "read-only, read a.txt" },
  },
  {
    names: "expand unexpand",
    flags: "-NUM -i|--initial -a|--all --first-only --help --version",
    values: "-t|--tabs",
    ...readOnlyFiles,
    examples: { "expand -t 4 a.txt": "read-only, read a.txt" },
  },
  {
    names: "rev tsort",
    flags: "-0|--zero -h|--help -V|--version",
    ...readOnlyFiles,
    examples: { "rev a.txt": "read-only, read a.txt" },
  },
  {
    names: "numfmt gnumfmt",
    flags: "--debug --grouping -z|--zero-terminated --help --version",
    values: `-d|--delimiter --field --format --from --from-unit --header? --invalid --padding --round --suffix --to
      --to-unit`,
    ...readOnlyText,
    examples: { "numfmt --to iec --suffix /s 2048": "read-only" },
  },
  {
    names: "factor",
    flags: "-h|--exponents --help --version",
    ...readOnlyText,
    examples: { "factor 12": "read-only" },
  },
  { names: "yes", flags: "--help --version", ...readOnlyText, examples: { "yes /etc": "read-only" } },
  {
    names: "bc",
    flags: "-i|--interactive -l|--mathlib -q|--quiet -s|--standard -w|--warn -h|--help -v|--version",
    values: "-e|--expression",
    options: { "-f|--file": "read" },
    variables: { BC_ENV_ARGS: optionsInVariable },
    ...readOnlyFiles,
    examples: { "bc -l a.txt": "read-only, read a.txt", "bc -e 1/2": "read-only" },
  },
  {
    names: "envsubst",
    flags: "-v|--variables -h|--help -V|--version",
    ...readOnlyText,
    examples: { "envsubst '$HOME/x'": "read-only" },
  },
];
