import os from "node:os";
import path from "node:path";
import { Logs } from "../audit/logs.ts";
import { Reporter } from "../audit/reporter.ts";
import type { ToolCall } from "../calls/tool-call.ts";
import { Locations } from "../config/locations.ts";
import type { Settings } from "../config/settings.ts";
import { type Evaluation, Judge } from "../engine/context.ts";
import type { Reason } from "../engine/decide.ts";
import { PendingRequest } from "../gate/pending-request.ts";
import type { HostName } from "../host-table.ts";
import { MessageBuilder } from "../messages/message-builder.ts";
import type { PathContext } from "../paths/path-context.ts";
import { isSpecific } from "../policy/rule.ts";
import { displayable, messageOf } from "../text/display.ts";
import { stringAt } from "../util/json.ts";
import { locationsFor } from "../workspace/open.ts";
import { agentFolder } from "../workspace/pi-settings.ts";
import { TrustedProjects } from "../workspace/trusted-projects.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { Adapter, Answer, Payload } from "./adapter.ts";
import { ADAPTERS } from "./adapters.ts";
import { payloadIn } from "./payload.ts";

/** The session of `pi-permit doctor`'s trial call, which is not logged. */
export const TRIAL = "pi-permit-doctor";

const nobodyListens = (): void => {};

/** One call of a host's hook. No sandbox of ours is offered, as the host would run the command without it. */
export class Hook {
  readonly #adapter: Adapter;
  readonly #logs: Logs;
  #settings: Settings = {};

  constructor(host: HostName) {
    const { logs } = new Locations({ cwd: path.sep, home: os.homedir(), agentDir: agentFolder() });
    this.#adapter = ADAPTERS[host];
    this.#logs = new Logs(logs, () => this.#settings, nobodyListens, { host });
  }

  /** What to print for a payload, if anything. Throws where the call must be blocked for a failure. */
  answer(text: string): object | undefined {
    const payload = payloadIn(text, this.#adapter);
    const locations = locationsFor(this.#adapter.projectOf(payload));
    const workspace = new Workspace(locations, new TrustedProjects(locations).files());
    const damage: string[] = [];
    const judge = new Judge(
      workspace,
      workspace.approvals((message) => damage.push(message)),
      { agent: undefined },
    );
    const { settings, failures, trustedUnchanged, readings } = judge.inForce;
    this.#settings = payload.fields.session_id === TRIAL ? { permissionReviewLog: false } : settings;
    const call = this.#callOf(payload, judge.paths);
    const answer = this.#settle(payload, call, judge.toolCall(call));
    if (!answer || answer.verdict === "allow") return answer && this.#adapter.reply(answer, payload);
    // No host has a place for notices, so those that may explain a stop go with it.
    const untrusted = !trustedUnchanged && readings.get(locations.projectConfig)?.content !== undefined;
    const notices = [...failures, ...damage, ...(untrusted ? [UNTRUSTED] : [])];
    return this.#adapter.reply({ ...answer, reason: displayable([answer.reason, ...notices].join("\n")) }, payload);
  }

  failed(error: unknown): void {
    this.#logs.review("permission_request.blocked", { resolution: "gate_error", error: messageOf(error) });
  }

  #callOf(payload: Payload, paths: PathContext): ToolCall {
    const { tools } = this.#adapter;
    const { tool: name, input } = payload;
    const known = Object.hasOwn(tools, name) ? tools[name] : undefined;
    return (
      this.#adapter.mcp(payload) ?? known?.(payload, paths) ?? { name, input, folder: payload.cwd, unknownTool: true }
    );
  }

  /** Nothing leaves the call to the host. */
  #settle(payload: Payload, call: ToolCall, evaluation: Evaluation): Answer | undefined {
    const request = { agent: undefined, id: stringAt(payload.fields, "tool_use_id") ?? payload.tool, call };
    const report = new Reporter(request, evaluation, nobodyListens, this.#logs);
    if (evaluation.verdict === "deny") {
      const reason = new MessageBuilder(request, evaluation).denied();
      report.denied(reason);
      return { verdict: "deny", reason };
    }
    if (evaluation.verdict === "allow") {
      report.allowed();
      const isRuled = evaluation.effects.some(({ kind }) => kind !== "file");
      return call.unknownTool && !isRuled ? undefined : { verdict: "allow" };
    }
    if (this.#isHostsOwn(payload, evaluation)) return undefined;
    const asking = new PendingRequest(request, evaluation, nobodyListens, this.#logs);
    return this.#adapter.canAsk(payload)
      ? { verdict: "ask", reason: asking.handedOver() }
      : { verdict: "deny", reason: asking.unanswerable(`${this.#adapter.title} cannot ask for it`) };
  }

  /** Whether it asks only for leaving the project for the host's own folders, such as those of its skills and plans. */
  #isHostsOwn(payload: Payload, { reasons, paths }: Evaluation): boolean {
    const folders = this.#adapter.ownFolders(payload, paths.home);
    const goesThere = ({ result: { surface, direction = "write", rule, uncertainty, effect } }: Reason): boolean =>
      surface === "external_directory" &&
      !isSpecific(rule) &&
      !uncertainty &&
      effect.kind === "file" &&
      folders[direction].some((folder) => paths.contains(paths.real(paths.absolute(folder)), effect.location.real));
    return reasons.every((reason) => reason.verdict === "allow" || goesThere(reason));
  }
}

const UNTRUSTED = "This project's config can only tighten the rules, until the user runs: pi-permit trust";
