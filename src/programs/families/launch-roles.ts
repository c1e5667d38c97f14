import { isKnown } from "../../effects/placeholders.ts";
import type { Arguments } from "../arguments.ts";
import type { Deeds } from "../actions.ts";

export const launcher = { standing: "runner", rest: "command", task: "exact" } as const;

/** A name without a value sets nothing. */
export function setsVariable(assignment: string, deeds: Deeds): void {
  if (assignment.includes("=") || !isKnown(assignment)) deeds.assign(assignment);
}

/** `NAME=value… command…` */
export function assignsAndRuns({ operands }: Arguments, deeds: Deeds): void {
  const start = operands.findIndex((word) => word !== "-" && !word.includes("="));
  for (const word of start < 0 ? operands : operands.slice(0, start)) if (word !== "-") deeds.assign(word);
  if (start >= 0) deeds.run(operands.slice(start));
}
