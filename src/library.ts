import type { LoadedPolicy, PolicyOptions } from "./api.ts";
import { Judge } from "./engine/context.ts";
import { verdictOf } from "./messages/call-verdict.ts";
import { asObject } from "./util/json.ts";
import { locationsFor, openWorkspace, requireSound, warningsOf } from "./workspace/open.ts";

/** Loads the policy that Pi would apply in a folder. Throws if a config cannot be read. */
export function loadPolicy({ cwd = process.cwd(), agent, config, trusted }: PolicyOptions = {}): LoadedPolicy {
  const workspace = openWorkspace(locationsFor(cwd, config), trusted);
  const damage = new Set<string>();
  const approvals = workspace.approvals((message) => damage.add(message));
  requireSound(workspace, agent);
  return {
    get warnings() {
      approvals.grantSets();
      return [...warningsOf(workspace, agent), ...damage];
    },
    judge({ tool, input }) {
      if (typeof tool !== "string" || !tool) throw new TypeError("A call needs the name of its tool: { tool, input }.");
      return verdictOf(new Judge(workspace, approvals, { agent }).toolCall({ name: tool, input: asObject(input) }));
    },
  };
}
