import type { Question, Subject } from "../../messages/question.ts";
import { clip, displayable, fromHome, oneLine, plural } from "../../text/display.ts";
import { type Differ, diffOf } from "./diff.ts";

export interface DisplayPaths {
  readonly home: string;
  readonly cwd: string;
  /** The file that "always" saves to. */
  readonly approvalsFile: string;
  /** Pi's diff function. Without it, the old and new lines are only listed. */
  readonly generateDiff?: Differ;
}

export type Tone = "plain" | "highlight" | "faint" | "added" | "removed";

/** One line of a prompt. Its text is safe to show. If it wraps, it is indented by the width of `prefix`. */
export interface Row {
  readonly prefix: string;
  readonly pieces: { readonly text: string; readonly tone: Tone }[];
}

const MAX_PARTS = 50;
/** A longer call would push the parts that ask out of view, so it is shown after them. */
const SHORT_SUBJECT = { rows: 4, characters: 300 };

const row = (prefix: string, text: string, tone: Tone = "plain"): Row => ({ prefix, pieces: [{ text, tone }] });
const TONES = { "+": "added", "-": "removed", " ": "faint" } as const;
const BLANK = row("", "");

export const plainText = ({ prefix, pieces }: Row): string => prefix + pieces.map(({ text }) => text).join("");

const linesOf = (text: string): string[] => displayable(text).replaceAll("\t", "    ").split("\n");

export function askerOf({ agent, subagent }: Question): string {
  const name = clip(oneLine(agent ?? ""), 30);
  return subagent === undefined ? name && `agent ${name}` : `subagent ${name}`.trim();
}

/** The rows that show the whole call, and each part of it that asks. */
export function rowsOf({ subject, parts, allowed, cwd, outside }: Question, display: DisplayPaths): Row[] {
  const elsewhere = cwd === display.cwd ? [] : [row("", `in ${oneLine(fromHome(cwd, display.home))}`, "highlight")];
  const call = subjectRows(subject, display);
  const asking = parts.slice(0, MAX_PARTS).flatMap(({ what, why, rule }) => {
    const pieces: Row["pieces"] = [
      { text: oneLine(what), tone: "highlight" },
      { text: why && `  ${oneLine(why)}`, tone: "plain" },
    ];
    return [{ prefix: "? ", pieces }, row("  ", oneLine(rule), "faint")];
  });
  if (parts.length > MAX_PARTS) asking.push(row("? ", `and ${parts.length - MAX_PARTS} more`, "highlight"));
  if (outside)
    asking.push(row("! ", `The whole line runs outside the sandbox, because ${oneLine(outside)}.`, "highlight"));
  const verb = allowed === 1 ? "is" : "are";
  if (allowed) asking.push(row("✓ ", `${plural(allowed, "other part")} ${verb} allowed`, "faint"));
  const short = call.length <= SHORT_SUBJECT.rows && call.map(plainText).join("").length <= SHORT_SUBJECT.characters;
  return [...elsewhere, ...(short ? [...call, BLANK, ...asking] : [...asking, BLANK, ...call])];
}

export const listRows = (heading: string, items: readonly string[]): Row[] => [
  BLANK,
  row("", heading, "faint"),
  ...items.map((item) => row("· ", item)),
];

function subjectRows(subject: Subject, { generateDiff }: DisplayPaths): Row[] {
  if (subject.kind === "command") return commandRows(subject.text, subject.marks);
  if (subject.kind === "lines") return subject.lines.flatMap(linesOf).map((line) => row("", line));
  const changes = subject.changes.flatMap(({ before, after }, index) => [
    ...(index ? [row("  ", "…", "faint")] : []),
    ...diffOf(before, after, generateDiff).map(({ sign, text }) =>
      row(`${sign} `, displayable(text).replaceAll("\t", "⇥   "), TONES[sign]),
    ),
  ]);
  return [row("", oneLine(subject.heading)), ...changes];
}

/** Each line after the first has a bar, so that no text of the command can pose as a line of the prompt. */
function commandRows(command: string, marks: readonly { start: number; end: number }[]): Row[] {
  const rows: Row[] = [{ prefix: "$ ", pieces: [] }];
  let shown = 0;
  const showUpTo = (end: number, tone: Tone): void => {
    if (end <= shown) return;
    for (const [index, text] of linesOf(command.slice(shown, end)).entries()) {
      if (index) rows.push({ prefix: "│ ", pieces: [] });
      rows.at(-1)?.pieces.push({ text, tone });
    }
    shown = end;
  };
  for (const { start, end } of marks.toSorted((a, b) => a.start - b.start)) {
    showUpTo(start, "plain");
    showUpTo(end, "highlight");
  }
  showUpTo(command.replace(/\n$/, "").length, "plain");
  return rows;
}
