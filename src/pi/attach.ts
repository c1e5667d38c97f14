import type { ExtensionAPI, ExtensionContext, ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { typedSkill } from "../calls/request.ts";
import { trackChildren } from "../subagents/process-registry.ts";
import { registerCommand } from "./command/index.ts";
import { Session } from "./session.ts";

export type ToolCallHandler = (event: ToolCallEvent, ctx: ExtensionContext) => ReturnType<Session["reviewToolCall"]>;

/** Registers every handler but `tool_call`, and returns that one. */
export function attach(pi: ExtensionAPI): ToolCallHandler {
  let session: Session | undefined;
  // A program that embeds Pi need not start a session before its first call.
  const current = (ctx: ExtensionContext): Session => {
    session ??= new Session(pi, ctx, "startup");
    return session.using(ctx);
  };
  trackChildren(pi, () => session?.id);
  registerCommand(pi, (ctx) => current(ctx).controls);

  pi.on("session_start", ({ reason }, ctx) => {
    session?.using(ctx).end();
    session = new Session(pi, ctx, reason);
    session.begin();
  });
  pi.on("session_shutdown", (_, ctx) => {
    session?.using(ctx).end();
    session = undefined;
  });
  pi.on("before_agent_start", (event, ctx) => current(ctx).prepareRun(event));
  pi.on("agent_settled", (_, ctx) => session?.using(ctx).runSettled());
  pi.on("context_with_system", ({ messages }, ctx) => current(ctx).prepareRequest(messages));
  pi.on("tool_result", (event, ctx) => (event.toolName === "grep" ? current(ctx).filterGrepResult(event) : undefined));
  pi.on("tool_execution_end", ({ toolCallId }) => session?.toolEnded(toolCallId));
  pi.on("input", async ({ text }, ctx) => {
    const skill = typedSkill(text);
    if (!skill) return { action: "continue" };
    try {
      return { action: (await current(ctx).reviewTypedSkill(skill, text)) ? "continue" : "handled" };
    } catch (error) {
      // Pi lets the line through if this handler throws.
      console.error("[pi-permission-system] The skill is blocked, because the permission check failed:", error);
      return { action: "handled" };
    }
  });

  return (event, ctx) => current(ctx).reviewToolCall(event);
}
