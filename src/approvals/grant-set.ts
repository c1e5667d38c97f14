import { type Approval, type Grant, keyOf, type RuleGrant } from "./grant.ts";

/** A set of approvals. */
export class GrantSet {
  readonly #byGrant = new Map<string, Map<string | undefined, RuleGrant>>();

  constructor(approval: Approval = []) {
    this.record(approval);
  }

  get isEmpty(): boolean {
    return this.#byGrant.size === 0;
  }

  get all(): RuleGrant[] {
    return [...this.#byGrant.values()].flatMap((rules) => [...rules.values()]);
  }

  remove(approval: Approval): void {
    for (const { grant, rule } of approval) {
      const rules = this.#byGrant.get(keyOf(grant));
      if (rules?.delete(rule) && !rules.size) this.#byGrant.delete(keyOf(grant));
    }
  }

  record(approval: Approval): void {
    for (const granted of approval) {
      const key = keyOf(granted.grant);
      this.#byGrant.set(key, (this.#byGrant.get(key) ?? new Map()).set(granted.rule, granted));
    }
  }

  /** A grant does not answer a specific rule other than the one that it was given to. */
  holds(grant: Grant, rule?: string): boolean {
    const rules = this.#byGrant.get(keyOf(grant));
    return rules !== undefined && (rule === undefined || rules.has(rule));
  }
}
