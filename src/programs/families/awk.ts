import { readAwkProgram } from "../awk-program.ts";
import type { Deeds } from "../deeds.ts";
import type { Program } from "../form.ts";
import { firstFields } from "../printing.ts";

const isAssignment = (word: string): boolean => /^[A-Za-z_]\w*=/.test(word);

function loads(path: string, deeds: Deeds): void {
  if (path !== "inplace") deeds.file("read", path);
  deeds.changes();
}

export const awk: Program[] = [
  {
    names: "awk gawk mawk nawk",
    flags:
      "-b|--characters-as-bytes -c|--traditional -P|--posix -r|--re-interval -S|--sandbox -M|--bignum -k|--csv -V|--version",
    values: "-F|--field-separator -v|--assign -W",
    options: { "-f|--file -E|--exec -i|--include -l|--load": loads, "-e|--source": readAwkProgram },
    inOrder: true,
    first: [readAwkProgram],
    rest: (word, deeds, args) => {
      if (!isAssignment(word)) deeds.file(args.values("-i").includes("inplace") ? "edit" : "read", word);
    },
    readOnly: true,
    variants: [
      { when: "-f -e -E", first: [] },
      {
        when: (args) => args.hasOnly("-F") && /^\{ ?print \$1;? ?\}$/.test(args.operands.join()),
        prints: (args, { stdin }) => firstFields(stdin, args.value("-F") ?? " \t"),
      },
      { when: "-W", readOnly: false },
    ],
    examples: {
      "awk -F/ -v root=/srv '/a|b/ && $2 > 1 { print root, $1 / 2, ($3 > 1) }' a.txt n=1": "read-only, read a.txt",
      "awk '{ print > \"out\" }' a.txt": "write out, read a.txt",
      "awk '{ print > $1 }' a.txt": "write …, read a.txt",
      "awk 'BEGIN { while ((getline line < \"b.txt\") > 0) print line }'": "read-only, read b.txt",
      "awk 'BEGIN { system(\"make all\") }'": "names make all",
      "awk 'BEGIN { \"make\" | getline x }'": "names make",
      "awk '{ system(\"make \" $1) }' a.txt": "read a.txt, unknown",
      "awk -i inplace 1 a.txt": "edit a.txt",
    },
  },
];
