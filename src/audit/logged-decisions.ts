import type { Action } from "../policy/rule.ts";
import { type JsonObject, stringAt } from "../util/json.ts";
import { LogFile } from "./log-file.ts";

/** How one call ended, as the review log has it. */
export interface LoggedDecision {
  readonly time: string;
  /** `ask` where another host decided, and its answer is not known. */
  readonly result: Action;
  /** A person was asked, or would have been. */
  readonly asked: boolean;
  readonly outcome: string;
  readonly tool: string;
  readonly what: string;
  readonly agent: string | undefined;
  readonly host: string;
  /** These three are absent from the lines of early releases. */
  readonly project: string | undefined;
  readonly cwd: string | undefined;
  readonly session: string | undefined;
  readonly pattern: string | undefined;
  readonly entry: JsonObject;
}

function resultOf(resolution: string): Action {
  if (resolution.endsWith("_host")) return "ask";
  return /approved|allowed/.test(resolution) ? "allow" : "deny";
}

function subjectOf(entry: JsonObject): string {
  const texts = ["command", "target", "skillName", "path", "error"].map((key) => stringAt(entry, key));
  const hosts = Array.isArray(entry.networkHosts) ? ` (network: ${entry.networkHosts.join(", ")})` : "";
  return (texts.find((text) => text !== undefined) ?? "") + hosts;
}

/** The decisions in the review log of a folder, oldest first and one at a time. */
export function* decisionsIn(folder: string): Generator<LoggedDecision> {
  for (const entry of new LogFile(folder, "review", () => {}).read()) {
    const decision = decisionOf(entry);
    if (decision) yield decision;
  }
}

function decisionOf(entry: JsonObject): LoggedDecision | undefined {
  const field = (key: string): string | undefined => stringAt(entry, key);
  const event = field("event") ?? "";
  const resolution = field("resolution") ?? (event.endsWith(".infrastructure_auto_allowed") && "auto_allowed");
  if (!resolution) return undefined;
  const place = field("outsideSandbox") ? " outside the sandbox" : "";
  const host = field("host") ?? "pi";
  return {
    time: field("timestamp") ?? "",
    result: resultOf(resolution),
    asked: /\.(?:approved|denied|handed_over)$/.test(event),
    outcome: resolution.replace("confirmation_unavailable", "unanswered").replaceAll("_", " ") + place,
    tool: field("toolName") ?? (host === "pi" ? "skill" : ""),
    what: subjectOf(entry),
    agent: field("agentName"),
    host,
    project: field("project"),
    cwd: field("cwd"),
    session: field("sessionId"),
    pattern: field("sessionApprovalPattern") ?? field("matchedPattern"),
    entry,
  };
}

/** The last `count` of them, without holding many more than that. */
export function latest<T>(all: Iterable<T>, count: number): T[] {
  const kept: T[] = [];
  for (const one of all) if (kept.push(one) === 2 * count) kept.splice(0, count);
  return kept.slice(-count);
}
