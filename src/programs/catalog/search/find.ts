import { startsUnknown, UNKNOWN_WORDS } from "../../../effects/placeholders.ts";
import type { Listing } from "../../actions.ts";
import { type Primary, treeFor } from "../../languages/find.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";

const MAX_PARSE_STEPS = 400_000;
const EXEC_ACTION = /^-(?:exec|ok)(?:dir)?$/;
const WITHOUT_VALUE = new Set(
  `( ) ! , -not -a -and -o -or -true -false -print -print0 -ls -delete -prune -quit -depth -d -xdev -mount -follow -noleaf
  -daystart -empty -executable -readable -writable -nouser -nogroup -ignore_readdir_race -noignore_readdir_race -warn
  -nowarn -acl -sparse -xattr -help --help -version --version`.split(/\s+/),
);
const WITH_VALUE =
  /^-(?:i?(?:l?name|path|wholename|regex)|x?type|m(?:ax|in)depth|[acmB](?:time|min|newer)|newer\w{0,2}|size|perm|[ug]id|user|group|links|inum|samefile|fstype|used|regextype|printf|fprint0?|fls|files0-from|context|flags|xattrname|bsd-depth)$/;

function valueCount(name: string, words: readonly string[], start: number): number {
  if (!EXEC_ACTION.test(name)) return name === "-fprintf" ? 2 : Number(WITH_VALUE.test(name));
  let end = start;
  while (end < words.length && words[end] !== ";" && !(words[end] === "+" && words[end - 1] === "{}")) end++;
  return end - start;
}

function primariesIn(words: readonly string[]): Primary[] {
  const primaries: Primary[] = [];
  for (let index = 0; index < words.length; ) {
    const word = words[index++] ?? "";
    // With a number, BSD's `-depth` is a test.
    const name = word === "-depth" && /^[-+]?\d+$/.test(words[index] ?? "") ? "-bsd-depth" : word;
    const args = words.slice(index, index + valueCount(name, words, index));
    primaries.push({ name, args });
    index += args.length + Number(EXEC_ACTION.test(name));
  }
  return primaries;
}

/** Drops the leading options. GNU's `-D` takes a value, and BSD's `-f` a root. */
function withoutOptions(operands: readonly string[]): string[] {
  const roots: string[] = [];
  let index = 0;
  for (; /^-(?:[HLPEXdsx]+f?|[Df]|O\d|-)$/.test(operands[index] ?? ""); index++) {
    if (operands[index] === "-D") index++;
    else if (operands[index]?.endsWith("f")) roots.push((operands[++index] ?? "").replace(/^[-(!]/, "./$&"));
  }
  return [...roots, ...operands.slice(index)];
}

function recordFind({ operands }: Arguments, actions: ProgramActions): void {
  const words = withoutOptions(operands);
  const end = words.findIndex((word) => /^(?:-|[(!]$)/.test(word));
  const written = end < 0 ? words : words.slice(0, end);
  const primaries = primariesIn(words.slice(written.length));
  const fromFile = primaries.some(({ name }) => name === "-files0-from");
  const roots = written.length ? written : [fromFile ? UNKNOWN_WORDS : "."];
  const follows = operands.some((word) => word === "-follow" || /^-[HPEXdsx]*L[HLPEXdsx]*f?$/.test(word));
  // The expression is parsed again for each action and each root, so very many roots are treated as unknown.
  const listed = roots.length > 1 && roots.length * primaries.length ** 2 > MAX_PARSE_STEPS ? [UNKNOWN_WORDS] : roots;
  const listings = (action?: Primary): Listing[] =>
    listed.map((root) => ({ root, tree: treeFor(primaries, action, root, follows) }));

  for (const root of roots) actions.file("list", root, { implied: !written.length });
  for (const primary of primaries) recordPrimary(primary, actions, listings);
  if (operands.some((word) => word.includes(UNKNOWN_WORDS)))
    actions.unknown("find is given unknown words, which may be an action");
  const outputs = primaries.filter(
    ({ name }) => /^-(?:print[0f]?|ls|delete|f(?:print[0f]?|ls))$/.test(name) || EXEC_ACTION.test(name),
  );
  if (outputs.every(({ name }) => /^-print0?$/.test(name)))
    actions.printNames(outputs.length ? outputs.flatMap(listings) : listings());
}

function recordPrimary(primary: Primary, actions: ProgramActions, listings: (action: Primary) => Listing[]): void {
  const { name, args } = primary;
  if (EXEC_ACTION.test(name)) {
    actions.run(args, {
      items: listings(primary),
      replaceString: "{}",
      inItemFolder: name.endsWith("dir"),
      deleteDanger: "find-exec-delete",
    });
  } else if (name === "-delete") {
    actions.danger("find-delete");
    for (const { root, tree } of listings(primary)) actions.file("delete", root, { listing: tree });
  } else if (/^-f(?:print[0f]?|ls)$/.test(name)) actions.file("write", args[0] ?? "");
  else if (name === "-files0-from") actions.file("read", args[0] ?? "");
  else if (startsUnknown(name)) actions.unknown("find is given unknown words, which may be an action");
  else if (!WITHOUT_VALUE.has(name) && !WITH_VALUE.test(name)) actions.markOtherEffects();
}

export const find: Program[] = [
  {
    names: "find gfind bfs",
    rewrite: (words) => ["--", ...words],
    rest: "text",
    readOnly: true,
    also: recordFind,
    possibleClasses: ["find-delete", "find-exec-delete"],
    examples: {
      "find . -name '*.ts' -o -path '/etc/*'": "read-only, list .",
      "find -L src ../other -type f": "read-only, list src, list ../other",
      "find -D stat ../other": "read-only, list ../other",
      "find -f ../other src -depth 1": "read-only, list ../other, list src",
      "find src -name '*.o' -delete": "!find-delete, list src, delete src/…",
      "find src -exec cat {} + -fprint out": "edits, list src, write out, run cat src/…, read src/…",
      "find src -execdir cat {} \\;": "read-only, list src, run cat src/…, read src/…",
      "find src -exec rm {} \\;": "read-only, !find-exec-delete, list src, run rm src/…, delete src/…",
    },
  },
];
