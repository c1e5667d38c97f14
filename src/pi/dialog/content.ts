import type { Question, Subject } from "../../messages/question.ts";
import { clip, displayable, fromHome, oneLine, plural } from "../../text/display.ts";
import { type Differ, diffOf } from "./diff.ts";

export interface DisplayPaths {
  readonly home: string;
  readonly cwd: string;
  /** The file that "always" saves to. */
  readonly savedIn: string;
  /** Pi's own. Without it, changed lines are listed and not compared. */
  readonly differ?: Differ;
}

export type Tone = "plain" | "open" | "faint" | "added" | "removed";

/** One line of a prompt. Its text is safe to show. `lead` begins it, and stands for the indent where it wraps. */
export interface Row {
  readonly lead: string;
  readonly pieces: readonly { readonly text: string; readonly tone: Tone }[];
}

const MAX_PARTS = 50;
/** A longer subject would push the open parts out of sight. */
const SHORT_SUBJECT = { rows: 4, characters: 300 };

const row = (lead: string, text: string, tone: Tone = "plain"): Row => ({ lead, pieces: [{ text, tone }] });
const TONES = { "+": "added", "-": "removed", " ": "faint" } as const;
const BLANK = row("", "");

export const plainText = ({ lead, pieces }: Row): string => lead + pieces.map(({ text }) => text).join("");

const linesOf = (text: string): string[] => displayable(text).replaceAll("\t", "    ").split("\n");

export function askerOf({ agent, subagent }: Question): string {
  const name = clip(oneLine(agent ?? ""), 30);
  return subagent === undefined ? name && `agent ${name}` : `subagent ${name}`.trim();
}

/** The whole call and its open parts. */
export function rowsOf({ subject, parts, allowed, cwd }: Question, where: DisplayPaths): Row[] {
  const elsewhere = cwd === where.cwd ? [] : [row("", `in ${oneLine(fromHome(cwd, where.home))}`, "open")];
  const whole = subjectRows(subject, where);
  const open = [
    ...parts.slice(0, MAX_PARTS).flatMap(({ what, why, rule }): Row[] => [
      {
        lead: "? ",
        pieces: [
          { text: oneLine(what), tone: "open" },
          { text: why && `  ${oneLine(why)}`, tone: "plain" },
        ],
      },
      row("  ", oneLine(rule), "faint"),
    ]),
    ...(parts.length > MAX_PARTS ? [row("? ", `and ${parts.length - MAX_PARTS} more`, "open")] : []),
    ...(allowed
      ? [row("✓ ", `${plural(allowed, "other part")} ${allowed === 1 ? "is" : "are"} allowed`, "faint")]
      : []),
  ];
  const short = whole.length <= SHORT_SUBJECT.rows && whole.map(plainText).join("").length <= SHORT_SUBJECT.characters;
  return [...elsewhere, ...(short ? [...whole, BLANK, ...open] : [...open, BLANK, ...whole])];
}

export const listRows = (heading: string, items: readonly string[]): Row[] => [
  BLANK,
  row("", heading, "faint"),
  ...items.map((item) => row("· ", item)),
];

function subjectRows(subject: Subject, { differ }: DisplayPaths): Row[] {
  if (subject.kind === "command") return commandRows(subject.text, subject.marks);
  if (subject.kind === "lines") return subject.lines.flatMap(linesOf).map((line) => row("", line));
  const changes = subject.changes.flatMap(({ before, after }, index) => [
    ...(index ? [row("  ", "…", "faint")] : []),
    ...diffOf(before, after, differ).map(({ sign, text }) =>
      row(`${sign} `, displayable(text).replaceAll("\t", "⇥   "), TONES[sign]),
    ),
  ]);
  return [row("", oneLine(subject.heading)), ...changes];
}

/** Each line after the first has a bar, so that no text of the command can pose as a line of the prompt. */
function commandRows(command: string, marks: readonly { start: number; end: number }[]): Row[] {
  const rows: { lead: string; pieces: Row["pieces"][number][] }[] = [{ lead: "$ ", pieces: [] }];
  let shown = 0;
  const showUpTo = (end: number, tone: Tone): void => {
    if (end <= shown) return;
    for (const [index, text] of linesOf(command.slice(shown, end)).entries()) {
      if (index) rows.push({ lead: "│ ", pieces: [] });
      rows.at(-1)?.pieces.push({ text, tone });
    }
    shown = end;
  };
  for (const { start, end } of marks.toSorted((a, b) => a.start - b.start)) {
    showUpTo(start, "plain");
    showUpTo(end, "open");
  }
  showUpTo(command.replace(/\n$/, "").length, "plain");
  return rows;
}
