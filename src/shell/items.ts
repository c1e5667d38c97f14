import { asOneWord, isArbitrary, UNKNOWN_NUMBER, UNKNOWN_WORDS } from "../effects/placeholders.ts";
import type { Launch } from "../programs/actions.ts";

/** The arguments that `xargs` and its kin take from their input. */
export function itemsIn(input: string, kind: "stdin-words" | "stdin-lines" | "unknown"): string[] {
  if (kind === "unknown" || isArbitrary(input)) return [UNKNOWN_WORDS];
  // Quotes and backslashes mean something to xargs, unless it is told a delimiter.
  const plain = input.replace(/["'\\]/g, "");
  const items = plain.split(kind === "stdin-words" ? /[\s\0]+/ : /[\n\0]/).map((item) => item.trimStart());
  return [...items.filter(Boolean), ...(plain === input ? [] : [UNKNOWN_WORDS])];
}

/**
 * The commands that result from giving a launch its items. With none, the command is judged all the same. They are made
 * one by one, as the budget may end long before the items do.
 */
export function* commandsWith({ words, replaceString, batch }: Launch, items: readonly string[]): Generator<string[]> {
  if (replaceString !== undefined) {
    for (const item of items.length ? items : [UNKNOWN_NUMBER])
      yield words.map((word) => word.split(replaceString).join(asOneWord(item)));
    return;
  }
  const size = Math.max(1, Math.floor(batch ?? items.length));
  const count = Math.max(1, Math.ceil(items.length / size));
  for (let index = 0; index < count; index++) yield [...words, ...items.slice(index * size, (index + 1) * size)];
}
