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
  /** The indexes of the config's own rules that give way to a stricter one with the same pattern. */
  readonly replaced = new Set<number>();
  readonly #own: readonly PresentRule[];
  readonly #list: RuleList;
  readonly #positions: ReadonlyMap<string, number>;
  /** The actions of the imported rules that have yet to be placed, by their patterns. */
  readonly #waiting: Map<string, Action>;
  readonly #catchAll: PresentRule | undefined;
  readonly #front: number;
  /** The imported rules that stand after some of the config's own. */
  readonly #late: Record<Action, Placed[]> = { allow: [], ask: [], deny: [] };

  constructor(own: readonly PresentRule[], inherited: PresentRule | undefined, rules: ImportedRule[], list: RuleList) {
    this.#waiting = new Map(rules.map(({ pattern, action }) => [pattern, action]));
    this.#own = own;
    this.#list = list;
    this.#positions = new Map(own.map(({ pattern }, index) => [pattern, index]));
    this.#catchAll = own.findLast((rule) => isCatchAll(rule.pattern) && !this.#isImported(rule)) ?? inherited;
    this.#front = own.findLastIndex(({ pattern }) => isCatchAll(pattern)) + 1;
    for (const rule of rules) this.#place(rule);
  }

  #isImported({ pattern, action }: PresentRule): boolean {
    return this.#waiting.get(pattern) === action;
  }

  #place(rule: ImportedRule): void {
    this.#waiting.delete(rule.pattern);
    const index = this.#positions.get(rule.pattern) ?? -1;
    const same = this.#own[index];
    if (same?.action === rule.action) return void this.#record(rule, index + 1);
    const kept = this.#ownRuleInPlaceOf(rule, same);
    if (kept) return void this.#note("left-out", rule, `You have ${quote(kept)}.`);
    const earliest = this.#earliestFor(rule);
    const limit = this.#own.findIndex(
      (one) => isStricter(one, rule) && !isCatchAll(one.pattern) && overlaps(one, rule),
    );
    const stricter = this.#own[limit];
    if (stricter && limit < earliest) return void this.#refuse(rule, stricter);
    if (this.#catchAll?.action === "deny" && rule.action !== "deny") return void this.#refuse(rule, this.#catchAll);
    const latest = stricter ? limit : this.#own.length;
    const goesFirst = rule.action === "allow" || rule.isDefault;
    this.#add(rule, goesFirst ? earliest : latest, same);
  }

  /** Of two rules with one pattern the stricter stays. A default that only asks gives way to the config's own word. */
  #ownRuleInPlaceOf(rule: ImportedRule, same: PresentRule | undefined): PresentRule | undefined {
    if (same) return isStricter(same, rule) || (rule.isDefault && rule.action === "ask") ? same : undefined;
    const catchAll = isCatchAll(rule.pattern) ? this.#own.find((one) => one === this.#catchAll) : undefined;
    return catchAll && isStricter(catchAll, rule) ? catchAll : undefined;
  }

  #add(rule: ImportedRule, position: number, same: PresentRule | undefined): void {
    if (same) {
      this.replaced.add(this.#own.indexOf(same));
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
    if (rule.action === "allow" || rule.isRepeated) return;
    const isException = (one: PresentRule): boolean => isStricter(rule, one) && overlaps(one, rule);
    const exception = this.#own
      .slice(position)
      .find((one) => one.pattern !== rule.pattern && !this.#isImported(one) && isException(one));
    if (exception) this.#note("remark", rule, `Your ${quote(exception)} may make an exception to it.`);
  }

  #note(kind: "left-out" | "stricter" | "remark", { origin, action }: ImportedRule, why: string): void {
    this.#list.note(kind, origin, why, action);
  }
}

const overlaps = ({ pattern }: { pattern: string }, rule: ImportedRule): boolean =>
  mayOverlap(rule.surface, pattern, rule.pattern);
