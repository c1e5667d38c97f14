import { UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import { firstOperandIs } from "../../helpers/entries.ts";
import { endOfOptions, fileMode } from "../../helpers/files.ts";
import type { Arguments, Program, ProgramActions, Variant } from "../../spec.ts";

const FLAGS = `-c|--changes -f|--silent|--quiet -v|--verbose -R|--recursive -h|--no-dereference --dereference -H -L -P
  --preserve-root --no-preserve-root --help --version`;

/** Matches a mode that makes a file executable or private, and takes no permission from its owner. */
const ORDINARY_MODE = /^(?:[ugoa]*[+-]x|u\+[rwx]+|0?[67][0-5][0-5])$/;

const recursiveVariants: Variant[] = [
  { when: "-R", recursive: true },
  { when: "-L", followsLinks: true },
];

/** A mode like `-x` looks like an option, and may stand anywhere. */
function withModeFirst(words: readonly string[]): readonly string[] {
  const end = endOfOptions(words);
  const isMode = (word: string, index: number): boolean => index < end && /^-[rwxXstugo0-7,+=][\w,+=-]*$/.test(word);
  const modes = words.filter(isMode).map((mode) => `u${mode}`);
  return modes.length ? [modes.join(), ...words.filter((word, index) => !isMode(word, index))] : words;
}

function fileOwner(owner: string, actions: ProgramActions, args: Arguments): void {
  if (args.has("-R") && owner.split(/[:.]/).some((name) => /^(?:root|\+?0+)$/.test(name))) actions.danger("root-owner");
}

function aclEntries(entries: string, actions: ProgramActions): void {
  if (entries.split(",").some((entry) => /^(?:d(?:efault)?:)?o(?:ther)?::?[rxX-]*[w2367]/.test(entry)))
    actions.danger("world-writable");
}

function attributeOrFile(word: string, actions: ProgramActions, args: Arguments): void {
  if (!/^[+=]/.test(word)) actions.file("write", word, args.has("-R") ? { tree: true } : {});
}

export const permissions: Program[] = [
  {
    names: "chmod gchmod",
    writes: "attributes",
    flags: `${FLAGS} -E -i -I -N`,
    values: "-a",
    options: { "--reference": "list" },
    rewrite: withModeFirst,
    first: [fileMode],
    rest: "write",
    possibleClasses: ["world-writable"],
    variants: [
      { when: (args) => args.hasOnly("-c -f -v") && ORDINARY_MODE.test(args.operands[0] ?? ""), edits: true },
      ...recursiveVariants,
      { when: "--reference -a -E -i -I -N", first: [] },
      // An access control entry of macOS.
      { when: firstOperandIs(/^\+ai?$/), first: ["text", "text"] },
    ],
    examples: {
      "chmod +x run.sh": "edits, write run.sh",
      "chmod -x run.sh": "edits, write run.sh",
      "chmod a.txt -w b.txt": "write a.txt, write b.txt",
      "chmod -R 755 src": "write* src",
      "chmod --reference=a.txt b.txt": "list a.txt, write b.txt",
      "chmod 0646 a.txt": "!world-writable, write a.txt",
      "chmod u+x,go=rw a.txt": "!world-writable, write a.txt",
      "chmod -x,o+w a.txt": "!world-writable, write a.txt",
      "chmod o=u a.txt": "!world-writable, write a.txt",
      "chmod +w,ug+w,o+r-w a.txt": "write a.txt",
    },
  },
  {
    names: "chown gchown chgrp gchgrp",
    writes: "attributes",
    flags: `${FLAGS} -n -x`,
    values: "--from",
    options: { "--reference": "list" },
    first: [fileOwner],
    possibleClasses: ["root-owner"],
    rest: "write",
    variants: [...recursiveVariants, { when: "--reference", first: [] }],
    examples: {
      "chown root a.txt": "write a.txt",
      "chown -R me:staff src": "write* src",
      "chown -R root: src": "!root-owner, write* src",
      "chgrp src -R --reference a.txt": "list a.txt, write* src, write a.txt",
      "chgrp -R 0 src": "!root-owner, write* src",
    },
  },
  {
    names: "chattr",
    writes: "attributes",
    flags: "-R -V -f -a -A -c -C -d -D -e -F -i -j -m -P -s -S -t -T -u -x",
    values: "-v -p",
    rest: attributeOrFile,
    examples: { "chattr +i a.txt": "write a.txt", "chattr -R -i src": "write* src" },
  },
  {
    names: "chflags",
    writes: "attributes",
    flags: "-f -h -H -L -P -R -v -x",
    first: ["text"],
    rest: "write",
    variants: recursiveVariants,
    examples: { "chflags -R nouchg src": "write* src" },
  },
  {
    names: "setfacl",
    writes: "attributes",
    possibleClasses: ["world-writable"],
    flags: `-b|--remove-all -k|--remove-default -n|--no-mask --mask -d|--default -R|--recursive -L|--logical -P|--physical
      --test -v|--version -h|--help`,
    values: "-x|--remove",
    options: {
      "-m|--modify --set": aclEntries,
      "-M|--modify-file -X|--remove-file --set-file": "read",
      "--restore": (backup, actions) => {
        actions.file("read", backup);
        actions.file("write", UNKNOWN_TEXT);
      },
    },
    rest: "write",
    variants: recursiveVariants,
    examples: {
      "setfacl -Rm u:me:rw src": "write* src",
      "setfacl -m o::rw a.txt": "!world-writable, write a.txt",
    },
  },
];
