import type { generateDiffString } from "@earendil-works/pi-coding-agent";

export type Differ = typeof generateDiffString;

export interface DiffLine {
  readonly sign: "+" | "-" | " ";
  readonly text: string;
}

const CONTEXT = 2;
/** The time to compare grows with the square of the number of lines. */
const MAX_COMPARED = 3000;
const GAP: DiffLine = { sign: " ", text: "…" };

/** The lines that change, with a few around them. A change of only white space or line endings counts too. */
export function diffOf(before: string, after: string, generateDiff: Differ | undefined): DiffLine[] {
  if (before === after) return [{ sign: " ", text: "(no change)" }];
  const [oldLines = [], newLines = []] = splitBoth(before, after);
  const commonLength = (one: readonly string[], other: readonly string[]): number => {
    const differs = one.findIndex((line, index) => line !== other[index]);
    return Math.max(0, (differs < 0 ? one.length : differs) - CONTEXT);
  };
  const start = commonLength(oldLines, newLines);
  const end = commonLength(oldLines.slice(start).reverse(), newLines.slice(start).reverse());
  const middle = (lines: readonly string[]): string[] => lines.slice(start, lines.length - end);
  return [
    ...(start ? [GAP] : []),
    ...compareLines(middle(oldLines), middle(newLines), generateDiff),
    ...(end ? [GAP] : []),
  ];
}

/** Splits both texts into lines. A CR or a final line break is kept unless both have it, so that its change shows. */
function splitBoth(before: string, after: string): string[][] {
  const texts = [before, after].filter(Boolean);
  const separator = texts.every((text) => !/(?<!\r)\n/.test(text)) ? "\r\n" : "\n";
  const endWithSeparator = texts.every((text) => text.endsWith(separator));
  return [before, after].map((text) => (text ? text.split(separator).slice(0, endWithSeparator ? -1 : undefined) : []));
}

function compareLines(oldLines: string[], newLines: string[], generateDiff: Differ | undefined): DiffLine[] {
  if (!generateDiff || !oldLines.length || !newLines.length || oldLines.length + newLines.length > MAX_COMPARED) {
    return [
      ...newLines.map((text): DiffLine => ({ sign: "+", text })),
      ...oldLines.map((text): DiffLine => ({ sign: "-", text })),
    ];
  }
  const { diff } = generateDiff(`${oldLines.join("\n")}\n`, `${newLines.join("\n")}\n`, CONTEXT);
  return diff.split("\n").map((line) => {
    const [, sign, text = ""] = /^([-+ ]) *\d+ (.*)$/s.exec(line) ?? [];
    return sign ? { sign: sign as DiffLine["sign"], text } : GAP;
  });
}
