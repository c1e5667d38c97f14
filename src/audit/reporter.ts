import type {
  PermissionDecisionEvent,
  PermissionDecisionResolution,
  PermissionRequestFields,
  PermissionUiPromptEvent,
} from "../api.ts";
import { isMcpTool } from "../calls/mcp-call.ts";
import type { Request } from "../calls/request.ts";
import { showPlaceholders } from "../effects/placeholders.ts";
import type { Reason } from "../engine/decide.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import { decidingGroups, groupBySurface, matchedPatternOf, originOf } from "../messages/reasons.ts";
import { messageOf } from "../text/display.ts";
import { redactIfSecret } from "../text/masking.ts";
import { type JsonObject, stringAt } from "../util/json.ts";
import { type Emit, emitDecision, OUTCOMES, type Outcome, requestIdOf } from "./decisions.ts";
import { asksOf, groundsOf } from "./grounds.ts";
import type { Logs } from "./logs.ts";

const MAX_PREVIEW = 1000;
const MAX_HOSTS = 20;

const UNASKED_RESOLUTIONS: Partial<Record<Reason["by"], PermissionDecisionResolution>> = {
  yolo: "auto_approved",
  sandbox: "sandbox_allowed",
};

/** Logs a call that was blocked because the check itself failed. */
export function reportFailure(logs: Logs, error: unknown, request?: Request): void {
  const subject = request && {
    requestId: requestIdOf(request),
    toolName: request.call?.name,
    skillName: request.skill,
  };
  logs.review("permission_request.blocked", { ...subject, resolution: "gate_error", error: messageOf(error) });
}

/** Tells other extensions and the review log what became of one evaluated call. */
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

  /**
   * What a rule simply allows is only logged with `logAllowed`, or if it leaves the sandbox. What an approval, yolo mode
   * or the sandbox let through always is.
   */
  allowed(): void {
    const { reasons, outside, settings } = this.#evaluation;
    const unasked = groupBySurface(reasons.filter(({ by }) => by !== "rule"));
    for (const group of unasked) {
      const [reason] = group;
      const resolution = UNASKED_RESOLUTIONS[reason.by] ?? "session_approved";
      this.#emitDecision(reason, "allow", resolution);
      const pattern =
        reason.by === "approval" ? { sessionApprovalPattern: matchedPatternOf(reason, this.#evaluation) } : {};
      this.#log(resolution, { ...this.#knownFields(), resolution, ...pattern }, group);
    }
    const main = this.#mainReason();
    const isReported = unasked.some(([{ result }]) => result.surface === main?.result.surface);
    const { effect } = main?.result ?? {};
    if (main && !isReported && effect?.kind === "file" && effect.exemption === "infrastructure") {
      this.#emitDecision(main, "allow", "infrastructure_auto_allowed", { origin: null, matchedPattern: null });
      this.#log("infrastructure_auto_allowed", this.#knownFields(), reasons);
      return;
    }
    if (main && !isReported) this.#emitDecision(main, "allow", "policy_allow");
    if (!unasked.length && (outside || settings.logAllowed))
      this.#log("policy_allowed", { ...this.#knownFields(), resolution: "policy_allowed" }, [
        ...(main ? [main] : []),
        ...reasons,
      ]);
  }

  /** A hook has given no answer to a call that only the host's own rules decide. */
  leftToHost(): void {
    if (this.#evaluation.settings.logAllowed)
      this.#log("left_to_host", { ...this.#knownFields(), resolution: "left_to_host" });
  }

  denied(message: string): void {
    const groups = decidingGroups(this.#evaluation);
    for (const [first] of groups) this.#emitDecision(first, "deny", "policy_deny");
    const outside = groups.find(([{ result }]) => result.surface === "external_directory");
    this.#log("blocked", {
      ...this.#knownFields(),
      message,
      externalPaths: outside && [...new Set(outside.map(({ result }) => result.value))],
      resolution: "policy_denied",
    });
  }

  waiting(message: string): void {
    this.#log("waiting", { ...this.requestFields(message) });
  }

  askedByHost(message: string): void {
    this.#log("handed_over", {
      ...this.requestFields(message),
      asks: asksOf(this.#evaluation),
      resolution: "asked_by_host",
    });
  }

  askEnded(
    outcome: Outcome,
    message: string,
    extra: { readonly denialReason?: string; readonly authorizer?: string } = {},
  ): void {
    const { result, event, logged } = OUTCOMES[outcome];
    for (const [first] of decidingGroups(this.#evaluation)) this.#emitDecision(first, result, event);
    this.#log(result === "allow" ? "approved" : "denied", {
      ...this.requestFields(message),
      asks: asksOf(this.#evaluation),
      denialReason: null,
      ...extra,
      resolution: extra.denialReason && logged === "denied" ? "denied_with_reason" : logged,
    });
  }

  /** The fields that tell other extensions which call a prompt is about. */
  promptFields(): Pick<PermissionUiPromptEvent, "requestId" | "source" | "surface" | "value"> {
    const { requestId, source, toolName, skillName, command, target, path } = this.requestFields(null);
    const host = this.#evaluation.isRunning && this.#firstStopped("network");
    if (host) return { requestId, source, surface: "network", value: host };
    const aboutPath = decidingGroups(this.#evaluation).some(([{ result }]) => result.surface !== toolName);
    const value = command ?? (aboutPath ? path : null) ?? target ?? skillName ?? toolName ?? "";
    return { requestId, source, surface: source === "tool_call" && toolName ? toolName : "skill", value };
  }

  requestFields(message: string | null): PermissionRequestFields {
    const { id, call, agent, skill } = this.#request;
    const { command, reasons } = this.#evaluation;
    const skillRead = this.#firstStopped("skill");
    const source = skillRead !== undefined && call?.name !== "skill" ? "skill_read" : "tool_call";
    const hasPreview = call && command === undefined && !isMcpTool(call.name);
    return {
      requestId: requestIdOf(this.#request),
      source: call ? source : "skill_input",
      agentName: agent ?? null,
      message,
      toolCallId: call ? id : null,
      toolName: call?.name ?? null,
      skillName: skill ?? skillRead ?? null,
      path: stringAt(call?.input ?? {}, "path") ?? this.#firstStopped("file") ?? null,
      command: command ?? null,
      target: reasons.find(({ result }) => result.surface === "mcp")?.result.value ?? null,
      toolInputPreview: hasPreview ? JSON.stringify(call.input, redactIfSecret).slice(0, MAX_PREVIEW) : null,
    };
  }

  /** The first skill, file or host that made the call ask or be denied. */
  #firstStopped(kind: "skill" | "file" | "network"): string | undefined {
    const { verdict, reasons } = this.#evaluation;
    if (verdict === "allow") return undefined;
    return reasons.find((reason) => reason.verdict === verdict && reason.result.effect.kind === kind)?.result.value;
  }

  /** For a call that nobody was asked about, the log leaves out the empty fields. */
  #knownFields(): JsonObject {
    const entries = Object.entries(this.requestFields(null));
    return Object.fromEntries(entries.filter(([, value]) => value !== null));
  }

  /** The reason about the tool itself or the line's first real command, and not about one of its paths. */
  #mainReason(): Reason | undefined {
    const { reasons, command, isRunning } = this.#evaluation;
    if (isRunning) return reasons[0];
    if (command === undefined)
      return reasons.findLast(({ result }) => !result.direction && result.surface !== "network");
    const commands = reasons.filter(({ result }) => result.surface === "bash");
    return commands.find(({ result: { effect } }) => effect.kind === "run" && effect.needsAllow) ?? commands[0];
  }

  #emitDecision(
    reason: Reason,
    result: "allow" | "deny",
    resolution: PermissionDecisionResolution,
    overrides: Partial<PermissionDecisionEvent> = {},
  ): void {
    const { surface, value, effect } = reason.result;
    const wholeCommand = surface === "external_directory" ? this.#evaluation.command : undefined;
    const toolWithoutPath = effect.kind === "file" && effect.implied ? effect.tool : undefined;
    const readsSkill = effect.kind === "skill" && effect.file && reason.by === "rule";
    emitDecision(this.#emit, this.#request, {
      surface,
      value: showPlaceholders(wholeCommand ?? toolWithoutPath ?? value),
      result,
      resolution,
      origin: readsSkill ? "builtin" : originOf(reason),
      agentName: this.#request.agent ?? null,
      matchedPattern: readsSkill ? null : (matchedPatternOf(reason, this.#evaluation) ?? null),
      ...overrides,
    });
  }

  #log(event: string, fields: JsonObject, grounds: readonly Reason[] = decidingGroups(this.#evaluation).flat()): void {
    const { confined, isRunning, outside, reasons } = this.#evaluation;
    const place = { confined: confined || isRunning ? true : outside && false, outsideSandbox: outside?.why };
    const named = reasons.flatMap(({ result }) => (result.surface === "network" ? showPlaceholders(result.value) : []));
    const networkHosts = named.length ? [...new Set(named)].slice(0, MAX_HOSTS) : undefined;
    const details = { ...groundsOf(grounds, this.#evaluation), ...place, networkHosts };
    this.#logs.review(`permission_request.${event}`, { ...fields, ...details });
  }
}
