import { isKnown } from "../../../effects/placeholders.ts";
import type { Arguments, ProgramActions } from "../../spec.ts";

export const commandRunner = { wrapperKind: "runner", rest: "command", task: "exact" } as const;

/** The role of `NAME=value`. A name without a value sets nothing. */
export function setsVariable(assignment: string, actions: ProgramActions): void {
  if (assignment.includes("=") || !isKnown(assignment)) actions.assign(assignment);
}

/** `NAME=value… command…` */
export function recordAssignmentsAndCommand({ operands }: Arguments, actions: ProgramActions): void {
  const start = operands.findIndex((word) => word !== "-" && !word.includes("="));
  for (const word of start < 0 ? operands : operands.slice(0, start)) if (word !== "-") actions.assign(word);
  if (start >= 0) actions.run(operands.slice(start));
}
