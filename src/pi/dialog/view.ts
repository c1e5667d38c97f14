import type { Theme } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { type Choice, keyLabel } from "./choices.ts";

const MAX_LABEL_ROWS = 2;
/** The pointer and the key before a label. */
const LABEL_INDENT = 6;

/** A rule across the dialog, with text at its ends. */
export function border(theme: Theme, width: number, left: string, right: string): string {
  const line = (length: number): string => theme.fg("borderAccent", "─".repeat(Math.max(1, length)));
  const [head, tail] = [left && ` ${left} `, right && ` ${right} `];
  return line(1) + head + line(width - 2 - visibleWidth(head + tail)) + tail + line(1);
}

export const fitsWhole = ({ label }: Choice, width: number): boolean =>
  labelRows(label, width).length <= MAX_LABEL_ROWS;

const labelRows = (label: string, width: number): string[] =>
  wrapTextWithAnsi(label, Math.max(2, width - LABEL_INDENT));

export function choiceRows(theme: Theme, width: number, choice: Choice, selected: boolean, deaf: boolean): string[] {
  const all = labelRows(choice.label, width);
  const rest = truncateToWidth(all.slice(MAX_LABEL_ROWS - 1).join(" "), Math.max(2, width - LABEL_INDENT), "…");
  const rows = all.length > MAX_LABEL_ROWS ? [...all.slice(0, MAX_LABEL_ROWS - 1), rest] : all;
  const style = { fg: deaf ? "muted" : selected ? "accent" : "text", bold: selected } as const;
  const lead = ` ${selected ? theme.fg("accent", "▸") : " "} ${theme.fg(deaf ? "dim" : "accent", keyLabel(choice).padEnd(2))} `;
  return rows.map((text, index) => (index ? " ".repeat(LABEL_INDENT) : lead) + theme.style(text, style));
}

const SHORT_NAMES: Record<Choice["id"], string> = {
  approve: "once",
  approveSession: "session",
  approveSessionBoth: "both",
  approveAlways: "always",
  deny: "no",
  denyWithReason: "why",
  stop: "stop",
};

/** For a low screen: every choice by its key and one word, and the selected one in full. */
export function compactRows(
  theme: Theme,
  width: number,
  all: readonly Choice[],
  selected: Choice | undefined,
  deaf: boolean,
): string[] {
  const keys = all.map(
    (choice) => `${theme.fg(deaf ? "dim" : "accent", keyLabel(choice))}\u00A0${SHORT_NAMES[choice.id]}`,
  );
  const rows = wrapTextWithAnsi(keys.join("  "), Math.max(2, width - 1)).map((row) => ` ${row}`);
  return [...rows, ...(selected ? choiceRows(theme, width, selected, true, deaf) : [])];
}
