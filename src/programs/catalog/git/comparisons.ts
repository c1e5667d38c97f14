import type { LineFacts, TreeFilter } from "../../../effects/effect.ts";
import type { Arguments } from "../../spec.ts";
import { movesHead, stagesUneditedFiles, taskOf } from "./same-line.ts";

/** Says where git finds the files that a command shows or changes. Nothing means that it may be any of them. */
export type Comparison = (revisions: readonly string[], line: LineFacts) => TreeFilter["history"];

const NAMES = ["--name-only", "-z", "--no-renames"];
const STAGED = ["diff", "--cached", ...NAMES];
const COMMITS = [...NAMES, "--format=", "--root"];

/** Every file that git holds or has ever held. */
export const ANY_VERSION = { queries: [["log", "--all", "--reflog", "--cc", ...COMMITS]], withWorkTree: true };

/** These words become arguments of a real git, so none may be an option. */
const isPlainRevision = (word: string): boolean => /^[\w@^.][\w@./~^!{}-]{0,200}$/.test(word);
const isRange = (word: string): boolean => /\.\.|\^[!@-]/.test(word);

/** With these, a diff also shows unchanged files, other paths or the files of a submodule. */
const showsMore = (args: Arguments): boolean => args.has("--find-copies-harder --submodule") || args.count("-C") > 1;

/** What git says now does not hold if the line resets, merges or switches. A commit only adds what is staged. */
function whileStill(comparison: Comparison): Comparison {
  return (revisions, line) => {
    const tasks = line.runs.flatMap((run) => taskOf(run) ?? []);
    const isStill = tasks.every((task) => /^(?:add|mv|clean|commit|push|fetch|tag)$/.test(task));
    const history = isStill && revisions.every(isPlainRevision) ? comparison(revisions, line) : undefined;
    if (!history?.queries.length || !tasks.includes("commit")) return history;
    return { ...history, queries: [...history.queries, STAGED] };
  };
}

export const ofDiff = (args: Arguments): Comparison =>
  whileStill((revisions) => {
    if (showsMore(args)) return undefined;
    const compared = [...(args.has("--merge-base") ? ["--merge-base"] : []), ...revisions, "--"];
    if (revisions.length > 1 || revisions.some(isRange))
      return { queries: [["diff", ...NAMES, ...compared]], withWorkTree: false };
    const staged = args.has("--cached");
    return { queries: staged || revisions.length ? [[...STAGED, ...compared]] : [], withWorkTree: !staged };
  });

/** What `git status -v` and `git commit -v` print. Given twice, the option adds the changes that are not staged. */
export const ofStatus = (args: Arguments): Comparison =>
  whileStill(() => ({ queries: [STAGED], withWorkTree: args.count("-v") > 1 }));

const OTHER_COMMITS = `--all --branches --tags --remotes --glob --reflog -g --alternate-refs --bisect --stdin --not --merge
  --boundary -m --dd --first-parent --diff-merges --remerge-diff`;
export const showsOtherCommits = (args: Arguments): boolean => args.has(OTHER_COMMITS);

const ONLY_DISPLAY = "-NUM -n -p -U -w --stat --oneline --pretty --date --decorate --color --no-color --reverse";

/** The number of commits holds only if nothing else picks among them. */
function countOf(args: Arguments, revisions: readonly string[]): string[] {
  const last = args.options.findLast(({ spec }) => spec?.names.some((name) => name === "-n" || name === "-NUM"));
  const count = last?.values[0] ?? args.words[last?.from ?? -1]?.slice(1) ?? "";
  const holds = /^\d+$/.test(count) && args.hasOnly(ONLY_DISPLAY) && args.operands.length === revisions.length;
  return holds ? [`--max-count=${count}`] : [];
}

/** For `git log` and `git show`. With a number, `show` walks the history as `log` does. */
export const ofCommits = (command: "log" | "show", args: Arguments): Comparison =>
  whileStill((revisions) => {
    if (showsMore(args) || showsOtherCommits(args)) return undefined;
    const walker = args.has("-NUM -n --do-walk") ? "log" : command;
    return {
      queries: [[walker, ...COMMITS, "--cc", ...countOf(args, revisions), ...revisions, "--"]],
      withWorkTree: false,
    };
  });

/** The files of some commits. The work tree always counts, because only it leads to the files of a submodule. */
export const ofContents =
  (commits: readonly string[]): Comparison =>
  (_, line) =>
    commits.every(isPlainRevision) && !(commits.length && movesHead(line))
      ? { queries: commits.map((commit) => ["ls-tree", "-r", "--name-only", "-z", commit]), withWorkTree: true }
      : undefined;

/** A sparse index does not list the files outside the checkout, so they are taken from the last commit. */
export const ofSearch =
  (args: Arguments): Comparison =>
  (revisions, line) =>
    ofContents(args.has("--cached") ? ["HEAD", ...revisions] : revisions)(revisions, line);

export const ofUncommitted: Comparison = (_, line) =>
  stagesUneditedFiles(line) ? undefined : { queries: [STAGED], withWorkTree: true };

/** Given paths, `git commit` also takes the files that have been taken out of the index since the last commit. */
export const ofNamedPaths: Comparison = () => ({ queries: [[...STAGED, "--diff-filter=D"]], withWorkTree: true });

/** A stash is a commit of the work tree, whose other parents hold the index and the untracked files. */
export function ofStash([name = "0"]: readonly string[]): Comparison {
  const stash = /^\d+$/.test(name) ? `stash@{${name}}` : name;
  const query = [
    "show",
    ...COMMITS,
    "-m",
    "--first-parent",
    "--ignore-missing",
    stash,
    `${stash}^2`,
    `${stash}^3`,
    "--",
  ];
  return () => (isPlainRevision(stash) ? { queries: [query], withWorkTree: false } : undefined);
}

export const ofAnyVersion: Comparison = () => undefined;
