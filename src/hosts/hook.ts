import os from "node:os";
import path from "node:path";
import { type LogSource, Logs } from "../audit/logs.ts";
import { reportFailure } from "../audit/reporter.ts";
import { locationsIn } from "../config/locations.ts";
import { KEEP_ALL_LOGS } from "../config/settings.ts";
import { Gate } from "../gate/gate.ts";
import { HOSTS, type HostName } from "../host-table.ts";
import { checkFailed } from "../messages/refusals.ts";
import { displayable } from "../text/display.ts";
import { shellQuote } from "../text/quoting.ts";
import { stringAt } from "../util/json.ts";
import { locationsFor } from "../workspace/open.ts";
import { agentFolder } from "../workspace/pi-settings.ts";
import { trustedForHooks } from "../workspace/trusted-projects.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { Adapter } from "./adapter.ts";
import { ADAPTERS } from "./index.ts";
import { parsePayload } from "./payload.ts";
import { translate } from "./translations.ts";

/** The session id of the test call that `pi-permit doctor` makes. It is not logged. */
export const DOCTOR_SESSION = "pi-permit-doctor";

const MAX_ID_LENGTH = 200;
const UNTRUSTED = "This project's config can only tighten the rules, until the user runs: pi-permit trust";
const untrustedFolder = (folder: string): string =>
  `The config in ${folder} can only tighten the rules, until the user runs: pi-permit trust --cwd ${shellQuote(folder)}`;

/** One run of the hook. It translates the host's payload into a call for the gate, and translates the answer back. */
export class Hook {
  readonly #title: string;
  readonly #adapter: Adapter;
  readonly #logs: Logs;
  readonly #host: HostName;
  readonly #defers: boolean;
  #settings = KEEP_ALL_LOGS;
  #source: () => LogSource;

  constructor(host: HostName, defers: boolean) {
    // The log is opened before the project is known, so that a bad payload can be logged too.
    const { logs } = locationsIn({ cwd: path.sep, home: os.homedir(), agentDir: agentFolder() });
    const ignoreWarning = (): void => {};
    this.#title = HOSTS[host].title;
    this.#adapter = ADAPTERS[host];
    this.#host = host;
    this.#defers = defers;
    this.#source = () => ({ host });
    this.#logs = new Logs(
      logs,
      () => this.#settings,
      ignoreWarning,
      () => this.#source(),
    );
  }

  /** What to print for a payload, if anything. If it throws, the call must be blocked. */
  answer(text: string): object | undefined {
    const adapter = this.#adapter;
    const payload = parsePayload(text, this.#title, adapter.events);
    const locations = locationsFor(adapter.projectOf(payload));
    const workspace = new Workspace(locations, trustedForHooks(locations));
    const warnings: string[] = [];
    const gate = new Gate(
      workspace,
      workspace.approvals((message) => warnings.push(message)),
      this.#logs,
    );
    // No sandbox is offered, because the host would run the command without it.
    const hostFolders = adapter.ownFolders(payload, locations.home);
    const context = gate.context({ agent: undefined, hostFolders, defersToHost: this.#defers });
    const { settings, failures, trustedUnchanged, untrustedAbove, files } = context.config;
    const sessionId = stringAt(payload.fields, "session_id")?.slice(0, MAX_ID_LENGTH);
    this.#settings = sessionId === DOCTOR_SESSION ? { permissionReviewLog: false } : settings;
    this.#source = () => ({ ...workspace.logSource(this.#host, sessionId), cwd: payload.cwd });

    const id = stringAt(payload.fields, "tool_use_id") ?? payload.tool;
    const request = { id, agent: undefined, call: translate(adapter, payload, context.paths) };
    const answer = gate.reviewForHost(request, context, { title: this.#title, canAsk: () => adapter.canAsk(payload) });
    if (!answer || answer.verdict === "allow") return answer && adapter.reply(answer, payload);

    // No host can show a hook's warnings, so those that may explain an ask or a deny are added to its reason.
    const untrusted = !trustedUnchanged && files.get(locations.projectConfig)?.content !== undefined;
    const trustNotes = [...(untrusted ? [UNTRUSTED] : []), ...untrustedAbove.map(untrustedFolder)];
    const reason = [answer.reason, ...failures, ...warnings, ...(answer.isLocked ? [] : trustNotes)].join("\n");
    return adapter.reply({ ...answer, reason: displayable(reason) }, payload);
  }

  /** Logs a failure, and returns what to tell the host. */
  fail(error: unknown): string {
    reportFailure(this.#logs, error);
    return checkFailed(error);
  }
}
