import { posix } from "node:path";
import {
  isKnown,
  isKnownButNumbers,
  UNKNOWN_NAME,
  UNKNOWN_NUMBER,
  UNKNOWN_TEXT,
} from "../../../effects/placeholders.ts";
import { readOnlyText } from "../../helpers/entries.ts";
import { echoOutput, printfOutput } from "../../helpers/printing.ts";
import type { Arguments, OutputContext, Program } from "../../spec.ts";

const eachOnLine = (words: readonly string[], convert: (word: string) => string): string =>
  words.map((word) => `${convert(word)}\n`).join("");

function basenameOutput(args: Arguments): string {
  const several = args.has("-a -s");
  const suffix = several ? args.value("-s") : args.operands[1];
  const names = several ? args.operands : args.operands.slice(0, 1);
  return eachOnLine(names, (name) => (isKnown(name + (suffix ?? "")) ? posix.basename(name, suffix) : UNKNOWN_NAME));
}

const dirnameOutput = ({ operands }: Arguments): string =>
  eachOnLine(operands, (path) =>
    isKnownButNumbers(path) ? posix.dirname(path) : path.replace(/[\uFDD4-\uFDEF]$|.*/s, UNKNOWN_TEXT),
  );

/** Links are left unresolved, because the path names the same file either way. */
const realpathOutput = (args: Arguments, { cwd }: OutputContext): string =>
  eachOnLine(args.operands, (path) => (/^[/\uFDD0\uFDD1]/.test(path) ? path : `${cwd}/${path}`.replace(/\/\.$/, "")));

function dateOutput(args: Arguments): string {
  const format = args.operands.find((word) => word.startsWith("+"));
  if (!format || !isKnown(format)) return UNKNOWN_TEXT;
  const numbers = format
    .slice(1)
    .replaceAll("%F", "%Y-%m-%d")
    .replaceAll("%T", "%H:%M:%S")
    .replace(/%[-\d]*[YymdHMSsNjuV]/g, UNKNOWN_NUMBER);
  return `${numbers.replace(/%[-_^#\d:]*./g, UNKNOWN_TEXT)}\n`;
}

function mktempOutput(args: Arguments, { temp }: Pick<OutputContext, "temp">): string {
  const [template] = args.operands;
  const inTemp = template === undefined || args.has("-t -p --tmpdir");
  const folder = inTemp ? `${(args.value("-p --tmpdir") || temp).replace(/\/$/, "")}/` : "";
  return `${folder}${(template ?? "tmp.XXX").replace(/(?:(?<!X)X{3,}|$)(?=[^X]*$)/, UNKNOWN_NUMBER)}${args.value("--suffix") ?? ""}\n`;
}

/** Programs that compute a value and print it. Knowing their output keeps a word such as `$(basename a/b)` known. */
export const utilities: Program[] = [
  {
    names: "echo",
    builtin: true,
    rewrite: (words) => ["--", ...words],
    ...readOnlyText,
    prints: ({ operands }) => echoOutput(operands),
    examples: { "echo -n ../other/a.txt": "read-only", "cat $(echo a.txt)": "read-only, read a.txt, run echo a.txt" },
  },
  {
    names: "printf",
    builtin: true,
    optionsFirst: true,
    ...readOnlyText,
    prints: ({ operands }) => printfOutput(operands),
    examples: { "cat $(printf '%s.txt ' a b)": "read-only, read a.txt, read b.txt, run printf %s.txt  a b" },
  },
  {
    names: "pwd",
    builtin: true,
    flags: "-L -P",
    ...readOnlyText,
    prints: (_, { cwd }) => `${cwd}\n`,
    examples: { pwd: "read-only" },
  },
  {
    names: "true false test [",
    rewrite: () => [],
    wrapperKind: "inert",
    ...readOnlyText,
    prints: "nothing",
    examples: { "/usr/bin/test -f a.txt": "no-allow, read-only" },
  },
  { names: "sleep", ...readOnlyText, prints: "nothing", examples: { "sleep 1": "read-only" } },
  {
    names: "type help jobs",
    builtin: true,
    flags: "-a -f -p -P -t -l -r -s",
    ...readOnlyText,
    examples: { "type -a make": "read-only" },
  },
  {
    names: "which",
    flags: "-a|--all -s",
    ...readOnlyText,
    prints: (args) =>
      args.operands.length === 1 && !args.has("-a")
        ? `${UNKNOWN_TEXT}/${posix.basename(args.operands[0] ?? "")}\n`
        : UNKNOWN_TEXT,
    examples: { "which make": "read-only" },
  },
  {
    names: "basename",
    flags: "-a|--multiple -z|--zero",
    values: "-s|--suffix",
    ...readOnlyText,
    prints: basenameOutput,
    examples: { "cat $(basename /usr/a.txt.gz .gz)": "read-only, read a.txt, run basename /usr/a.txt.gz .gz" },
  },
  {
    names: "dirname",
    flags: "-z|--zero",
    ...readOnlyText,
    prints: dirnameOutput,
    examples: { "cat $(dirname src/x)/b.txt": "read-only, read src/b.txt, run dirname src/x" },
  },
  {
    names: "realpath",
    flags:
      "-E|--canonicalize -e|--canonicalize-existing -m|--canonicalize-missing -L|--logical -P|--physical -q|--quiet -s|--strip|--no-symlinks -z|--zero",
    values: "--relative-to --relative-base",
    ...readOnlyText,
    prints: realpathOutput,
    variants: [{ when: "--relative-to --relative-base", prints: undefined }],
    examples: { "cat $(realpath a.txt)": "read-only, read a.txt, run realpath a.txt" },
  },
  {
    names: "readlink greadlink",
    flags:
      "-f|--canonicalize -e|--canonicalize-existing -m|--canonicalize-missing -n|--no-newline -q|--quiet -s|--silent -v|--verbose -z|--zero",
    ...readOnlyText,
    variants: [{ when: "-f -e -m", prints: realpathOutput }],
    examples: { "readlink -f ../other": "read-only" },
  },
  {
    names: "date gdate",
    flags: "-u|--utc|--universal -R|--rfc-email --debug --resolution -j -n --help --version",
    values: "-d|--date -I|--iso-8601? --rfc-3339 -s|--set -v -z -r|--reference",
    options: { "-f|--file": "read" },
    ...readOnlyText,
    prints: dateOutput,
    variants: [
      {
        when: (args) => args.has("-s") || (!args.has("-j") && args.operands.some((word) => !word.startsWith("+"))),
        readOnly: false,
      },
      { when: "--help --version", prints: undefined },
    ],
    examples: { "date +%F": "read-only", "date -z UTC +%F": "read-only", "date -s tomorrow": "" },
  },
  {
    names: "seq",
    flags: "-w|--equal-width -NUM",
    values: "-f|--format -s|--separator",
    ...readOnlyText,
    prints: "number",
    variants: [{ when: "-f -s", prints: undefined }],
    examples: { "seq 1 10": "read-only" },
  },
  {
    names: "expr",
    rewrite: (words) => ["--", ...words],
    ...readOnlyText,
    prints: ({ operands }) =>
      operands.length === 3 && /^[-+*/%]$/.test(operands[1] ?? "") ? `${UNKNOWN_NUMBER}\n` : UNKNOWN_TEXT,
    examples: { "expr 10 / 2": "read-only" },
  },
  {
    names: "nproc",
    flags: "--all",
    values: "--ignore",
    ...readOnlyText,
    prints: "number",
    examples: { nproc: "read-only" },
  },
  {
    names: "mktemp",
    edits: true,
    flags: "-d|--directory -u|--dry-run -q|--quiet -t",
    values: "--suffix -p --tmpdir?",
    rest: "text",
    prints: mktempOutput,
    variables: {
      TMPDIR: (folder, actions) => !folder.startsWith("/") && actions.file("write", `${folder}/tmp.${UNKNOWN_NUMBER}`),
    },
    also: (args, actions) => {
      const chosen = args.value("-p --tmpdir") || (args.operands.length && !args.has("-t --tmpdir"));
      if (chosen && !args.has("-u")) actions.file("write", mktempOutput(args, { temp: "" }).trimEnd());
      // BSD makes a file for each template, and only the word after `-t` goes to the temporary folder.
      for (const template of args.operands.slice(1))
        actions.file("write", template.replace(/(?<!X)X+$/, UNKNOWN_NUMBER));
    },
    examples: {
      "mktemp -d": "edits",
      "mktemp -p ../other": "edits, write ../other/tmp.…",
      "mktemp -t a ../other/b.XXX": "edits, write ../other/b.…",
    },
  },
];
