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
import { PERMISSIONS_READY_CHANNEL, publishPermissionsService, unpublishPermissionsService } from "../api.ts";
import { Memory } from "../approvals/memory.ts";
import { Project } from "../approvals/project.ts";
import { SavedApprovals } from "../approvals/saved-approvals.ts";
import { asInput } from "../calls/input.ts";
import { Gate } from "../gate/gate.ts";
import type { Caller, Judge } from "../gate/judge.ts";
import { Logs } from "../gate/logs.ts";
import { refusal } from "../gate/wording.ts";
import { Place } from "../paths/place.ts";
import { displayable, messageOf } from "../text/display.ts";
import { ActiveAgent } from "./active-agent.ts";
import { personAt } from "./dialog.ts";
import { type Screened, screenSearch } from "./grep-results.ts";
import { PiHost } from "./host.ts";
import { sessionJournal } from "./journal.ts";
import { type Messages, ModelView } from "./model-view.ts";
import { isChild } from "./subagents.ts";
import { trustedFiles } from "./trust.ts";

/** The gate in one Pi session. */
export class Session {
  readonly #pi: ExtensionAPI;
  readonly #id: string;
  readonly #reason: SessionStartEvent["reason"];
  readonly #host: PiHost;
  readonly #logs: Logs;
  readonly #memory: Memory;
  readonly #gate: Gate;
  readonly #view: ModelView;
  readonly #agent = new ActiveAgent();
  readonly #tally = { toolCalls: 0, allowed: 0, blocked: 0 };
  #ctx: ExtensionContext;

  constructor(pi: ExtensionAPI, ctx: ExtensionContext, reason: SessionStartEvent["reason"]) {
    const warn = (message: string): void => this.#warn(message);
    this.#pi = pi;
    this.#ctx = ctx;
    this.#id = ctx.sessionManager.getSessionId();
    this.#reason = reason;
    this.#host = new PiHost(pi, ctx.cwd, {
      trustedFiles: (locations) => trustedFiles(ctx, reason, locations),
      extractor: (name) => this.#gate.extractors.get(name),
      sessionFiles: [ctx.sessionManager.getSessionFile() ?? []].flat(),
      warn,
    });
    this.#logs = new Logs(this.#host.locations.logs, () => this.#host.settings, warn);
    const project = new Project(new Place(this.#host.surroundings));
    this.#memory = new Memory(
      sessionJournal(pi, ctx),
      new SavedApprovals(this.#host.locations.approvals, project, warn),
      warn,
    );
    this.#gate = new Gate(this.#host, this.#memory, this.#logs, (channel, payload) => this.#emit(channel, payload));
    this.#view = new ModelView(pi, ctx);
  }

  using(ctx: ExtensionContext): this {
    this.#ctx = ctx;
    return this;
  }

  begin(): void {
    const { warnings, unconfigured } = this.#judge().inForce;
    const { locations } = this.#host;
    if (unconfigured)
      this.#tell(`There is no config, so the standard preset applies. Put yours in ${locations.globalConfig}`, "info");
    // A damaged file is reported now, and not with the first prompt.
    this.#memory.ledgers();
    const described = locations.described();
    this.#logs.review("config.resolved", described);
    this.#logs.debug("config.resolved", described);
    this.#logs.debug(this.#reason === "reload" ? "lifecycle.reload" : "config.loaded", { warnings });
    if (!this.#ctx.isProjectTrusted() && fs.existsSync(locations.projectConfig)) {
      this.#logs.review("project_trust.skipped", { cwd: this.#ctx.cwd, phase: "session_start" });
    }
    if (!isChild(this.#id)) publishPermissionsService(this.#gate.service);
    this.#emit(PERMISSIONS_READY_CHANNEL, {});
  }

  end(): void {
    this.#logs.debug("permission.session_summary", { ...this.#tally, errors: this.#gate.errors });
    unpublishPermissionsService(this.#gate.service);
  }

  prepareRun({ systemPrompt, systemPromptOptions }: BeforeAgentStartEvent): void {
    this.#agent.notePrompt(systemPrompt);
    this.#host.skills = systemPromptOptions.skills;
    this.#view.apply(this.#judge(), systemPromptOptions);
  }

  prepareRequest(messages: Messages): { messages: Messages } | undefined {
    return this.#view.screenRequest(this.#judge(), messages);
  }

  async reviewToolCall(
    { toolName, toolCallId, input }: ToolCallEvent,
    ctx: ExtensionContext,
  ): Promise<ToolCallEventResult | undefined> {
    const request = { ...this.#caller(), id: toolCallId, call: { name: toolName, input: asInput(input) } };
    const reason = this.#unregistered(toolName) ?? (await this.#gate.review(request, personAt(ctx)));
    this.#tally.toolCalls++;
    this.#tally[reason ? "blocked" : "allowed"]++;
    this.#logs.debug("permission.decision", { toolName, toolCallId, result: reason ? "block" : "allow" });
    return reason ? { block: true, reason } : undefined;
  }

  async admitsSkill(typed: string, line: string, ctx: ExtensionContext): Promise<boolean> {
    // Pi ends the name at a blank and at no other white space.
    const loaded = line.startsWith("/skill:") ? line.slice("/skill:".length).split(" ", 1)[0] : undefined;
    const skill = this.#pi.getCommands().some(({ name }) => name === `skill:${loaded}`) ? (loaded ?? typed) : typed;
    const caller = this.#caller();
    const denied = this.#judge().skill(skill).verdict === "deny";
    const reason = await this.#gate.review(
      { ...caller, id: `skill-input-${crypto.randomUUID()}`, skill },
      personAt(ctx),
    );
    const by = caller.agent ? `for agent '${caller.agent}'` : "by the current skill policy";
    if (denied) this.#warn(`Skill '${skill}' is not permitted ${by}.`);
    else if (reason) this.#warn(reason);
    return !reason;
  }

  screenSearch(event: ToolResultEvent): Screened {
    return screenSearch(event, () => this.#judge());
  }

  #unregistered(name: string): string | undefined {
    const tools = this.#pi.getAllTools().map((tool) => tool.name);
    if (tools.includes(name)) return undefined;
    return displayable(
      `Tool '${name}' is not registered. If it is an MCP tool, call it through 'mcp'. Registered tools: ${tools.slice(0, 10).join(", ")}.`,
    );
  }

  #caller(): Caller {
    return { agent: this.#agent.name(this.#ctx) };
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
    this.#tell(message, "warning");
  }

  #tell(message: string, level: "info" | "warning"): void {
    const text = message.startsWith("[pi-permission-system]") ? displayable(message) : refusal(message);
    if (this.#ctx.hasUI) this.#ctx.ui.notify(text, level);
    else console.error(text);
  }
}
