import type { ToolCall } from "../calls/tool-call.ts";
import type { PathContext } from "../paths/path-context.ts";
import type { Direction } from "../policy/rule.ts";
import type { JsonObject } from "../util/json.ts";

/** What every host sends. */
export interface Payload {
  readonly event: string;
  readonly cwd: string;
  readonly tool: string;
  readonly input: JsonObject;
  /** All of it, for what only one host sends. */
  readonly fields: JsonObject;
}

export type Answer = { readonly verdict: "allow" } | { readonly verdict: "ask" | "deny"; readonly reason: string };

export type Translation = (payload: Payload, paths: PathContext) => ToolCall;

/** From one host's payload to our tool call, and from our verdict to its answer. It holds no policy. */
export interface Adapter {
  readonly title: string;
  /** The first is the one before each tool call. */
  readonly events: readonly [string, ...string[]];
  readonly tools: Readonly<Record<string, Translation>>;
  /** The project's root, wherever the call runs. */
  projectOf(payload: Payload): string;
  /** The call, if the tool is an MCP server's. */
  mcp(payload: Payload): ToolCall | undefined;
  /** Folders outside the project that the host sends the model to, and guards itself. */
  ownFolders(payload: Payload, home: string): Record<Direction, readonly string[]>;
  canAsk(payload: Payload): boolean;
  /** Nothing leaves the call to the host. */
  reply(answer: Answer, payload: Payload): object | undefined;
}
