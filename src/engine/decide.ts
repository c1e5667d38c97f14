import type { Effect } from "../effects/effect.ts";
import { isConfinable, needsFreedom, survivesConfinement } from "./confine.ts";
import type { Policy } from "../policy/policy.ts";
import { type Action, isSpecific, type Ruling, strictest } from "../policy/rule.ts";

export interface Approvals {
  covers(ruling: Ruling): boolean;
}

/** A ruling, and what became of it. */
export interface Reason {
  readonly ruling: Ruling;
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
    .map((ruling) => settle(ruling, policy, approvals));
  if (canConfine && suitsSandbox(reasons) && !effects.some(needsFreedom) && canConfine())
    return { verdict: "allow", reasons: reasons.map(confined), confined: true };
  return { verdict: strictest(reasons.map(({ verdict }) => verdict)), reasons };
}

/** The first step that decides wins. */
function settle(ruling: Ruling, policy: Policy, approvals: Approvals): Reason {
  // The floor is a deny that no config can take back.
  if (ruling.action === "deny") return { ruling, verdict: "deny", by: "rule" };
  if (ruling.rule.guard === "own-files") return { ruling, verdict: "ask", by: "person" };
  if (ruling.action === "allow") return { ruling, verdict: "allow", by: "rule" };
  if (approvals.covers(ruling)) return { ruling, verdict: "allow", by: "approval" };
  if (denyMightApply(ruling)) return { ruling, verdict: "ask", by: "person" };
  if (policy.yolo) return { ruling, verdict: "allow", by: "yolo" };
  return { ruling, verdict: "ask", by: "rule" };
}

/** No rule and no person has allowed it. */
const isOpen = ({ verdict, by }: Reason): boolean => verdict === "ask" || by === "yolo";

/** A line is confined whole or not at all. */
const suitsSandbox = (reasons: readonly Reason[]): boolean =>
  reasons.some(isOpen) &&
  reasons.every((reason) => {
    if (isOpen(reason)) return isConfinable(reason.ruling);
    return reason.by === "approval" ? survivesConfinement(reason.ruling) : reason.verdict === "allow";
  });

const confined = (reason: Reason): Reason =>
  isOpen(reason) ? { ruling: reason.ruling, verdict: "allow", by: "sandbox" } : reason;

const denyMightApply = ({ rule, doubt }: Ruling): boolean =>
  rule.action === "deny" && (isSpecific(rule) || rule.guard === "floor" || doubt === "hearsay");
