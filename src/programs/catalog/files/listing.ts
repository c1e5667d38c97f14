import type { TreeEntry } from "../../../effects/effect.ts";
import { UNKNOWN_NAME, UNKNOWN_NUMBER, UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import { readsFileList, resolveFrom, splitBundles } from "../../helpers/files.ts";
import { numberedLines } from "../../helpers/printing.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";

const listsOperands = { rest: "list", implied: ".", readOnly: true } as const;

function recordLsOutput(args: Arguments, actions: ProgramActions): void {
  if (!args.hasOnly("-1 -A -t -r -S -v -d")) return;
  const roots = args.operands.length ? args.operands : ["."];
  const selects = ({ depth, name }: TreeEntry): boolean => depth === 1 && (args.has("-A") || !name.startsWith("."));
  const tree = { selects, descendsInto: ({ depth }: TreeEntry): boolean => depth < 1, unfiltered: true };
  if (!args.has("-d")) actions.printNames(roots.map((root) => ({ root, omitsRoot: true, tree })));
}

/** GNU's `-I` takes a pattern without a slash. BSD's is a flag, so the word after it is an operand. */
function listsIfPath(value: string, actions: ProgramActions): void {
  if (value.includes("/")) actions.file("list", value);
}

/** BSD's `-f` and `-t` take a format and GNU's take nothing, so the `%` tells them apart. */
function markBsdFormat(word: string, index: number, words: readonly string[]): string[] {
  const [, flags, attached] = /^(-[LnqF]*)[ft](.*)$/s.exec(word) ?? [];
  if (flags === undefined || !(attached || words[index + 1])?.includes("%")) return [word];
  return [...(flags === "-" ? [] : [flags]), attached ? `--bsd-format=${attached}` : "--bsd-format"];
}

function statOutput(args: Arguments): string {
  const numeric =
    /^%[abghisuWXYZ]$/.test(args.values("-c --printf").join()) ||
    /^%[abcgimuz]$/.test(args.values("--bsd-format").join());
  return numeric && args.count("-c --printf --bsd-format") === 1 && args.operands.length === 1
    ? `${UNKNOWN_NUMBER}\n`
    : UNKNOWN_TEXT;
}

export const listing: Program[] = [
  {
    names: "ls gls dir vdir",
    flags: `-1 -a|--all -A|--almost-all --author -b|--escape -B|--ignore-backups -c -C -d|--directory -D|--dired -e -f -F
      --file-type --full-time -g --group-directories-first -G|--no-group -h|--human-readable --si
      -H|--dereference-command-line --dereference-command-line-symlink-to-dir -i|--inode -k|--kibibytes -l
      -L|--dereference -m -n|--numeric-uid-gid -N|--literal -o -O -p -P -q|--hide-control-chars --show-control-chars
      -Q|--quote-name -r|--reverse -R|--recursive -s|--size -S -t -u -U -v -W -x -X -y -Z|--context --zero -@ -% -, --help
      --version`,
    values: `--block-size --color? --classify? --format --hide --hyperlink? --indicator-style --quoting-style --sort --time
      --time-style --ignore --tabsize --width -T? -w?`,
    options: { "-I": listsIfPath },
    ...listsOperands,
    also: recordLsOutput,
    variants: [{ when: (args) => args.has("-d") && args.hasOnly("-d -1 -t -r"), prints: "names" }],
    examples: {
      "ls -la": "read-only, list .",
      "ls -lT ../other": "read-only, list ../other",
      "ls -I '*.o' --color --time-style +%F src": "read-only, list src",
      "ls -d a.txt | xargs cat": "read-only, list a.txt, via xargs cat, run cat a.txt, read a.txt",
    },
  },
  {
    names: "eza exa",
    flags: `-1|--oneline -l|--long -G|--grid -x|--across -R|--recurse -T|--tree -X|--dereference -a|--all -A|--almost-all
      -d|--list-dirs -D|--only-dirs -f|--only-files -r|--reverse -b|--binary -B|--bytes -g|--group -h|--header -H|--links
      -i|--inode -m|--modified -M|--mounts -n|--numeric -o|--octal-permissions -S|--blocksize -u|--accessed -U|--created
      -@|--extended -Z|--context -F --changed --git --no-git --git-ignore --git-repos --group-directories-first
      --no-permissions --no-filesize --no-user --no-time --no-quotes --total-size --help -v|--version`,
    values: `-L|--level -s|--sort -I|--ignore-glob -t|--time -w|--width --time-style --color|--colour? --icons? --classify?
      --color-scale? --hyperlink? --absolute?`,
    ...listsOperands,
    examples: { "eza -T -L 2 -I 'dist|*.o' src": "read-only, list src" },
  },
  {
    names: "lsd",
    flags: `-1|--oneline -a|--all -A|--almost-all -d|--directory-only -F|--classify -h|--human-readable -i|--inode -l|--long
      -L|--dereference -r|--reverse -R|--recursive -S|--sizesort -t|--timesort -U|--no-sort -v|--versionsort
      -X|--extensionsort -Z|--context -g|--git --classic --group-directories-first --header --ignore-config --no-symlink
      --total-size --tree --help -V|--version`,
    values: `--blocks --color --date --depth --group-dirs --hyperlink -I|--ignore-glob --icon --icon-theme --permission
      --size --sort`,
    options: { "--config-file": "read" },
    ...listsOperands,
    examples: { "lsd --tree --depth 2": "read-only, list ." },
  },
  {
    names: "tree",
    flags: `-a -d -l -f -x -R -q -N -Q -p -u -g -s -h -D -F -v -t -c -U -r -i -A -S -n -C -X -J --gitignore --ignore-case
      --matchdirs --metafirst --prune --info --noreport --si --du --inodes --device --dirsfirst --filesfirst --nolinks
      --fromfile --fromtabfile --fflinks --help --version`,
    values: "-L -P -I -H -T --charset --filelimit --timefmt --sort",
    options: { "-o": "write", "--gitfile --infofile --hintro --houtro": "read" },
    rewrite: (words) =>
      splitBundles(
        words,
        (word) => /^-[a-zA-Z]+$/.test(word),
        (letter) => "LPIHTo".includes(letter),
      ),
    ...listsOperands,
    variants: [
      { when: "--fromfile --fromtabfile", rest: "read", implied: undefined },
      {
        when: "-R",
        also: ({ operands }, actions) => {
          for (const root of operands.length ? operands : ["."])
            for (const name of ["00Tree.html", `${UNKNOWN_NAME}/00Tree.html`])
              actions.file("write", resolveFrom(root, name));
        },
      },
    ],
    examples: {
      "tree -L 2 -I 'node_modules|dist' src": "read-only, list src",
      "tree -Lo 2 out.txt": "edits, write out.txt, list .",
      "tree --fromfile a.txt": "read-only, read a.txt",
    },
  },
  {
    names: "stat gstat",
    flags: "-L|--dereference -f|--file-system -t|--terse -F -l -n -q -r -s -x --help --version",
    values: "-c|--format --printf --cached --bsd-format",
    rewrite: (words) => words.flatMap(markBsdFormat),
    rest: "list",
    readOnly: true,
    prints: statOutput,
    examples: {
      "stat -c '%s /%n' a.txt": "read-only, list a.txt",
      "stat -f %Sm -t %Y/%m a.txt": "read-only, list a.txt",
      "stat -f ../other": "read-only, list ../other",
      "stat -f%z a.txt | xargs head -c": "read-only, list a.txt, via xargs head -c, run head -c …",
    },
  },
  {
    names: "file",
    flags: `-b|--brief -c|--checking-printout -C|--compile -d|--debug -E -h|--no-dereference -i|--mime -I --apple --extension
      --mime-type --mime-encoding -k|--keep-going -l|--list -L|--dereference -n|--no-buffer -N|--no-pad -0|--print0
      -p|--preserve-date -r|--raw -s|--special-files -S|--no-sandbox -z|--uncompress -Z|--uncompress-noreport --help
      -v|--version`,
    values: "-e|--exclude --exclude-quiet -F|--separator -P|--parameter",
    options: {
      "-f|--files-from": readsFileList,
      "-m|--magic-file -M": (list, actions) => {
        for (const path of list.split(":")) actions.file("read", path, { tree: { followsLinks: true } });
      },
    },
    rest: "read",
    readOnly: true,
    variants: [{ when: "-C -p", readOnly: false }],
    examples: { "file -b -F / a.txt": "read-only, read a.txt", "file -f a.txt": "read-only, read a.txt, read …" },
  },
  {
    names: "du gdu",
    flags: `-0|--null -a|--all -A|--apparent-size -b|--bytes -c|--total -D|-H|--dereference-args -g -h|--human-readable
      --inodes -k -L|--dereference -l|--count-links -m -n -P|--no-dereference -r -S|--separate-dirs --si -s|--summarize
      -x|--one-file-system --help --version`,
    values: "-B|--block-size -d|--max-depth -t|--threshold --time? --time-style --exclude -I",
    options: {
      "-X|--exclude-from": "read",
      "--files0-from": (list, actions) => {
        actions.file("read", list);
        actions.file("list", UNKNOWN_TEXT);
      },
    },
    ...listsOperands,
    variants: [{ when: (args) => args.hasOnly("-s -k -m -b -c"), prints: () => numberedLines("\t") }],
    examples: { "du -sh -d 1 --exclude /proc src": "read-only, list src", "du -h": "read-only, list ." },
  },
  {
    names: "df gdf",
    flags: `-a|--all -b -c -g -h|--human-readable -H|--si -i|--inodes -I -k -l|--local -m -n --no-sync -P|--portability
      --sync --total -T|--print-type -v -Y --help --version`,
    values: "-B|--block-size --output? -t|--type -x|--exclude-type",
    // A path only picks a file system, and nothing is told about the file.
    rest: "text",
    readOnly: true,
    examples: { "df -h /": "read-only" },
  },
];
