import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { ToolCallHandler } from "./pi/attach.ts";

/**
 * After a failed `/reload` Pi carries on without the extension. So this file imports nothing that can fail, registers
 * `tool_call` first, and never throws: if the gate does not load, every call is blocked.
 */
export default async function permissionSystem(pi: ExtensionAPI): Promise<void> {
  let reason = "[pi-permission-system] The call is blocked, because the gate is still loading.";
  let onToolCall: ToolCallHandler = async () => ({ block: true, reason });
  pi.on("tool_call", (event, ctx) => onToolCall(event, ctx));
  try {
    // A program that embeds Pi may report a version of its own, so the test is for a method that old releases lack.
    if (typeof pi.getSettings !== "function") {
      const { oldPiMessage, versionOfOldPi } = await import("./pi-version.ts");
      throw new Error(oldPiMessage(await versionOfOldPi()));
    }
    const { loadBuiltGate } = await import("./pi/built.ts");
    const { attach } = loadBuiltGate() ?? (await import("./pi/attach.ts"));
    onToolCall = attach(pi);
  } catch (error) {
    const cause = (error instanceof Error ? error.message : String(error)).split("\n", 1)[0];
    reason = `[pi-permission-system] Every call is blocked, because the gate failed to load: ${cause}`;
    pi.on("input", ({ text }) => ({ action: text.trimStart().startsWith("/skill:") ? "handled" : "continue" }));
    pi.on("session_start", (_event, ctx) => (ctx.hasUI ? ctx.ui.notify(reason, "error") : console.error(reason)));
  }
}
