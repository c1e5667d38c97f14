import type { TreeEntry } from "../../effects/effect.ts";
import type { Arguments } from "../arguments.ts";
import type { Deeds } from "../deeds.ts";
import type { Program } from "../form.ts";

function printsEntries(args: Arguments, deeds: Deeds): void {
  if (!args.hasOnly("-1 -A -t -r -S -v -d")) return;
  const roots = args.operands.length ? args.operands : ["."];
  const takes = ({ depth, name }: TreeEntry): boolean => depth === 1 && (args.has("-A") || !name.startsWith("."));
  if (!args.has("-d"))
    deeds.prints(roots.map((root) => ({ root, bare: true, tree: { takes, enters: ({ depth }) => depth < 1 } })));
}

export const files: Program[] = [
  {
    names: "ls",
    flags: "-1 -a|--all -A|--almost-all -l -t -r|--reverse -S -v -d|--directory -R|--recursive -h|--human-readable",
    rest: "list",
    implied: ".",
    readOnly: true,
    also: printsEntries,
    variants: [{ when: (args) => args.has("-d") && args.hasOnly("-d -1 -t -r"), prints: "names" }],
    examples: { "ls -la": "read-only, list ." },
  },
  {
    names: "rm",
    flags: "-r|-R|--recursive -f|--force -i -I -d|--dir -v|--verbose",
    rest: "delete",
    variants: [{ when: "-r", recursive: true, danger: "recursive-delete" }],
    examples: { "rm -f a.txt": "delete a.txt", "rm src -fr": "!recursive-delete, delete* src" },
  },
  {
    names: "cp",
    flags: "-r|-R|--recursive -a|--archive -f|--force",
    options: { "-t|--target-directory": "into" },
    rest: "read",
    last: "into",
    systemDanger: "system-copy",
    variants: [
      { when: "-t", last: undefined },
      { when: "-r -a", recursive: true },
    ],
    examples: { "cp a.txt src": "read a.txt, write src/a.txt", "cp -r src new": "read* src, write* new" },
  },
];
