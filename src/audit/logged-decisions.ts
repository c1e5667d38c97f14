import type { Action } from "../policy/rule.ts";
import { type JsonObject, stringAt } from "../util/json.ts";

/** How one call ended, as the review log has it. */
export interface LoggedDecision {
  readonly time: string;
  /** `ask` where another host asked, and its answer is not known. */
  readonly result: Action;
  /** A person was asked, or would have been. */
  readonly asked: boolean;
  readonly outcome: string;
  readonly tool: string;
  readonly what: string;
  readonly agent: string | undefined;
  readonly host: string;
  readonly pattern: string | undefined;
  readonly entry: JsonObject;
}

function resultOf(resolution: string): Action {
  if (resolution === "asked_by_host") return "ask";
  return /approved|allowed/.test(resolution) ? "allow" : "deny";
}

function subjectOf(entry: JsonObject): string {
  const texts = ["command", "target", "skillName", "path", "error"].map((key) => stringAt(entry, key));
  const hosts = Array.isArray(entry.networkHosts) ? ` (network: ${entry.networkHosts.join(", ")})` : "";
  return (texts.find((text) => text !== undefined) ?? "") + hosts;
}

export function decisionsIn(entries: readonly JsonObject[]): LoggedDecision[] {
  return entries.flatMap((entry) => {
    const field = (key: string): string | undefined => stringAt(entry, key);
    const event = field("event") ?? "";
    const resolution = field("resolution") ?? (event.endsWith(".infrastructure_auto_allowed") && "auto_allowed");
    if (!resolution) return [];
    const place = field("outsideSandbox") ? " outside the sandbox" : "";
    return {
      time: field("timestamp") ?? "",
      result: resultOf(resolution),
      asked: /\.(?:approved|denied|handed_over)$/.test(event),
      outcome: resolution.replace("confirmation_unavailable", "unanswered").replaceAll("_", " ") + place,
      tool: field("toolName") ?? (field("host") ? "" : "skill"),
      what: subjectOf(entry),
      agent: field("agentName"),
      host: field("host") ?? "pi",
      pattern: field("matchedPattern") ?? field("sessionApprovalPattern"),
      entry,
    };
  });
}
