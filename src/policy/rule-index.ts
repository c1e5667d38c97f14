import { isKnown } from "../effects/placeholders.ts";
import type { Rule } from "./rule.ts";

const firstWordOf = (text: string): string => {
  const end = text.indexOf(" ");
  return end < 0 ? text : text.slice(0, end);
};

/** Finds the rules that could match a command by its first word, so that the others cost nothing. */
export class RuleIndex {
  readonly #rules: readonly Rule[];
  readonly #byWord = new Map<string, number[]>();
  readonly #weights = new Map<string, number>();
  /** Catch-alls, classes, and patterns whose first word has a wildcard. */
  readonly #loose: number[] = [];
  readonly #looseRules: readonly Rule[];

  constructor(rules: readonly Rule[]) {
    this.#rules = rules;
    for (const [position, { pattern, action }] of rules.entries()) {
      const words = pattern?.firstWords;
      if (!words) this.#loose.push(position);
      for (const word of words ?? []) {
        const positions = this.#byWord.get(word) ?? [];
        this.#byWord.set(word, positions);
        positions.push(position);
        this.#weights.set(word, (this.#weights.get(word) ?? 0) + (action === "allow" ? 0.25 : 8));
      }
    }
    this.#looseRules = this.#at(this.#loose);
  }

  /** In their order. */
  rulesFor(...forms: readonly (readonly string[])[]): readonly Rule[] {
    const lists: number[][] = [];
    for (const texts of forms) {
      for (const text of texts) {
        const word = firstWordOf(text);
        if (!isKnown(word)) return this.#rules;
        const positions = this.#byWord.get(word);
        if (positions && !lists.includes(positions)) lists.push(positions);
      }
    }
    return lists.length ? this.#at(this.#loose.concat(...lists).sort((a, b) => a - b)) : this.#looseRules;
  }

  /** About how many comparisons that takes for one spelling. A restricting rule is also read by its program's grammar. */
  weightFor(text: string): number {
    const word = firstWordOf(text);
    return isKnown(word) ? this.#loose.length + (this.#weights.get(word) ?? 0) : 4 * this.#rules.length;
  }

  #at(positions: readonly number[]): Rule[] {
    return positions.map((position) => this.#rules[position] as Rule);
  }
}
