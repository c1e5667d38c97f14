import type { ExtensionAPI, ExtensionContext, ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { typedSkill } from "../calls/request.ts";
import { gateMessage } from "../messages/refusals.ts";
import { isChild, trackChildren } from "../subagents/process-registry.ts";
import { messageOf } from "../text/display.ts";
import { registerCommand } from "./command/index.ts";
import { registerFlags } from "./flags.ts";
import { announce } from "./notices.ts";
import { Session } from "./session.ts";

export type ToolCallHandler = (event: ToolCallEvent, ctx: ExtensionContext) => ReturnType<Session["reviewToolCall"]>;

/** Registers every handler but `tool_call`, and returns that one. */
export function attach(pi: ExtensionAPI): ToolCallHandler {
  let session: Session | undefined;
  /** Why the session could not start, as with a wrong value of `--permit`. */
  let fault: string | undefined;
  // A program that embeds Pi need not start a session before its first call.
  const current = (ctx: ExtensionContext): Session => {
    session ??= new Session(pi, ctx, "startup");
    return session.using(ctx);
  };
  registerFlags(pi);
  trackChildren(pi, () => session?.id);
  registerCommand(pi, (ctx) => current(ctx).controls);

  pi.on("session_start", ({ reason }, ctx) => {
    // Over RPC, Pi before 1.6 starts such a session twice. Starting anew would lose the sandbox and all registrations.
    if (["new", "resume", "fork"].includes(reason) && session?.id === ctx.sessionManager.getSessionId()) return;
    session?.using(ctx).end();
    [session, fault] = [undefined, undefined];
    try {
      session = new Session(pi, ctx, reason);
    } catch (error) {
      fault = gateMessage(`Nothing is run, because the gate cannot start. ${messageOf(error)}`);
      if (ctx.hasUI) announce(ctx, fault, "warning");
      return;
    }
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
  pi.on("tool_execution_start", (event, ctx) => session?.using(ctx).toolStarted(event));
  pi.on("tool_execution_end", ({ toolCallId }) => session?.toolEnded(toolCallId));
  pi.on("input", async ({ text }, ctx) => {
    if (fault) {
      announce(ctx, fault, "warning");
      if (!ctx.hasUI && !isChild(ctx)) process.exitCode = 2;
      return { action: "handled" };
    }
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

  return async (event, ctx) => (fault ? { block: true, reason: fault } : current(ctx).reviewToolCall(event));
}
