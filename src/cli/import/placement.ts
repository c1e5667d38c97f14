// Where imported rules go among those that a config has, so that neither loosens the other.
import { ACTIONS, type Action } from "../../policy/rule.ts";
import { mayOverlap } from "./overlap.ts";
import { type ImportedRule, isCatchAll, type RuleList } from "./rule-list.ts";

/** A rule that is in force already, with its file and line. */
export interface PresentRule {
  readonly pattern: string;
  readonly action: Action;
  readonly place: string;
}

interface Placed {
  readonly rule: ImportedRule;
  /** The number of the config's own rules that come before it. */
  readonly position: number;
}

export const isStricter = (one: { action: Action }, other: { action: Action }): boolean =>
  ACTIONS.indexOf(one.action) > ACTIONS.indexOf(other.action);

const quote = ({ pattern, action, place }: PresentRule): string =>
  `${JSON.stringify(pattern)}: "${action}" at ${place}`;

/**
 * For one surface. An allow goes before the config's own rules, an ask before its denies, and a deny last. A rule that
 * cannot be placed so without lifting one of them is left out.
 */
export class Placement {
  readonly added: Placed[] = [];
  /** The config's own rules that give way to a stricter one with the same pattern. */
  readonly replaced = new Set<PresentRule>();
  readonly #own: readonly PresentRule[];
  readonly #list: RuleList;
  readonly #positions: ReadonlyMap<string, number>;
  /** The config's own rules that are not among the imported ones. */
  readonly #others: readonly (PresentRule & { readonly index: number })[];
  readonly #catchAll: PresentRule | undefined;
  readonly #front: number;
  /** The imported rules that stand after some of the config's own. */
  readonly #late: Record<Action, Placed[]> = { allow: [], ask: [], deny: [] };

  constructor(own: readonly PresentRule[], inherited: PresentRule | undefined, rules: ImportedRule[], list: RuleList) {
    const actions = new Map(rules.map(({ pattern, action }) => [pattern, action]));
    this.#own = own;
    this.#list = list;
    this.#positions = new Map(own.map(({ pattern }, index) => [pattern, index]));
    this.#others = own.flatMap((rule, index) => (actions.get(rule.pattern) === rule.action ? [] : { ...rule, index }));
    this.#catchAll = this.#others.findLast(({ pattern }) => isCatchAll(pattern)) ?? inherited;
    this.#front = own.findLastIndex(({ pattern }) => isCatchAll(pattern)) + 1;
    for (const rule of rules) this.#place(rule);
  }

  #place(rule: ImportedRule): void {
    const index = this.#positions.get(rule.pattern) ?? -1;
    const same = this.#own[index];
    if (same?.action === rule.action) return void this.#record(rule, index + 1);
    const kept = this.#ownRuleInPlaceOf(rule, same);
    if (kept) return void this.#note("left-out", rule, `You have ${quote(kept)}.`);
    const earliest = this.#earliestFor(rule);
    const stricter = this.#others.find(
      (one) => !isCatchAll(one.pattern) && isStricter(one, rule) && overlaps(one, rule),
    );
    if (stricter && stricter.index < earliest) return void this.#refuse(rule, stricter);
    if (this.#catchAll?.action === "deny" && rule.action !== "deny") return void this.#refuse(rule, this.#catchAll);
    const goesFirst = rule.action === "allow" || rule.isDefault;
    this.#add(rule, goesFirst ? earliest : (stricter?.index ?? this.#own.length), same);
  }

  /** Of two rules with one pattern the stricter stays. A default that only asks gives way to the config's own word. */
  #ownRuleInPlaceOf(rule: ImportedRule, same: PresentRule | undefined): PresentRule | undefined {
    if (same) return isStricter(same, rule) || (rule.isDefault && rule.action === "ask") ? same : undefined;
    if (!isCatchAll(rule.pattern)) return undefined;
    return this.#others.find((one) => one === this.#catchAll && isStricter(one, rule));
  }

  #add(rule: ImportedRule, position: number, same: PresentRule | undefined): void {
    if (same) {
      this.replaced.add(same);
      this.#note("remark", rule, `It replaces your ${quote(same)}.`);
    }
    this.added.push({ rule, position });
    this.#record(rule, position);
  }

  /** The imported rules keep their order where it matters. A deny that goes last is after all of them anyway. */
  #earliestFor(rule: ImportedRule): number {
    const actions = rule.action === "deny" && !rule.isDefault ? [] : ACTIONS.filter((action) => action !== rule.action);
    return actions
      .flatMap((action) => this.#late[action])
      .reduce((last, one) => (one.position > last && overlaps(one.rule, rule) ? one.position : last), this.#front);
  }

  /** Without an ask, the allow that it makes an exception to would win. */
  #refuse(rule: ImportedRule, lifted: PresentRule): void {
    const becomesDeny = rule.action === "ask" && !rule.isDefault;
    const why = `It could lift your ${quote(lifted)}${becomesDeny ? ", so it denies" : ""}.`;
    this.#note(becomesDeny ? "stricter" : "left-out", rule, why);
    if (becomesDeny) this.#place({ ...rule, action: "deny" });
  }

  #record(rule: ImportedRule, position: number): void {
    if (position > this.#front) this.#late[rule.action].push({ rule, position });
    if (rule.action === "allow" || (rule.isDefault && (rule.action === "ask" || !isCatchAll(rule.pattern)))) return;
    const exception = this.#others.find((one) => one.index >= position && isStricter(rule, one) && overlaps(one, rule));
    if (exception) this.#note("remark", rule, `Your ${quote(exception)} may make an exception to it.`);
  }

  #note(kind: "left-out" | "stricter" | "remark", { origin, action }: ImportedRule, why: string): void {
    this.#list.note(kind, origin, why, action);
  }
}

const overlaps = ({ pattern }: { pattern: string }, rule: ImportedRule): boolean =>
  mayOverlap(rule.surface, pattern, rule.pattern);
