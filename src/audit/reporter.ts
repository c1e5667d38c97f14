import {
  PERMISSIONS_DECISION_CHANNEL,
  type PermissionDecisionEvent,
  type PermissionDecisionResolution,
  type PermissionRequestFields,
  type PermissionUiPromptEvent,
  type RuleOrigin,
} from "../api.ts";
import { textAt } from "../util/json.ts";
import { isMcpTool } from "../calls/mcp-call.ts";
import { showHoles } from "../effects/placeholders.ts";
import type { Reason } from "../engine/decide.ts";
import type { Judgement } from "../engine/context.ts";
import type { Fields } from "./log-file.ts";
import type { Logs } from "./logs.ts";
import { redactedIfSecret } from "../text/masking.ts";
import { patternFor } from "../messages/offers.ts";
import { bySurface, decidingGroups, type Request } from "../messages/reasons.ts";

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

export function originOf({ by, ruling }: Reason): RuleOrigin {
  if (by === "approval") return "session";
  return by === "yolo" ? "yolo" : ruling.rule.origin;
}

export function matchedPatternOf({ by, ruling }: Reason, { grants }: Judgement): string | undefined {
  const [grant] = by === "approval" ? grants.for(ruling, "usual") : [];
  return grant ? showHoles(patternFor(grant)) : ruling.rule.pattern?.text;
}

/** Tells other extensions and the logs about one judged call. */
export class Report {
  readonly #request: Request;
  readonly #judgement: Judgement;
  readonly #emit: Emit;
  readonly #logs: Logs;

  constructor(request: Request, judgement: Judgement, emit: Emit, logs: Logs) {
    this.#request = request;
    this.#judgement = judgement;
    this.#emit = emit;
    this.#logs = logs;
  }

  allowed(): void {
    const { reasons, confined } = this.#judgement;
    const lifted = bySurface(reasons.filter(({ by }) => (confined ? by === "sandbox" : by !== "rule"))).map(
      ([first]) => first,
    );
    for (const reason of lifted) {
      const resolution = LIFTED[reason.by] ?? "session_approved";
      this.#decided(reason, "allow", resolution);
      const pattern =
        reason.by === "approval" ? { sessionApprovalPattern: matchedPatternOf(reason, this.#judgement) } : {};
      this.#log(resolution, { ...this.#known(), resolution, ...pattern });
    }
    const own = this.#ownReason();
    if (!own || lifted.some(({ ruling }) => ruling.surface === own.ruling.surface)) return;
    const { effect } = own.ruling;
    if (effect.kind === "file" && effect.exemption === "infrastructure") {
      this.#decided(own, "allow", "infrastructure_auto_allowed", { origin: null, matchedPattern: null });
      this.#log("infrastructure_auto_allowed", this.#known());
    } else this.#decided(own, "allow", "policy_allow");
  }

  denied(message: string): void {
    const groups = decidingGroups(this.#judgement);
    for (const [first] of groups) this.#decided(first, "deny", "policy_deny");
    const outside = groups
      .find(([{ ruling }]) => ruling.surface === "external_directory")
      ?.map(({ ruling }) => ruling.value);
    const { origin, pattern, source } = groups[0]?.[0].ruling.rule ?? {};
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
    const aboutPath = decidingGroups(this.#judgement).some(([{ ruling }]) => ruling.surface !== toolName);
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
    for (const [first] of decidingGroups(this.#judgement)) this.#decided(first, result, resolution);
    const fields = { ...this.fields(message), denialReason: null, ...extra };
    this.#log(result === "allow" ? "approved" : "denied", {
      ...fields,
      resolution: extra.denialReason && logged === "denied" ? "denied_with_reason" : logged,
    });
  }

  fields(message: string | null): PermissionRequestFields {
    const { id, call, agent, skill } = this.#request;
    const { command, reasons } = this.#judgement;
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
      path: textAt(call?.input ?? {}, "path") ?? this.#stopped("file") ?? null,
      command: command ?? null,
      target: reasons.find(({ ruling }) => ruling.surface === "mcp")?.ruling.value ?? null,
      toolInputPreview: previewed ? JSON.stringify(call.input, redactedIfSecret).slice(0, MAX_PREVIEW) : null,
    };
  }

  /** The first skill or file that the call was stopped for. */
  #stopped(kind: "skill" | "file"): string | undefined {
    const { verdict, reasons } = this.#judgement;
    const stops = (reason: Reason): boolean => reason.verdict === verdict && reason.ruling.effect.kind === kind;
    return verdict === "allow" ? undefined : reasons.find(stops)?.ruling.value;
  }

  /** Of a call that nobody was asked about, the log keeps only what applies. */
  #known(): Fields {
    const known: Record<string, unknown> = {};
    for (const [key, value] of Object.entries(this.fields(null)))
      if (value !== null && key !== "requestId") known[key] = value;
    return known;
  }

  #ownReason(): Reason | undefined {
    const { reasons, command } = this.#judgement;
    if (command === undefined) return reasons.findLast(({ ruling }) => !ruling.direction);
    const commands = reasons.filter(({ ruling }) => ruling.surface === "bash");
    return commands.find(({ ruling: { effect } }) => effect.kind === "run" && effect.needsAllow) ?? commands[0];
  }

  #decided(reason: Reason, result: "allow" | "deny", resolution: PermissionDecisionResolution, changes = {}): void {
    const { surface, value, effect } = reason.ruling;
    const { command } = this.#judgement;
    const whole = surface === "external_directory" ? command : undefined;
    const unnamed = effect.kind === "file" && effect.implied ? effect.tool : undefined;
    const event: PermissionDecisionEvent = {
      surface,
      value: showHoles(whole ?? unnamed ?? value),
      result,
      resolution,
      origin: originOf(reason),
      agentName: this.#request.agent ?? null,
      matchedPattern: matchedPatternOf(reason, this.#judgement) ?? null,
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
