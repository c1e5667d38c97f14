import { startsUnknown, UNKNOWN_NAME, UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import { fileMode } from "../../helpers/files.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";

const creationOptions = { values: "--context?", options: { "-m|--mode": fileMode } };

function ddOperand(operand: string, actions: ProgramActions): void {
  if (operand.startsWith("if=")) {
    actions.file("read", operand.slice(3));
    actions.danger("disk-copy");
  } else if (operand.startsWith("of=")) actions.file("write", operand.slice(3));
  else if (startsUnknown(operand)) actions.file("edit", UNKNOWN_TEXT);
}

/** util-linux takes two plain words where the Perl program takes one expression. */
const replacesText = (args: Arguments): boolean =>
  !args.has("-e -E") && args.operands.length > 2 && /^[\w. -]*$/.test(args.operands[0] ?? "");

function recordRename(args: Arguments, actions: ProgramActions): void {
  const expressions = args.has("-e -E") ? args.values("-e -E") : args.operands.slice(0, 1);
  const isPlain = (code: string): boolean => /^(?:s|y|tr)\/[^/{]*\/[^/{]*\/[gi]*$/.test(code);
  if (!replacesText(args)) for (const code of expressions) if (!isPlain(code)) actions.code(code);
  if (!args.has("-n")) actions.file("write", UNKNOWN_TEXT);
}

/** Without an operand, the patch names the files. */
function recordPatch(args: Arguments, actions: ProgramActions): void {
  const access = args.has("--dry-run -o") ? "read" : "edit";
  const [file] = args.operands;
  if (file !== undefined) actions.file(access, file);
  else
    actions.applyPatch({
      sources: args.values("-i"),
      strip: args.has("-p") ? Number(args.value("-p")) : undefined,
      access,
    });
}

export const createChangeDelete: Program[] = [
  {
    names: "rm grm",
    flags: `-r|-R|--recursive -f|--force -i -I -d|--dir -v|--verbose -x|--one-file-system --no-preserve-root -P -W --help
      --version`,
    values: "--interactive? --preserve-root?",
    rest: "delete",
    edits: true,
    variants: [{ when: "-r", recursive: true, danger: "recursive-delete" }],
    examples: {
      "rm -f a.txt": "edits, delete a.txt",
      "rm src -fr": "!recursive-delete, delete* src",
      "rm --rec src": "!recursive-delete, delete* src",
      "rm --force -- -r": "edits, delete -r",
    },
  },
  {
    names: "rmdir grmdir",
    flags: "-p|--parents --ignore-fail-on-non-empty -v|--verbose --help --version",
    rest: (path, actions) => actions.file("delete", path, { onlyEmpty: true }),
    edits: true,
    examples: { "rmdir -p src": "edits, delete src" },
  },
  {
    names: "unlink",
    flags: "--help --version",
    rest: "delete",
    edits: true,
    examples: { "unlink a.txt": "edits, delete a.txt" },
  },
  {
    names: "shred gshred",
    flags: "-f|--force -u -v|--verbose -x|--exact -z|--zero --help --version",
    values: "-n|--iterations -s|--size --remove?",
    options: { "--random-source": "read" },
    rest: "write",
    variants: [
      {
        when: "-u --remove",
        also: ({ operands }, actions) => {
          for (const path of operands) actions.file("delete", path);
        },
      },
    ],
    examples: { "shred -n 3 a.txt": "write a.txt", "shred -zu a.txt": "write a.txt, delete a.txt" },
  },
  {
    names: "trash trash-put",
    flags: "-d|--directory -f|--force -F -i|--interactive -r|-R|--recursive -s -v|--verbose -h|--help --version",
    options: { "--trash-dir": "write" },
    rest: "delete",
    recursive: true,
    examples: { "trash src a.txt": "delete* src, delete a.txt" },
  },
  {
    names: "mkdir gmkdir",
    flags: "-p|--parents -v|--verbose -Z --help --version",
    ...creationOptions,
    rest: "mkdir",
    edits: true,
    examples: { "mkdir -pm 700 x/y": "edits, write x/y", "mkdir -m a+w x": "!world-writable, write x" },
  },
  {
    names: "mkfifo",
    flags: "-Z --help --version",
    ...creationOptions,
    rest: "write",
    examples: { "mkfifo -m 600 pipe": "write pipe" },
  },
  {
    names: "mknod",
    flags: "-Z --help --version",
    ...creationOptions,
    first: ["write"],
    rest: "text",
    task: "exact",
    examples: { "mknod node c 1 3": "write node" },
  },
  {
    names: "touch gtouch",
    writes: "no-script",
    flags: "-a -c|--no-create -f -h|--no-dereference -m --help --version",
    values: "-d|--date -t --time -A",
    options: { "-r|--reference": "list" },
    rest: "write",
    edits: true,
    examples: { "touch -d 2020/01/01 c": "edits, write c", "touch -r a.txt c": "edits, list a.txt, write c" },
  },
  {
    names: "truncate gtruncate",
    flags: "-c|--no-create -o|--io-blocks --help --version",
    values: "-s|--size",
    options: { "-r|--reference": "list" },
    rest: "write",
    edits: true,
    examples: { "truncate -s -1 a.txt": "edits, write a.txt" },
  },
  {
    names: "dd gdd dcfldd",
    flags: "--help --version",
    rest: ddOperand,
    possibleClasses: ["disk-copy"],
    readOnly: true,
    examples: {
      "dd if=a.txt of=../other/c bs=1M": "!disk-copy, read a.txt, write ../other/c",
      "dd of=~/c": "edits, write ~/c",
      "dd bs=1 count=4": "read-only",
    },
  },
  {
    names: "sync",
    flags: "-d|--data -f|--file-system --help --version",
    rest: "text",
    readOnly: true,
    examples: { "sync -f /": "read-only" },
  },
  {
    names: "rename prename file-rename rename.ul",
    flags: `-v|--verbose -0|--null -n|--nono|--no-act -f|--force --path|--fullpath -d|--filename|--nopath|--nofullpath
      -a|--all -l|--last -o|--no-overwrite -i|--interactive -s|--symlink -h|--help -V|--version`,
    values: "-e -E",
    first: ["text"],
    rest: "move",
    implied: UNKNOWN_TEXT,
    also: recordRename,
    variants: [
      { when: "-e -E", first: [] },
      { when: replacesText, first: ["text", "guess"] },
      { when: "-n", rest: "list", readOnly: true },
    ],
    examples: {
      "rename s/txt/md/ a.txt": "read a.txt, delete a.txt, write …",
      "rename txt md a.txt": "read a.txt, delete a.txt, write …",
      "rename -n s/txt/md/ a.txt": "read-only, list a.txt",
      "rename -n 'system(\"make\")' a.txt": "list a.txt, names make",
    },
  },
  {
    names: "patch gpatch",
    flags: `-l|--ignore-whitespace -c|--context -e|--ed -n|--normal -u|--unified -N|--forward -R|--reverse
      -E|--remove-empty-files -Z|--set-utc -T|--set-time -b|--backup --backup-if-mismatch --no-backup-if-mismatch
      -t|--batch -f|--force -s|--quiet|--silent --verbose -C|--dry-run|--check --posix --binary --follow-symlinks
      -v|--version --help`,
    values: `-p|--strip -F|--fuzz -D|--ifdef --merge? --quoting-style -V|--version-control -Y|--basename-prefix -z|--suffix
      -g|--get --reject-format --read-only`,
    options: {
      "-i|--input": "read",
      "-o|--output -r|--reject-file": "write",
      "-B|--prefix": (prefix, actions) => actions.file("write", prefix + UNKNOWN_NAME),
      "-d|--directory": "folder",
    },
    first: ["text"],
    rest: "read",
    systemDanger: "system-edit",
    also: recordPatch,
    edits: true,
    variants: [
      { when: "--dry-run", readOnly: true },
      // These run ed, or a program for version control.
      { when: "-e -g", readOnly: false, edits: false },
    ],
    examples: {
      "patch a.txt b.txt": "edits, read b.txt, edit a.txt",
      "patch -p 1 -i missing": "edits, read missing, edit …",
      "patch -p1 <<< '+++ b/src/b.txt'": "edits, edit src/b.txt",
      "patch -d src -o out b.txt": "edits, write src/out, read src/b.txt",
      "patch --dry-run a.txt b.txt": "read-only, read b.txt, read a.txt",
    },
  },
  {
    names: "rimraf",
    rest: "delete",
    recursive: true,
    danger: "recursive-delete",
    examples: { "rimraf src": "!recursive-delete, delete* src" },
  },
];
