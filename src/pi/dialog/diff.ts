import type { generateDiffString } from "@earendil-works/pi-coding-agent";

export type Differ = typeof generateDiffString;

export interface DiffLine {
  readonly sign: "+" | "-" | " ";
  readonly text: string;
}

const CONTEXT = 2;
/** Comparing takes time that grows with the square of the lines. */
const MAX_COMPARED = 3000;
const GAP: DiffLine = { sign: " ", text: "…" };

/** The lines that change, with a few around them. A change of white space or of line ends alone is one too. */
export function diffOf(before: string, after: string, differ: Differ | undefined): DiffLine[] {
  if (before === after) return [{ sign: " ", text: "(no change)" }];
  const [old = [], fresh = []] = linesOfBoth(before, after);
  const shared = (one: readonly string[], other: readonly string[]): number => {
    const differs = one.findIndex((line, index) => line !== other[index]);
    return Math.max(0, (differs < 0 ? one.length : differs) - CONTEXT);
  };
  const start = shared(old, fresh);
  const end = shared(old.slice(start).reverse(), fresh.slice(start).reverse());
  const [gone, come] = [old.slice(start, old.length - end), fresh.slice(start, fresh.length - end)];
  return [...(start ? [GAP] : []), ...compared(gone, come, differ), ...(end ? [GAP] : [])];
}

/** Line ends that both texts have are no part of the change. */
function linesOfBoth(before: string, after: string): string[][] {
  const texts = [before, after].filter(Boolean);
  const separator = texts.every((text) => !/(?<!\r)\n/.test(text)) ? "\r\n" : "\n";
  const closed = texts.every((text) => text.endsWith(separator));
  return [before, after].map((text) => (text ? text.split(separator).slice(0, closed ? -1 : undefined) : []));
}

function compared(old: readonly string[], fresh: readonly string[], differ: Differ | undefined): DiffLine[] {
  if (!differ || !old.length || !fresh.length || old.length + fresh.length > MAX_COMPARED) {
    return [
      ...fresh.map((text): DiffLine => ({ sign: "+", text })),
      ...old.map((text): DiffLine => ({ sign: "-", text })),
    ];
  }
  const { diff } = differ(`${old.join("\n")}\n`, `${fresh.join("\n")}\n`, CONTEXT);
  return diff.split("\n").map((line) => {
    const [, sign, text = ""] = /^([-+ ]) *\d+ (.*)$/s.exec(line) ?? [];
    return sign ? { sign: sign as DiffLine["sign"], text } : GAP;
  });
}
