import type { LoadedPolicy, PolicyOptions } from "./api.ts";
import { EvaluationContext } from "./engine/context.ts";
import { evaluate } from "./engine/evaluate.ts";
import { verdictOf } from "./messages/call-verdict.ts";
import { asObject } from "./util/json.ts";
import { locationsFor, openWorkspace, requireValidConfig, warningsOf } from "./workspace/open.ts";

/** Loads the policy that Pi would apply in a folder. Throws if a config cannot be read. */
export function loadPolicy({ cwd = process.cwd(), agent, config, trusted }: PolicyOptions = {}): LoadedPolicy {
  const workspace = openWorkspace(locationsFor(cwd, config), trusted);
  const approvalWarnings = new Set<string>();
  const approvals = workspace.approvals((message) => approvalWarnings.add(message));
  requireValidConfig(workspace, agent);
  return {
    get warnings() {
      // Reading the saved approvals reports a damaged file.
      approvals.grantSets();
      return [...warningsOf(workspace, agent), ...approvalWarnings];
    },
    judge({ tool, input }) {
      if (typeof tool !== "string" || !tool) throw new TypeError("A call needs the name of its tool: { tool, input }.");
      const call = { name: tool, input: asObject(input) };
      return verdictOf(evaluate({ call }, new EvaluationContext(workspace, approvals, { agent })));
    },
  };
}
