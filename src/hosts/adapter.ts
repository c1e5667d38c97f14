import type { ToolCall } from "../calls/tool-call.ts";
import type { HostAnswer } from "../gate/gate.ts";
import type { PathContext } from "../paths/path-context.ts";
import type { Direction } from "../policy/rule.ts";
import type { JsonObject } from "../util/json.ts";

/** What every host sends. */
export interface Payload {
  readonly event: string;
  readonly cwd: string;
  readonly tool: string;
  readonly input: JsonObject;
  /** The whole payload, for the fields that only one host sends. */
  readonly fields: JsonObject;
}

export type Translation = (payload: Payload, paths: PathContext) => ToolCall;

/** Translates one host's payload into our tool call, and our answer into its reply. It decides nothing. */
export interface Adapter {
  /** The hook events that it answers. The first comes before each tool call, and is the one that is installed. */
  readonly events: readonly [string, ...string[]];
  readonly tools: Readonly<Record<string, Translation>>;
  /** The project's root, wherever the call runs. */
  projectOf(payload: Payload): string;
  /** The call, if the tool is an MCP server's. */
  mcpCall(payload: Payload): ToolCall | undefined;
  /** Folders outside the project that the host sends the model to, and guards itself. */
  ownFolders(payload: Payload, home: string): Record<Direction, readonly string[]>;
  canAsk(payload: Payload): boolean;
  /** If it returns nothing, the host applies its own rules. */
  reply(answer: HostAnswer, payload: Payload): object | undefined;
}
