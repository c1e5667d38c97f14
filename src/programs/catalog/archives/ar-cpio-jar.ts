import { UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import { namesOf } from "../../arguments.ts";
import { withArgumentFile } from "../../helpers/entries.ts";
import { fileOrArgumentFile, readsFileList, resolveFrom, splitBundles } from "../../helpers/files.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";
import { recordExtraction } from "./members.ts";

/** With some options, a position and a count come before the archive. */
function recordAr(args: Arguments, actions: ProgramActions): void {
  const [archive = "", ...members] = args.operands.slice(Number(args.has("-a -b -i")) + Number(args.has("-N")));
  actions.file(args.has("-t -p -x") && !args.has("-s") ? "read" : "edit", archive);
  if (args.has("-x")) recordExtraction(args.value("--output") ?? ".", members, actions);
  if (args.has("-r -q")) for (const member of members) fileOrArgumentFile(member, actions);
  if (args.has("-M") || archive.startsWith("@")) actions.file("edit", UNKNOWN_TEXT);
}

/** The names of the files to copy come from standard input. */
function recordCpio(args: Arguments, actions: ProgramActions): void {
  const folder = args.value("-D") ?? ".";
  if (args.has("-o -p")) actions.file("read", UNKNOWN_TEXT);
  if (args.has("-p")) recordExtraction(args.operands[0] ?? ".", [], actions);
  if (!args.has("-i") || args.has("-t --to-stdout --only-verify-crc")) return;
  recordExtraction(folder, args.has("-f") ? [] : args.operands, actions);
  // GNU keeps the absolute names in an archive unless it is told not to.
  if (!args.has("--no-absolute-filenames")) actions.file("write", UNKNOWN_TEXT);
}

function jarFile(path: string, actions: ProgramActions, args: Arguments): void {
  if (args.has("-c") && !args.has("-t -x -u")) actions.file("write", path);
  else actions.file(args.has("-c -u") ? "edit" : "read", path);
}

function jarMember(path: string, actions: ProgramActions): void {
  if (path.startsWith("@")) readsFileList(path.slice(1), actions);
  else actions.file("read", path, { tree: { followsLinks: true } });
}

/** Each `-C` holds a folder and the one file that it applies to. */
function recordJarFolders({ options }: Arguments, actions: ProgramActions): void {
  for (const option of options) {
    const [folder = ".", path = ""] = option.values;
    if (namesOf(option).includes("-C")) jarMember(resolveFrom(folder, path), actions);
  }
}

const ar: Program = {
  names: "ar",
  flags: "-d -m -p -q -r -s -t -x -a -b -c -D -f -i -M -N -o -O -P -S -T|--thin -u -U -v -V|--version -h|--help",
  values: "-l|--record-libdeps --target --output -X",
  options: { "--plugin": "program" },
  rewrite: (words) => words.map((word, index) => (index === 0 && /^[a-zA-Z]+$/.test(word) ? `-${word}` : word)),
  rest: "text",
  readOnly: true,
  also: recordAr,
  // Without an operation, the operands cannot be told apart.
  variants: [{ when: (args) => !args.has("-d -m -p -q -r -s -t -x"), rest: "guess" }, withArgumentFile],
  examples: {
    "ar rcs lib.a a.txt": "edits, edit lib.a, read a.txt",
    "ar rb first.o lib.a a.txt": "edits, edit lib.a, read a.txt",
    "ar -tv lib.a": "read-only, read lib.a",
    "ar x --output src lib.a c.o": "read lib.a, write src, write src/c.o",
  },
};

export const arCpioJar: Program[] = [
  ar,
  {
    ...ar,
    names: "llvm-ar",
    flags: `${ar.flags} -l`,
    values: "--format --output --rsp-quoting -X",
    examples: { "llvm-ar -q -l lib.a a.txt": "edits, edit lib.a, read a.txt" },
  },
  {
    names: "cpio bsdcpio",
    flags: `-i|--extract -o|--create -p|--pass-through -t|--list -B -c --force-local --quiet -v|--verbose -V|--dot -b|--swap
      -f|--nonmatching -n|--numeric-uid-gid -r|--rename -s|--swap-bytes -S|--swap-halfwords --to-stdout --only-verify-crc
      -A|--append --reproducible -l|--link --absolute-filenames --no-absolute-filenames -0|--null -a|--reset-access-time
      -L|--dereference -d|--make-directories -m|--preserve-modification-time --no-preserve-owner --sparse
      -u|--unconditional --help --version`,
    values: "--block-size -C|--io-size -D|--directory -H|--format -R|--owner -W|--warning -M|--message",
    options: {
      "-F|--file": (path, actions, args) => actions.file(args.has("-o") ? "write" : "read", path),
      "-I -E|--pattern-file": "read",
      "-O": "write",
      "--rsh-command": "program",
    },
    rest: "text",
    also: recordCpio,
    variants: [{ when: "-t", readOnly: true }],
    examples: {
      "cpio -o -H newc -F out.cpio": "write out.cpio, read …",
      "cpio -it -F a.cpio": "read-only, read a.cpio",
      "cpio -idm --no-absolute-filenames -D src": "write src",
      "cpio -id": "write ., write …",
      "cpio -pdm ../other": "read …, write ../other",
    },
  },
  {
    names: "jar",
    flags: `-c|--create -t|--list -u|--update -x|--extract -d|--describe-module --validate -v|--verbose -M|--no-manifest
      -0|--no-compress -k|--keep-old-files -P -h|--help --version`,
    values: "-e|--main-class --release --module-version --hash-modules -p|--module-path --date --dir",
    options: { "-f|--file": jarFile, "-m|--manifest": "read", "-i|--generate-index": "edit", "-C": ["text", "text"] },
    rewrite: (words) =>
      splitBundles(
        words,
        (word, index) => index === 0 && /^-?[ctxuivfmeMPk0]+$/.test(word),
        (letter) => "fmei".includes(letter),
      ),
    variants: [
      { when: "-t -d", rest: "text", readOnly: true },
      { when: "-c -u", rest: jarMember, also: recordJarFolders },
      {
        when: "-x",
        rest: "text",
        also: (args, actions) => {
          recordExtraction(args.value("--dir") ?? args.values("-C")[0] ?? ".", args.operands, actions);
          if (args.has("-P")) actions.file("write", UNKNOWN_TEXT);
        },
      },
      withArgumentFile,
    ],
    examples: {
      "jar tf a.txt -c": "edits, edit a.txt",
      "jar cfm out.jar a.txt -C ../other . src": "write out.jar, read a.txt, read* src, read* ../other",
      "jar tf a.jar": "read-only, read a.jar",
      "jar --extract --file a.jar x.class": "read a.jar, write ., write x.class",
    },
  },
];
