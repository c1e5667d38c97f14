import fs from "node:fs";
import type {
  BeforeAgentStartEvent,
  ExtensionAPI,
  ExtensionContext,
  SessionStartEvent,
  ToolCallEvent,
  ToolCallEventResult,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";
import { generateDiffString } from "@earendil-works/pi-coding-agent";
import { PERMISSIONS_READY_CHANNEL, publishPermissionsService, unpublishPermissionsService } from "../api.ts";
import type { ApprovalStore } from "../approvals/store.ts";
import { Logs } from "../audit/logs.ts";
import type { EffectiveConfig } from "../config/config.ts";
import type { Caller, Evaluation, Judge } from "../engine/context.ts";
import { Gate } from "../gate/gate.ts";
import type { DenialMessage } from "../gate/pending-request.ts";
import { type PromptQueue, UserPromptQueue } from "../gate/prompt-queue.ts";
import { skillDenied, unregistered, withoutAdvice } from "../messages/message-builder.ts";
import type { Question } from "../messages/question.ts";
import type { Request } from "../messages/reasons.ts";
import { PathContext } from "../paths/path-context.ts";
import { SubagentLinks } from "../subagents/links.ts";
import type { Rules } from "../subagents/parent-info.ts";
import { ParentPromptQueue } from "../subagents/parent-queue.ts";
import { isChild } from "../subagents/process-registry.ts";
import { messageOf } from "../text/display.ts";
import { asObject } from "../util/json.ts";
import { ActiveAgent } from "./active-agent.ts";
import type { Controls } from "./command/controls.ts";
import { ConfinedBash } from "./confined-bash.ts";
import { askUser } from "./dialog/ask-user.ts";
import { type Screened, screenSearch } from "./grep-results.ts";
import { type Messages, ModelView } from "./model-view.ts";
import { announce, showStatus } from "./notices.ts";
import { PendingCalls } from "./pending-calls.ts";
import { piSessionStore } from "./session-store.ts";
import { trustedFiles } from "./trust.ts";
import { PiWorkspace } from "./workspace.ts";

/** The gate in one Pi session. */
export class Session {
  readonly id: string;
  readonly #pi: ExtensionAPI;
  readonly #reason: SessionStartEvent["reason"];
  readonly #host: PiWorkspace;
  readonly #logs: Logs;
  readonly #approvals: ApprovalStore;
  readonly #gate: Gate;
  readonly #desk: UserPromptQueue;
  readonly #family: SubagentLinks;
  readonly #view: ModelView;
  readonly #bash: ConfinedBash;
  readonly #agent = new ActiveAgent();
  readonly #pending = new PendingCalls();
  readonly #tally = { toolCalls: 0, allowed: 0, blocked: 0 };
  #ctx: ExtensionContext;
  #confining = false;

  constructor(pi: ExtensionAPI, ctx: ExtensionContext, reason: SessionStartEvent["reason"]) {
    const warn = (message: string): void => this.#warn(message);
    const emit = (channel: string, payload: unknown): void => this.#emit(channel, payload);
    this.id = ctx.sessionManager.getSessionId();
    this.#pi = pi;
    this.#ctx = ctx;
    this.#reason = reason;
    this.#host = new PiWorkspace(pi, ctx.cwd, {
      trustedFiles: (locations) => trustedFiles(ctx, reason, locations),
      extractor: (name) => this.#gate.extractors.get(name),
      sessionFiles: [ctx.sessionManager.getSessionFile() ?? []].flat(),
      lineage: () => this.#family.parent?.lineage ?? [],
      changed: (inForce) => showStatus(this.#ctx, inForce, this.#confining),
      warn,
    });
    const { locations, machine } = this.#host;
    const { agentDir } = locations;
    const { home, cwd } = new PathContext(machine);
    this.#logs = new Logs(locations.logs, () => this.#host.settings, warn);
    this.#approvals = this.#host.approvals(warn, piSessionStore(pi, ctx));
    this.#gate = new Gate(this.#host, this.#approvals, this.#logs, emit);
    this.#desk = new UserPromptQueue({
      person: (question, sitting) =>
        askUser(this.#ctx, question, sitting, {
          home,
          cwd,
          savedIn: locations.approvals,
          differ: generateDiffString,
        }),
      approvals: this.#approvals,
      emit,
      settings: () => this.#inForce().settings,
      stopAgent: () => this.#ctx.abort(),
    });
    this.#family = new SubagentLinks(ctx, { agentDir, cards: locations.parents, rules: () => this.#rules(), warn });
    const refused = (question: Question): void => this.#gate.subagentRefused(question);
    this.#family.join({ desk: this.#desk, logs: this.#logs, refused }, reason !== "startup");
    this.#view = new ModelView(pi, ctx);
    this.#bash = new ConfinedBash(pi, { cwd: ctx.cwd, store: locations.sandbox, judge: () => this.#judge(), warn });
  }

  /** What `/permission-system` works on. */
  get controls(): Controls {
    const { locations, machine } = this.#host;
    return {
      gate: this.#gate,
      approvals: this.#approvals,
      logs: this.#logs,
      locations,
      home: machine.home,
      judge: () => this.#judge(),
    };
  }

  using(ctx: ExtensionContext): this {
    this.#ctx = ctx;
    return this;
  }

  begin(): void {
    const { warnings, unconfigured } = this.#inForce();
    const { locations } = this.#host;
    if (unconfigured && !this.#family.parent)
      announce(
        this.#ctx,
        `There is no config, so the standard preset applies. Put yours in ${locations.globalConfig}`,
        "info",
      );
    // A damaged file is reported now, and not with the first prompt.
    this.#approvals.grantSets();
    const described = locations.described();
    this.#logs.review("config.resolved", described);
    this.#logs.debug("config.resolved", described);
    this.#logs.debug(this.#reason === "reload" ? "lifecycle.reload" : "config.loaded", { warnings });
    if (!this.#ctx.isProjectTrusted() && fs.existsSync(locations.projectConfig)) {
      this.#logs.review("project_trust.skipped", { cwd: this.#ctx.cwd, phase: "session_start" });
    }
    if (this.#host.settings.sandbox) this.#prepareSandbox(this.#judge());
    this.#family.publish();
    if (!isChild(this.#ctx)) publishPermissionsService(this.#gate.service);
    this.#emit(PERMISSIONS_READY_CHANNEL, {});
  }

  end(): void {
    this.#pending.cancelAll();
    this.#desk.close();
    this.#family.leave();
    this.#logs.debug("permission.session_summary", { ...this.#tally, errors: this.#gate.errors });
    this.#logs.close();
    unpublishPermissionsService(this.#gate.service);
    showStatus(this.#ctx);
  }

  toolEnded(toolCallId: string): void {
    this.#pending.cancelWithin(toolCallId);
  }

  prepareRun({ systemPrompt, systemPromptOptions }: BeforeAgentStartEvent): void {
    this.#agent.notePrompt(systemPrompt);
    this.#host.skills = systemPromptOptions.skills;
    const judge = this.#judge();
    this.#prepareSandbox(judge);
    this.#view.apply(judge, systemPromptOptions);
  }

  prepareRequest(messages: Messages): { messages: Messages } | undefined {
    return this.#view.screenRequest(this.#judge(), messages);
  }

  async reviewToolCall({ toolName, toolCallId, input }: ToolCallEvent): Promise<ToolCallEventResult | undefined> {
    let confined: Evaluation | undefined;
    const confine = (evaluation: Evaluation): void => {
      confined = evaluation;
    };
    const request = { ...this.#caller(), id: toolCallId, call: { name: toolName, input: asObject(input) }, confine };
    const tools = this.#pi.getAllTools().map(({ name }) => name);
    const reason = tools.includes(toolName) ? await this.#review(request) : unregistered(toolName, tools);
    if (!reason) this.#bash.admit(request.call, confined?.effects);
    this.#tally.toolCalls++;
    this.#tally[reason ? "blocked" : "allowed"]++;
    this.#logs.debug("permission.decision", { toolName, toolCallId, result: reason ? "block" : "allow" });
    return reason ? { block: true, reason } : undefined;
  }

  async admitsSkill(typed: string, line: string): Promise<boolean> {
    // Pi ends the name at a blank and at no other white space.
    const loaded = line.startsWith("/skill:") ? line.slice("/skill:".length).split(" ", 1)[0] : undefined;
    const skill = this.#pi.getCommands().some(({ name }) => name === `skill:${loaded}`) ? (loaded ?? typed) : typed;
    const caller = this.#caller();
    const denied = this.#judge().skill(skill).verdict === "deny";
    const reason = await this.#review({ ...caller, id: `skill-input-${crypto.randomUUID()}`, skill });
    if (reason) this.#warn(denied ? skillDenied(skill, caller) : withoutAdvice(reason));
    if (reason && this.#ctx.mode === "tui" && !this.#ctx.ui.getEditorText()) this.#ctx.ui.setEditorText(line);
    return !reason;
  }

  screenSearch(event: ToolResultEvent): Screened {
    return screenSearch(event, () => this.#judge());
  }

  async #review(request: Request): Promise<DenialMessage> {
    const outcome = await this.#pending.during(request.id, this.#ctx.signal, (signal) =>
      this.#gate.review(request, this.#answeringDesk(), signal),
    );
    if (!outcome) this.#family.publish(request.call?.input);
    return outcome;
  }

  #prepareSandbox(judge: Judge): void {
    const confining = this.#bash.prepare(judge);
    if (confining !== this.#confining) showStatus(this.#ctx, judge.inForce, confining);
    this.#confining = confining;
  }

  #answeringDesk(): PromptQueue | undefined {
    if (this.#ctx.hasUI) return this.#desk;
    const address = this.#family.parent?.desk;
    const timeoutMs = this.#host.settings.forwardingTimeoutMs;
    return (
      address &&
      new ParentPromptQueue(address, {
        sessionId: this.id,
        logs: this.#logs,
        timeoutMs,
        stopAgent: () => this.#ctx.abort(),
      })
    );
  }

  #rules(): Rules {
    const { cwd, home, agentDir } = this.#host.locations;
    const { agent } = this.#caller();
    return { cwd, home, agentDir, agent, trusted: this.#host.lastRead(agent).trustedUnchanged };
  }

  #inForce(): EffectiveConfig {
    return this.#host.inForce(this.#caller().agent);
  }

  #caller(): Caller {
    return { agent: this.#agent.name(this.#ctx) ?? this.#family.launchedAs, sandbox: this.#bash };
  }

  #judge(): Judge {
    return this.#gate.judge(this.#caller());
  }

  #emit(channel: string, payload: unknown): void {
    try {
      this.#pi.events.emit(channel, payload);
    } catch (error) {
      this.#logs.debug("listener.failed", { channel, error: messageOf(error) });
    }
  }

  #warn(message: string): void {
    announce(this.#ctx, message, "warning");
  }
}
