import { UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import type { Derivation } from "../../actions.ts";
import { suffixed } from "../../helpers/backups.ts";
import { firstFields } from "../../helpers/printing.ts";
import { readAwkProgram } from "../../languages/awk.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";

const isAssignment = (word: string): boolean => /^(?:inplace::)?[A-Za-z_]\w*=/.test(word);

const isInPlaceLibrary = (path: string): boolean => /(?:^|\/)inplace(?:\.awk)?$/.test(path);

function awkSourceFile(path: string, actions: ProgramActions): void {
  actions.file("read", path, { ifExists: isInPlaceLibrary(path) });
  actions.markOtherEffects();
}

/** gawk's library `inplace` edits the files, and takes the suffix of their backups from a variable. */
function awkInput(word: string, actions: ProgramActions, args: Arguments): void {
  if (isAssignment(word)) return;
  const derives = backupsOf(args);
  actions.file(derives ? "edit" : "read", word, { derives });
}

const backups = new WeakMap<Arguments, Derivation | undefined>();

function backupsOf(args: Arguments): Derivation | undefined {
  if (!backups.has(args)) {
    const inPlace = args.values("-i -f").some(isInPlaceLibrary);
    backups.set(args, inPlace ? suffixed(...new Set(args.words.flatMap(suffixSetBy))) : undefined);
  }
  return backups.get(args);
}

function suffixSetBy(word: string): string[] {
  const [, suffix] = /^(?:-v|--a\w*=)?(?:inplace::suffix|INPLACE_SUFFIX)=([^\\]*)$/.exec(word) ?? [];
  if (suffix !== undefined) return [suffix];
  return /inplace::suffix|INPLACE_SUFFIX/.test(word) ? [UNKNOWN_TEXT] : [];
}

export const awk: Program[] = [
  {
    names: "awk gawk mawk nawk",
    flags: `-b|--characters-as-bytes -c|--traditional -P|--posix -r|--re-interval -S|--sandbox -M|--bignum -k|--csv
      -n|--non-decimal-data -N|--use-lc-numeric -O|--optimize -s|--no-optimize -t|--lint-old -I|--trace -g|--gen-pot
      -C|--copyright -h|--help -V|--version -safe`,
    values: "-F|--field-separator -v|--assign -W -L|--lint?",
    options: {
      "-f|--file -E|--exec -i|--include -l|--load": awkSourceFile,
      "-e|--source": readAwkProgram,
      "-d|--dump-variables? -o|--pretty-print? -p|--profile?": "write",
    },
    optionsFirst: true,
    first: [readAwkProgram],
    rest: awkInput,
    readOnly: true,
    variants: [
      { when: "-f -e -E", first: [] },
      {
        when: (args) => args.hasOnly("-F") && /^\{ ?print \$1;? ?\}$/.test(args.operands.join()),
        prints: (args, { stdin }) => firstFields(stdin, args.value("-F") ?? " \t"),
      },
      // Without a value, these options write reports to files whose names gawk chooses.
      { when: "-W -d -o -p", readOnly: false },
      { when: (args) => args.values("-W").some((name) => /^e(?:x|xe|xec)?$/.test(name)), first: [awkSourceFile] },
    ],
    examples: {
      "awk -F/ -v root=/srv '/a|b/ && $2 > 1 { print root, $1 / 2, ($3 > 1) }' a.txt n=1": "read-only, read a.txt",
      "awk '{ print > \"out\" }' a.txt": "edits, write out, read a.txt",
      "awk '{ print > $1 }' a.txt": "edits, write …, read a.txt",
      "awk 'BEGIN { while ((getline line < \"b.txt\") > 0) print line }'": "read-only, read b.txt",
      "awk 'BEGIN { system(\"make all\") }'": "names make all",
      "awk 'BEGIN { \"make\" | getline x }'": "names make",
      "awk '{ system(\"make \" $1) }' a.txt": "read a.txt, unknown",
      "awk -oout 1 a.txt": "write out, read a.txt",
      "awk -p 1 a.txt": "read a.txt",
      "awk -W exec b.txt a.txt": "read b.txt, read a.txt",
      "awk -i inplace 1 a.txt": "edit a.txt",
    },
  },
];
