import os from "node:os";
import path from "node:path";
import { textAt } from "../util/json.ts";
import type { ToolCall } from "../calls/tool-call.ts";
import type { HostName } from "../host-table.ts";
import { Locations } from "../config/locations.ts";
import type { Settings } from "../config/settings.ts";
import { Asking } from "../gate/pending-request.ts";
import { Judge, type Judgement } from "../engine/context.ts";
import { Logs } from "../audit/logs.ts";
import { Report } from "../audit/reporter.ts";
import { Wording } from "../messages/message-builder.ts";
import type { Place } from "../paths/path-context.ts";
import type { Reason } from "../engine/decide.ts";
import { isSpecific } from "../policy/rule.ts";
import { displayable, messageOf } from "../text/display.ts";
import { locationsFor } from "../workspace/open.ts";
import { agentFolder } from "../workspace/pi-settings.ts";
import { Workplace } from "../workspace/workspace.ts";
import type { Adapter, Answer, Payload } from "./adapter.ts";
import { ADAPTERS } from "./adapters.ts";
import { payloadIn } from "./payload.ts";
import { TrustedProjects } from "../workspace/trusted-projects.ts";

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
    const workplace = new Workplace(locations, new TrustedProjects(locations).files());
    const damage: string[] = [];
    const judge = new Judge(
      workplace,
      workplace.memory((message) => damage.push(message)),
      { agent: undefined },
    );
    const { settings, failures, vetted, readings } = judge.inForce;
    this.#settings = payload.fields.session_id === TRIAL ? { permissionReviewLog: false } : settings;
    const call = this.#callOf(payload, judge.place);
    const answer = this.#settle(payload, call, judge.toolCall(call));
    if (!answer || answer.verdict === "allow") return answer && this.#adapter.reply(answer, payload);
    // No host has a place for notices, so those that may explain a stop go with it.
    const untrusted = !vetted && readings.get(locations.projectConfig)?.content !== undefined;
    const notices = [...failures, ...damage, ...(untrusted ? [UNTRUSTED] : [])];
    return this.#adapter.reply({ ...answer, reason: displayable([answer.reason, ...notices].join("\n")) }, payload);
  }

  failed(error: unknown): void {
    this.#logs.review("permission_request.blocked", { resolution: "gate_error", error: messageOf(error) });
  }

  #callOf(payload: Payload, place: Place): ToolCall {
    const { tools } = this.#adapter;
    const { tool: name, input } = payload;
    const known = Object.hasOwn(tools, name) ? tools[name] : undefined;
    return this.#adapter.mcp(payload) ?? known?.(payload, place) ?? { name, input, folder: payload.cwd, alien: true };
  }

  /** Nothing leaves the call to the host. */
  #settle(payload: Payload, call: ToolCall, judgement: Judgement): Answer | undefined {
    const request = { agent: undefined, id: textAt(payload.fields, "tool_use_id") ?? payload.tool, call };
    const report = new Report(request, judgement, nobodyListens, this.#logs);
    if (judgement.verdict === "deny") {
      const reason = new Wording(request, judgement).denied();
      report.denied(reason);
      return { verdict: "deny", reason };
    }
    if (judgement.verdict === "allow") {
      report.allowed();
      const isRuled = judgement.effects.some(({ kind }) => kind !== "file");
      return call.alien && !isRuled ? undefined : { verdict: "allow" };
    }
    if (this.#isHostsOwn(payload, judgement)) return undefined;
    const asking = new Asking(request, judgement, nobodyListens, this.#logs);
    return this.#adapter.canAsk(payload)
      ? { verdict: "ask", reason: asking.handedOver() }
      : { verdict: "deny", reason: asking.unanswerable(`${this.#adapter.title} cannot ask for it`) };
  }

  /** Whether it asks only for leaving the project for the host's own folders, such as those of its skills and plans. */
  #isHostsOwn(payload: Payload, { reasons, place }: Judgement): boolean {
    const folders = this.#adapter.ownFolders(payload, place.home);
    const goesThere = ({ ruling: { surface, direction = "write", rule, doubt, effect } }: Reason): boolean =>
      surface === "external_directory" &&
      !isSpecific(rule) &&
      !doubt &&
      effect.kind === "file" &&
      folders[direction].some((folder) => place.contains(place.real(place.absolute(folder)), effect.location.real));
    return reasons.every((reason) => reason.verdict === "allow" || goesThere(reason));
  }
}

const UNTRUSTED = "This project's config can only tighten the rules, until the user runs: pi-permit trust";
