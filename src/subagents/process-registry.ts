import path from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { PermissionsService } from "../api.ts";
import type { RunPolicy } from "../config/run-policy.ts";
import { asObject, stringAt } from "../util/json.ts";
import { PARENT_VARIABLE, type ParentInfo } from "./parent-info.ts";
import type { PromptServer } from "./prompt-server.ts";

export interface RegisteredSession {
  readonly hasUI: boolean;
  /** What it tells its subagents. */
  card(): ParentInfo;
  /** A session of an earlier release does not have it. */
  service?(): PermissionsService;
}

export interface RunOptions {
  readonly runPolicy?: RunPolicy;
  readonly refusalExitCode?: number;
}

/** What the sessions of one process share. It outlives `/reload`, and so an upgrade: its names must not change. */
interface ProcessRegistry {
  /** The value of `PI_PERMISSION_PARENT` with which this process was started. */
  readonly inherited: string | undefined;
  readonly sessions: Map<string, RegisteredSession>;
  /** The parent of each child that a subagent extension has announced. */
  readonly parents: Map<string, string | undefined>;
  switchboard?: PromptServer;
  /** What the command line of this process asks for. Pi does not pass that on to a session that an extension starts. */
  runOptions?: RunOptions;
}

const PROCESS_REGISTRY = Symbol.for("pi-permission-system:household");

export function processRegistry(): ProcessRegistry {
  const slots = globalThis as { [PROCESS_REGISTRY]?: ProcessRegistry };
  slots[PROCESS_REGISTRY] ??= {
    inherited: process.env[PARENT_VARIABLE] || undefined,
    sessions: new Map(),
    parents: new Map(),
  };
  return slots[PROCESS_REGISTRY];
}

/** A child's events arrive on its parent's bus only. */
export function trackChildren(pi: ExtensionAPI, ownId: () => string | undefined): void {
  const field = (payload: unknown, key: string): string | undefined => stringAt(asObject(payload), key);
  pi.events.on("subagents:child:session-created", (payload) => {
    processRegistry().parents.set(field(payload, "sessionId") ?? "", field(payload, "parentSessionId") ?? ownId());
  });
  pi.events.on(
    "subagents:child:disposed",
    (payload) => void processRegistry().parents.delete(field(payload, "sessionId") ?? ""),
  );
}

/** The session in this process that started this one. If none was announced, it is the session with the UI. */
export function parentInProcess(sessionId: string, hasUI: boolean): RegisteredSession | undefined {
  const { sessions, parents } = processRegistry();
  const announced = sessions.get(parents.get(sessionId) ?? "");
  return (
    announced ?? (hasUI ? undefined : [...sessions].findLast(([id, other]) => other.hasUI && id !== sessionId)?.[1])
  );
}

export function isChild({ sessionManager, hasUI }: ExtensionContext): boolean {
  const id = sessionManager.getSessionId();
  return processRegistry().parents.has(id) || parentInProcess(id, hasUI) !== undefined;
}

const MARKERS = `PI_IS_SUBAGENT PI_AGENT_ROUTER_SUBAGENT PI_SUBAGENT_SESSION_ID PI_SUBAGENT_CHILD PI_SUBAGENT_RUN_ID
  PI_SUBAGENT_CHILD_AGENT PI_SUBAGENT_DEPTH PI_SUBAGENT_NAME PI_SUBAGENT_ID PI_SUBAGENT_SESSION
  PI_SUBAGENT_ACTIVITY_FILE`.split(/\s+/);

const variable = (name: string): string | undefined => process.env[name]?.trim() || undefined;

/** The parent that a subagent extension names. Some set that variable in the parent too, so a marker is also needed. */
export function namedParent({ sessionManager }: ExtensionContext, agentDir: string): string | undefined {
  const folder = path.join(agentDir, "subagent-sessions", path.sep);
  const marked = MARKERS.some(variable) || path.join(sessionManager.getSessionDir(), path.sep).startsWith(folder);
  const ids = ["PI_AGENT_ROUTER_PARENT_SESSION_ID", "PI_SUBAGENT_PARENT_SESSION"].map(variable);
  return marked ? ids.find((id) => id && id !== "unknown" && id !== sessionManager.getSessionId()) : undefined;
}
