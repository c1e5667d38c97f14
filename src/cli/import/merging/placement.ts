// Where imported rules go among those that a config has, so that neither loosens the other.
import { ACTIONS, type Action } from "../../../policy/rule.ts";
import { type ImportedRule, isCatchAll, type Note, type RuleList } from "../rule-list.ts";
import { mayOverlap, winsByName } from "./overlap.ts";

/** A rule that is in force already, with its file and line. */
export interface PresentRule {
  readonly pattern: string;
  readonly action: Action;
  readonly place: string;
}

export interface PresentRules {
  /** Those of the file that is imported into, in its order. */
  readonly own: readonly PresentRule[];
  /** The specific rules of the other files of its tier. */
  readonly elsewhere: readonly PresentRule[];
  readonly denyOfAll?: PresentRule;
}

interface Placed {
  readonly rule: ImportedRule;
  /** The number of the config's own rules that come before it. */
  readonly position: number;
}

export const isStricter = (one: { action: Action }, other: { action: Action }): boolean =>
  ACTIONS.indexOf(one.action) > ACTIONS.indexOf(other.action);

export const quotePresent = ({ pattern, action, place }: PresentRule): string =>
  `${JSON.stringify(pattern)}: "${action}" at ${place}`;

/**
 * For one surface. An allow goes before the config's own rules, an ask before its denies, and a deny last. A rule that
 * cannot be placed so without lifting one of them is left out.
 */
export class Placement {
  readonly surface: string;
  readonly added: Placed[] = [];
  /** The imported rules that are added, or that the config has already. */
  readonly held: ImportedRule[] = [];
  /** The indexes of the config's own rules that give way to a stricter one with the same pattern. */
  readonly replaced = new Set<number>();
  readonly #own: readonly PresentRule[];
  readonly #present: PresentRules;
  readonly #list: RuleList;
  readonly #indexes: ReadonlyMap<string, number>;
  readonly #front: number;
  /** The actions of the imported rules that have yet to be placed, by their patterns. */
  readonly #waiting: Map<string, Action>;
  /** The imported rules that stand after some of the config's own. */
  readonly #late: Record<Action, Placed[]> = { allow: [], ask: [], deny: [] };

  constructor(surface: string, present: PresentRules, rules: readonly ImportedRule[], list: RuleList) {
    const { own } = present;
    this.surface = surface;
    this.#own = own;
    this.#present = present;
    this.#list = list;
    this.#indexes = new Map(own.map(({ pattern }, index) => [pattern, index]));
    this.#front = own.findLastIndex(({ pattern }) => isCatchAll(pattern)) + 1;
    this.#waiting = new Map(rules.map(({ pattern, action }) => [pattern, action]));
    for (const rule of rules) this.#place(rule);
  }

  #place(rule: ImportedRule): void {
    this.#waiting.delete(rule.pattern);
    const index = this.#indexes.get(rule.pattern) ?? -1;
    const same = this.#own[index];
    if (same?.action === rule.action && !this.#hasToMove(rule, index)) return void this.#record(rule, index + 1);
    const kept = this.#ownRuleInPlaceOf(rule, same);
    if (kept) return void this.#note("left-out", rule, `You have ${quotePresent(kept)}.`);
    const earliest = this.#earliestFor(rule);
    const isAtRisk = (one: PresentRule): boolean => isStricter(one, rule) && this.#mustStayInForce(one, rule);
    const first = this.#own.findIndex(isAtRisk);
    const latest = first < 0 ? this.#own.length : first;
    const lifted = latest < earliest ? this.#own[first] : this.#liftedAnywhere(rule, isAtRisk);
    if (lifted) this.#refuse(rule, lifted);
    else this.#add(rule, rule.action === "allow" || rule.isDefault ? earliest : latest, same);
  }

  /** The config has this deny, but with an exception that the other agent does not make. */
  #hasToMove(rule: ImportedRule, index: number): boolean {
    if (rule.action !== "deny" || rule.isDefault) return false;
    const exceptions = this.#own.filter((one, at) => at > index && one.action !== "deny" && this.#overlaps(one, rule));
    return exceptions.length > 0 && !exceptions.some((one) => this.#waiting.get(one.pattern) === one.action);
  }

  /** A rule that this one would lift wherever it stood. */
  #liftedAnywhere(rule: ImportedRule, isAtRisk: (one: PresentRule) => boolean): PresentRule | undefined {
    const { own, elsewhere, denyOfAll } = this.#present;
    const byName = this.surface === "mcp" ? [...own, ...elsewhere] : [];
    const lifted = byName.find((one) => winsByName(this.surface, rule, one) && isAtRisk(one));
    return lifted ?? (rule.action === "deny" ? undefined : denyOfAll);
  }

  /** Of two rules with one pattern the stricter stays. A default that only asks gives way to the config's own word. */
  #ownRuleInPlaceOf(rule: ImportedRule, same: PresentRule | undefined): PresentRule | undefined {
    if (same) return isStricter(same, rule) || (rule.isDefault && rule.action === "ask") ? same : undefined;
    const catchAll = isCatchAll(rule.pattern) ? this.#own[this.#front - 1] : undefined;
    return catchAll && isStricter(catchAll, rule) ? catchAll : undefined;
  }

  /** An allow only comes after an ask of a class if it is meant as an exception, and an import repeats such asks. */
  #mustStayInForce(own: PresentRule, rule: ImportedRule): boolean {
    const asksOfClass = this.surface === "bash" && own.action === "ask" && own.pattern.startsWith("@");
    return !isCatchAll(own.pattern) && !asksOfClass && this.#overlaps(own, rule);
  }

  /** The imported rules keep their order where it matters. A deny that goes last is after all of them anyway. */
  #earliestFor(rule: ImportedRule): number {
    const actions = rule.action === "deny" && !rule.isDefault ? [] : ACTIONS.filter((action) => action !== rule.action);
    return actions
      .flatMap((action) => this.#late[action])
      .reduce(
        (last, one) => (one.position > last && this.#overlaps(one.rule, rule) ? one.position : last),
        this.#front,
      );
  }

  /** Without an ask, the allow that it makes an exception to would win. So it denies instead. */
  #refuse(rule: ImportedRule, lifted: PresentRule): void {
    const becomesDeny = rule.action === "ask" && !rule.isDefault;
    const why = `It could lift your ${quotePresent(lifted)}${becomesDeny ? ", so it denies" : ""}.`;
    this.#note(becomesDeny ? "stricter" : "left-out", rule, why);
    if (becomesDeny) this.#place({ ...rule, action: "deny" });
  }

  #add(rule: ImportedRule, position: number, same: PresentRule | undefined): void {
    if (same) {
      this.replaced.add(this.#own.indexOf(same));
      this.#note("remark", rule, `It replaces your ${quotePresent(same)}.`);
    }
    this.added.push({ rule, position });
    this.#record(rule, position);
  }

  #record(rule: ImportedRule, position: number): void {
    this.held.push(rule);
    if (position > this.#front) this.#late[rule.action].push({ rule, position });
    if (rule.action === "allow") return;
    const exception = this.#own.find(
      (one, index) =>
        (index >= position || winsByName(this.surface, one, rule)) &&
        isStricter(rule, one) &&
        one.pattern !== rule.pattern &&
        this.#waiting.get(one.pattern) !== one.action &&
        this.#overlaps(one, rule),
    );
    if (exception) this.#note("remark", rule, `Your ${quotePresent(exception)} may make an exception to it.`);
  }

  #overlaps(one: { pattern: string }, other: { pattern: string }): boolean {
    return mayOverlap(this.surface, one.pattern, other.pattern);
  }

  #note(kind: Note["kind"], { origin, action, isRepeated }: ImportedRule, why: string): void {
    if (!isRepeated) this.#list.note(kind, origin, why, action);
  }
}
