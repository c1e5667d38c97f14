import { asksUnconfined, type ToolCall } from "../calls/tool-call.ts";
import type { Effect, FileAccess } from "../effects/effect.ts";
import { directionOf, isSpecific, type RuleResult } from "../policy/rule.ts";
import type { Decision, Reason } from "./decide.ts";

/**
 * Stage 6 of `evaluate`: whether running a command line in the sandbox can take the place of asking about it. A line is
 * confined whole or not at all, so every part of it must work there.
 */
export function canConfine(call: ToolCall, effects: readonly Effect[], { reasons }: Decision): boolean {
  if (call.name !== "bash" || asksUnconfined(call)) return false;
  return reasons.some(wouldAsk) && reasons.every(fitsSandbox) && !effects.some(breaksInSandbox);
}

/** The same decision, with the sandbox answering every ask. */
export const confine = ({ reasons }: Decision): Decision => ({
  verdict: "allow",
  reasons: reasons.map((reason) => (wouldAsk(reason) ? { ...reason, verdict: "allow", by: "sandbox" } : reason)),
});

/** No rule and no person has allowed it. Yolo mode confines what it can. */
const wouldAsk = ({ verdict, by }: Reason): boolean => verdict === "ask" || by === "yolo";

function fitsSandbox(reason: Reason): boolean {
  if (wouldAsk(reason)) return sandboxAnswersAsk(reason.result);
  return reason.by === "approval" ? approvalWorksInSandbox(reason.result) : reason.verdict === "allow";
}

/** The sandbox answers an ask that is only about unknown code. What a rule asks about by name still asks. */
function sandboxAnswersAsk(result: RuleResult): boolean {
  const { effect, rule, surface } = result;
  if (rule.guard === "floor") return false;
  const byCatchAll = !rule.guard && rule.action !== "deny" && !isSpecific(rule);
  switch (effect.kind) {
    case "run":
      return byCatchAll && !effect.dangers.size;
    case "unknown":
      // On the file surfaces the worry is which files the code touches, and the kernel enforces that.
      return surface !== "bash" || (byCatchAll && !effect.unparsed && !effect.danger);
    case "file":
      return sandboxAnswersFileAsk(result, effect);
    case "pipe-or-redirect":
    case "tool":
    case "skill":
    case "mcp":
    case "over-limit":
      return false;
  }
}

/** An access that only might happen is left to the kernel. One that would certainly fail there asks instead. */
function sandboxAnswersFileAsk(result: RuleResult, { cause, location }: FileAccess): boolean {
  if (cause.indirect) return true;
  if (result.surface === "external_directory" && location.outside === "yes") return false;
  return result.uncertainty !== undefined || isOrdinaryRead(result);
}

/** The sandbox does not know about approvals, so it would block an approved access to a restricted file. */
function approvalWorksInSandbox(result: RuleResult): boolean {
  const { effect, uncertainty } = result;
  return effect.kind !== "file" || isOrdinaryRead(result) || (!effect.cause.indirect && uncertainty === "unknown");
}

/** A read that only a catch-all asks about. The sandbox does not hide such a file. */
const isOrdinaryRead = ({ rule, direction, surface }: RuleResult): boolean =>
  !rule.guard && !isSpecific(rule) && (direction ?? directionOf(surface)) === "read";

/** Whether an effect would fail in the sandbox even though the rules allow it. */
function breaksInSandbox(effect: Effect): boolean {
  if (effect.cause.indirect) return false;
  switch (effect.kind) {
    case "run":
      return effect.traits.has("network") || Boolean(effect.needsWritableTree);
    case "pipe-or-redirect":
      return Boolean(effect.network);
    case "file":
    case "tool":
    case "skill":
    case "mcp":
    case "unknown":
    case "over-limit":
      return false;
  }
}
