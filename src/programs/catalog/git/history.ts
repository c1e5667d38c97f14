import { UNKNOWN_NAME } from "../../../effects/placeholders.ts";
import { firstOperandIs, subcommands } from "../../helpers/entries.ts";
import type { Arguments, Program, ProgramActions } from "../../spec.ts";
import { type Comparison, ofAnyVersion, ofCommits, ofDiff, showsOtherCommits } from "./comparisons.ts";
import { comparedFiles, NAMES_ONLY, type PathspecUse, recordPathspecs, trackedFiles } from "./pathspecs.ts";
import { readsObject, recordRevisionsAndPaths, seemsRevision } from "./revisions.ts";

const DIFF_FLAGS = `-p|-u|--patch -s|--no-patch --raw --patch-with-raw --patch-with-stat --indent-heuristic
  --no-indent-heuristic --minimal --patience --histogram --compact-summary --numstat --shortstat --cumulative --summary
  -z --name-only --name-status --no-color --no-color-moved --no-color-moved-ws --no-renames --rename-empty
  --no-rename-empty --check --full-index --binary --find-copies-harder -D|--irreversible-delete --pickaxe-all
  --pickaxe-regex -R --no-relative -a|--text --ignore-cr-at-eol --ignore-space-at-eol -b|--ignore-space-change
  -w|--ignore-all-space --ignore-blank-lines -W|--function-context --exit-code -q|--quiet --ext-diff --no-ext-diff
  --textconv --no-textconv --no-prefix --default-prefix --ita-invisible-in-index --ita-visible-in-index -c --cc --dd -m
  -r -t --combined-all-paths --no-diff-merges --remerge-diff --no-abbrev --end-of-options`;

const DIFF_VALUES = `-U|--unified? --output-indicator-new --output-indicator-old --output-indicator-context --anchored
  --diff-algorithm --stat? --stat-width --stat-name-width --stat-graph-width --stat-count -X|--dirstat?
  --dirstat-by-file? --submodule? --color? --color-moved? --color-moved-ws --word-diff? --word-diff-regex --color-words?
  --ws-error-highlight --abbrev? -B|--break-rewrites? -M|--find-renames? -C|--find-copies? -l --diff-filter -S -G
  --find-object --skip-to --rotate-to --relative? -I|--ignore-matching-lines --inter-hunk-context --ignore-submodules?
  --src-prefix --dst-prefix --line-prefix --diff-merges`;

const WALK_FLAGS = `-NUM --all --all-match --invert-grep -i|--regexp-ignore-case --basic-regexp -E|--extended-regexp
  -F|--fixed-strings -P|--perl-regexp --remove-empty --merges --no-merges --no-min-parents --no-max-parents
  --first-parent --exclude-first-parent-only --not --reflog --alternate-refs --single-worktree --ignore-missing
  --bisect --stdin --cherry-mark --cherry-pick --cherry --left-only --right-only --left-right -g|--walk-reflogs
  --merge --boundary --simplify-by-decoration --show-pulls --full-history --dense --sparse --simplify-merges
  --date-order --author-date-order --topo-order --reverse --do-walk --abbrev-commit --no-abbrev-commit --oneline
  --no-expand-tabs --no-notes --show-signature --no-show-signature --relative-date --parents --children --graph
  --no-graph --follow --no-decorate --clear-decorations --source --mailmap|--use-mailmap
  --no-mailmap|--no-use-mailmap --full-diff --log-size --root --count --objects --no-commit-id`;

const WALK_VALUES = `-n|--max-count --skip --since|--after --since-as-filter --until|--before --max-age --min-age
  --author --committer --grep --grep-reflog --min-parents? --max-parents? --branches? --tags? --remotes? --glob
  --exclude --exclude-hidden --ancestry-path? --no-walk? --pretty|--format? --encoding --expand-tabs? --notes?
  --show-notes? --date --show-linear-break? --decorate? --decorate-refs --decorate-refs-exclude`;

const DIFF_FILES = { "--output": "write", "-O": "read" } as const;

/** `-L 1,9:file` and `-L :function:file`. Both the range and the name may hold a colon. */
function lineRange(range: string, actions: ProgramActions): void {
  const parts = range.split(":");
  actions.file("read", parts.at(-1) ?? "");
  if (parts.length > 2) actions.guess(parts.slice(-2).join(":"), "read");
}

const asksForPatch = (args: Arguments): boolean =>
  args.has("-p -U -c --cc --dd --binary --check --patch-with-raw --patch-with-stat --remerge-diff --diff-merges");

const asksForSummary = (args: Arguments): boolean =>
  args.has("-s -q --raw --stat --numstat --shortstat --compact-summary --summary --dirstat --name-only --name-status");

/** For a command that prints a patch unless it is asked for a summary. */
export const useOfDiff = (args: Arguments, comparison: Comparison): PathspecUse =>
  asksForPatch(args) || !asksForSummary(args) ? comparedFiles(comparison) : NAMES_ONLY;

/** With `--full-diff`, the pathspecs only choose the commits, and all of their files are shown. */
function recordFullDiff(args: Arguments, actions: ProgramActions, { access }: PathspecUse): void {
  if (access === "read" && args.has("--full-diff")) recordPathspecs(actions, comparedFiles(ofAnyVersion), []);
}

function recordShow(args: Arguments, actions: ProgramActions): void {
  const use = useOfDiff(args, ofCommits("show", args));
  recordRevisionsAndPaths(args, actions, { ...use, showsObjects: !showsOtherCommits(args) });
  recordFullDiff(args, actions, use);
}

/** For a command that prints a patch only if it is asked to. */
const recordsPatches =
  (comparisonOf: (args: Arguments) => Comparison) =>
  (args: Arguments, actions: ProgramActions): void => {
    const use = asksForPatch(args) ? comparedFiles(comparisonOf(args)) : NAMES_ONLY;
    recordRevisionsAndPaths(args, actions, use);
    recordFullDiff(args, actions, use);
  };

const recordLog = recordsPatches((args) => ofCommits("log", args));

/** Two paths, one of them outside the repository, are compared as if by `--no-index`. */
function recordDiff(args: Arguments, actions: ProgramActions): void {
  const { operands, beforeDashes } = args;
  const pair = operands.length === 2 && !beforeDashes && !operands.some(seemsRevision);
  const outside = pair && operands.some((word) => /^(?:\/|\.\.(?:\/|$))/.test(word));
  const use = useOfDiff(args, ofDiff(args));
  if (outside || args.has("--no-index")) for (const path of operands) actions.file("read", path, { tree: {} });
  // From a subfolder, `..` may still lead into the repository.
  if (!args.has("--no-index"))
    recordRevisionsAndPaths(args, actions, outside ? { ...use, defaultsTo: undefined } : use);
  if (outside || !args.has("--name-only") || !args.hasOnly("--name-only --cached --diff-filter -z --relative")) return;
  // An older commit may hold a file that git no longer tracks.
  const skips = operands.slice(0, beforeDashes).every((word) => word === "HEAD") ? trackedFiles("read").skips : [];
  actions.printNames([{ root: ".", omitsRoot: true, tree: { onlyFiles: true, skips } }]);
}

const DIFF_COMMAND_FLAGS = `${DIFF_FLAGS} --cached|--staged --merge-base --no-index -0 -1|--base -2|--ours -3|--theirs`;

/** The options and operands of `git log`. */
export const LOG = {
  flags: `${DIFF_FLAGS} ${WALK_FLAGS}`,
  values: `${DIFF_VALUES} ${WALK_VALUES}`,
  options: { ...DIFF_FILES, "-L": lineRange },
  rest: "text",
  also: recordsPatches(() => ofAnyVersion),
  readOnly: true,
} satisfies Omit<Program, "names">;

export const history: Program[] = [
  {
    names: "log",
    ...LOG,
    also: recordLog,
    examples: {
      "git log --oneline -5 --grep ../other/a.txt -S a.txt origin/main..HEAD": "read-only",
      "git log -n3 --format='%h /%s' --follow -- a.txt": "read-only, list a.txt",
      "git log -p": "read-only, read ./…",
      "git log -p -- src": "read-only, read* src",
      "git log -L 1,5:a.txt": "read-only, read a.txt",
    },
  },
  { names: "whatchanged", ...LOG, also: recordLog },
  {
    names: "show",
    ...LOG,
    also: recordShow,
    examples: {
      "git show --stat HEAD~2": "read-only",
      "git show HEAD:src/b.txt :2:a.txt": "read-only, read src/b.txt, read a.txt",
      "git show 'main@{1 day ago 10:00}:gone.txt'": "read-only, read gone.txt",
      "git show --all HEAD:a.txt": "read-only, read a.txt, read ./…",
      "git show ':/fix the build'": "read-only, read ./…",
    },
  },
  {
    names: "diff",
    ...LOG,
    flags: DIFF_COMMAND_FLAGS,
    values: DIFF_VALUES,
    options: DIFF_FILES,
    also: recordDiff,
    variants: [
      { when: (args) => args.has("--name-only") && !args.has("--no-index"), prints: () => `${UNKNOWN_NAME}\n` },
    ],
    examples: {
      "git diff --name-only | xargs wc -l": "read-only, via xargs wc -l, run wc -l …, read ./…",
      "git diff --cached -U5 main...HEAD": "read-only, read ./…",
      "git diff HEAD~1 a.txt": "read-only, guess a.txt, read ./…",
      "git diff a.txt -- b.txt ':!src'": "read-only, read b.txt",
      "git diff -- 'src/*.txt'": "read-only, read src/…",
      "git diff --stat -- src": "read-only, list src",
      "git diff --no-index src ../other": "read-only, read* src, read* ../other",
      "git diff --output=x": "edits, write x, read ./…",
      "git diff $(git merge-base main HEAD)": "read-only, read ./…, run git merge-base main HEAD",
    },
  },
  {
    names: "difftool",
    flags: "-g|--gui -d|--dir-diff -y|--no-prompt --prompt --cached|--staged --no-index --trust-exit-code --tool-help",
    values: "-t|--tool",
    options: { "-x|--extcmd": "shell" },
    rest: "text",
    also: recordDiff,
    variants: [{ when: "-x -t", task: "exact" }],
    examples: { "git difftool -y -x 'make compare' -- a.txt": "read a.txt, run make compare" },
  },
  { names: "diff-tree", ...LOG },
  ...subcommands("diff-index diff-files", { ...LOG, flags: `${LOG.flags} --cached`, also: recordsPatches(ofDiff) }),
  {
    names: "range-diff",
    ...LOG,
    flags: `${DIFF_FLAGS} --no-dual-color --left-only --right-only --no-notes`,
    values: `${DIFF_VALUES} --creation-factor --max-memory --notes?`,
    also: (args, actions) => recordRevisionsAndPaths(args, actions, useOfDiff(args, ofAnyVersion)),
  },
  {
    names: "rev-list",
    ...LOG,
    flags: `${LOG.flags} --timestamp --header --no-commit-header --objects-edge --no-object-names --use-bitmap-index`,
    values: `${LOG.values} --disk-usage? --filter? --missing?`,
    variants: [
      { when: (args) => args.hasOnly("--count -NUM -n --reverse --no-merges --first-parent --all"), prints: "number" },
    ],
    examples: {
      'git show "HEAD~$(git rev-list --count main..)"': "read-only, read ./…, run git rev-list --count main..",
    },
  },
  {
    names: "shortlog",
    ...LOG,
    flags: `${WALK_FLAGS} -n|--numbered -s|--summary -e|--email -c|--committer`,
    values: `${WALK_VALUES.replace(/-n\||--committer /g, "")} -w? --group`,
    also: (args, actions) => recordRevisionsAndPaths(args, actions, NAMES_ONLY),
    examples: { "git shortlog -sn --since=1.week -- src": "read-only, list src" },
  },
  {
    names: "reflog",
    ...LOG,
    variants: [
      { when: firstOperandIs(/^(?:expire|delete|drop|write)$/), readOnly: false, task: 1 },
      { when: firstOperandIs(/^(?:expire|delete|drop)$/), danger: "git-history-loss" },
    ],
    examples: { "git reflog show -5 main": "read-only", "git reflog expire --expire=now --all": "!git-history-loss" },
  },
  {
    names: "blame annotate",
    flags: `--incremental -b --root --show-stats --progress --no-progress --score-debug -f|--show-name
      -n|--show-number -p|--porcelain --line-porcelain -c -t -l -s -e|--show-email -w --color-lines --color-by-age
      --minimal --first-parent --reverse`,
    values: "-L -C? -M? --abbrev? --date --since --encoding --diff-algorithm --ignore-rev",
    options: { "-S --ignore-revs-file --contents": "read" },
    rest: "text",
    also: ({ operands, beforeDashes }, actions) => {
      // The file may stand before or after the revision.
      const paths = operands.slice(beforeDashes).filter((word) => operands.length === 1 || !seemsRevision(word));
      for (const path of paths) actions.file("read", path, { guessed: paths.length > 1 });
    },
    readOnly: true,
    examples: {
      "git blame -L /start/,+5 HEAD~1 a.txt": "read-only, read a.txt",
      "git blame --contents ../other/a.txt topic -- a.txt": "read-only, read ../other/a.txt, read a.txt",
    },
  },
  {
    names: "cat-file",
    flags: `-e -p -t -s -z -Z --allow-unknown-type --mailmap|--use-mailmap --batch-all-objects --buffer
      --follow-symlinks --unordered --textconv --filters`,
    values: "--batch? --batch-check? --batch-command? --path --filter",
    rest: readsObject,
    readOnly: true,
    examples: { "git cat-file blob HEAD:a.txt": "read-only, read a.txt" },
  },
  {
    names: "format-patch",
    flags: `-NUM -n|--numbered -N|--no-numbered -s|--signoff --stdout --cover-letter --numbered-files -k|--keep-subject
      --binary --no-binary --zero-commit --ignore-if-in-upstream -p|--no-stat -q|--quiet --root --no-signature`,
    values: `--suffix --start-number -v|--reroll-count --filename-max-length --rfc? --cover-from-description --to --cc
      --subject-prefix --add-header --from? --in-reply-to --attach? --inline? --thread? --signature --base --interdiff
      --range-diff --commit-list-format --creation-factor -U|--unified? -M|--find-renames? -C|--find-copies? --stat?`,
    options: { ...DIFF_FILES, "-o|--output-directory": "output-folder", "--signature-file --description-file": "read" },
    rest: "text",
    also: (args, actions) => recordRevisionsAndPaths(args, actions, comparedFiles(ofAnyVersion)),
    variants: [{ when: "--stdout", readOnly: true }],
    examples: {
      "git format-patch -1 --stdout": "read-only, read ./…",
      "git format-patch -o ../other main": "write ../other, read ./…",
    },
  },
];
