import { type Approval, placedKeyOf, type RuleGrant } from "./grant.ts";

/** The grants of one lifetime, for quick lookup. */
export class GrantSet {
  readonly #byGrant = new Map<string, Map<string | undefined, RuleGrant>>();

  constructor(approval: Approval = []) {
    this.add(approval);
  }

  get isEmpty(): boolean {
    return this.#byGrant.size === 0;
  }

  get all(): RuleGrant[] {
    return [...this.#byGrant.values()].flatMap((rules) => [...rules.values()]);
  }

  remove(approval: Approval): void {
    for (const ruleGrant of approval) {
      const rules = this.#byGrant.get(placedKeyOf(ruleGrant));
      if (rules?.delete(ruleGrant.rule) && !rules.size) this.#byGrant.delete(placedKeyOf(ruleGrant));
    }
  }

  add(approval: Approval): void {
    for (const ruleGrant of approval) {
      const key = placedKeyOf(ruleGrant);
      this.#byGrant.set(key, (this.#byGrant.get(key) ?? new Map()).set(ruleGrant.rule, ruleGrant));
    }
  }

  /** If a specific `rule` asks, a grant counts only if it was given in answer to that same rule. */
  has(wanted: RuleGrant): boolean {
    const rules = this.#byGrant.get(placedKeyOf(wanted));
    return rules !== undefined && (wanted.rule === undefined || rules.has(wanted.rule));
  }
}
