import type { RuleGrant } from "../approvals/grant.ts";
import { clipped, oneLine } from "../text/display.ts";
import { listed } from "./offers.ts";

/** One approval in a list. */
export function labelFor(granted: RuleGrant, home: string): string {
  const { grant, rule } = granted;
  const what = grant.kind === "text" ? `one exact call with ${oneLine(grant.shown)}` : listed([granted], home);
  return `${clipped(what, 200)}${rule ? `, asked by "${oneLine(rule)}"` : ""}`;
}

/** The approvals that some numbers of a list, or the word `all`, stand for. */
export function numbered<T>(all: readonly T[], numbers: readonly string[]): readonly T[] {
  if (numbers.join() === "all") return all;
  return [...new Set(numbers)].map((number) => {
    const found = all[Number(number) - 1];
    if (!found) throw new Error(`There is no approval ${number}, so nothing is revoked. The list has ${all.length}.`);
    return found;
  });
}
