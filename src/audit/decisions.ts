// The event that says how a request has ended.
import { PERMISSIONS_DECISION_CHANNEL, type PermissionDecisionEvent } from "../api.ts";
import type { Request } from "../calls/request.ts";
import { requesterOf } from "../messages/payload.ts";
import type { Question, Reply } from "../messages/question.ts";
import { stringAt } from "../util/json.ts";

export type Emit = (channel: string, payload: unknown) => void;

/** The ways in which an ask can end, with the word for each in the event and in the log. */
export const OUTCOMES = {
  once: { result: "allow", event: "user_approved", logged: "approved" },
  session: { result: "allow", event: "user_approved_for_session", logged: "approved_for_session" },
  always: { result: "allow", event: "user_approved_always", logged: "approved_always" },
  deniedByUser: { result: "deny", event: "user_denied", logged: "denied" },
  allowedByAuthorizer: { result: "allow", event: "authorizer_allowed", logged: "approved" },
  deniedByAuthorizer: { result: "deny", event: "authorizer_denied", logged: "denied" },
  unanswered: { result: "deny", event: "confirmation_unavailable", logged: "confirmation_unavailable" },
  timedOut: { result: "deny", event: "prompt_unanswered", logged: "confirmation_unavailable" },
  failed: { result: "deny", event: "gate_error", logged: "gate_error" },
} as const;

export type Outcome = keyof typeof OUTCOMES;

/** Takes the reply to a prompt, or the answer of an authorizer. */
export function outcomeOf(answer: Reply | { readonly allowed: boolean }): Outcome {
  if ("allowed" in answer) return answer.allowed ? "allowedByAuthorizer" : "deniedByAuthorizer";
  if (answer.kind === "none") return answer.cause ?? "unanswered";
  return answer.kind === "no" ? "deniedByUser" : answer.kind;
}

/** Some providers number the calls of each session from the start, and a parent hears of several sessions' calls. */
export const requestIdOf = ({ id, subagent }: Request): string => (subagent ? `${id}@${subagent}` : id);

const decisionCounts = new WeakMap<Request, number>();

/** A call may have a decision for each surface. Only the first has the request's id, so that a prompt has just one. */
export function emitDecision(emit: Emit, request: Request, fields: Omit<PermissionDecisionEvent, "requestId">): void {
  const count = (decisionCounts.get(request) ?? 0) + 1;
  decisionCounts.set(request, count);
  emit(PERMISSIONS_DECISION_CHANNEL, { requestId: requestIdOf(request) + (count > 1 ? `#${count}` : ""), ...fields });
}

/** The check itself has failed, so no rule is known. */
export function emitFailure(emit: Emit, request: Request): void {
  const { call, skill, agent: agentName = null } = request;
  const value = call ? (stringAt(call.input, "command") ?? stringAt(call.input, "path") ?? call.name) : skill;
  const unknown = { origin: null, matchedPattern: null };
  emitDecision(emit, request, {
    surface: call?.name ?? "skill",
    value,
    result: "deny",
    resolution: "gate_error",
    agentName,
    ...unknown,
  });
}

/** A parent's decision about an ask of the session `subagent`. */
export function emitForwardedDecision(
  emit: Emit,
  ask: Pick<Question, "requestId" | "surface" | "value" | "agent" | "request">,
  subagent: string,
  outcome: Outcome,
): void {
  const { requestId, surface, value, agent: agentName = null, request } = ask;
  const { result, event: resolution } = OUTCOMES[outcome];
  const { forwarding } = requesterOf(agentName, subagent);
  const rule = { origin: null, matchedPattern: request?.matchedPattern ?? null };
  const event: PermissionDecisionEvent = {
    requestId,
    surface,
    value,
    result,
    resolution,
    ...rule,
    agentName,
    forwarding,
  };
  emit(PERMISSIONS_DECISION_CHANNEL, event);
}
