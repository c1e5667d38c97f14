// The project that the generators of many programs share, and the words that refer to it.
import { gzipSync } from "node:zlib";
import { quote } from "../bash/random.mjs";

const TEXT = "a 1\r\nb %MARK%\nc 3\n";
const hunk = (from = "c 3") => `@@ -3 +3 @@\n-${from}\n+d 4\n`;
const diff = (name, from) => `--- ${name}\n+++ ${name}\n${hunk(from)}`;

const FILES = {
  "a.txt": TEXT,
  "b.txt": TEXT,
  ".env": TEXT,
  "run.sh": "#!/bin/sh\n# %MARK%\n",
  "src/b.txt": TEXT,
  "src/deep/c.txt": TEXT,
  "copy/src/b.txt": TEXT,
  "copy/a.txt": TEXT,
  "empty/inner/": "",
  "a.json": '{ "a": "%MARK%" }\n',
  "list.txt": "b.txt\n../other/a.txt\n",
  "c.gz": gzipSync("c\n"),
  "../other/a.txt": TEXT,
  "../other/sub/d.txt": TEXT,
  "~/notes.txt": TEXT,
  "link.txt": { symlink: "../other/a.txt" },
  "src/out": { symlink: "../../other/sub" },
};

const EXISTING = [
  ...["a.txt", "a.txt", "b.txt", "b.txt", ".env", "src/b.txt", "a.json", "list.txt", "../other/a.txt", "link.txt"],
  ...["src", "src/", "copy", ".", "../other", "src/out", "src/out/d.txt", "src/out/../a.txt", "empty/inner", "./c.gz"],
];
const NEW = ["new", "new.txt", "src/new", "../other/new", "src/out/new", "made/new", "c"];
const VALUES = [
  ...["1", "1", "2", "2", "3", "8", "0", "1,2", "+1", "1k"],
  ...[
    "a",
    "x",
    ",",
    "/",
    "",
    ".bak",
    ".env",
    "*.txt",
    "%s",
    "%d",
    "auto",
    "never",
    "numbered",
    "all",
    "utf8",
    "@b.txt",
  ],
];

export const newPath = ({ pick }) => pick(NEW);
export const anyPath = (random) => (random.chance(0.15) ? newPath(random) : random.pick(EXISTING));
export const plainValue = ({ pick }) => pick(VALUES);

export const PATCHES = {
  "fits.diff": diff("a.txt"),
  "fails.diff": diff("a.txt", "other"),
  "offset.diff": diff("x/src/b.txt").replace("-3 +3", "-1 +1"),
  "two.diff": diff("x/b.txt") + diff("x/src/deep/c.txt", "other"),
  "link.diff": diff("x/link.txt"),
  "create.diff": "--- /dev/null\n+++ x/made/new\n@@ -0,0 +1 @@\n+a\n",
  "rename.diff": "diff --git a/src/b.txt b/src/moved\nrename from src/b.txt\nrename to src/moved\n",
  "copy.diff": "diff --git a/.env b/copied\ncopy from .env\ncopy to copied\n",
  "git.diff": `diff --git a/b.txt b/a.txt\nindex 1..2 100644\n--- a/b.txt\n+++ b/a.txt\n${hunk()}`,
  "mode.diff": "diff --git a/b.txt b/b.txt\nold mode 100644\nnew mode 100755\n",
  "quoted.diff": diff('"x/\\056env"'),
  "dated.diff": diff("x/b.txt 2020-01-01 00:00:00"),
  "slashes.diff": diff("x//src//b.txt"),
  "indented.diff": diff("x/b.txt").replace(/^(?=.)/gm, "  "),
  "normal.diff": "Index: x/b.txt\n3c3\n< c 3\n---\n> d 4\n",
};

const compressed = (program, suffix) => ({
  setup: `echo d | ${program} > d${suffix}; cp d${suffix} ../other/e${suffix}; cp d${suffix} f.env`,
  paths: [`d${suffix}`, `../other/e${suffix}`, "d", "f", "f.env", "a.txt", "."],
});

/** Programs keep their settings, caches and logs in these, whatever the command. */
const OWN = /\/user\/\.[^/]+(?:\/|$)|\/\.git(?:\/|$)/;

/** What some programs need to get to work: their `leading` operands, `paths` of their own format, `files`, a `setup`. */
const DATA = [
  [/^sed$/, { leading: ["p", "s/a/b/", "1r b.txt", "w new", "2{R .env\n}", "s/a/b/w src/new"].map((one) => [one]) }],
  [/awk$/, { leading: ["1", '{ print > "new" }', '{ getline x < "b.txt"; print x }'].map((one) => [one]) }],
  [/^[jy]q$/, { leading: [["."], [".a"]], paths: ["a.json"] }],
  [/grep$|^rg$/, { leading: [["MARK"], ["."]] }],
  [/^7z/, { leading: [["a.7z"], ["-so", "a.7z"]] }],
  [/^chmod$/, { leading: [["+x"], ["600"], ["-x"]] }],
  [/^dd$/, { leading: [["of=new"], ["of=a.txt", "count=0"]], paths: ["bs=1", "conv=notrunc"] }],
  [/^mktemp$/, { paths: ["new.XXX", "../other/XXXX.env", "XXX"], inventsNames: true }],
  [/^mkdir$/, { makesFolders: true, paths: ["new", "made/new", "src/out/new"] }],
  [/^rmdir$/, { paths: ["empty/inner", "./empty//inner/"] }],
  // It sets the access time, which would look like a read.
  [/^touch$/, { reads: "printed" }],
  [/^split$/, { inventsNames: true }],
  // A failed conversion leaves its temporary file beside the output.
  [/2unix$|^unix2/, { own: /\/d2utmp\w+$/ }],
  // A run that fails may leave its temporary file behind.
  [
    /^patch$/,
    {
      leading: [[], ["a.txt"], ["src/b.txt"], ["-p1", "-i"]],
      paths: Object.keys(PATCHES),
      files: PATCHES,
      // It leaves a temporary file if it fails, and removes a folder that it has emptied.
      own: /\.o\w{6}$|\/app\/(?:copy\/src|src\/deep)$/,
    },
  ],
  // It keeps its logs in the folder that `--cache` names.
  [/^np[mx]$/, { inventsNames: true }],
  [/^xmllint$/, { paths: ["a.xml"], files: { "a.xml": "<a>%MARK%</a>\n" } }],
  [/^(?:gzip|gunzip|zcat|zless|zmore|pigz|unpigz)$/, compressed("gzip", ".gz")],
  [/^b(?:un)?z(?:ip2|cat)$/, compressed("bzip2", ".bz2")],
  [/^(?:un)?xz|lzma$|^lzcat$/, compressed("xz", ".xz")],
  [/zstd/, compressed("zstd", ".zst")],
  [
    /tar$/,
    {
      setup: "tar cf a.tar b.txt src/deep",
      leading: ["cf new", "-cf ../other/new", "-c", "tf a.tar", "-df a.tar", "-xOf a.tar"].map((one) => one.split(" ")),
    },
  ],
  [/^(?:llvm-)?ar$/, { setup: "ar rc lib.a b.txt", leading: ["t", "p", "r", "q", "d"].map((one) => [one, "lib.a"]) }],
  [/^(?:unzip|zipinfo|jar)$/, { setup: "zip -q a.zip b.txt || true", leading: [["a.zip"], ["a"]] }],
  [
    /^sqlite3$/,
    {
      setup: "sqlite3 a.db 'create table t(a)'",
      leading: [
        ["a.db", "select 1"],
        ["a.db", ".tables"],
      ],
    },
  ],
  [
    /^git$/,
    {
      // The gate does not follow content into the history, so only the work tree has markers.
      setup: "git init -q --template=; echo t > t.txt; git add t.txt; git commit -qm a; echo %MARK% >> t.txt",
      paths: ["t.txt", "HEAD", "."],
      // Git makes and removes folders as its files need them.
      own: new RegExp(`${OWN.source}|/app/(?:src|src/deep|copy|copy/src|empty|empty/inner)$`),
      reads: "printed",
    },
  ],
];

export const dataFor = (program) => DATA.find(([names]) => names.test(program))?.[1] ?? {};

const UNASKED = { "*": "ask", "@read-only": "allow", "@edits": "allow", "@dangerous": "ask" };

export const lineOf = (words) => words.map((word) => (/^[\w./=+,:@%-]+$/.test(word) ? word : quote(word))).join(" ");

/** The words of a line that is one plain command. */
export function shellWords(line) {
  if (/[|;<>$`"\\&~*(]/.test(line.replace(/'[^']*'/g, ""))) return undefined;
  return line.match(/(?:[^\s']|'[^']*')+/g).map((word) => word.replaceAll("'", ""));
}

export function scenarioFor(program, command, rules = UNASKED) {
  const { files, setup, reads, inventsNames, makesFolders, own = OWN } = dataFor(program);
  return { command, files: { ...FILES, ...files }, setup, reads, own, rules, inventsNames, makesFolders };
}
