import type { Denial, Outcome } from "./outcome.ts";
import { canAsk, type Source } from "./sources.ts";
import type { SuggestedRule } from "./suggested-rules.ts";

const MAX_SUGGESTIONS = 5;
const MAX_OTHERS = 5;
/** A `Counter` ignores new keys once it has this many, so that memory does not grow with the sessions. */
const MAX_KEYS = 5000;

const COUNTED_AS: Record<Outcome["kind"], readonly (keyof Counts)[]> = {
  allowed: ["allowed"],
  "left-to-host": ["allowed", "leftToHost"],
  "answered-before": ["asks"],
  prompt: ["asks", "prompts"],
  denied: ["denied"],
};

export type Summary = Statistics["summary"];

/** `prompts` is how many prompts the rule removes once the rules before it are in place. */
type Suggestion = SuggestedRule & { readonly action: "allow"; readonly prompts: number };

/** Counts how often each value occurs. Values are compared by their JSON. */
class Counter<Key> {
  readonly #counts = new Map<string, number>();

  add(key: Key): void {
    const json = JSON.stringify(key);
    const count = this.#counts.get(json) ?? 0;
    if (count || this.#counts.size < MAX_KEYS) this.#counts.set(json, count + 1);
  }

  mostFrequentFirst(): [Key, number][] {
    return [...this.#counts].sort((a, b) => b[1] - a[1]).map(([json, count]) => [JSON.parse(json), count]);
  }
}

const noCounts = () => ({ sessions: 0, calls: 0, allowed: 0, leftToHost: 0, asks: 0, prompts: 0, denied: 0 });

/** `leftToHost` is a part of `allowed`, and `prompts` a part of `asks`. */
type Counts = ReturnType<typeof noCounts>;

/** What a replay has found so far. */
export class Statistics {
  readonly total = noCounts();
  damagedLines = 0;
  unreadableCalls = 0;
  readonly #hosts = new Map<Source, Counts>();
  readonly #denials = new Counter<Denial>();
  /** For the prompts that suggested rules can remove: the rules that each needs. */
  readonly #neededRules = new Counter<readonly string[]>();
  /** What the other prompts ask about. */
  readonly #others = new Counter<string>();

  countSession(source: Source): void {
    this.#count(source, "sessions");
  }

  countCall(source: Source, outcome: Outcome): void {
    this.#count(source, "calls", ...COUNTED_AS[outcome.kind]);
    if (outcome.kind === "denied") this.#denials.add(outcome.denial);
    if (outcome.kind !== "prompt") return;
    for (const what of outcome.others) this.#others.add(what);
    if (outcome.neededRules) this.#neededRules.add(outcome.neededRules);
  }

  /** These are the fields of `--json`. */
  get summary() {
    const others = this.#others.mostFrequentFirst().slice(0, MAX_OTHERS);
    return {
      ...withRate(this.total),
      damagedLines: this.damagedLines,
      unreadableCalls: this.unreadableCalls,
      hosts: [...this.#hosts].map(([host, counts]) => ({ host, ...withRate(counts), canAsk: canAsk(host) })),
      denials: this.#denials.mostFrequentFirst().map(([denial, count]) => ({ ...denial, count })),
      suggestions: chooseSuggestions(this.#neededRules.mostFrequentFirst()),
      others: others.map(([what, prompts]) => ({ what, prompts })),
    };
  }

  #count(source: Source, ...fields: readonly (keyof Counts)[]): void {
    const own = this.#hosts.get(source) ?? noCounts();
    this.#hosts.set(source, own);
    for (const field of fields) {
      own[field]++;
      this.total[field]++;
    }
  }
}

const withRate = (counts: Counts) => ({ ...counts, promptsPer100: per100(counts.prompts, counts.calls) });

/** Repeatedly picks the rule that removes the most prompts by itself. A tie goes to the one that most prompts need. */
function chooseSuggestions(neededRules: [rules: readonly string[], prompts: number][]): Suggestion[] {
  let needs = neededRules;
  const chosen: Suggestion[] = [];
  while (needs.length && chosen.length < MAX_SUGGESTIONS) {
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

export const per100 = (count: number, calls: number): number => (calls ? Math.round((1000 * count) / calls) / 10 : 0);
