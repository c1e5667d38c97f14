import type { TreeFilter } from "../../../effects/effect.ts";
import { UNKNOWN_NAME, UNKNOWN_TEXT, UNKNOWN_WORDS } from "../../../effects/placeholders.ts";
import type { Derivation } from "../../actions.ts";
import { namesOf } from "../../arguments.ts";
import { gnuBackup } from "../../helpers/backups.ts";
import { indexedOperands, resolveFrom, splitBundles } from "../../helpers/files.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";
import { excludeMatching, recordExtraction } from "./members.ts";

const isFormat = (word: string): boolean => /^(?:gnu|oldgnu|pax|posix|ustar|v7)$/.test(word);

/** `-H` and `-L` are flags to BSD. They take a value if it is one that GNU would accept. */
function takesValue(letter: string, next: string): boolean {
  if (letter === "H") return isFormat(next);
  return letter === "L" ? /^\d+[a-zA-Z]?$/.test(next) : "bCfFgIKNTVX".includes(letter);
}

function withDashes(words: readonly string[]): string[] {
  const split = splitBundles(words, (word, index) => index === 0 && /^[a-zA-Z]+$/.test(word), takesValue);
  return split.map((word, index) => {
    const [, letter = "", attached = ""] = /^-([HL])(\w*)$/.exec(word) ?? [];
    if (!letter || !takesValue(letter, attached || (split[index + 1] ?? ""))) return word;
    return (letter === "H" ? "--format" : "--tape-length") + (attached && `=${attached}`);
  });
}

interface Member {
  readonly name: string;
  readonly folder: string;
}

/** Each `-C` applies to the members after it, and starts from the one before. */
function membersOf(args: Arguments): { members: Member[]; folder: string } {
  const steps = indexedOperands(args).map(([at, value]) => ({ at, option: "", value }));
  for (const option of args.options)
    steps.push({ at: option.from, option: namesOf(option)[0] ?? "", value: option.values[0] ?? "" });
  const members: Member[] = [];
  let folder = ".";
  for (const { option, value } of steps.sort((a, b) => a.at - b.at)) {
    if (option === "-C") folder = resolveFrom(folder, value);
    else if (option === "" || option === "--add-file") members.push({ name: value, folder });
    else if (option === "-T" || value.includes(UNKNOWN_WORDS)) members.push({ name: UNKNOWN_TEXT, folder });
  }
  return { members, folder };
}

/** Makes an exclusion match at any depth. In BSD tar, a leading star does not match the `./` before a name. */
const atAnyDepth = (pattern: string): string[] =>
  pattern.startsWith("*/") ? [`*[!.]${pattern.slice(1)}`] : [pattern, `*/${pattern}`];

/** An `--exclude` only counts if it comes before the members. */
function exclusionsOf(args: Arguments): string[] {
  if (args.has("--anchored --no-wildcards --no-wildcards-match-slash --add-file")) return [];
  const start = indexedOperands(args)[0]?.[0] ?? args.words.length;
  return args.options
    .filter((option) => option.from < start && namesOf(option).includes("--exclude"))
    .flatMap(({ values }) => values.flatMap(atAnyDepth));
}

const tarBackup = (args: Arguments, actions: ProgramActions): Derivation | undefined =>
  gnuBackup(args, actions, { flags: "--backup", suffixOptions: "--suffix" });

/** To BSD tar, the words after the first member are members too, so `src --exclude .env` packs `.env`. */
function recordLateValues(args: Arguments, actions: ProgramActions): void {
  const start = indexedOperands(args)[0]?.[0] ?? args.words.length;
  for (const option of args.options) {
    const [value] = args.words.slice(option.from + 1, option.to);
    if (option.from > start && value !== undefined && option.name !== "-C")
      actions.file("read", value, { tree: {}, ifExists: true });
  }
}

function recordPacking(args: Arguments, actions: ProgramActions): void {
  recordLateValues(args, actions);
  const exclusions = exclusionsOf(args);
  const followsLinks = args.has("-h -L");
  const { members, folder: last } = membersOf(args);
  // Without members, `-d` compares every file that the archive names.
  for (const { name, folder } of !members.length && args.has("-d") ? [{ name: ".", folder: last }] : members) {
    const selects = excludeMatching(name, exclusions);
    const whole: TreeFilter = {
      selects,
      descendsInto: selects,
      followsLinks,
      exclusionHint: "--exclude=% before the members",
    };
    const tree = args.has("--no-recursion") && !args.has("--recursion") ? undefined : whole;
    actions.file("read", resolveFrom(folder, name), { tree });
    // BSD copies the entries of `@archive`.
    if (name.startsWith("@")) actions.file("read", resolveFrom(folder, name.slice(1)));
    if (args.has("--remove-files")) actions.file("delete", resolveFrom(folder, name), { tree });
  }
}

function recordUnpacking(args: Arguments, actions: ProgramActions): void {
  if (args.has("-O --to-command")) return;
  const { members, folder } = membersOf(args);
  const top = args.value("--one-top-level");
  const renamed = args.has("--strip-components --transform");
  for (const member of members.length ? members : [{ name: undefined, folder }]) {
    const names = member.name === undefined || renamed ? [] : [member.name];
    recordExtraction(top ? resolveFrom(member.folder, top) : member.folder, names, actions);
  }
  // The names of the files that are replaced are unknown, but their backups end in the suffix.
  for (const name of tarBackup(args, actions)?.(resolveFrom(folder, UNKNOWN_NAME)) ?? []) actions.file("write", name);
  if (args.has("-P")) actions.file("write", UNKNOWN_TEXT);
  if (args.has("--recursive-unlink")) actions.danger("recursive-delete");
}

function archiveFile(path: string, actions: ProgramActions, args: Arguments): void {
  if (args.has("-c")) actions.file("write", path, { derives: tarBackup(args, actions) });
  else actions.file(args.has("-x -t -d --test-label") ? "read" : "edit", path);
}

function checkpointAction(action: string, actions: ProgramActions): void {
  if (action.startsWith("exec=")) actions.shell(action.slice(5));
  else if (!/^(?:bell|dot|\.|echo|sleep=|ttyout=|totals|wait=)/.test(action)) actions.unknown("tar may run the action");
}

export const tar: Program = {
  names: "tar gtar gnutar bsdtar",
  flags: `-A|--catenate|--concatenate -c|--create --delete -d|--diff|--compare -r|--append --test-label -t|--list
    -u|--update -x|--extract|--get -G|--incremental --ignore-failed-read -n --seek --no-seek -S|--sparse --exclude-backups
    --exclude-caches --exclude-caches-all --exclude-caches-under --exclude-vcs --exclude-vcs-ignores --null --no-null
    --recursion --no-recursion|--norecurse --unquote --no-unquote --verbatim-files-from --anchored --no-anchored
    --ignore-case --no-ignore-case --wildcards --no-wildcards --wildcards-match-slash --no-wildcards-match-slash
    --keep-directory-symlink --keep-newer-files -k|--keep-old-files --no-overwrite-dir --overwrite --overwrite-dir
    --recursive-unlink --remove-files --skip-old-files -U|--unlink-first|--unlink -W|--verify -O|--to-stdout --clamp-mtime
    -m|--touch --no-same-owner --no-same-permissions --numeric-owner -p|--preserve-permissions|--same-permissions
    --same-owner -s|--preserve-order|--same-order --acls --no-acls --selinux --no-selinux --xattrs --no-xattrs
    --force-local -M|--multi-volume -B|--read-full-records -i|--ignore-zeros --posix -a|--auto-compress
    -j|-y|--bzip2 -J|--xz --lzip --lzma --lzop --lz4 --zstd -z|--gzip|--gunzip|--ungzip -Z|--compress|--uncompress
    --hard-dereference -h|--dereference -H -L --one-file-system -P|--absolute-names|--absolute-paths --full-time
    -l|--check-links -R|--block-number --show-transformed-names --utc -v|--verbose -w|--interactive|--confirmation -o
    -q|--fast-read --no-mac-metadata --disable-copyfile -?|--help --usage --version`,
  values: `-C|--directory|--cd --add-file --exclude --include --exclude-ignore --exclude-ignore-recursive --exclude-tag
    --exclude-tag-all --exclude-tag-under --hole-detection --level --occurrence? --sparse-version --one-top-level?
    --atime-preserve? --group --owner --mode --mtime --sort --xattrs-exclude --xattrs-include --tape-length
    -b|--blocking-factor --record-size --format --pax-option -V|--label --backup? -K|--starting-file --newer-mtime
    -N|--newer|--after-date --suffix --strip-components --transform|--xform --checkpoint? --quote-chars --no-quote-chars
    --quoting-style --totals? --warning --uid --gid --uname --gname --options --passphrase --older --older-mtime`,
  options: {
    "-f|--file": archiveFile,
    "-T|--files-from -X|--exclude-from --group-map --owner-map": "read",
    "--newer-than --newer-mtime-than --older-than --older-mtime-than": "list",
    "-g|--listed-incremental --volno-file": "edit",
    "--index-file": "write",
    "-I|--use-compress-program --to-command -F|--info-script|--new-volume-script": "shell",
    "--rsh-command --rmt-command": "program",
    "--checkpoint-action": checkpointAction,
  },
  variables: { TAPE: archiveFile },
  rewrite: withDashes,
  variants: [
    { when: "-t -x -c -r -u -A -d --delete --test-label", rest: "text" },
    { when: "-t -d -c -x --test-label --help --version", readOnly: true },
    { when: "-x", also: recordUnpacking },
    { when: "-c -r -u -A -d", also: recordPacking },
    { when: "--remove-files", danger: "recursive-delete" },
    // An archive named `host:file` is reached through a remote shell.
    { when: (args) => /^[^/]+:/.test(args.value("-f") ?? "") && !args.has("--force-local"), readOnly: false },
  ],
  examples: {
    "tar czf out.tgz src a.txt": "edits, write out.tgz, read* src, read a.txt",
    "tar cCf ../other out.tar a.txt": "edits, write out.tar, read ../other/a.txt",
    "tar -cf out.tar a.txt -C src b.txt -C .. run.sh": "edits, write out.tar, read a.txt, read src/b.txt, read run.sh",
    "tar --exclude /etc -H ustar -cLf out.tar src": "edits, write out.tar, read* src",
    "tar cf - src": "read-only, read* src",
    "tar -cf out.tar -T a.txt": "edits, write out.tar, read a.txt, read* …",
    "tar -cf out.tar --remove-files src": "!recursive-delete, write out.tar, read* src, delete* src",
    "tar -tzvf a.tgz /etc/passwd": "read-only, read a.tgz",
    "tar -df a.tar -C src": "read-only, read a.tar, read* src",
    "tar xf a.tgz": "read a.tgz, write .",
    "tar -xf a.tgz -C ../other --strip-components 1": "read a.tgz, write ../other",
    "tar -xf a.tgz -C src .env": "read a.tgz, write src, write src/.env",
    "tar -xOf a.tgz package/.env": "read-only, read a.tgz",
    "tar -xPf a.tgz": "read a.tgz, write ., write …",
    "tar -tf a.tgz -I 'make all'": "read a.tgz, run make all",
    "tar -xf a.tgz --to-command=make": "read a.tgz, run make",
    "tar -tf a.tgz --checkpoint=1 --checkpoint-action=exec=make": "read a.tgz, run make",
  },
};
