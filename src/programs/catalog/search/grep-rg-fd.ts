import { expand } from "brace-expansion";
import type { TreeEntry } from "../../../effects/effect.ts";
import { isKnown, UNKNOWN_NAME } from "../../../effects/placeholders.ts";
import { anyGlob, escapeGlob, Glob } from "../../../text/glob.ts";
import type { Listing } from "../../actions.ts";
import { filteredTree } from "../../filters.ts";
import { numberedLines } from "../../helpers/printing.ts";
import type { Arguments, Program, ProgramActions, Variant } from "../../spec.ts";
import { grepFilter } from "./grep-filter.ts";

const MAX_GLOBS = 100;

/** A glob as ripgrep and fd take it: with braces, and negated by `!`. */
function globFilter(pattern: string, actions: ProgramActions): void {
  const negated = pattern.startsWith("!");
  const globs = expand(pattern.slice(negated ? 1 : 0), { max: MAX_GLOBS });
  if (!negated && globs.length >= MAX_GLOBS) actions.filter("*", true, "files");
  for (const glob of globs) {
    const excluded = glob.endsWith("/") ? "folders" : "both";
    actions.filter(glob, !negated, negated ? excluded : "files");
  }
}

/** A glob that ignores case matches more than its literal letters. */
function caselessGlobFilter(pattern: string, actions: ProgramActions): void {
  const inBothCases = pattern.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
  globFilter(pattern.includes("[") ? "*" : inBothCases, actions);
}

const RIPGREP_TYPES = new Map(
  Object.entries({
    c: "*.{c,h,H,cats,c.in,h.in,H.in}",
    css: "*.{css,scss}",
    go: "*.go",
    html: "*.{htm,html,ejs}",
    java: "*.{java,jsp,jspx,properties}",
    js: "*.{js,jsx,vue,cjs,mjs}",
    json: "{*.json,*.sarif,composer.lock}",
    md: "*.{md,markdown,mdown,mdwn,mkd,mkdn,mdx}",
    py: "*.{py,pyi}",
    rust: "*.rs",
    toml: "{*.toml,Cargo.lock}",
    ts: "*.{ts,tsx,cts,mts}",
    yaml: "*.{yaml,yml}",
  }),
);

function typeFilter(type: string, actions: ProgramActions): void {
  const name = { python: "py", markdown: "md", typescript: "ts" }[type] ?? type;
  globFilter(RIPGREP_TYPES.get(name) ?? "*", actions);
}

const grepVariants: Variant[] = [
  { when: (args) => args.hasOnly("-e -E -F -G -P -i -v -w -x -m -a -s -z --color"), prints: "lines" },
  {
    when: (args) => args.has("-c") && !args.has("-r -R -H") && args.operands.length <= (args.has("-e -f") ? 1 : 2),
    prints: "number",
  },
  {
    when: (args) => args.has("-n") && args.hasOnly("-n -m -E -F -i -w -x -v") && args.operands.length <= 2,
    prints: () => numberedLines(":"),
  },
  { when: "-l -L", prints: "names" },
  { when: "-q", prints: "nothing" },
  { when: "-e -f", first: [] },
];

/** BSD's `--context` takes a number only if it is attached. GNU's fails without one. */
const withContextNumber = (words: readonly string[]): string[] =>
  words.map((word, index) => (word === "--context" && !mayBeNumber(words[index + 1]) ? "--context=2" : word));

/** ag and ack take the word after `-A`, `-B` or `-C` only if it is a number. */
const withAttachedNumbers = (words: readonly string[]): string[] =>
  words.flatMap((word, index) => {
    const takesNext = (at: number): boolean => /^-[a-z]*[ABC]$/.test(words[at] ?? "") && mayBeNumber(words[at + 1]);
    return takesNext(index - 1) ? [] : [takesNext(index) ? word + words[index + 1] : word];
  });

const mayBeNumber = (word = ""): boolean => /^\s*\+?\d+$/.test(word) || !isKnown(word);

function ripgrepSkips(args: Arguments): ("hidden" | "unsearched")[] {
  const level = args.count("-u");
  // A `!` line in an ignore file brings hidden files back.
  const hidden = level >= 2 || args.has("--hidden --ignore-file");
  const ignored =
    level >= 1 ||
    args.has("--no-ignore --no-ignore-vcs --no-ignore-parent --no-ignore-dot --no-ignore-global --no-ignore-exclude");
  return [...(hidden ? [] : (["hidden"] as const)), ...(ignored ? [] : (["unsearched"] as const))];
}

const skipVariants = (test: (args: Arguments) => readonly string[]): Variant[] =>
  ([[], ["hidden"], ["unsearched"]] as const).map((skips) => ({
    when: (args) => test(args).join() === skips.join(),
    skips,
  }));

function fdListings(args: Arguments, actions: ProgramActions): Listing[] {
  const [pattern = "", ...roots] = args.operands;
  const level = args.count("-u");
  const skips = [
    ...(level || args.has("-H --ignore-file") ? [] : ["hidden" as const]),
    ...(level || args.has("-I --no-ignore-vcs --no-ignore-parent") ? [] : ["unsearched" as const]),
  ];
  const tree = filteredTree(actions.filters, { skips, followsLinks: args.has("-L"), exclusionHint: "-E %" });
  const endings = args.values("-e").map((one) => (isKnown(one) ? `*.${escapeGlob(one.replace(/^\./, ""))}` : "*"));
  const hasEnding = anyGlob(() => (endings.length ? endings : ["*"]), { ignoreCase: true });
  const glob = args.has("-g") ? pattern || "*" : `*${pattern}*`;
  // A regular expression from the agent is never run, so only a plain word narrows the names.
  const plain = !args.has("-p") && (args.has("-g") ? !/[{/]/.test(pattern) : /^[\w-]*$/.test(pattern));
  const name = new Glob(plain && isKnown(glob) ? glob : "*", { ignoreCase: true });
  const selects = (entry: TreeEntry): boolean =>
    entry.depth > 0 && tree.selects?.(entry) !== false && name.matches(entry.name) && hasEnding(entry.name);
  const unfiltered = /^(?:\.\*?)?$/.test(pattern) && args.hasOnly("-H -I -u -x -X -t -d");
  const all = [...roots, ...args.values("--search-path")];
  return (all.length ? all : ["."]).map((root) => ({ root, tree: { ...tree, selects, unfiltered } }));
}

/** `-x` takes the words up to a `;`. They are joined into one value with NUL, which no argument can contain. */
function packCommands(words: readonly string[]): readonly string[] {
  const start = words.findIndex((word) => /^(?:-[HIusigFalLpq01]*[xX]|--exec|--exec-batch)$/.test(word));
  if (start < 0) return words;
  const length = words.slice(start).indexOf(";");
  const end = length < 0 ? words.length : start + length;
  return [...words.slice(0, start + 1), words.slice(start + 1, end).join("\0"), ...packCommands(words.slice(end + 1))];
}

function recordFd(args: Arguments, actions: ProgramActions): void {
  const listings = fdListings(args, actions);
  for (const { root } of listings) actions.file("list", root, { implied: args.operands.length < 2 });
  if (!args.has("-x -X -l --format")) actions.printNames(listings);
  for (const command of args.values("-x -X")) {
    const words = command.replace(/\{(?:\/\/?|\/?\.)\}/g, UNKNOWN_NAME).split("\0");
    const replaceString = /\{(?:\/\/?|\/?\.)?\}/.test(command) ? "{}" : undefined;
    actions.run(words, { items: listings, replaceString, deleteDanger: "find-exec-delete" });
  }
}

const searchesTree = {
  first: ["text"],
  rest: "read",
  implied: ".",
  impliedUnlessPiped: true,
  recursive: true,
  readOnly: true,
} as const;

export const search: Program[] = [
  {
    names: "grep egrep fgrep ggrep zgrep bzgrep xzgrep",
    flags: `-E|--extended-regexp -F|--fixed-strings -G|--basic-regexp -P|--perl-regexp -i|-y|--ignore-case --no-ignore-case
      -w|--word-regexp -x|--line-regexp -z|--null-data -s|--no-messages -v|--invert-match -V|--version --help
      -b|--byte-offset -n|--line-number --line-buffered -H|--with-filename -h|--no-filename -o|--only-matching
      -q|--quiet|--silent -a|--text -I -r|--recursive -R|--dereference-recursive -L|--files-without-match
      -l|--files-with-matches -c|--count -T|--initial-tab -Z|--null -U|--binary --no-group-separator -NUM -O -p -S
      -J -M -u`,
    values: `-e|--regexp -m|--max-count --label --binary-files -d|--directories -D|--devices -B|--before-context
      -A|--after-context -C|--context --group-separator --color|--colour? --include-dir`,
    options: {
      "-f|--file --exclude-from": "read",
      "--include": "include",
      "--exclude": "exclude",
      "--exclude-dir": "exclude-folder",
    },
    rewrite: withContextNumber,
    first: ["text"],
    rest: "read",
    readOnly: true,
    exclusionHint: "--exclude=%",
    lineFilter: (args) => grepFilter(args, args.has("-E -P")),
    variants: [
      ...grepVariants,
      {
        when: (args) => args.has("-r -R") || args.values("-d").some((action) => !/^(?:skip|read)$/.test(action)),
        recursive: true,
        implied: ".",
      },
      { when: "-R -S", followsLinks: true },
    ],
    examples: {
      "grep -n /usr/ a.txt": "read-only, read a.txt",
      "grep -e x -e ../other a.txt": "read-only, read a.txt",
      "grep --context x a.txt": "read-only, read a.txt",
      "grep -r --context 3 x": "read-only, read* .",
      "grep -rn x": "read-only, read* .",
      "grep --file=../other/a.txt -d recurse src": "read-only, read ../other/a.txt, read* src",
      "grep -rl x src | xargs cat": "read-only, read* src, via xargs cat, run cat src/…, read src/…",
    },
  },
  {
    names: "rg",
    flags: `-a|--text -b|--byte-offset -c|--count --count-matches -F|--fixed-strings -L|--follow -.|--hidden -i|--ignore-case
      -s|--case-sensitive -S|--smart-case -v|--invert-match -w|--word-regexp -x|--line-regexp -n|--line-number
      -N|--no-line-number -H|--with-filename -I|--no-filename -o|--only-matching -p|--pretty -q|--quiet -0|--null
      -l|--files-with-matches --files-without-match --files --type-list -U|--multiline --multiline-dotall -P|--pcre2
      -u|--unrestricted -z|--search-zip --no-ignore --no-ignore-vcs --no-ignore-parent --no-ignore-dot --no-ignore-global
      --no-ignore-exclude --no-require-git --no-messages --no-config --heading --no-heading --column --vimgrep --json
      --stats --trim --passthru|--passthrough --crlf --binary --null-data --line-buffered --max-columns-preview
      --one-file-system --glob-case-insensitive --include-zero -h|--help -V|--version --pcre2-version --mmap --no-mmap
      --unicode --no-unicode --no-pcre2-unicode --auto-hybrid-regex --stop-on-nonmatch --block-buffered --sort-files
      --ignore --no-ignore-files --no-ignore-messages --ignore-file-case-insensitive --no-context-separator --no-column
      --no-hidden --no-follow --debug --trace`,
    values: `-e|--regexp -A|--after-context -B|--before-context -C|--context -m|--max-count -M|--max-columns -r|--replace
      -d|--max-depth|--maxdepth --max-filesize -j|--threads -E|--encoding --engine --color --colors --sort --sortr
      -T|--type-not --type-add --type-clear --pre-glob --context-separator --field-match-separator --path-separator
      --field-context-separator --dfa-size-limit --regex-size-limit --hyperlink-format --generate`,
    options: {
      "-f|--file --ignore-file": "read",
      "-g|--glob": globFilter,
      "--iglob": caselessGlobFilter,
      "-t|--type": typeFilter,
      "--pre --hostname-bin": "program",
    },
    ...searchesTree,
    skips: ["hidden", "unsearched"],
    exclusionHint: "-g '!%'",
    lineFilter: (args) => grepFilter(args, true),
    variants: [
      { when: (args) => args.hasOnly("-e -F -i -S -s -v -w -x -m"), prints: "lines" },
      { when: "-l --files-without-match", prints: "names" },
      { when: "-e -f --files", first: [] },
      { when: "--files", rest: "list", prints: "names" },
      { when: "--help --version --type-list --pcre2-version --generate", implied: undefined },
      { when: "-L", followsLinks: true },
      { when: "--type-add --glob-case-insensitive", also: (_, actions) => actions.filter("*", true, "files") },
      ...skipVariants(ripgrepSkips),
    ],
    examples: {
      "rg -n x": "read-only, read* .",
      "rg -g '*.{ts,js}' /api/ src a.txt": "read-only, read* src, read a.txt",
      "rg --ignore x a.txt": "read-only, read a.txt",
      "rg --regex-size-limit 1G x": "read-only, read* .",
      "rg x <<< text": "read-only",
      "rg --files src": "read-only, list src",
      "rg --pre make x a.txt": "read a.txt, run make",
    },
  },
  {
    names: "ag",
    flags: `-i|--ignore-case -s|--case-sensitive -S|--smart-case -l|--files-with-matches -L|--files-without-matches
      -c|--count -n|--norecurse -r|--recurse -w|--word-regexp -v|--invert-match -o|--only-matching -Q|--literal
      -F|--fixed-strings -u|--unrestricted -U|--skip-vcs-ignores -a|--all-types -t|--all-text -f|--follow -H|--heading
      -z|--search-zip -0|--null|--print0 --hidden --color --nocolor --noheading --group --nogroup --break --nobreak
      --filename --nofilename --numbers --nonumbers --column --vimgrep --silent --stats --search-binary -V|--version`,
    values: "-A|--after? -B|--before? -C|--context? -m|--max-count -G|--file-search-regex -g --depth --workers",
    options: {
      "--ignore --ignore-dir": (glob, actions) => actions.filter(glob, false, "both"),
      "-p|--path-to-ignore": "read",
      "--pager": "shell",
    },
    ...searchesTree,
    rewrite: withAttachedNumbers,
    variants: [
      { when: "-g", first: [] },
      { when: "-f", followsLinks: true },
    ],
    examples: {
      "ag /api/ src": "read-only, read* src",
      "ag -C 3 x": "read-only, read* .",
      "ag -A x a.txt": "read-only, read a.txt",
      "ag -g x src": "read-only, read* src",
    },
  },
  {
    names: "ast-grep",
    flags: "-U|--update-all -i|--interactive --debug-query --no-ignore",
    values:
      "-p|--pattern -l|--lang -r|--rewrite -A|--after -B|--before -C|--context --json? --globs --color --selector",
    rewrite: (words) => (words[0] === "run" ? words.slice(1) : words),
    rest: "read",
    implied: ".",
    recursive: true,
    skips: ["hidden", "unsearched"],
    // Its settings file can load a parser of the project's own.
    variants: [
      { when: "-p", inspects: true },
      { when: "--no-ignore", skips: [] },
      { when: "-U -i", rest: "edit", task: "exact" },
      { when: (args) => !args.has("-p"), rest: "guess", task: 1 },
    ],
    examples: { "ast-grep -p 'f($A)' src": "inspects, read* src", "ast-grep -p a -r b -U src": "edit* src" },
  },
  {
    names: "tokei",
    flags: "-f|--files -C|--compact --hidden",
    values: "-e|--exclude -o|--output -s|--sort -t|--types",
    rest: "list",
    implied: ".",
    readOnly: true,
    examples: { "tokei -t Rust src": "read-only, list src" },
  },
  {
    names: "ack",
    flags: "-i -s -S -l -L -c -n -r -w -v -o -Q|--literal --nocolor --noheading --nogroup",
    values: "-A? -B? -C? -m|--max-count",
    options: { "--ignore-dir": "exclude-folder", "--pager": "shell" },
    ...searchesTree,
    rewrite: withAttachedNumbers,
    examples: { "ack -C 3 x": "read-only, read* ." },
  },
  {
    names: "fd fdfind",
    flags: `-H|--hidden -I|--no-ignore --no-ignore-vcs -u|--unrestricted -s|--case-sensitive -i|--ignore-case -g|--glob
      --regex -F|--fixed-strings -a|--absolute-path -l|--list-details -L|--follow -p|--full-path -0|--print0 --prune -1
      -q|--quiet|--has-results --show-errors --one-file-system --no-ignore-parent --no-require-git -h|--help -V|--version`,
    values: `-d|--max-depth --min-depth --exact-depth -t|--type -e|--extension -S|--size --ignore-contain
      --changed-within|--change-newer-than|--newer|--changed-after --changed-before|--change-older-than|--older
      -o|--owner -c|--color -j|--threads --max-results --and --format --path-separator --search-path -x|--exec
      -X|--exec-batch --batch-size --hyperlink? --strip-cwd-prefix?`,
    options: {
      "-E|--exclude": (glob, actions) => globFilter(`!${glob}`, actions),
      "--ignore-file": "read",
      "-C|--base-directory": "folder",
    },
    rewrite: packCommands,
    rest: "text",
    readOnly: true,
    also: recordFd,
    examples: {
      "fd -e ts /api/ src": "read-only, list src",
      "fd -e ts -x wc -l": "read-only, list ., run wc -l ./…, read ./…",
      "fd -e ts -ix wc -l": "read-only, list ., run wc -l ./…, read ./…",
      "fd --newer 1d x src": "read-only, list src",
      "fd -C ../other x": "read-only, in ../other, list ../other",
    },
  },
];
