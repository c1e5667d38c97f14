import { textAt } from "../calls/input.ts";
import type { Fields } from "./log-file.ts";

/** How one call ended, as the review log has it. */
export interface Logged {
  readonly time: string;
  readonly result: "allow" | "deny";
  /** A person was asked, or would have been. */
  readonly asked: boolean;
  readonly outcome: string;
  readonly tool: string;
  readonly what: string;
  readonly agent: string | undefined;
  readonly pattern: string | undefined;
  readonly entry: Fields;
}

export function decisionsIn(entries: readonly Fields[]): Logged[] {
  return entries.flatMap((entry) => {
    const field = (key: string): string | undefined => textAt(entry, key);
    const event = field("event") ?? "";
    const resolution = field("resolution") ?? (event.endsWith(".infrastructure_auto_allowed") && "auto_allowed");
    if (!resolution) return [];
    return {
      time: field("timestamp") ?? "",
      result: /approved|allowed/.test(resolution) ? "allow" : "deny",
      asked: /\.(?:approved|denied)$/.test(event),
      outcome: resolution.replace("confirmation_unavailable", "unanswered").replaceAll("_", " "),
      tool: field("toolName") ?? "skill",
      what: field("command") ?? field("target") ?? field("skillName") ?? field("path") ?? "",
      agent: field("agentName"),
      pattern: field("matchedPattern") ?? field("sessionApprovalPattern"),
      entry,
    };
  });
}
