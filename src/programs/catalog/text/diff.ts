import type { TreeEntry } from "../../../effects/effect.ts";
import { filteredTree } from "../../filters.ts";
import { readOnlyFiles } from "../../helpers/entries.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";

const COMMON_FLAGS = `-i|--ignore-case -E|--ignore-tab-expansion -Z|--ignore-trailing-space -b|--ignore-space-change
  -B|--ignore-blank-lines --strip-trailing-cr -a|--text -t|--expand-tabs -d|--minimal -H|--speed-large-files --help
  -v|--version`;

/** Even without `-r`, the files directly in a folder are compared. */
function comparedPath(path: string, actions: ProgramActions, args: Arguments): void {
  const tree = filteredTree(actions.filters, { followsLinks: !args.has("--no-dereference"), exclusionHint: "-x %" });
  const descendsInto = args.has("-r") ? tree.descendsInto : ({ depth }: TreeEntry): boolean => depth < 1;
  actions.file("read", path, { tree: { ...tree, descendsInto } });
}

/** The pattern is matched against names, so one with a slash excludes nothing. */
function excludedName(glob: string, actions: ProgramActions): void {
  if (!glob.includes("/")) actions.filter(glob, false, "both");
}

export const diff: Program[] = [
  {
    names: "diff gdiff colordiff",
    flags: `${COMMON_FLAGS} -NUM --normal -q|--brief -s|--report-identical-files -c -u -e|--ed -f -n|--rcs -y|--side-by-side
      --left-column --suppress-common-lines -p|--show-c-function -T|--initial-tab --suppress-blank-empty -l|--paginate
      -r|--recursive --no-dereference -N|--new-file -P|--unidirectional-new-file --ignore-file-name-case
      --no-ignore-file-name-case -w|--ignore-all-space --binary`,
    values: `-C -U --context? --unified? -W|--width -F|--show-function-line -L|--label --tabsize -S|--starting-file
      -I|--ignore-matching-lines -D|--ifdef --line-format --old-line-format --new-line-format --unchanged-line-format
      --old-group-format --new-group-format --changed-group-format --unchanged-group-format --horizon-lines --color?
      --palette -A|--algorithm`,
    options: { "-x|--exclude": excludedName, "-X|--exclude-from": "read", "--from-file --to-file": comparedPath },
    rest: comparedPath,
    readOnly: true,
    examples: {
      "diff -U 3 --label /old -I /x/ a.txt b.txt": "read-only, read a.txt, read b.txt",
      "diff -ru -x .env src ../other": "read-only, read* src, read* ../other",
      "diff --to-file=b.txt a.txt": "read-only, read b.txt, read a.txt",
    },
  },
  {
    names: "diff3",
    flags: `-A|--show-all -e|--ed -E|--show-overlap -3|--easy-only -x|--overlap-only -X -i -m|--merge -a|--text
      --strip-trailing-cr -T|--initial-tab --help -v|--version`,
    values: "-L|--label",
    options: { "--diff-program": "program" },
    ...readOnlyFiles,
    examples: { "diff3 -m -L /mine a.txt b.txt run.sh": "read-only, read a.txt, read b.txt, read run.sh" },
  },
  {
    names: "sdiff",
    flags: `${COMMON_FLAGS} -W|--ignore-all-space -l|--left-column -s|--suppress-common-lines`,
    values: "-I|--ignore-matching-lines -w|--width --tabsize",
    options: { "-o|--output": "write", "--diff-program": "program" },
    rest: comparedPath,
    readOnly: true,
    examples: { "sdiff -w 80 -o out a.txt b.txt": "edits, write out, read a.txt, read b.txt" },
  },
  {
    names: "cmp",
    flags: "-b|--print-bytes -l|--verbose -s|--quiet|--silent -h -x -z --help -v|--version",
    values: "-i|--ignore-initial -n|--bytes",
    first: ["read", "read"],
    rest: "text",
    readOnly: true,
    examples: { "cmp -s a.txt b.txt 1 2": "read-only, read a.txt, read b.txt" },
  },
  {
    names: "comm",
    flags: "-1 -2 -3 -i --check-order --nocheck-order --total -z|--zero-terminated --help --version",
    values: "--output-delimiter",
    ...readOnlyFiles,
    examples: { "comm -12 a.txt b.txt": "read-only, read a.txt, read b.txt" },
  },
];
