import { isKnownButNumbers, UNKNOWN_NAME, UNKNOWN_NUMBER, UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import { readOnlyFiles } from "../../helpers/entries.ts";
import { readsFileList } from "../../helpers/files.ts";
import { numberedLines } from "../../helpers/printing.ts";
import { readsIfExists } from "../../helpers/roles.ts";
import type { Arguments, OutputContext, Program, ProgramActions } from "../../spec.ts";

/** In the old forms `-5c` and `+5`, the `c` takes no value and the `+5` is not a file. */
function withCountOption(words: readonly string[]): readonly string[] {
  const [, count, letters = ""] = /^(\+\d+|-\d+(?=[bcklm]))([bcfklmqrvz]*)$/.exec(words[0] ?? "") ?? [];
  if (count === undefined) return words;
  const flags = [...letters.replace(/[bcklm]/g, "")].map((letter) => `-${letter}`);
  return [/[bckm]/.test(letters) ? "-c" : "-n", count.replace("-", ""), ...flags, ...words.slice(1)];
}

const BLANKS = new Map([
  [" ", " "],
  ["\t", "\t"],
  ["\n", "\n"],
  ["\\t", "\t"],
  ["\\n", "\n"],
  ["\\r", "\r"],
  ["[:blank:]", " \t"],
  ["[:space:]", " \t\n\r\v\f"],
]);

function trOutput(args: Arguments, { stdin }: OutputContext): string {
  const [from = "", to] = args.operands;
  if (!args.options.length && BLANKS.get(from) === "\n" && /^\\0{1,3}$/.test(to ?? ""))
    return stdin.replaceAll("\n", "\0");
  if (!args.has("-d") || !args.hasOnly("-d") || !isKnownButNumbers(stdin)) return UNKNOWN_TEXT;
  const sets = (from.match(/\[:\w{5}:\]|\\?./gs) ?? []).map((member) => BLANKS.get(member));
  if (sets.includes(undefined)) return UNKNOWN_TEXT;
  const deleted = new Set(sets.join(""));
  return [...stdin].filter((char) => !deleted.has(char)).join("");
}

/** Whether the letters that `split` adds could complete a hidden name or an extension. */
const mayComplete = (prefix: string, args: Arguments): boolean =>
  /(?:^|\/)\.[^./]|\.[a-z]{1,3}$/.test(prefix) || (args.has("-a") && /(?:^|[/.])$/.test(prefix));

/** The first piece is named, and a placeholder stands for the others. */
function recordSplit(args: Arguments, actions: ProgramActions): void {
  if (args.has("--filter")) return;
  const prefix = args.operands[1] ?? "x";
  const first = "a".repeat(Number(/^\d{1,2}$/.exec(args.value("-a") ?? "")?.[0]) || 2);
  const letters = mayComplete(prefix, args) ? [UNKNOWN_NAME] : [first, UNKNOWN_NUMBER];
  for (const piece of args.has("-d --numeric-suffixes") ? [UNKNOWN_NUMBER] : letters)
    actions.file("write", prefix + piece + (args.value("--additional-suffix") ?? ""));
}

function recordCsplit(args: Arguments, actions: ProgramActions): void {
  const suffix = (args.value("-b") ?? "%d").replace(/%[#'\d.-]{0,9}[diuoxX]/, UNKNOWN_NUMBER);
  actions.file("write", (args.value("-f") ?? "xx") + suffix);
}

export const basics: Program[] = [
  {
    names: "cat gcat",
    flags: `-A|--show-all -b|--number-nonblank -e -E|--show-ends -l -n|--number -s|--squeeze-blank -t -T|--show-tabs -u
      -v|--show-nonprinting --help --version`,
    ...readOnlyFiles,
    prints: (args, { stdin }) =>
      args.hasOnly("-u") && args.operands.every((word) => word === "-") ? stdin : UNKNOWN_TEXT,
    examples: { "cat -et a.txt - b.txt": "read-only, read a.txt, read b.txt" },
  },
  {
    names: "tac gtac",
    flags: "-b|--before -r|--regex --help --version",
    values: "-s|--separator",
    ...readOnlyFiles,
    variants: [{ when: ({ options }) => !options.length, prints: "lines" }],
    examples: { "tac -s / a.txt": "read-only, read a.txt" },
  },
  {
    names: "head ghead",
    flags: "-NUM -q|--quiet|--silent -v|--verbose -z|--zero-terminated --help --version",
    values: "-c|--bytes -n|--lines",
    rewrite: withCountOption,
    ...readOnlyFiles,
    variants: [{ when: (args) => args.hasOnly("-NUM -n -q -z"), prints: "lines" }],
    examples: {
      "head -20 a.txt": "read-only, read a.txt",
      "head -n -2 a.txt": "read-only, read a.txt",
      "head -5c a.txt": "read-only, read a.txt",
      "ls | head -1 | xargs cat": "read-only, list ., run head -1, via xargs cat, run cat …, read ./…",
    },
  },
  {
    names: "tail gtail",
    flags: "-NUM -f -F -r --retry -q|--quiet|--silent -v|--verbose -z|--zero-terminated --debug --help --version",
    values: "-c|--bytes -n|--lines --follow? --max-unchanged-stats --pid -s|--sleep-interval",
    // BSD's -b takes a number of blocks, and GNU's takes nothing.
    options: { "-b": readsIfExists },
    rewrite: withCountOption,
    ...readOnlyFiles,
    variants: [{ when: (args) => args.hasOnly("-NUM -n -q -r -z"), prints: "lines" }],
    examples: {
      "tail -n +2 a.txt": "read-only, read a.txt",
      "tail +2 a.txt": "read-only, read a.txt",
      "tail -100f a.txt": "read-only, read a.txt",
      "tail --follow a.txt": "read-only, read a.txt",
    },
  },
  {
    names: "wc gwc",
    flags: "-c|--bytes -m|--chars -l|--lines -L|--max-line-length -w|--words --help --version",
    values: "--files0-from --total",
    ...readOnlyFiles,
    also: (args, actions) => {
      for (const list of args.values("--files0-from")) readsFileList(list, actions);
    },
    prints: (args) => (args.operands.length ? numberedLines(" ") : `${UNKNOWN_NUMBER}\n`),
    variants: [{ when: (args) => !args.hasOnly("-c -m -l -L -w"), prints: undefined }],
    examples: { "wc -l a.txt": "read-only, read a.txt", "wc --files0-from a.txt": "read-only, read a.txt, read …" },
  },
  {
    names: "sort gsort",
    flags: `-b|--ignore-leading-blanks -d|--dictionary-order -f|--ignore-case -g|--general-numeric-sort
      -i|--ignore-nonprinting -M|--month-sort -h|--human-numeric-sort -n|--numeric-sort -R|--random-sort -r|--reverse
      -V|--version-sort -c -C --debug -m|--merge -s|--stable -u|--unique -z|--zero-terminated --help --version
      --heapsort --mergesort --radixsort --qsort --mmap`,
    values: "--sort --batch-size --check? -k|--key -S|--buffer-size -t|--field-separator --parallel",
    options: {
      "-o|--output": "write",
      "-T|--temporary-directory": (folder, actions) => actions.file("write", `${folder}/sort${UNKNOWN_NUMBER}`),
      "--random-source": "read",
      "--files0-from": readsFileList,
      "--compress-program": "program",
    },
    ...readOnlyFiles,
    variants: [{ when: (args) => !args.has("--debug --help --version"), prints: "lines" }],
    examples: {
      "sort -t / -k 2,2n a.txt": "read-only, read a.txt",
      "sort -uo b.txt a.txt": "edits, write b.txt, read a.txt",
      "sort --compress-prog=make a.txt": "read a.txt, run make",
    },
  },
  {
    names: "uniq guniq",
    flags: "-NUM -c|--count -d|--repeated -D -i|--ignore-case -u|--unique -z|--zero-terminated --help --version",
    values: "--all-repeated? --group? -f|--skip-fields -s|--skip-chars -w|--check-chars",
    first: ["read"],
    rest: "write",
    readOnly: true,
    variants: [{ when: (args) => args.hasOnly("-NUM -d -D -i -u -z -f -s -w"), prints: "lines" }],
    examples: { "uniq -c -f 1 a.txt": "read-only, read a.txt", "uniq a.txt b.txt": "edits, read a.txt, write b.txt" },
  },
  {
    names: "shuf gshuf",
    flags: "-e|--echo -r|--repeat -z|--zero-terminated --help --version",
    values: "-i|--input-range -n|--head-count",
    options: { "-o|--output": "write", "--random-source": "read" },
    ...readOnlyFiles,
    variants: [
      { when: (args) => args.hasOnly("-n -r -z"), prints: "lines" },
      { when: "-i", prints: "number" },
      { when: "-e", rest: "text" },
    ],
    examples: { "shuf -e /a /b": "read-only", "shuf -n 1 -o b.txt a.txt": "edits, write b.txt, read a.txt" },
  },
  {
    names: "tr gtr",
    flags: "-c|-C|--complement -d|--delete -s|--squeeze-repeats -t|--truncate-set1 -u --help --version",
    optionsFirst: true,
    rest: "text",
    readOnly: true,
    prints: trOutput,
    examples: {
      "tr / -": "read-only",
      "wc -l | tr -d ' \\n' | xargs sleep": "read-only, run tr -d  \\n, via xargs sleep, run sleep …",
      "ls | tr '\\n' '\\0' | xargs -0 cat": "read-only, list ., run tr \\n \\0, via xargs -0 cat, run cat …, read ./…",
    },
  },
  {
    names: "tee gtee",
    flags: "-a|--append -i|--ignore-interrupts -p --help --version",
    values: "--output-error?",
    rest: "write",
    readOnly: true,
    systemDanger: "sensitive-tee",
    writes: "stdin",
    prints: (args, { stdin }) => (args.has("--help --version") ? UNKNOWN_TEXT : stdin),
    examples: {
      "tee -a a.txt b.txt": "edits, write a.txt, write b.txt",
      "tee /dev/stderr": "read-only",
      "tee ~/.ssh/config": "!sensitive-tee, write ~/.ssh/config",
    },
  },
  {
    names: "sponge",
    flags: "-a",
    rest: "write",
    readOnly: true,
    systemDanger: "sensitive-tee",
    examples: { "sponge -a a.txt": "edits, write a.txt" },
  },
  {
    names: "split gsplit",
    edits: true,
    flags: "-NUM -c -d -x -e|--elide-empty-files -u|--unbuffered --verbose --help --version",
    values: `-a|--suffix-length --additional-suffix -b|--bytes -C|--line-bytes --numeric-suffixes? --hex-suffixes? -l|--lines
      -n|--number -p -t|--separator`,
    options: { "--filter": "shell" },
    first: ["read"],
    rest: "text",
    also: recordSplit,
    examples: {
      "split -l 10 a.txt ../other/part": "edits, read a.txt, write ../other/partaa, write ../other/part…",
      "split --filter=make a.txt": "read a.txt, run make",
    },
  },
  {
    names: "csplit gcsplit",
    flags: "-k|--keep-files --suppress-matched -s|--quiet|--silent -z|--elide-empty-files --help --version",
    values: "-b|--suffix-format -f|--prefix -n|--digits",
    first: ["read"],
    rest: "text",
    also: recordCsplit,
    examples: { "csplit -f src/p -b %02d.md a.txt /usr/ '{*}'": "read a.txt, write src/p….md" },
  },
];
