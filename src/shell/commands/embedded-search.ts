/**
 * Claude Code may define `grep` and `find` as functions that run its own copies of ugrep and bfs. For some options they
 * run the system's program after all, so what the copies do is recorded in addition to what that does.
 */

import type { TreeFilter } from "../../effects/effect.ts";
import { isKnown } from "../../effects/placeholders.ts";
import type { Arguments } from "../../programs/arguments.ts";
import { programNamed } from "../../programs/index.ts";
import { invocationOf } from "../../programs/invocation.ts";
import { Glob } from "../../text/glob.ts";
import type { Command, Cursor } from "../cursor.ts";
import { FileRecorder } from "../files/file-recorder.ts";
import type { Shell } from "../state/shell.ts";

/** The options that take the same values in ugrep, and make it open no other files than `recordUgrep` says. */
const GREP_OPTIONS = `-E -F -G -P -i -w -x -z -s -v -V --help -b -n --line-buffered -H -h -o -q -a -I -r -R -L -l -c -T -Z -U
  --no-group-separator -NUM -e -f -m --binary-files -d -D -A -B -C --color --include --exclude --exclude-dir`;

/** The words that stand alone in bfs as they do in `find`. Any other is taken for one more folder to search. */
const FIND_VALUES =
  /^-(?:i?(?:l?name|path|wholename|regex)|x?type|m(?:ax|in)depth|depth|[acmB](?:time|min|newer)|newer\w{0,2}|size|perm|[ug]id|user|group|links|inum|samefile|fstype|used|regextype|printf|fprint0?|fls)$/;
const FIND_FLAGS =
  /^(?:[()!,]|-(?:not|a|and|o|or|true|false|print0?|ls|delete|prune|quit|xdev|mount|follow|empty|executable|readable|writable|nouser|nogroup|daystart|noleaf|[LHP]|-?help|-?version))$/;

export function recordEmbeddedSearch(cursor: Cursor, shell: Shell, command: Command): void {
  const [name, ...words] = command.words;
  if (name === "grep") recordUgrep(cursor, shell, command, invocationOf(programNamed(name), words).args);
  else if (name === "find" && !isPlainFind(words))
    cursor.recordDifference(command.cause, "Claude Code runs bfs for find, which reads these arguments differently");
}

/** Ugrep reads the files directly in a folder without `-r`. `-3` is a depth, and makes it search `.` by default. */
function recordUgrep(cursor: Cursor, shell: Shell, { cause }: Command, args: Arguments): void {
  if (!args.hasOnly(GREP_OPTIONS))
    cursor.recordDifference(cause, "Claude Code runs ugrep for grep, which reads one of these options differently");
  const globs = args.values("--include --exclude --exclude-dir");
  const isDeep = args.has("-r -R -NUM") || args.values("-d").some((action) => !/^(?:skip|read)$/.test(action));
  // With plain globs, ugrep reads no more than `grep -r` does. The function turns folders off for a plain `-l`.
  if (args.has("-r -R") && globs.every(isPlainGlob)) return;
  if (args.has("-l -L") && args.hasOnly("-l -L -i -n -E -F -w -s -v")) return;
  const tree: TreeFilter = {
    ...filtersOf(args, isDeep),
    followsLinks: args.has("-R"),
    exclusionHint: "--exclude=%",
  };
  const operands = args.operands.slice(args.has("-e -f") ? 0 : 1);
  const files = new FileRecorder(cursor, shell, cause, { filterId: () => cursor.analysis.idOf(`ugrep ${args.words}`) });
  for (const path of operands.length || !isDeep ? operands : ["."])
    if (!isKnown(path) || cursor.paths.locate(path, shell.cwd).found !== "file")
      files.record({ access: "read", path, tree, implied: !operands.length });
}

const isPlainGlob = (glob: string): boolean => /^[\w.*?@+-]+$/.test(glob);

/** An exclusion always wins, unless another one such as `!x` takes it back. Only plain globs are relied on. */
function filtersOf(args: Arguments, isDeep: boolean): TreeFilter {
  const matcher = (option: string, otherwise: boolean): ((name: string) => boolean) => {
    const globs = args.values(option);
    if (!globs.length || !args.values("--include --exclude --exclude-dir").every(isPlainGlob)) return () => otherwise;
    const compiled = globs.map((glob) => new Glob(glob));
    return (name) => compiled.some((glob) => glob.matches(name));
  };
  const [included, excluded, skipped] = [
    matcher("--include", true),
    matcher("--exclude", false),
    matcher("--exclude-dir", false),
  ];
  return {
    selects: ({ kind, name }) => kind !== "folder" && included(name) && !excluded(name),
    descendsInto: ({ name, depth }) => depth === 0 || (isDeep && !skipped(name)),
  };
}

/** Bfs takes folders anywhere among the arguments, and has actions of its own, such as `-rm`. */
function isPlainFind(words: readonly string[]): boolean {
  let index = words.findIndex((word) => /^(?:-(?![LHP]$)|[(!]$)/.test(word));
  for (; index >= 0 && index < words.length; index++) {
    const word = words[index] ?? "";
    if (/^-(?:exec|ok)(?:dir)?$/.test(word)) index = endOfCommand(words, index);
    else if (FIND_VALUES.test(word)) index += Number(word !== "-depth" || /^[-+]?\d+$/.test(words[index + 1] ?? ""));
    else if (!FIND_FLAGS.test(word)) return false;
  }
  return true;
}

function endOfCommand(words: readonly string[], start: number): number {
  let end = start;
  while (end < words.length && words[end] !== ";" && !(words[end] === "+" && words[end - 1] === "{}")) end++;
  return end;
}
