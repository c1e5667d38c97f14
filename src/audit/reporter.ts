import {
  PERMISSIONS_DECISION_CHANNEL,
  type PermissionDecisionEvent,
  type PermissionDecisionResolution,
  type PermissionRequestFields,
  type PermissionUiPromptEvent,
  type RuleOrigin,
} from "../api.ts";
import { isMcpTool } from "../calls/mcp-call.ts";
import { showPlaceholders } from "../effects/placeholders.ts";
import type { Evaluation } from "../engine/context.ts";
import type { Reason } from "../engine/decide.ts";
import { patternFor } from "../messages/offers.ts";
import { bySurface, decidingGroups, type Request } from "../messages/reasons.ts";
import { redactedIfSecret } from "../text/masking.ts";
import { stringAt } from "../util/json.ts";
import type { Fields } from "./log-file.ts";
import type { Logs } from "./logs.ts";

export type Emit = (channel: string, payload: unknown) => void;

const MAX_PREVIEW = 1000;

/** How an ask ended, in the words of the event and in those of the log. */
const ENDINGS = {
  once: ["user_approved", "approved"],
  session: ["user_approved_for_session", "approved_for_session"],
  always: ["user_approved_always", "approved_always"],
  refused: ["user_denied", "denied"],
  authorized: ["authorizer_allowed", "approved"],
  vetoed: ["authorizer_denied", "denied"],
  unanswered: ["confirmation_unavailable", "confirmation_unavailable"],
} as const;

const LIFTED: Partial<Record<Reason["by"], PermissionDecisionResolution>> = {
  yolo: "auto_approved",
  sandbox: "sandbox_allowed",
};

export type Ending = keyof typeof ENDINGS;

export function originOf({ by, result }: Reason): RuleOrigin {
  if (by === "approval") return "session";
  return by === "yolo" ? "yolo" : result.rule.origin;
}

export function matchedPatternOf({ by, result }: Reason, { grants }: Evaluation): string | undefined {
  const [grant] = by === "approval" ? grants.for(result, "usual") : [];
  return grant ? showPlaceholders(patternFor(grant)) : result.rule.pattern?.text;
}

/** Tells other extensions and the logs about one judged call. */
export class Reporter {
  readonly #request: Request;
  readonly #evaluation: Evaluation;
  readonly #emit: Emit;
  readonly #logs: Logs;

  constructor(request: Request, evaluation: Evaluation, emit: Emit, logs: Logs) {
    this.#request = request;
    this.#evaluation = evaluation;
    this.#emit = emit;
    this.#logs = logs;
  }

  allowed(): void {
    const { reasons, confined } = this.#evaluation;
    const lifted = bySurface(reasons.filter(({ by }) => (confined ? by === "sandbox" : by !== "rule"))).map(
      ([first]) => first,
    );
    for (const reason of lifted) {
      const resolution = LIFTED[reason.by] ?? "session_approved";
      this.#decided(reason, "allow", resolution);
      const pattern =
        reason.by === "approval" ? { sessionApprovalPattern: matchedPatternOf(reason, this.#evaluation) } : {};
      this.#log(resolution, { ...this.#known(), resolution, ...pattern });
    }
    const own = this.#ownReason();
    if (!own || lifted.some(({ result }) => result.surface === own.result.surface)) return;
    const { effect } = own.result;
    if (effect.kind === "file" && effect.exemption === "infrastructure") {
      this.#decided(own, "allow", "infrastructure_auto_allowed", { origin: null, matchedPattern: null });
      this.#log("infrastructure_auto_allowed", this.#known());
    } else this.#decided(own, "allow", "policy_allow");
  }

  denied(message: string): void {
    const groups = decidingGroups(this.#evaluation);
    for (const [first] of groups) this.#decided(first, "deny", "policy_deny");
    const outside = groups
      .find(([{ result }]) => result.surface === "external_directory")
      ?.map(({ result }) => result.value);
    const { origin, pattern, source } = groups[0]?.[0].result.rule ?? {};
    const rule = { origin, matchedPattern: pattern?.text, ruleSource: source && `${source.file}:${source.line}` };
    this.#log("blocked", {
      ...this.#known(),
      message,
      ...rule,
      externalPaths: outside && [...new Set(outside)],
      resolution: "policy_denied",
    });
  }

  waiting(message: string): void {
    this.#log("waiting", { ...this.fields(message) });
  }

  handedOver(message: string): void {
    this.#log("handed_over", { ...this.fields(message), resolution: "asked_by_host" });
  }

  /** How other extensions are told which call a prompt is about. */
  identity(): Pick<PermissionUiPromptEvent, "requestId" | "source" | "surface" | "value"> {
    const { requestId, source, toolName, skillName, command, target, path } = this.fields(null);
    const aboutPath = decidingGroups(this.#evaluation).some(([{ result }]) => result.surface !== toolName);
    const value = command ?? (aboutPath ? path : null) ?? target ?? skillName ?? toolName ?? "";
    return { requestId, source, surface: source === "tool_call" && toolName ? toolName : "skill", value };
  }

  ended(
    ending: Ending,
    message: string,
    extra: { readonly denialReason?: string; readonly authorizer?: string } = {},
  ): void {
    const [resolution, logged] = ENDINGS[ending];
    const result = logged.startsWith("approved") ? "allow" : "deny";
    for (const [first] of decidingGroups(this.#evaluation)) this.#decided(first, result, resolution);
    const fields = { ...this.fields(message), denialReason: null, ...extra };
    this.#log(result === "allow" ? "approved" : "denied", {
      ...fields,
      resolution: extra.denialReason && logged === "denied" ? "denied_with_reason" : logged,
    });
  }

  fields(message: string | null): PermissionRequestFields {
    const { id, call, agent, skill } = this.#request;
    const { command, reasons } = this.#evaluation;
    const skillRead = this.#stopped("skill");
    const source = skillRead !== undefined && call?.name !== "skill" ? "skill_read" : "tool_call";
    const previewed = call && command === undefined && !isMcpTool(call.name);
    return {
      requestId: id,
      source: call ? source : "skill_input",
      agentName: agent ?? null,
      message,
      toolCallId: call ? id : null,
      toolName: call?.name ?? null,
      skillName: skill ?? skillRead ?? null,
      path: stringAt(call?.input ?? {}, "path") ?? this.#stopped("file") ?? null,
      command: command ?? null,
      target: reasons.find(({ result }) => result.surface === "mcp")?.result.value ?? null,
      toolInputPreview: previewed ? JSON.stringify(call.input, redactedIfSecret).slice(0, MAX_PREVIEW) : null,
    };
  }

  /** The first skill or file that the call was stopped for. */
  #stopped(kind: "skill" | "file"): string | undefined {
    const { verdict, reasons } = this.#evaluation;
    const stops = (reason: Reason): boolean => reason.verdict === verdict && reason.result.effect.kind === kind;
    return verdict === "allow" ? undefined : reasons.find(stops)?.result.value;
  }

  /** Of a call that nobody was asked about, the log keeps only what applies. */
  #known(): Fields {
    const known: Record<string, unknown> = {};
    for (const [key, value] of Object.entries(this.fields(null)))
      if (value !== null && key !== "requestId") known[key] = value;
    return known;
  }

  #ownReason(): Reason | undefined {
    const { reasons, command } = this.#evaluation;
    if (command === undefined) return reasons.findLast(({ result }) => !result.direction);
    const commands = reasons.filter(({ result }) => result.surface === "bash");
    return commands.find(({ result: { effect } }) => effect.kind === "run" && effect.needsAllow) ?? commands[0];
  }

  #decided(reason: Reason, result: "allow" | "deny", resolution: PermissionDecisionResolution, changes = {}): void {
    const { surface, value, effect } = reason.result;
    const { command } = this.#evaluation;
    const whole = surface === "external_directory" ? command : undefined;
    const unnamed = effect.kind === "file" && effect.implied ? effect.tool : undefined;
    const event: PermissionDecisionEvent = {
      surface,
      value: showPlaceholders(whole ?? unnamed ?? value),
      result,
      resolution,
      origin: originOf(reason),
      agentName: this.#request.agent ?? null,
      matchedPattern: matchedPatternOf(reason, this.#evaluation) ?? null,
      ...(effect.kind === "skill" && effect.file && reason.by === "rule"
        ? { origin: "builtin", matchedPattern: null }
        : {}),
      ...changes,
    };
    this.#emit(PERMISSIONS_DECISION_CHANNEL, event);
  }

  #log(event: string, fields: Fields): void {
    this.#logs.review(`permission_request.${event}`, fields);
  }
}
