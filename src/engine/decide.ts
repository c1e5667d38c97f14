import type { Effect } from "../effects/effect.ts";
import type { Policy } from "../policy/policy.ts";
import { type Action, isSpecific, type RuleResult, strictest } from "../policy/rule.ts";
import { isConfinable, needsFreedom, survivesConfinement } from "./confine.ts";

export interface Approvals {
  covers(result: RuleResult): boolean;
}

/** A ruling, and what became of it. */
export interface Reason {
  readonly result: RuleResult;
  readonly verdict: Action;
  /** `person` is an ask that only a person can settle. */
  readonly by: "rule" | "person" | "approval" | "yolo" | "sandbox";
}

export interface Decision {
  readonly verdict: Action;
  readonly reasons: readonly Reason[];
  /** The allow holds only if the call runs in the sandbox. */
  readonly confined?: boolean;
}

/** The one place where a call's verdict is made. The strictest effect wins. */
export function decide(
  policy: Policy,
  approvals: Approvals,
  effects: readonly Effect[],
  canConfine?: () => boolean,
): Decision {
  const reasons = effects
    .flatMap((effect) => policy.rulingsOn(effect))
    .map((result) => settle(result, policy, approvals));
  if (canConfine && suitsSandbox(reasons) && !effects.some(needsFreedom) && canConfine())
    return { verdict: "allow", reasons: reasons.map(confined), confined: true };
  return { verdict: strictest(reasons.map(({ verdict }) => verdict)), reasons };
}

/** The first step that decides wins. */
function settle(result: RuleResult, policy: Policy, approvals: Approvals): Reason {
  // The floor is a deny that no config can take back.
  if (result.action === "deny") return { result, verdict: "deny", by: "rule" };
  if (result.rule.guard === "own-files") return { result, verdict: "ask", by: "person" };
  if (result.action === "allow") return { result, verdict: "allow", by: "rule" };
  if (approvals.covers(result)) return { result, verdict: "allow", by: "approval" };
  if (denyMightApply(result)) return { result, verdict: "ask", by: "person" };
  if (policy.yolo) return { result, verdict: "allow", by: "yolo" };
  return { result, verdict: "ask", by: "rule" };
}

/** No rule and no person has allowed it. */
const isOpen = ({ verdict, by }: Reason): boolean => verdict === "ask" || by === "yolo";

/** A line is confined whole or not at all. */
const suitsSandbox = (reasons: readonly Reason[]): boolean =>
  reasons.some(isOpen) &&
  reasons.every((reason) => {
    if (isOpen(reason)) return isConfinable(reason.result);
    return reason.by === "approval" ? survivesConfinement(reason.result) : reason.verdict === "allow";
  });

const confined = (reason: Reason): Reason =>
  isOpen(reason) ? { result: reason.result, verdict: "allow", by: "sandbox" } : reason;

const denyMightApply = ({ rule, uncertainty }: RuleResult): boolean =>
  rule.action === "deny" && (isSpecific(rule) || rule.guard === "floor" || uncertainty === "indirect");
