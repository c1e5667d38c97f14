// Stage 6 of `evaluate`. In the sandbox a command has no network, and the kernel enforces the file rules on it.
import { requestsUnconfined, type ToolCall } from "../calls/tool-call.ts";
import type { Effect, FileAccess } from "../effects/effect.ts";
import { directionOf, isSpecific, type RuleResult } from "../policy/rule.ts";
import { SURFACES } from "../policy/surfaces/table.ts";
import type { Decision, Reason } from "./decide.ts";

/**
 * Whether running a command line in the sandbox can take the place of asking about it. A line is confined whole or not
 * at all, so every part of it must work there. A line that does not ask runs outside the sandbox.
 */
export function canConfine(call: ToolCall, effects: readonly Effect[], { reasons }: Decision): boolean {
  if (call.name !== "bash" || requestsUnconfined(call)) return false;
  return reasons.some(wouldAsk) && reasons.every(fitsSandbox) && !effects.some(breaksInSandbox);
}

/** The same decision, with the sandbox answering every ask. */
export const confine = ({ reasons }: Decision): Decision => ({
  verdict: "allow",
  reasons: reasons.map((reason) => (wouldAsk(reason) ? { ...reason, verdict: "allow", by: "sandbox" } : reason)),
});

/** An ask, or one that yolo mode allowed. In yolo mode a line is confined if it fits, and otherwise runs unconfined. */
const wouldAsk = ({ verdict, by }: Reason): boolean => verdict === "ask" || by === "yolo";

function fitsSandbox(reason: Reason): boolean {
  if (wouldAsk(reason)) return sandboxAnswersAsk(reason.result);
  return reason.by === "approval" ? approvalWorksInSandbox(reason.result) : reason.verdict === "allow";
}

function sandboxAnswersAsk(result: RuleResult): boolean {
  const { effect, rule, surface } = result;
  if (rule.guard === "floor") return false;
  // A command is confined only if no more than a catch-all asks about it, and it is in no dangerous class.
  const onlyCatchAllAsks = surface === "bash" && !rule.guard && rule.action !== "deny" && !isSpecific(rule);
  switch (effect.kind) {
    case "run":
      return onlyCatchAllAsks && !effect.dangers.size;
    case "unknown":
      // A path surface asks because the code might touch a restricted file, and the kernel prevents that.
      if (SURFACES.get(surface)?.patterns === "path") return true;
      return onlyCatchAllAsks && !effect.unparsed && !effect.danger;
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

/**
 * If an access only might happen, the kernel blocks it when it does. That also keeps the gate's own files safe. An
 * access that is certain still asks, as `cat .env` does, because in the sandbox it could only fail.
 */
function sandboxAnswersFileAsk(result: RuleResult, { cause, location }: FileAccess): boolean {
  if (cause.indirect) return true;
  // Much of what is outside the project is readable in the sandbox, so going there on purpose must still ask.
  if (result.surface === "external_directory" && location.outside === "yes") return false;
  return result.uncertainty !== undefined || isOrdinaryRead(result);
}

/** The sandbox knows nothing of approvals, so it would block an access to a restricted file that a person approved. */
function approvalWorksInSandbox(result: RuleResult): boolean {
  if (result.effect.kind !== "file" || isOrdinaryRead(result)) return true;
  // A yes to `cat "$file"` was not a yes to any one restricted file, so the kernel may still block those.
  return result.uncertainty === "maybe" && !result.effect.cause.indirect;
}

/** A read that only a catch-all asks about. The sandbox does not hide such a file. */
const isOrdinaryRead = ({ rule, direction, surface }: RuleResult): boolean =>
  !rule.guard && !isSpecific(rule) && (direction ?? directionOf(surface)) === "read";

/** Whether an effect would fail in the sandbox even though the rules allow it, as `git push` and `git merge` would. */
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
