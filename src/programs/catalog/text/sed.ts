import { UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import type { Derivation } from "../../actions.ts";
import { inPlaceBackup, suffixed } from "../../helpers/backups.ts";
import { readSedScript } from "../../languages/sed.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";

/** BSD's `-l` takes no value, so what GNU takes for a length may be the script or more options. */
function lineLength(length: string, actions: ProgramActions): void {
  if (!/^\d+$/.test(length)) actions.unknown("GNU and BSD sed differ on what follows -l");
}

/**
 * BSD's `-i` takes its suffix as a separate word. `''` and `.bak` are no valid script, so they are attached to it. But if
 * the script is given otherwise, GNU takes such a word for a file, so it stays as well.
 */
function withBsdSuffixAttached(words: readonly string[]): string[] {
  const isSuffix = (index: number): boolean =>
    /^-[nErsuzaHb]*i$/.test(words[index - 1] ?? "") &&
    /^(?:\.\w+)?$/.test(words[index] ?? "") &&
    index < words.length - 2;
  const hasScriptOption = words.some((word) => /^-[nErsuzaHb]*[ef]|^--(?:e|fi)/.test(word));
  const firstOperand = words.findIndex((word) => !word.startsWith("-"));
  return words.flatMap((word, index) => {
    if (isSuffix(index + 1)) return word + words[index + 1];
    return isSuffix(index) && !(word && (hasScriptOption || firstOperand < index)) ? [] : word;
  });
}

function editedInPlace(path: string, actions: ProgramActions, args: Arguments): void {
  const suffix = args.value("-i -I") ?? "";
  const derives: Derivation = (name, target) => {
    if (target === undefined || !args.has("--follow-symlinks")) return inPlaceBackup(suffix)(name);
    // The `*` then stands for the text of the link, which is not at hand.
    return suffix.includes("*") ? [UNKNOWN_TEXT] : suffixed(suffix)(target);
  };
  actions.file("edit", path, { derives: suffix ? derives : undefined });
}

function recordScript(args: Arguments, actions: ProgramActions): void {
  if (args.has("--sandbox")) return;
  readSedScript(args.has("-e -f") ? args.values("-e").join("\n") : (args.operands[0] ?? ""), actions);
  if (args.has("-f")) actions.markOtherEffects();
}

export const sed: Program[] = [
  {
    names: "sed gsed",
    flags: `-n|--quiet|--silent -E|-r|--regexp-extended -s|--separate -u|--unbuffered -z|--null-data|--zero-terminated
      -a -H --posix --debug --sandbox --follow-symlinks -b|--binary --help --version`,
    values: "-e|--expression -i|--in-place? -I",
    options: { "-f|--file": "read", "-l|--line-length": lineLength },
    rewrite: withBsdSuffixAttached,
    first: ["text"],
    rest: "read",
    readOnly: true,
    systemDanger: "system-edit",
    also: recordScript,
    variants: [
      { when: "-e -f", first: [] },
      { when: "-i -I", rest: editedInPlace, readOnly: false, edits: true },
    ],
    examples: {
      "sed -n '/start/,/end/p;$=' a.txt": "read-only, read a.txt",
      "sed -E 's|/usr/[^|]|/opt|g; y/ab/cd/' a.txt": "read-only, read a.txt",
      "sed -e '1a w x' -e '2{p;q}' a.txt": "read-only, read a.txt",
      "sed -i.bak s/a/b/ a.txt": "edits, edit a.txt, write a.txt.bak",
      "sed -i '' s/a/b/ a.txt": "edits, edit a.txt",
      "sed -I .bak s/a/b/ a.txt": "edits, edit a.txt, write a.txt.bak",
      "sed -l 40 -n l a.txt": "read-only, read a.txt",
      "sed -l 'w out' p": "unknown",
      "sed '1r b.txt' a.txt": "read-only, read a.txt, read b.txt",
      "sed 's/a/b/w out' a.txt": "edits, read a.txt, write out",
      "sed '1e make all' a.txt": "read a.txt, run make all",
      "sed s/a/b/e a.txt": "read a.txt, unknown",
      "sed -i s/a/b/ /etc/hosts": "!system-edit, edit /etc/hosts",
    },
  },
  {
    names: "sd",
    flags: "-p|--preview -F|-s|--fixed-strings|--string-mode",
    values: "-n|--max-replacements -f|--flags",
    first: ["text", "text"],
    rest: "edit",
    readOnly: true,
    variants: [{ when: "-p", rest: "read" }],
    examples: { "sd /a/ /b/ a.txt": "edits, edit a.txt" },
  },
];
