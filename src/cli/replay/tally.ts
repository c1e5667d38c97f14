import type { Approval } from "../../approvals/grant.ts";
import { showPlaceholders } from "../../effects/placeholders.ts";
import type { Evaluation } from "../../engine/evaluate.ts";
import { describeGrants } from "../../messages/approvals.ts";
import { partsOf } from "../../messages/parts.ts";
import { clip } from "../../text/display.ts";
import { maskSecrets } from "../../text/masking.ts";
import type { Remedy } from "./remedies.ts";

const MAX_REMEDIES = 5;
const MAX_OTHERS = 5;
/** More kinds than this are counted and not kept, so that memory does not grow with the sessions. */
const MAX_KINDS = 5000;
const WIDTH = 200;

export interface Summary {
  readonly calls: number;
  readonly allowed: number;
  /** The calls that ask, were no answer remembered. */
  readonly asks: number;
  readonly prompts: number;
  readonly promptsPer100: number;
  readonly denied: number;
  readonly denials: readonly { readonly what: string; readonly rule: string; readonly count: number }[];
  /** Each with the prompts that it removes after those before it. */
  readonly suggestions: readonly (Remedy & { readonly action: "allow"; readonly prompts: number })[];
  /** What asks most among the prompts that no safe rule removes. */
  readonly others: readonly { readonly what: string; readonly prompts: number }[];
}

class Counts {
  readonly #counts = new Map<string, number>();

  add(key: readonly unknown[]): void {
    const text = JSON.stringify(key);
    if (this.#counts.size < MAX_KINDS || this.#counts.has(text))
      this.#counts.set(text, (this.#counts.get(text) ?? 0) + 1);
  }

  /** The most frequent first. */
  sorted<Key>(): [Key, number][] {
    return [...this.#counts].sort((a, b) => b[1] - a[1]).map(([text, count]) => [JSON.parse(text), count]);
  }
}

const shown = (text: string): string => clip(maskSecrets(showPlaceholders(text).slice(0, 10 * WIDTH)), WIDTH);

export class Tally {
  calls = 0;
  #asks = 0;
  #prompts = 0;
  #denied = 0;
  readonly #denials = new Counts();
  readonly #needs = new Counts();
  readonly #others = new Counts();

  /** `remembered` is whether it takes an answer of this session to pass. */
  count(evaluation: Evaluation, remembered: boolean): void {
    this.calls++;
    if (remembered || evaluation.verdict === "ask") this.#asks++;
    if (evaluation.verdict !== "deny") return;
    this.#denied++;
    const [part] = partsOf(
      evaluation.reasons.filter(({ verdict }) => verdict === "deny").map(({ result }) => result),
      evaluation,
    );
    this.#denials.add([shown(part?.what ?? ""), part?.rule]);
  }

  /** A prompt goes away only if all its parts do. `left` is what no safe rule settles. */
  prompt(remedies: readonly Remedy[], left: Approval, home: string): void {
    this.#prompts++;
    for (const name of describeGrants(
      left.filter(({ grant }) => grant.kind !== "text"),
      home,
    ))
      this.#others.add([shown(name)]);
    if (!left.length)
      this.#needs.add([...new Set(remedies.map(({ surface, pattern }) => JSON.stringify([surface, pattern])))].sort());
  }

  get summary(): Summary {
    const { calls } = this;
    return {
      calls,
      allowed: calls - this.#asks - this.#denied,
      asks: this.#asks,
      prompts: this.#prompts,
      promptsPer100: per100(this.#prompts, calls),
      denied: this.#denied,
      denials: this.#denials.sorted<[string, string]>().map(([[what, rule], count]) => ({ what, rule, count })),
      suggestions: this.#suggestions(),
      others: this.#others
        .sorted<[string]>()
        .slice(0, MAX_OTHERS)
        .map(([[what], prompts]) => ({ what, prompts })),
    };
  }

  /** Takes the rule that removes most, again and again. Among equals, the one that most prompts need. */
  #suggestions(): Summary["suggestions"] {
    let needs = this.#needs.sorted<string[]>();
    const chosen: Summary["suggestions"][number][] = [];
    while (needs.length && chosen.length < MAX_REMEDIES) {
      const gains = new Map<string, { alone: number; needed: number }>();
      for (const [rules, count] of needs)
        for (const rule of rules) {
          const { alone = 0, needed = 0 } = gains.get(rule) ?? {};
          gains.set(rule, { alone: alone + (rules.length === 1 ? count : 0), needed: needed + count });
        }
      const [best, { alone }] = [...gains].reduce((a, b) =>
        (b[1].alone - a[1].alone || b[1].needed - a[1].needed) > 0 ? b : a,
      );
      const [surface, pattern] = JSON.parse(best);
      chosen.push({ surface, pattern, action: "allow", prompts: alone });
      needs = needs
        .map(([rules, count]): [string[], number] => [rules.filter((rule) => rule !== best), count])
        .filter(([rules]) => rules.length);
    }
    return chosen.slice(0, chosen.findLastIndex(({ prompts }) => prompts > 0) + 1);
  }
}

export const per100 = (count: number, calls: number): number => (calls ? Math.round((1000 * count) / calls) / 10 : 0);
