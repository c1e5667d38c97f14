import { restricts } from "../../policy/rule.ts";
import type { Section } from "../../policy/rule-set.ts";
import { SURFACES } from "../../policy/surfaces/table.ts";
import { programNamed } from "../../programs/index.ts";
import { type Finding, findingOn, isWritten, quoted, type Written } from "./finding.ts";
import { sampleOf, type Trial } from "./trial.ts";

/** Why a pattern matches nothing that it was written for, and what to write. */
type Cause = (rule: Written, context: Context) => readonly [why: string, fix: string] | false;

interface Context {
  readonly section: Section;
  readonly trial: Trial;
}

/** Without what stands in quotes or behind a backslash. */
const bare = ({ pattern }: Written): string => pattern.text.replace(/\\.|"[^"]*"|'[^']*'/g, "_");

/** A final blank was meant to lead on to arguments. */
const withoutBlanks = (text: string): string => (/[^*\s]\s+$/.test(text) ? `${text.trim()} *` : text.trim() || "*");

const OF_ANY: readonly Cause[] = [
  ({ pattern: { text } }) =>
    /^\s|^$|[^\\]\s$/.test(text) && [
      "a blank at its start or end, or no text at all, counts",
      `Write ${JSON.stringify(withoutBlanks(text))}.`,
    ],
  ({ pattern: { text } }) =>
    /^\^.*(?:\.[*+]|\$)/.test(text) && [
      "it is not a regular expression: only * and ? are wildcards",
      "Write it with * and ?.",
    ],
];

const BRACES = ["braces are text here, and not a list", "Write a rule for each item."] as const;

const OF_COMMANDS: readonly Cause[] = [
  (rule, { trial }) =>
    spansCommands(bare(rule)) &&
    !takesCode(rule, trial) && ["each command of a line is judged by itself", "Write a rule for each command."],
  (rule, { section }) =>
    !restricts(rule) &&
    / \| /.test(bare(rule)) &&
    !section.rules.some(
      (other) => restricts(other) && (other.pattern?.text.includes("|") || other.pattern?.commandClass),
    ) && ["an allow is for one command of a pipeline", "Write a rule for each command."],
  ({ pattern: { text } }) =>
    /^[<>|]+$/.test(text) && [
      "a pattern matches a whole redirection or pipeline, and not its operator",
      `Write "*${text}*".`,
    ],
  ({ pattern: { text } }) =>
    /^\w+=[^\s"']* +[a-z*]/i.test(text) &&
    !text.includes("*=") && [
      "assignments in front of a command are not matched",
      "Remove it, or leave out the assignment if the rule is to hold whatever the variable is.",
    ],
  ({ pattern: { text } }) =>
    /^(?:[\w.-]+|(?:git|gh|docker|kubectl|cargo|go|npm|pip3?) [\w-]+):\*$/.test(text) && [
      "the colon is text here",
      `Write "${text.replace(":", " ")}".`,
    ],
  (rule) => /^[\w -]+ \{[\w-]+(?:,[\w-]+)+\}(?: \*)?$/.test(rule.pattern.text) && BRACES,
];

const OF_PATHS: readonly Cause[] = [
  ({ pattern: { text } }) => /\{[^{}]*,[^{}]*\}/.test(text) && BRACES,
  ({ pattern: { text } }) =>
    /^\$(?!HOME\b|\{HOME\})[{A-Z]/.test(text) && ["no variable but $HOME is expanded", "Write the path out."],
  ({ pattern }, { section }) =>
    pattern.pathClass === "runs-later" &&
    /(?:^|_)read$|^(?:grep|find|ls)$/.test(section.key.text) && [
      "that class concerns writes only",
      'Move it under "path".',
    ],
];

export function unmatchable(section: Section, trial: Trial): Finding[] {
  const surface = section.key.text;
  const causes = [
    ...OF_ANY,
    ...{ command: OF_COMMANDS, path: OF_PATHS, text: [] }[SURFACES.get(surface)?.patterns ?? "text"],
  ];
  return section.rules.filter(isWritten).flatMap((rule) => {
    const [why, fix] = causes.map((cause) => cause(rule, { section, trial })).find(Boolean) || [];
    const message = `${quoted(rule)} does not match what it is written for: ${why}.`;
    return fix ? [findingOn(rule, surface, { kind: "never-matches", message, fix })] : [];
  });
}

/** In `ssh host * && *` the operator may stand within an argument. */
function takesCode({ pattern }: Written, trial: Trial): boolean {
  const [first] = trial.runsOf(sampleOf(pattern, "x"));
  return !first || first.opaque || /^(?:\w*sh|eval|watch|su)$/.test(first.words[0] ?? "");
}

/** In `*; drop table*` the semicolon is SQL's. */
function spansCommands(text: string): boolean {
  const [, next] = /; *([\w-]+|\*$)/.exec(text) ?? [];
  return /&&|\|\|/.test(text) || (next !== undefined && (!text.startsWith("*") || Boolean(programNamed(next).names)));
}
