import type { LoadedPolicy, PolicyOptions } from "./api.ts";
import { asInput } from "./util/json.ts";
import { Judge } from "./engine/context.ts";
import { verdictOf } from "./messages/call-verdict.ts";
import { locationsFor, openWorkplace, requireSound, warningsOf } from "./workspace/open.ts";

/** Loads the policy that Pi would apply in a folder. Throws if a config cannot be read. */
export function loadPolicy({ cwd = process.cwd(), agent, config, trusted }: PolicyOptions = {}): LoadedPolicy {
  const workplace = openWorkplace(locationsFor(cwd, config), trusted);
  const damage = new Set<string>();
  const memory = workplace.memory((message) => damage.add(message));
  requireSound(workplace, agent);
  return {
    get warnings() {
      memory.ledgers();
      return [...warningsOf(workplace, agent), ...damage];
    },
    judge({ tool, input }) {
      if (typeof tool !== "string" || !tool) throw new TypeError("A call needs the name of its tool: { tool, input }.");
      return verdictOf(new Judge(workplace, memory, { agent }).toolCall({ name: tool, input: asInput(input) }));
    },
  };
}
