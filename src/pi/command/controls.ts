import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ApprovalStore } from "../../approvals/store.ts";
import type { Logs } from "../../audit/logs.ts";
import type { Locations } from "../../config/locations.ts";
import type { EvaluationContext } from "../../engine/context.ts";
import type { Gate } from "../../gate/gate.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { SessionSandbox } from "../sandbox/session-sandbox.ts";

/** The parts of a session that the user can look at and change. */
export interface Controls {
  readonly gate: Gate;
  readonly approvals: ApprovalStore;
  readonly logs: Logs;
  readonly workspace: Workspace;
  readonly sandbox: SessionSandbox;
  readonly locations: Locations;
  newContext(): EvaluationContext;
}

/** Returns the text to show. An error is shown as a warning. `rest` is the text after the subcommand's name. */
export type Subcommand = (controls: Controls, rest: string, ctx: ExtensionContext) => string | Promise<string>;
