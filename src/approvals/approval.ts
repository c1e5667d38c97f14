import { isSpecific, type Ruling } from "../policy/rule.ts";
import type { Grant, Grants, Width } from "./grants.ts";

/** What one answer grants: something for each open part of the call. */
export type Approval = readonly Granted[];

export interface Granted {
  readonly grant: Grant;
  /** The pattern of the specific rule that asked. */
  readonly rule?: string;
}

const specificPattern = ({ rule }: Ruling): string | undefined => (isSpecific(rule) ? rule.pattern?.text : undefined);

export function approvalOf(rulings: readonly Ruling[], grants: Grants, width: Width): Approval {
  const all = rulings.flatMap((ruling) =>
    grants.for(ruling, width).map((grant) => ({ grant, rule: specificPattern(ruling) })),
  );
  return [...new Map(all.map((granted) => [JSON.stringify(granted), granted])).values()];
}

/** The approvals of one session. */
export class Ledger {
  readonly #rulesByGrant = new Map<string, Set<string | undefined>>();

  record(approval: Approval): void {
    for (const { grant, rule } of approval) {
      const key = JSON.stringify(grant);
      this.#rulesByGrant.set(key, (this.#rulesByGrant.get(key) ?? new Set()).add(rule));
    }
  }

  /** A grant does not answer a specific rule other than the one that it was given to. */
  holds(grants: readonly Grant[], rule?: string): boolean {
    return grants.every((grant) => {
      const rules = this.#rulesByGrant.get(JSON.stringify(grant));
      return rules !== undefined && (rule === undefined || rules.has(rule));
    });
  }

  covers(ruling: Ruling, grants: Grants): boolean {
    return (
      this.#rulesByGrant.size > 0 && grants.covering(ruling).some((list) => this.holds(list, specificPattern(ruling)))
    );
  }
}
