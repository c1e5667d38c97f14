import path from "node:path";
import type { NamedFile } from "../calls/named-files.ts";
import { FILE_TOOLS, type ToolCall } from "../calls/tool-call.ts";
import type { HostAnswer } from "../gate/gate.ts";
import type { PathContext } from "../paths/path-context.ts";
import { ownValue, stringAt } from "../util/json.ts";
import type { Adapter, Payload } from "./adapter.ts";

/** Throws if the payload lacks something that its tool needs. */
export function translate(adapter: Adapter, payload: Payload, paths: PathContext): ToolCall {
  const { tool: name, input, cwd: folder } = payload;
  const translation = ownValue(adapter.tools, name);
  return adapter.mcpCall(payload) ?? translation?.(payload, paths) ?? { name, input, folder, unknownTool: true };
}

/** Throws if the field is missing, because the verdict would then be about some other call. */
export function required({ tool, input }: Payload, key: string): string {
  const value = stringAt(input, key);
  if (value === undefined) throw new Error(`the input of ${tool} needs "${key}", as text`);
  return value;
}

export const shellCall = (payload: Payload, more: Partial<ToolCall> = {}): ToolCall => ({
  name: "bash",
  input: { command: required(payload, "command") },
  folder: payload.cwd,
  ...more,
});

/** `candidates` are all the paths that the host might take the given one to mean. */
export function fileCall(
  { cwd }: Payload,
  tool: string,
  given: string | undefined,
  { candidates = [given || "."], search }: { candidates?: readonly string[]; search?: NamedFile["search"] } = {},
): ToolCall {
  const access = FILE_TOOLS.get(tool) ?? "edit";
  const files = [...new Set(candidates)].map((path) => ({ tool, access, path, implied: !given, search }));
  return { name: tool, input: given ? { path: given } : {}, folder: cwd, files };
}

/** The folder in which a glob starts. */
export function folderOfGlob(glob: string): string {
  const wild = glob.search(/[*?[{(]/);
  return wild < 0 ? glob : path.posix.dirname(`${glob.slice(0, wild)}x`);
}

export const identifier = (name: string): string => name.replace(/\W/g, "_");

/** The call gets the name that Pi would give it, so that the same rules apply. */
export function mcpCall({ input }: Payload, server: string, tool: string): ToolCall {
  const namespace = `mcp__${identifier(server)}`;
  return { name: `${namespace}__${identifier(tool)}`, input, mcp: { namespace, server } };
}

/** For a name such as `mcp__server__tool`. The server's own name may hold two underscores. */
export function mcpCallByName(payload: Payload, server?: string): ToolCall | undefined {
  const [, first, rest] = /^mcp__(.+?)__(.*)$/s.exec(payload.tool) ?? [];
  if (first === undefined || rest === undefined) return undefined;
  const prefix = server === undefined ? "" : `mcp__${identifier(server)}__`;
  const named = server !== undefined && identifier(payload.tool).startsWith(prefix);
  return named ? mcpCall(payload, server, payload.tool.slice(prefix.length)) : mcpCall(payload, first, rest);
}

/** The format of Claude Code and Codex. At `PermissionRequest` the host is about to ask, so only a deny is sent. */
export function hookOutput(answer: HostAnswer, { event: hookEventName }: Payload): object | undefined {
  const reason = answer.verdict === "allow" ? undefined : answer.reason;
  if (hookEventName === "PreToolUse")
    return {
      hookSpecificOutput: { hookEventName, permissionDecision: answer.verdict, permissionDecisionReason: reason },
    };
  return answer.verdict === "deny"
    ? { hookSpecificOutput: { hookEventName, decision: { behavior: "deny", message: reason } } }
    : undefined;
}
