/** What other extensions may rely on. Fields may be added here, and never removed or renamed. */

/** The service has been published. It comes twice in a session. The payload is a {@link PermissionsReadyEvent}. */
export const PERMISSIONS_READY_CHANNEL = "permissions:ready";
/** A person is about to be asked. The payload is a {@link PermissionUiPromptEvent}. */
export const PERMISSIONS_UI_PROMPT_CHANNEL = "permissions:ui_prompt";
/** A call has been decided. The payload is a {@link PermissionDecisionEvent}. */
export const PERMISSIONS_DECISION_CHANNEL = "permissions:decision";

export type PermissionState = "allow" | "ask" | "deny";

export type RuleOrigin =
  "admin" | "global" | "project" | "agent" | "project-agent" | "run" | "builtin" | "baseline" | "session" | "yolo";

export type PermissionDecisionResolution =
  | "policy_allow"
  | "policy_deny"
  | "session_approved"
  | "auto_approved"
  | "infrastructure_auto_allowed"
  | "sandbox_allowed"
  | "user_approved"
  | "user_approved_for_session"
  | "user_approved_always"
  | "user_denied"
  | "authorizer_allowed"
  | "authorizer_denied"
  | "confirmation_unavailable"
  | "prompt_unanswered"
  | "gate_error";

export interface PermissionsReadyEvent {
  /** What to pass to `getPermissionsService`. */
  readonly sessionId: string | null;
  /** False if the session's asks go to the authorizers of a parent, and not to its own. */
  readonly adjudicatesLocally: boolean;
}

export interface PermissionDecisionEvent {
  /** The first decision about a request has its id, and any further ones have `#2`, `#3` and so on after that. */
  readonly requestId: string;
  readonly surface: string;
  readonly value: string;
  readonly result: "allow" | "deny";
  readonly resolution: PermissionDecisionResolution;
  readonly origin: RuleOrigin | null;
  readonly agentName: string | null;
  readonly matchedPattern: string | null;
  /** Present if a parent has decided for its subagent. */
  readonly forwarding?: PermissionUiPromptEvent["forwarding"];
}

export type PermissionSource = "tool_call" | "skill_input" | "skill_read";

/** One command, path or name that asks. */
export interface PromptRequestFacts {
  /** `sessionId` is `null` unless a subagent has forwarded the ask. */
  readonly requester: {
    readonly agentName: string | null;
    readonly forwarded: boolean;
    readonly sessionId: string | null;
  };
  /** The key of the rule, such as `bash` or `path_read`. */
  readonly surface: string;
  readonly value: string;
  readonly toolName: string | null;
  /** The tool's real name, if `toolName` is `bash` for another shell tool. */
  readonly invokedToolName: string | null;
  readonly matchedPattern: string | null;
  /** The spelling of the command that the pattern matched, if that is not how it was typed. */
  readonly matchedSpelling: string | null;
  readonly commandContext: NonNullable<PermissionCheckResult["commandContext"]> | null;
  /** What a wrapper such as `sudo` runs. */
  readonly executedUnit: string | null;
  /** For a path of a command: how it is used, and how the gate knows that. */
  readonly decidingPath: {
    readonly path: string;
    readonly effect: "read" | "write" | "unproven";
    readonly effectSource: "syntax" | "core" | "declared-global" | "declared-project" | "unproven";
  } | null;
}

/** Nothing in it is shortened, and none of its text is safe to show as it is. */
export interface PromptPayload {
  readonly kind:
    | "bash"
    | "mcp"
    | "tool"
    | "path"
    | "external_directory"
    | "bash_external_directory"
    | "skill"
    | "skill_read";
  readonly request: PromptRequestFacts;
  readonly evidence: readonly { readonly label: string; readonly text: string; readonly detail: string | null }[];
  readonly annotations: readonly { readonly source: string; readonly text: string }[];
}

export interface PermissionUiPromptEvent {
  readonly requestId: string;
  readonly source: PermissionSource;
  /** The tool's name, or `skill`. */
  readonly surface: string;
  readonly value: string;
  readonly agentName: string | null;
  readonly message: string;
  /** The first part of the call that asks. */
  readonly request: PromptRequestFacts;
  readonly forwarding: { readonly requesterAgentName: string; readonly requesterSessionId: string } | null;
}

export interface PermissionCheckResult {
  readonly toolName: string;
  readonly state: PermissionState;
  readonly source: "session" | "bash" | "mcp" | "skill" | "tool" | "special" | "default";
  readonly origin: RuleOrigin;
  readonly matchedPattern?: string;
  readonly reason?: string;
  readonly command?: string;
  readonly target?: string;
  readonly commandContext?: "command_substitution" | "process_substitution" | "subshell";
}

export interface PermissionQuery {
  /** Judges one surface, with session approvals and yolo mode. It does not prompt, log or emit. */
  checkPermission(surface: string, value?: string, agentName?: string): PermissionCheckResult;
  /** What a surface says where no specific rule matches, without session approvals and yolo mode. */
  getToolPermission(toolName: string, agentName?: string): PermissionState;
}

/** A request as the review log has it. What is unknown is `null`. */
export interface PermissionRequestFields {
  readonly requestId: string;
  readonly source: PermissionSource;
  readonly agentName: string | null;
  readonly message: string | null;
  readonly toolCallId: string | null;
  readonly toolName: string | null;
  readonly skillName: string | null;
  readonly path: string | null;
  readonly command: string | null;
  readonly target: string | null;
  readonly toolInputPreview: string | null;
}

export interface AuthorizerDetails extends PermissionRequestFields {
  /** These two are as in the prompt's event. */
  readonly surface: string;
  readonly value: string;
  /** One part of the call. An authorizer that reads this or `accessIntent` is called for each part. */
  readonly payload: PromptPayload;
  /** The text of the choice "for this session", if the prompt has one. */
  readonly sessionLabel?: string;
  /** What that choice would remember. `surface` and `patterns` only cover the first surface that asks. */
  readonly sessionApproval: {
    readonly surface: string;
    readonly patterns: readonly string[];
    readonly grants: readonly { readonly surface: string; readonly pattern: string }[];
  };
  readonly accessIntent: {
    readonly surface: string;
    readonly matchValues: readonly string[];
    readonly boundaryValue: string | null;
  };
  readonly forwarding: PermissionUiPromptEvent["forwarding"];
}

export type AuthorizerVerdict =
  { readonly kind: "allow" } | { readonly kind: "deny"; readonly reason?: string } | { readonly kind: "defer" };

export interface AuthorizerLog {
  review(event: string, fields?: Record<string, unknown>): void;
  debug(event: string, fields?: Record<string, unknown>): void;
}

export type Authorizer = (
  details: AuthorizerDetails,
  query: PermissionQuery,
  log: AuthorizerLog,
) => Promise<AuthorizerVerdict>;

/** Returns the prompt's preview of a tool's input, or nothing for the built-in one. */
export type ToolInputFormatter = (input: Record<string, unknown>) => string | undefined;

/** Returns the path that a call to an extension's tool touches, or nothing for none. */
export type ToolAccessExtractor = (input: Record<string, unknown>) => string | undefined;

/** Each `register…` throws if the name is taken, and returns a function that removes that registration. */
export interface PermissionsService extends PermissionQuery {
  /** Whether the rules deny every call of a tool. */
  isToolFullyDenied(toolName: string, agentName?: string): boolean;
  /** A subagent in its parent's process falls back on the functions of its ancestors. */
  getToolInputFormatter(toolName: string): ToolInputFormatter | undefined;
  getToolAccessExtractor(toolName: string): ToolAccessExtractor | undefined;
  registerToolInputFormatter(toolName: string, formatter: ToolInputFormatter): () => void;
  registerToolAccessExtractor(toolName: string, extractor: ToolAccessExtractor): () => void;
  registerAuthorizer(name: string, authorizer: Authorizer): () => void;
}

export interface PolicyOptions {
  /** The project's folder. By default, the current one. */
  readonly cwd?: string;
  /** The agent whose file applies. */
  readonly agent?: string;
  /** A file or a preset that stands in for the global config. */
  readonly config?: string;
  /** Whether the project's own config may loosen the rules. By default, only if Pi trusts the project. */
  readonly trusted?: boolean;
}

export interface LoadedPolicy {
  /** The mistakes in the config, each with its file and line. */
  readonly warnings: readonly string[];
  /** Judges a call by the files as they are now. It runs, asks and logs nothing. */
  judge(call: { readonly tool: string; readonly input: Readonly<Record<string, unknown>> }): CallVerdict;
}

export interface CallVerdict {
  readonly verdict: PermissionState;
  /** What each surface says about each effect. Those that decide come first. */
  readonly reasons: readonly VerdictReason[];
}

export interface VerdictReason {
  readonly verdict: PermissionState;
  /** `person` is an ask that yolo mode does not settle. Only `pi-permit check` reports `sandbox`. */
  readonly by: "rule" | "person" | "approval" | "yolo" | "sandbox";
  readonly surface: string;
  /** The command, path or name that was judged. `…` stands for text that is only known when the command runs. */
  readonly value: string;
  /** The text of the call that has this effect. */
  readonly cause: string;
  /** A sentence for people, if there is anything to explain. */
  readonly why: string;
  readonly rule: {
    readonly action: PermissionState;
    /** `null` for the fallback and the guards. */
    readonly pattern: string | null;
    readonly reason: string | null;
    readonly guard: "floor" | "own-files" | null;
    readonly origin: RuleOrigin;
    readonly file: string | null;
    readonly line: number | null;
    /** Present if a locked file keeps other rules from lifting this one: that file. */
    readonly lockedBy?: string;
  };
}

const SERVICE = Symbol.for("@gotgenes/pi-permission-system:service");
const SESSION_SERVICES = Symbol.for("@gotgenes/pi-permission-system:session-services");
const slots = globalThis as { [SERVICE]?: PermissionsService; [SESSION_SERVICES]?: Map<string, PermissionsService> };

/** Without a session's id, it is the service of the main session. */
type Publication = [service: PermissionsService] | [sessionId: string, service: PermissionsService];

/** Without an argument, it returns the service of the main session, even in a subagent of that process. */
export function getPermissionsService(...args: [] | [sessionId: string | null]): PermissionsService | undefined {
  return args.length ? slots[SESSION_SERVICES]?.get(args[0] ?? "") : slots[SERVICE];
}

export function publishPermissionsService(...args: Publication): void {
  if (args.length === 1) slots[SERVICE] = args[0];
  else if (args[0]) slots[SESSION_SERVICES] = (slots[SESSION_SERVICES] ?? new Map()).set(...args);
}

/** Removes the service, unless another has taken its place. */
export function unpublishPermissionsService(...args: Publication): void {
  if (args.length === 1) {
    if (slots[SERVICE] === args[0]) delete slots[SERVICE];
  } else if (getPermissionsService(args[0]) === args[1]) slots[SESSION_SERVICES]?.delete(args[0]);
}
