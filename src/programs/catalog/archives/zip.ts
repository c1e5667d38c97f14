import { UNKNOWN_NAME, UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import { hasWildcard } from "../../../text/glob.ts";
import { folderOf, optionsInVariable, readsFileList } from "../../helpers/files.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";
import { excludeMatching, recordExtraction } from "./members.ts";

/** These options take every word up to the next option or a lone `@`. Each word gets an option of its own. */
function repeatListOption(words: readonly string[], option: RegExp): string[] {
  let list: string | undefined;
  return words.flatMap((word) => {
    if (!word.startsWith("-") && word !== "@") return list ? [list, word] : [word];
    list = option.test(word) ? word : undefined;
    return list || word === "@" ? [] : [word];
  });
}

function zipArchive(archive: string, actions: ProgramActions, args: Arguments): void {
  const named = archive === "-" || /\.[^/]*$|[\uFDD0-\uFDEF]$/.test(archive.slice(-255)) ? archive : `${archive}.zip`;
  actions.file(args.has("-O -sf") ? "read" : "write", named);
}

/** zip follows links unless it is told to store them. */
function zipMember(path: string, actions: ProgramActions, args: Arguments): void {
  const selects = excludeMatching(path.replace(/^(?:\.?\/|\.$)+/, ""), args.has("-nw -ws") ? [] : args.values("-x"));
  const tree = args.has("-r -R") ? { selects, followsLinks: !args.has("-y"), exclusionHint: "-x '*%'" } : undefined;
  // With -R the operands are patterns, which are looked for beneath the working folder.
  const root = args.has("-R") ? "." : path;
  actions.file("read", root, { tree });
  if (args.has("-m")) actions.file("delete", root, { tree });
}

/** unzip also tries the name with a suffix, and expands wildcards itself. */
function unzipArchive(access: "read" | "edit", name: string, actions: ProgramActions): void {
  actions.file(access, name);
  for (const suffix of [".zip", ".ZIP"]) actions.file(access, name + suffix, { ifExists: true });
  if (hasWildcard(name))
    actions.file(access, (name.split(/[*?[]/, 1)[0] ?? "") + UNKNOWN_NAME + (name.split(/[*?\]]/).at(-1) ?? ""));
}

/** Before the archive, `-x` is ignored. After it, only `-x` and `-d` are options, and other such words are members. */
function withOptionsInPlace(words: readonly string[]): readonly string[] {
  const archive = words.findIndex((word, index) => !word.startsWith("-") && !/^-[dPOI]$/.test(words[index - 1] ?? ""));
  const isMember = (word: string, index: number): boolean =>
    archive >= 0 && index > archive && /^-(?!x$|d)/.test(word) && words[index - 1] !== "-d";
  // Two dashes do not end the options, so they must not reach the parser alone.
  return words
    .map((word, index) => (isMember(word, index) ? `./${word}` : word.replace(/^--$/, "--q")))
    .filter((word, index) => word !== "-x" || index > archive);
}

function recordUnzip(args: Arguments, actions: ProgramActions): void {
  const onlyShows = args.has("-l -p -c -t -z -Z") || (args.has("-v") && args.hasOnly("-v -q -x"));
  // A further dash undoes the option that follows it.
  if (!args.operands.length || (onlyShows && !args.words.some((word) => /^-(?!d)\w*-/.test(word)))) return;
  const members = args.operands.slice(1).map((name) => (args.has("-j") ? name.slice(name.lastIndexOf("/") + 1) : name));
  recordExtraction(args.value("-d") ?? ".", members, actions);
  if (args.has("-:")) actions.file("write", UNKNOWN_TEXT);
}

/** 7-Zip takes folders whole, and expands wildcards itself. */
function sevenZipMember(word: string, actions: ProgramActions, args: Arguments): void {
  if (word.startsWith("@")) {
    readsFileList(word.slice(1), actions);
    return;
  }
  const path = hasWildcard(word) ? folderOf(word.split(/[*?]/, 1)[0] ?? "") : word;
  actions.file("read", path, { tree: {} });
  if (args.values("-s").includes("del")) actions.file("delete", path, { tree: {} });
}

function record7zIncludes(args: Arguments, actions: ProgramActions): void {
  for (const value of args.values("-i")) sevenZipMember(value.replace(/^[^!@]*!?/, ""), actions, args);
  const named = args.operands.length > 1 || args.has("-i") || args.values("-s").some((value) => value.startsWith("i"));
  if (!named) actions.file("read", ".", { tree: {}, implied: true });
}

function record7zExtraction(args: Arguments, actions: ProgramActions): void {
  const switches = args.values("-s");
  if (!switches.includes("o"))
    recordExtraction(args.value("-o")?.replace(/\*.*/s, "") || ".", args.operands.slice(1), actions);
  if (switches.some((value) => value.startsWith("pf"))) actions.file("write", UNKNOWN_TEXT);
}

export const zip: Program[] = [
  {
    names: "zip",
    flags: `-NUM -r|--recurse-paths -R|--recurse-patterns -m|--move -y|--symlinks -d|--delete -U|--copy-entries -u|--update
      -f|--freshen -FS|--filesync -F|--fix -FF|--fixfix -j|--junk-paths -q|--quiet -v|--verbose -e|--encrypt -g|--grow -D
      -X -T|--test -@|--names-stdin -sf|--show-files -nw|--no-wild -ws|--wild-stop-dirs -l -ll -o -A -J -c -z -k -la -li
      -db -dc -dd -dg -du -dv -sp -sv -sb -MM -fz -h|--help`,
    values: `-x|--exclude -i|--include -P|--password -n|--suffixes -t|--from-date -tt|--before-date -s|--split-size
      -Z|--compression-method -ds|--dot-size`,
    options: { "-O|--output-file|--out -b|--temp-path -lf|--logfile-path": "write", "-TT|--unzip-command": "shell" },
    rewrite: (words) => repeatListOption(words, /^(?:-[xi]|--(?:ex|in)clude)$/),
    first: [zipArchive],
    rest: zipMember,
    variants: [
      { when: "-d -U", rest: "text" },
      { when: "-@", also: (args, actions) => zipMember(UNKNOWN_TEXT, actions, args) },
      { when: (args) => args.has("-m") && args.has("-r -R"), danger: "recursive-delete" },
    ],
    examples: {
      "zip -qr9 out src a.txt": "write out.zip, read* src, read a.txt",
      "zip -r out.zip . -x '*.env' /etc -q a.txt": "write out.zip, read* ., read a.txt",
      "zip -m out.zip a.txt": "write out.zip, read a.txt, delete a.txt",
      "zip -d out.zip /etc/x": "write out.zip",
      "zip -@ out.zip": "write out.zip, read …",
      "zip -T -TT make out.zip a.txt": "write out.zip, read a.txt, run make",
    },
  },
  {
    names: "unzip",
    flags: "-l -p -c -t -v -z -Z -f -u -n -o -q -a -b -j -C -D -K -L -M -T -U -V -W -X -: -1 -2 -h",
    values: "-d -x -P -O -I",
    rewrite: (words) => repeatListOption(withOptionsInPlace(words), /^-x$/),
    variables: { UNZIP: optionsInVariable, UNZIPOPT: optionsInVariable },
    first: [(name, actions, args) => unzipArchive(args.has("-T") ? "edit" : "read", name, actions)],
    rest: "text",
    readOnly: true,
    also: recordUnzip,
    examples: {
      "unzip -oq a.zip": "read a.zip, write .",
      "unzip a.zip -x /etc /usr -d ../other": "read a.zip, write ../other",
      "unzip -j a.zip app/.env '*.md' -d src": "read a.zip, write src, write src/.env",
      "unzip a.zip .env -l": "read a.zip, write ., write .env, write -l",
      "unzip -l -- -l a.zip": "read a.zip, write .",
      "unzip -p a.zip .env": "read-only, read a.zip",
      "unzip -Z1 a.zip": "read-only, read a.zip",
    },
  },
  {
    names: "zipinfo",
    flags: "-1 -2 -s -m -l -v -h -M -t -T -z -C -x",
    rewrite: withOptionsInPlace,
    variables: { ZIPINFO: optionsInVariable, ZIPINFOOPT: optionsInVariable },
    first: [(name, actions) => unzipArchive("read", name, actions)],
    rest: "text",
    readOnly: true,
    examples: { "zipinfo -- -1 a.zip": "read a.zip", "zipinfo -1 a.zip '/etc/*'": "read-only, read a.zip" },
  },
  {
    names: "7z 7za 7zr 7zz",
    flags: "-y",
    // Every switch is one word, so its first letter stands for a whole group.
    values: "-a? -b? -i? -m? -o? -p? -r? -s? -t? -u? -v? -x?",
    options: { "-w?": "write" },
    sharesOptions: true,
    subcommands: [
      { names: "a u", first: ["write"], rest: sevenZipMember, also: record7zIncludes },
      { names: "x e", first: ["read"], rest: "text", readOnly: true, also: record7zExtraction },
      { names: "l t", first: ["read"], rest: "text", readOnly: true },
      { names: "d rn", first: ["edit"], rest: "text" },
      { names: "h", rest: sevenZipMember, implied: "." },
    ],
    examples: {
      "7z a -mx=9 -p/secret out.7z src": "write out.7z, read* src",
      "7z a out.7z": "write out.7z, read* .",
      "7z a -sdel out.7z 'src/*.md'": "write out.7z, read* src, delete* src",
      "7z x -y a.7z -o../other": "read a.7z, write ../other",
      "7z e -so a.7z .env": "read-only, read a.7z",
      "7z l -slt a.7z": "read-only, read a.7z",
    },
  },
];
