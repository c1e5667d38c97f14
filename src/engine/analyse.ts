import { commandOf, FILE_TOOLS, type ToolCall, toolCallEffects } from "../calls/tool-call.ts";
import type { Effect } from "../effects/effect.ts";
import type { EvaluationContext } from "./context.ts";

export interface Analysis {
  readonly effects: readonly Effect[];
  /** Identifies the call for an approval of "this exact call". Saved approvals hold its digest, so it must not change. */
  readonly text: string;
  /** The whole command line, if the call is one. */
  readonly command?: string;
}

/** What can be evaluated: a tool call, a skill that the user typed, or the bare effects that a query is about. */
export type EvaluationInput =
  | { readonly call: ToolCall }
  | { readonly call?: undefined; readonly skill: string }
  | { readonly call?: undefined; readonly query: Analysis };

/** Stage 1 of `evaluate`. The work is done in `calls/`, and for a command line in `shell/` and `programs/`. */
export function analyse(input: EvaluationInput, context: EvaluationContext): Analysis {
  if (input.call) return analyseCall(input.call, context);
  if ("query" in input) return input.query;
  return { effects: [skillUse(input.skill)], text: input.skill };
}

export const skillUse = (name: string): Effect => ({ kind: "skill", cause: { text: name }, name });

function analyseCall(call: ToolCall, { toolInfo, paths, policy }: EvaluationContext): Analysis {
  const all = toolCallEffects(call, toolInfo, paths);
  // Other hosts have many harmless tools of their own, such as a to-do list, which the fallback should not ask about.
  const effects = call.unknownTool && !policy.hasRulesFor(call.name) ? all.filter(({ kind }) => kind !== "tool") : all;
  const shell = commandOf(call, toolInfo);
  if (shell) {
    // Pi names no folder, so leaving the project's folder out lets an approval from Pi hold in other hosts too.
    const folder = call.folder === paths.cwd ? undefined : shell.workdir;
    return { effects, text: `${folder ?? ""}\0${shell.command.trim()}`, command: shell.command };
  }
  // A file tool is approved by its path, and its content may be large.
  return { effects, text: FILE_TOOLS.has(call.name) ? call.name : `${call.name}\0${JSON.stringify(call.input)}` };
}
