import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import * as v from "valibot";
import { RULE_GRANT } from "../approvals/grant.ts";
import type { SessionStore } from "../approvals/store.ts";

const ENTRY = "pi-permission-system:approvals";
const VERSION = 1;
const DATA = v.object({
  version: v.literal(VERSION),
  sessionId: v.string(),
  granted: v.optional(v.array(RULE_GRANT)),
  revoked: v.optional(v.array(RULE_GRANT)),
});

/** Keeps approvals in Pi's session file. A fork copies the entries under a new id, and so does not inherit them. */
export function piSessionStore(pi: ExtensionAPI, { sessionManager }: ExtensionContext): SessionStore {
  const sessionId = sessionManager.getSessionId();
  return {
    read: () =>
      sessionManager.getEntries().flatMap((entry) => {
        const data = entry.type === "custom" && entry.customType === ENTRY ? entry.data : undefined;
        return data && v.is(DATA, data) && data.sessionId === sessionId ? [data] : [];
      }),
    add: (change) => pi.appendEntry(ENTRY, { version: VERSION, sessionId, ...change }),
  };
}
