import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type {
  BeforeAgentStartEvent,
  ExtensionAPI,
  ExtensionContext,
  SessionStartEvent,
  ToolCallEvent,
  ToolCallEventResult,
  ToolExecutionStartEvent,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";
import { generateDiffString, getAgentDir } from "@earendil-works/pi-coding-agent";
import {
  PERMISSIONS_READY_CHANNEL,
  type PermissionsReadyEvent,
  publishPermissionsService,
  unpublishPermissionsService,
} from "../api.ts";
import type { ApprovalStore } from "../approvals/store.ts";
import { Logs } from "../audit/logs.ts";
import type { EffectiveConfig } from "../config/config.ts";
import { describeLocations, locationsIn } from "../config/locations.ts";
import type { Settings } from "../config/settings.ts";
import type { Caller, EvaluationContext } from "../engine/context.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import { CommandConnections } from "../gate/connections.ts";
import { Gate, type GateRequest } from "../gate/gate.ts";
import type { DenialMessage } from "../gate/pending-request.ts";
import { type PromptOptions, type PromptQueue, UserPromptQueue } from "../gate/prompt-queue.ts";
import { isSkillDenied, isToolDenied } from "../gate/queries.ts";
import type { Answer, Question } from "../messages/question.ts";
import { skillDenied, toolNotRegistered, withoutAdvice } from "../messages/refusals.ts";
import { ignoreErrors } from "../paths/disk.ts";
import { PathContext } from "../paths/path-context.ts";
import { SubagentLinks } from "../subagents/links.ts";
import type { QueueAddress, RuleLocation } from "../subagents/parent-info.ts";
import { parentPromptQueue } from "../subagents/parent-queue.ts";
import { isChild } from "../subagents/process-registry.ts";
import { messageOf } from "../text/display.ts";
import { asObject } from "../util/json.ts";
import { ActiveAgent } from "./active-agent.ts";
import { CallsUnderReview } from "./calls-under-review.ts";
import type { Controls } from "./command/controls.ts";
import { askUser } from "./dialog/ask-user.ts";
import type { DisplayPaths } from "./dialog/content.ts";
import { runOptionsOf } from "./flags.ts";
import { type FilteredResult, filterGrepResult } from "./grep-results.ts";
import { type Messages, ModelView } from "./model-view.ts";
import { announce, showStatus } from "./notices.ts";
import { RunRefusals } from "./run-refusals.ts";
import { SessionSandbox } from "./sandbox/session-sandbox.ts";
import { piSessionStore } from "./session-store.ts";
import { renewsTrust, trustedFiles } from "./trust.ts";
import { PiWorkspace } from "./workspace.ts";

/** The gate in one Pi session. */
export class Session {
  readonly id: string;
  /** What `/permission-system` works on. */
  readonly controls: Controls;
  readonly #pi: ExtensionAPI;
  readonly #reason: SessionStartEvent["reason"];
  readonly #workspace: PiWorkspace;
  readonly #logs: Logs;
  readonly #approvals: ApprovalStore;
  readonly #gate: Gate;
  readonly #queue: UserPromptQueue;
  readonly #subagents: SubagentLinks;
  readonly #refusals: RunRefusals;
  readonly #view: ModelView;
  readonly #sandbox: SessionSandbox;
  readonly #agent = new ActiveAgent();
  readonly #underReview = new CallsUnderReview();
  readonly #counts = { toolCalls: 0, allowed: 0, blocked: 0 };
  #ctx: ExtensionContext;
  /** An extension that starts after the gate may not be ready to register until the first run. */
  #repeatsReady = false;

  constructor(pi: ExtensionAPI, ctx: ExtensionContext, reason: SessionStartEvent["reason"]) {
    const warn = (message: string): void => this.#warn(message);
    const emit = (channel: string, payload: unknown): void => this.#emit(channel, payload);
    const settings = (): Settings => this.#config().settings;
    this.id = ctx.sessionManager.getSessionId();
    this.#pi = pi;
    this.#ctx = ctx;
    this.#reason = reason;
    const folders = { cwd: ctx.cwd, home: os.homedir(), agentDir: path.resolve(getAgentDir()) };
    const usual = locationsIn(folders);
    this.#subagents = new SubagentLinks(ctx, {
      locations: usual,
      ruleLocation: () => this.#ruleLocation(),
      service: () => this.#gate.service,
      warn,
    });
    const renewed = renewsTrust(ctx, reason);
    const { runPolicy, refusalExitCode } = runOptionsOf(
      pi,
      renewed,
      ignoreErrors(() => this.#subagents.parent),
    );
    const locations = { ...usual, runPolicy };
    this.#workspace = new PiWorkspace(pi, locations, {
      trust: trustedFiles(ctx, renewed, locations),
      extractor: (name) => this.#gate.service.getToolAccessExtractor(name),
      sessionFiles: [ctx.sessionManager.getSessionFile() ?? []].flat(),
      ancestors: () => this.#subagents.parent?.lineage ?? [],
      onChange: (config) => this.#showStatus(config),
      warn,
    });
    const { home, cwd } = new PathContext(this.#workspace.machine);
    this.#logs = new Logs(
      locations.logs,
      () => this.#workspace.settings,
      warn,
      () => this.#workspace.logSource("pi", this.id),
    );
    this.#approvals = this.#workspace.approvals(warn, piSessionStore(pi, ctx));
    this.#gate = new Gate(this.#workspace, this.#approvals, this.#logs, emit);
    this.#gate.parentService = () => this.#subagents.parentService;
    const display = { home, cwd, approvalsFile: locations.approvals, generateDiff: generateDiffString };
    this.#queue = new UserPromptQueue({
      askUser: (question, options) => this.#askUser(question, options, display),
      approvals: this.#approvals,
      emit,
      settings,
      stopAgent: () => this.#ctx.abort(),
    });
    this.#refusals = new RunRefusals(() => this.#subagents.refusalFile, refusalExitCode);
    if (!ctx.hasUI) this.#gate.onRefusal = ({ message, evaluation }) => this.#refusals.add(message, evaluation);
    const refused = (question: Question): void => this.#gate.subagentRefused(question);
    const extensions = { authorizers: this.#gate.authorizers, emit, settings };
    this.#subagents.join({ desk: this.#queue, logs: this.#logs, refused, extensions }, reason !== "startup");
    this.#view = new ModelView(pi, ctx);
    const newContext = (): EvaluationContext => this.#newContext();
    const parts = { workspace: this.#workspace, approvals: this.#approvals, logs: this.#logs, newContext };
    const onMarksChange = (): void => this.#showStatus(this.#config());
    this.#sandbox = new SessionSandbox(pi, { ...parts, ctx: () => this.#ctx, onMarksChange });
    this.controls = { ...parts, gate: this.#gate, sandbox: this.#sandbox, locations };
  }

  /** Pi passes a new context with each event. */
  using(ctx: ExtensionContext): this {
    this.#ctx = ctx;
    return this;
  }

  begin(): void {
    const { warnings, unconfigured } = this.#config();
    const { locations } = this.#workspace;
    const noConfig = `There is no config, so the standard preset applies. Put yours in ${locations.globalConfig}`;
    if (unconfigured && !locations.runPolicy && !this.#subagents.parent) announce(this.#ctx, noConfig, "info");
    // A damaged file is reported now, and not with the first prompt.
    this.#approvals.grantSets();
    const fields = describeLocations(locations);
    this.#logs.review("config.resolved", fields);
    this.#logs.debug("config.resolved", fields);
    this.#logs.debug(this.#reason === "reload" ? "lifecycle.reload" : "config.loaded", { warnings });
    if (!this.#ctx.isProjectTrusted() && fs.existsSync(locations.projectConfig)) {
      this.#logs.review("project_trust.skipped", { cwd: this.#ctx.cwd, phase: "session_start" });
    }
    this.#sandbox.begin(this.#workspace.settings);
    this.#subagents.publish();
    if (!isChild(this.#ctx)) publishPermissionsService(this.#gate.service);
    publishPermissionsService(this.id, this.#gate.service);
    this.#emitReady();
    this.#repeatsReady = true;
  }

  end(): void {
    this.#underReview.cancelAll();
    this.#queue.close();
    this.#sandbox.end();
    this.#refusals.report(isChild(this.#ctx));
    this.#subagents.leave();
    this.#logs.debug("permission.session_summary", { ...this.#counts, errors: this.#gate.failedChecks });
    this.#logs.close();
    unpublishPermissionsService(this.#gate.service);
    unpublishPermissionsService(this.id, this.#gate.service);
    showStatus(this.#ctx);
  }

  /** Pi itself turns away a call of a tool that we have hidden. It is reported like any other denied call. */
  async toolStarted({ toolName, toolCallId, args }: ToolExecutionStartEvent): Promise<void> {
    if (!this.#view.hides(toolName) || !isToolDenied(this.#newContext(), toolName)) return;
    const call = { name: toolName, input: asObject(args) };
    await this.#gate.review({ ...this.#caller(), id: toolCallId, call }, undefined);
  }

  toolEnded(toolCallId: string): void {
    this.#underReview.cancelWithin(toolCallId);
  }

  prepareRun({ systemPrompt, systemPromptOptions }: BeforeAgentStartEvent): void {
    if (this.#repeatsReady) {
      this.#repeatsReady = false;
      this.#gate.allowRepeatedRegistrations();
      this.#emitReady();
    }
    this.#agent.notePrompt(systemPrompt);
    this.#workspace.skills = systemPromptOptions.skills;
    const context = this.#newContext();
    this.#sandbox.prepareRun(context);
    this.#view.apply(context, systemPromptOptions);
  }

  runSettled(): void {
    void this.#sandbox.reviewNewFiles();
  }

  prepareRequest(messages: Messages): { messages: Messages } | undefined {
    return this.#view.filterRequest(this.#newContext(), messages);
  }

  async reviewToolCall({ toolName, toolCallId, input }: ToolCallEvent): Promise<ToolCallEventResult | undefined> {
    const call = { name: toolName, input: asObject(input) };
    const onAllowed = (evaluation: Evaluation): void => {
      const connections =
        evaluation.confined && new CommandConnections(this.#gate, request, evaluation, () => this.#answeringQueue());
      this.#sandbox.bash.recordAllowedCall(call, evaluation, connections);
    };
    const queue = this.#answeringQueue();
    const request = { ...this.#caller(), id: toolCallId, subagent: queue?.subagent, call, onAllowed };
    const tools = this.#pi.getAllTools().map(({ name }) => name);
    const reason = tools.includes(toolName) ? await this.#review(request, queue) : toolNotRegistered(toolName, tools);
    this.#counts.toolCalls++;
    this.#counts[reason ? "blocked" : "allowed"]++;
    this.#logs.debug("permission.decision", { toolName, toolCallId, result: reason ? "block" : "allow" });
    return reason ? { block: true, reason } : undefined;
  }

  /** Returns whether a line that the user typed as `/skill:name` may go ahead. */
  async reviewTypedSkill(typed: string, line: string): Promise<boolean> {
    // Pi ends the name at a space, and at no other white space.
    const loaded = line.startsWith("/skill:") ? line.slice("/skill:".length).split(" ", 1)[0] : undefined;
    const skill = this.#pi.getCommands().some(({ name }) => name === `skill:${loaded}`) ? (loaded ?? typed) : typed;
    const caller = this.#caller();
    const denied = isSkillDenied(this.#newContext(), skill);
    const reason = await this.#review(
      { ...caller, id: `skill-input-${crypto.randomUUID()}`, skill },
      this.#answeringQueue(),
    );
    if (reason) this.#warn(denied ? skillDenied(skill, caller.agent) : withoutAdvice(reason));
    if (reason && this.#ctx.mode === "tui" && !this.#ctx.ui.getEditorText()) this.#ctx.ui.setEditorText(line);
    return !reason;
  }

  filterGrepResult(event: ToolResultEvent): FilteredResult {
    return filterGrepResult(event, () => this.#newContext());
  }

  async #review(request: GateRequest, queue: PromptQueue | undefined): Promise<DenialMessage> {
    const denial = await this.#underReview.during(request.id, this.#ctx.signal, (signal) =>
      this.#gate.review(request, queue, signal),
    );
    if (!denial) this.#subagents.publish(request.call?.input);
    return denial;
  }

  async #askUser(question: Question, options: PromptOptions, display: DisplayPaths): Promise<Answer> {
    const suggestsSandbox = question.suggestsSandbox && this.#sandbox.takeOffer();
    const answer = await askUser(this.#ctx, { ...question, suggestsSandbox }, options, display);
    if (answer.kind === "once" && answer.switchOnSandbox) await this.#sandbox.switchOn();
    return answer;
  }

  /** The config may be read before the constructor has made the sandbox. */
  #showStatus(config: EffectiveConfig): void {
    showStatus(this.#ctx, config, this.#sandbox?.marksUnder(config));
  }

  #answeringQueue(): PromptQueue | undefined {
    if (this.#ctx.hasUI) return this.#queue;
    const address = this.#parentsDesk();
    const timeoutMs = this.#workspace.settings.forwardingTimeoutMs;
    const child = { sessionId: this.id, logs: this.#logs, timeoutMs, stopAgent: () => this.#ctx.abort() };
    return address && parentPromptQueue(address, child);
  }

  /** Where its asks go, if they go to a parent. */
  #parentsDesk(): QueueAddress | undefined {
    return this.#ctx.hasUI ? undefined : this.#subagents.parent?.desk;
  }

  #ruleLocation(): RuleLocation {
    const { cwd, home, agentDir, runPolicy: policy } = this.#workspace.locations;
    const { agent } = this.#caller();
    const runPolicy = policy && { file: policy.file, digest: policy.digest };
    return { cwd, home, agentDir, agent, trusted: this.#workspace.lastRead(agent).trustedUnchanged, runPolicy };
  }

  #config(): EffectiveConfig {
    return this.#workspace.effectiveConfig(this.#caller().agent);
  }

  #caller(): Caller {
    return { agent: this.#agent.name(this.#ctx) ?? this.#subagents.launchedAs, sandbox: this.#sandbox?.bash };
  }

  #newContext(): EvaluationContext {
    return this.#gate.context(this.#caller());
  }

  #emitReady(): void {
    const event: PermissionsReadyEvent = {
      sessionId: this.id || null,
      adjudicatesLocally: !this.#parentsDesk()?.consults,
    };
    this.#emit(PERMISSIONS_READY_CHANNEL, event);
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
