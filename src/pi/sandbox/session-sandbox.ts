import fs from "node:fs";
import path from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { letsCommandOut } from "../../approvals/grant.ts";
import type { ApprovalStore } from "../../approvals/store.ts";
import type { Logs } from "../../audit/logs.ts";
import type { EffectiveConfig } from "../../config/config.ts";
import { saveSettings } from "../../config/saving.ts";
import type { Settings } from "../../config/settings.ts";
import type { EvaluationContext } from "../../engine/context.ts";
import { succeeds } from "../../paths/disk.ts";
import { restrictedMessage, unreviewedNotice } from "../../sandbox/notes/messages.ts";
import { findBubblewrap } from "../../sandbox/probe.ts";
import type { Findings } from "../../sandbox/review/journal.ts";
import { logUnreviewed, Review } from "../../sandbox/review/review.ts";
import { Sandbox } from "../../sandbox/sandbox.ts";
import { messageOf, plural } from "../../text/display.ts";
import { writeAtomically } from "../../util/update-file.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { announce } from "../notices.ts";
import { ConfinedBash } from "./confined-bash.ts";
import { reviewInDialog } from "./review-dialog.ts";

/** Finding out starts a process, so it is done once for all the sessions of this one. */
let machineCanConfine: boolean | undefined;

interface Dependencies {
  readonly workspace: Workspace;
  readonly approvals: ApprovalStore;
  readonly logs: Logs;
  ctx(): ExtensionContext;
  newContext(): EvaluationContext;
  onMarksChange(): void;
}

/** What the user sees of the sandbox in one Pi session: the footer, the files to review, and the offer to use it. */
export class SessionSandbox {
  readonly bash: ConfinedBash;
  readonly #deps: Dependencies;
  readonly #sandbox: Sandbox;
  /** The files that the user has been asked about. */
  readonly #shown = new Set<string>();
  /** A server that restarts after each edit is announced once. */
  readonly #announcedPorts = new Set<number>();
  #dialog: AbortController | undefined;
  #lastWasConfined = true;
  #marks: { readonly state?: string; readonly files?: string } = {};

  constructor(pi: ExtensionAPI, deps: Dependencies) {
    const { cwd, sandbox: dataFolder } = deps.workspace.locations;
    const onCommand = (isConfined: boolean): void => {
      this.#lastWasConfined = isConfined;
      this.updateMarks();
    };
    this.#deps = deps;
    this.#sandbox = new Sandbox(dataFolder, (message) => this.#warn(message), {
      onFindings: (findings) => this.#report(findings),
      onServers: (ports) => this.#announceServers(ports),
    });
    this.bash = new ConfinedBash(pi, { cwd, sandbox: this.#sandbox, newContext: deps.newContext, onCommand });
  }

  begin(settings: Settings): void {
    const { workspace, newContext } = this.#deps;
    const files = workspace.unreviewed();
    if (files.length) this.#warn(unreviewedNotice(files, workspace.locations));
    if (files.length || settings.sandbox) this.prepareRun(newContext());
  }

  prepareRun(context: EvaluationContext): void {
    this.closeDialog();
    this.bash.prepare(context);
    this.updateMarks(context);
  }

  /** What the footer says about it. */
  marksUnder({ settings }: EffectiveConfig): string[] {
    return [settings.sandbox && this.#marks.state, this.#marks.files].flatMap((mark) => mark || []);
  }

  updateMarks(context = this.#deps.newContext()): void {
    const waiting = context.unreviewedPaths().length;
    const marks = {
      state: this.#stateOf(context),
      files: waiting ? `${plural(waiting, "file")} to review` : undefined,
    };
    const hasChanged = marks.state !== this.#marks.state || marks.files !== this.#marks.files;
    this.#marks = marks;
    if (hasChanged) this.#deps.onMarksChange();
  }

  /** It waits for the end of a run, so that an agent which nobody is watching goes on with its work. */
  async reviewNewFiles(): Promise<void> {
    this.#sandbox.checkJobs();
    const isNew = ({ path: file, time }: { path: string; time: string }): boolean => !this.#shown.has(time + file);
    if (this.#deps.ctx().hasUI && this.#deps.workspace.unreviewed().some(isNew))
      await this.reviewFiles().catch((error) => this.#warn(messageOf(error)));
  }

  async reviewFiles(): Promise<void> {
    const { workspace, logs, ctx } = this.#deps;
    const { sandbox: dataFolder, home } = workspace.locations;
    const files = workspace.unreviewed();
    for (const { path: file, time } of files) this.#shown.add(time + file);
    this.closeDialog();
    this.#dialog = new AbortController();
    const { signal } = this.#dialog;
    await reviewInDialog(ctx().ui, files, new Review(dataFolder, logs), { home, signal });
    if (!signal.aborted) this.updateMarks();
  }

  closeDialog(): void {
    this.#dialog?.abort();
  }

  end(): void {
    this.closeDialog();
    this.#sandbox.close();
  }

  whyNoNetwork(): string | undefined {
    return this.#sandbox.whyNoNetwork(this.#deps.newContext());
  }

  whyNotReady(): string | undefined {
    return this.#sandbox.whyNotReady(this.#deps.newContext());
  }

  /** Whether a prompt should offer the sandbox. That happens once for each user, and only where it works. */
  takeOffer(): boolean {
    const { workspace, newContext } = this.#deps;
    const marker = path.join(workspace.locations.sandbox, "offered.json");
    if (newContext().config.settings.sandbox !== undefined || fs.existsSync(marker)) return false;
    machineCanConfine ??= !(findBubblewrap(newContext().paths) instanceof Error);
    return machineCanConfine && this.bash.isPisOwnTool && succeeds(() => writeAtomically(marker, '{ "version": 1 }\n'));
  }

  async switchOn(): Promise<void> {
    const { workspace, newContext, ctx } = this.#deps;
    const { globalConfig } = workspace.locations;
    try {
      await saveSettings(globalConfig, { sandbox: true }, newContext().config.unconfigured ? "standard" : undefined);
      announce(ctx(), `The sandbox is on from your next message. The setting is in ${globalConfig}`, "info");
    } catch (error) {
      this.#warn(`The sandbox is not switched on. ${messageOf(error)}`);
    }
  }

  #stateOf(context: EvaluationContext): string | undefined {
    if (!context.sandbox?.isAvailable(context) || !this.#sandbox.isReady(context)) return undefined;
    if (!this.#lastWasConfined) return "last command outside the sandbox";
    const exceptions = this.#deps.approvals.list().filter(({ ruleGrant }) => letsCommandOut(ruleGrant)).length;
    return exceptions ? `sandbox with ${plural(exceptions, "exception")}` : "sandbox";
  }

  #report({ unreviewed, restricted }: Findings): void {
    const { logs, workspace } = this.#deps;
    logUnreviewed(logs, unreviewed);
    for (const file of restricted) logs.review("sandbox.restricted_file_appeared", { path: file });
    // As Pi ends, its UI may be gone already.
    succeeds(() => {
      // Each background job finds the same file, and the first to do so has listed it.
      const listed = new Set(workspace.unreviewed().map(({ path: file, time }) => time + file));
      const files = unreviewed.filter(({ path: file, time }) => listed.has(time + file));
      if (files.length) this.#warn(unreviewedNotice(files, workspace.locations));
      if (restricted.length) this.#warn(restrictedMessage(restricted, workspace.locations));
      this.updateMarks();
    });
  }

  #announceServers(ports: readonly number[]): void {
    const addresses = ports.filter((port) => !this.#announcedPorts.has(port)).map((port) => `http://localhost:${port}`);
    for (const port of ports) this.#announcedPorts.add(port);
    if (addresses.length)
      succeeds(() => announce(this.#deps.ctx(), `A server in the sandbox is at ${addresses.join(" and ")}`, "info"));
  }

  /** A background job may cause one when the UI has gone. */
  #warn(message: string): void {
    succeeds(() => announce(this.#deps.ctx(), message, "warning"));
  }
}
