import { asOneWord, isArbitrary, NUMBER, WORDS } from "../effects/holes.ts";
import type { Launch } from "../programs/deeds.ts";

/** The arguments that `xargs` and its kin take from their input. */
export function itemsIn(input: string, kind: "stdin-words" | "stdin-lines" | "unknown"): string[] {
  if (kind === "unknown" || isArbitrary(input)) return [WORDS];
  // Quotes and backslashes mean something to xargs, unless it is told a delimiter.
  const plain = input.replace(/["'\\]/g, "");
  const items = plain.split(kind === "stdin-words" ? /[\s\0]+/ : /[\n\0]/).map((item) => item.trimStart());
  return [...items.filter(Boolean), ...(plain === input ? [] : [WORDS])];
}

/** The commands that result from giving a launch its items. With none, the command is judged all the same. */
export function commandsWith({ words, placeholder, batch }: Launch, items: readonly string[]): string[][] {
  if (placeholder !== undefined) {
    return (items.length ? items : [NUMBER]).map((item) =>
      words.map((word) => word.split(placeholder).join(asOneWord(item))),
    );
  }
  const size = Math.max(1, Math.floor(batch ?? items.length));
  const count = Math.max(1, Math.ceil(items.length / size));
  return Array.from({ length: count }, (_, index) => [...words, ...items.slice(index * size, (index + 1) * size)]);
}
