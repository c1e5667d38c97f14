import { posix } from "node:path";
import type { Skip, TreeEntry } from "../../../effects/effect.ts";
import { isKnown, UNKNOWN_NAME } from "../../../effects/placeholders.ts";
import { anyGlob, escapeGlob } from "../../../text/glob.ts";
import { IgnoreRules } from "../../../text/ignore-rules.ts";
import { expandBraces, widestName } from "../../../text/portable-globs.ts";
import { once } from "../../../util/memoise.ts";
import type { Listing } from "../../actions.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";
import { skipsUnder } from "./ignore-files.ts";

function skipsOf(args: Arguments): Skip[] {
  if (args.has("-u --no-require-git")) return [];
  // A `!` line in the file of `--ignore-file` brings hidden files back.
  const hidden: Skip[] = args.has("-H --ignore-file") ? [] : ["hidden"];
  return args.has("-I --no-ignore-vcs --no-ignore-parent") ? hidden : [...hidden, "unsearched"];
}

/** A regular expression from the agent is never run, so only a glob or a plain word narrows the names. */
function globsOfPattern(args: Arguments): string[] {
  const [pattern = ""] = args.operands;
  if (args.has("-p") || (args.has("-g") && args.has("--regex -F"))) return ["*"];
  if (args.has("-g")) return expandBraces(pattern).map(widestName);
  return [/^[\w-]*$/.test(pattern) ? `*${pattern}*` : "*"];
}

function listingsOf(args: Arguments): Listing[] {
  const [pattern = "", ...named] = args.operands;
  const given = [...named, ...args.values("--search-path")];
  const roots = given.length ? given : ["."];
  const rules = once(() => new IgnoreRules(args.values("-E"), { braces: true }));
  // What a glob with a slash is relative to depends on the roots and on the version.
  const isFromHere = roots.join() === "." && !args.has("-a -p");
  // Fd cuts the text of the first root off each path, which under another root may cut into a name.
  const mayBeCut = (name: string): boolean => roots.length > 1 && name.startsWith(posix.basename(roots[0] ?? ""));
  const isExcluded = ({ name, path, kind }: TreeEntry): boolean =>
    !mayBeCut(name) &&
    (isFromHere ? rules().ignores(path, kind === "folder") : rules().ignoresEnding(path, kind === "folder")) === true;
  const endings = args.values("-e").map((one) => (isKnown(one) ? `*.${escapeGlob(one.replace(/^\.+/, ""))}` : "*"));
  const hasEnding = anyGlob(() => (endings.length ? endings : ["*"]), { ignoreCase: true });
  const hasName = anyGlob(() => globsOfPattern(args), { ignoreCase: true });
  const maxDepth = args.has("--exact-depth") ? Number.NaN : Number(args.value("-d"));
  const tree: Listing["tree"] = {
    selects: (entry) => entry.depth > 0 && hasName(entry.name) && hasEnding(entry.name) && !isExcluded(entry),
    descendsInto: (folder) => !(folder.depth >= maxDepth) && !isExcluded(folder),
    onlyFiles: args.has("-t") && args.values("-t").every((type) => type === "f" || type === "file"),
    unfiltered: /^(?:\.\*?)?$/.test(pattern) && args.hasOnly("-H -I -u -x -X -t -d"),
    ownIgnoreFile: ".fdignore",
    followsLinks: args.has("-L"),
    exclusionHint: "-E %",
  };
  return roots.map((root) => ({ root, tree: { ...tree, skips: skipsUnder(root, skipsOf(args)) } }));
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
  const listings = listingsOf(args);
  for (const { root } of listings) actions.file("list", root, { implied: args.operands.length < 2 });
  if (!args.has("-x -X -l --format")) actions.printNames(listings);
  for (const command of args.values("-x -X")) {
    const words = command.replace(/\{(?:\/\/?|\/?\.)\}/g, UNKNOWN_NAME).split("\0");
    const replaceString = /\{(?:\/\/?|\/?\.)?\}/.test(command) ? "{}" : undefined;
    actions.run(words, { items: listings, replaceString, deleteDanger: "find-exec-delete" });
  }
}

export const fd: Program[] = [
  {
    names: "fd fdfind",
    flags: `-H|--hidden -I|--no-ignore --no-ignore-vcs -u|--unrestricted -s|--case-sensitive -i|--ignore-case -g|--glob
      --regex -F|--fixed-strings -a|--absolute-path -l|--list-details -L|--follow -p|--full-path -0|--print0 --prune -1
      -q|--quiet|--has-results --show-errors --one-file-system --no-ignore-parent --no-require-git -h|--help -V|--version`,
    values: `-d|--max-depth --min-depth --exact-depth -t|--type -e|--extension -S|--size --ignore-contain
      --changed-within|--change-newer-than|--newer|--changed-after --changed-before|--change-older-than|--older
      -o|--owner -c|--color -j|--threads --max-results --and --format --path-separator --search-path -x|--exec
      -X|--exec-batch --batch-size --hyperlink? --strip-cwd-prefix? -E|--exclude`,
    options: { "--ignore-file": "read", "-C|--base-directory": "folder" },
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
