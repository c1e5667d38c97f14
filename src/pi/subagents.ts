import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { asInput, textAt } from "../calls/input.ts";

/** A child's events arrive on its parent's bus only, so the record belongs to the process. */
const CHILDREN = Symbol.for("pi-permission-system:child-sessions");

function children(): Set<string> {
  const slots = globalThis as { [CHILDREN]?: Set<string> };
  slots[CHILDREN] ??= new Set();
  return slots[CHILDREN];
}

export function trackChildren(pi: ExtensionAPI): void {
  const idIn = (payload: unknown): string => textAt(asInput(payload), "sessionId") ?? "";
  pi.events.on("subagents:child:session-created", (payload) => void children().add(idIn(payload)));
  pi.events.on("subagents:child:disposed", (payload) => void children().delete(idIn(payload)));
}

/** Whether a subagent extension runs this session inside its parent's process. */
export const isChild = (sessionId: string): boolean => children().has(sessionId);
