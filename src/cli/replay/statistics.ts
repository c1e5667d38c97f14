import { showPlaceholders } from "../../effects/placeholders.ts";
import type { EvaluationContext } from "../../engine/context.ts";
import { askingResults } from "../../engine/decide.ts";
import type { Evaluation } from "../../engine/evaluate.ts";
import { describeGrants } from "../../messages/approvals.ts";
import { partsOf } from "../../messages/parts.ts";
import { clip } from "../../text/display.ts";
import { maskSecrets } from "../../text/masking.ts";
import { type SuggestedRule, suggestRule } from "./suggested-rules.ts";

const MAX_SUGGESTIONS = 5;
const MAX_OTHERS = 5;
/** A `Counter` ignores new keys once it has this many, so that memory does not grow with the sessions. */
const MAX_KEYS = 5000;
const WIDTH = 200;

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

const maskAndClip = (text: string): string => clip(maskSecrets(showPlaceholders(text).slice(0, 10 * WIDTH)), WIDTH);

/** What a replay has found so far. */
export class Statistics {
  readonly warnings = new Set<string>();
  sessions = 0;
  calls = 0;
  /** The calls that would ask if no answer were remembered. */
  #asks = 0;
  #prompts = 0;
  #denied = 0;
  readonly #denials = new Counter<{ what: string; rule?: string }>();
  /** For the prompts that suggested rules can remove: the rules that each needs, as JSON. */
  readonly #neededRules = new Counter<string[]>();
  /** What the other prompts ask about. */
  readonly #others = new Counter<string>();

  countCall(evaluation: Evaluation, allowedBySessionApproval: boolean): void {
    this.calls++;
    if (allowedBySessionApproval || evaluation.verdict === "ask") this.#asks++;
    if (evaluation.verdict !== "deny") return;
    this.#denied++;
    const denying = evaluation.reasons.filter(({ verdict }) => verdict === "deny").map(({ result }) => result);
    const [part] = partsOf(denying, evaluation);
    this.#denials.add({ what: maskAndClip(part?.what ?? ""), rule: part?.rule });
  }

  /** Rules remove a prompt only if they allow everything that it asks about. */
  countPrompt(evaluation: Evaluation, context: EvaluationContext): void {
    this.#prompts++;
    const asking = askingResults(evaluation);
    const rules = asking.map((result) => suggestRule(result, context));
    const withoutRule = asking.filter((_, index) => !rules[index]);
    const stillNeeded = evaluation.grants.approvalOf(withoutRule, "usual");
    const named = stillNeeded.filter(({ grant }) => grant.kind !== "text");
    for (const name of describeGrants(named, evaluation.paths.home)) this.#others.add(maskAndClip(name));
    const keys = new Set(rules.flatMap((rule) => (rule ? JSON.stringify([rule.surface, rule.pattern]) : [])));
    if (!stillNeeded.length) this.#neededRules.add([...keys].sort());
  }

  /** These are the fields of `--json`. */
  get summary() {
    const others = this.#others.mostFrequentFirst().slice(0, MAX_OTHERS);
    return {
      sessions: this.sessions,
      calls: this.calls,
      allowed: this.calls - this.#asks - this.#denied,
      asks: this.#asks,
      prompts: this.#prompts,
      promptsPer100: per100(this.#prompts, this.calls),
      denied: this.#denied,
      denials: this.#denials.mostFrequentFirst().map(([denial, count]) => ({ ...denial, count })),
      suggestions: chooseSuggestions(this.#neededRules.mostFrequentFirst()),
      others: others.map(([what, prompts]) => ({ what, prompts })),
    };
  }
}

/** Repeatedly picks the rule that removes the most prompts by itself. A tie goes to the one that most prompts need. */
function chooseSuggestions(neededRules: [rules: string[], prompts: number][]): Suggestion[] {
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
