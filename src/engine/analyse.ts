import type { Connection } from "../calls/request.ts";
import { commandOf, FILE_TOOLS, type ToolCall, toolCallEffects } from "../calls/tool-call.ts";
import type { Effect } from "../effects/effect.ts";
import type { EvaluationContext } from "./context.ts";
import { networkAccess } from "./network.ts";

export interface Analysis {
  readonly effects: readonly Effect[];
  /** Identifies the call for an approval of "this exact call". A new format would invalidate saved approvals. */
  readonly key: string;
  /** The whole command line, if the call is one. */
  readonly command?: string;
}

/**
 * What can be evaluated: a tool call, the connections that a confined one is making, a skill that the user typed, or
 * effects made up by `gate/queries.ts`.
 */
export type EvaluationInput =
  | { readonly call: ToolCall; readonly connections?: readonly Connection[] }
  | { readonly call?: undefined; readonly skill: string }
  | { readonly call?: undefined; readonly query: Analysis };

/** Stage 1 of `evaluate`. The work is done in `calls/`, and for a command line in `shell/` and `programs/`. */
export function analyse(input: EvaluationInput, context: EvaluationContext): Analysis {
  if (input.call && input.connections) return analyseConnections(input.call, input.connections, context);
  if (input.call) return analyseCall(input.call, context);
  if ("query" in input) return input.query;
  return { effects: [skillUse(input.skill)], key: input.skill };
}

export const skillUse = (name: string): Effect => ({ kind: "skill", cause: { text: name }, name });

function analyseConnections(call: ToolCall, connections: readonly Connection[], context: EvaluationContext): Analysis {
  const command = commandOf(call, context.toolInfo)?.command ?? "";
  const details = { cause: { text: command }, by: "connection" } as const;
  return {
    effects: connections.map((one) => networkAccess({ ...one, ...details }, true, context)),
    key: command,
    command,
  };
}

function analyseCall(call: ToolCall, { toolInfo, paths, policy }: EvaluationContext): Analysis {
  const all = toolCallEffects(call, toolInfo, paths);
  // Other hosts have many harmless tools, such as a to-do list. Their use only counts if a rule names the tool.
  const effects = call.unknownTool && !policy.hasRulesFor(call.name) ? all.filter(({ kind }) => kind !== "tool") : all;
  const shell = commandOf(call, toolInfo);
  if (shell) {
    // Pi sends no working folder. Omitting the project's own makes the key the same in Pi and in other hosts.
    const folder = call.folder === paths.cwd ? undefined : shell.workdir;
    return { effects, key: `${folder ?? ""}\0${shell.command.trim()}`, command: shell.command };
  }
  // A file tool's path is approved through its file effect. Its other input may be large, and is left out of the key.
  return { effects, key: FILE_TOOLS.has(call.name) ? call.name : `${call.name}\0${JSON.stringify(call.input)}` };
}
