import type { ToolCall } from "../calls/tool-call.ts";
import type { Caller, Evaluation } from "../engine/context.ts";
import type { Decision, Reason } from "../engine/decide.ts";

/** A tool call, or a skill that the user typed. */
export type Request = Caller & {
  readonly id: string;
  /** Told if the call may go ahead only in the sandbox. */
  readonly confine?: (evaluation: Evaluation) => void;
} & ({ readonly call: ToolCall; readonly skill?: undefined } | { readonly skill: string; readonly call?: undefined });

export const typedSkill = (line: string): string | undefined => /^\/skill:(\S+)/.exec(line.trim())?.[1];

/** The order in which surfaces are spoken of, after the floor and the gate's own files. A call's own surface comes after those of its paths. */
const FIRST = ["skill", "path", "external_directory"];
function rank({ result: { surface, rule } }: Reason): number {
  if (rule.guard) return -1;
  return FIRST.includes(surface) ? FIRST.indexOf(surface) : FIRST.length;
}

/** The reasons for a call's verdict, grouped by surface. The first of each group speaks for it. */
export function decidingGroups({ verdict, reasons }: Decision): [Reason, ...Reason[]][] {
  return bySurface(reasons.filter((reason) => reason.verdict === verdict));
}

export function bySurface(reasons: readonly Reason[]): [Reason, ...Reason[]][] {
  if (!reasons.length) return [];
  const groups = new Map<string, [Reason, ...Reason[]]>();
  for (const reason of reasons.toSorted((a, b) => rank(a) - rank(b))) {
    const group = groups.get(reason.result.surface);
    if (group) group.push(reason);
    else groups.set(reason.result.surface, [reason]);
  }
  return [...groups.values()];
}
