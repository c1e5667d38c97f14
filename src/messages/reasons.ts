import type { RuleOrigin } from "../api.ts";
import { showPlaceholders } from "../effects/placeholders.ts";
import type { Decision, Reason } from "../engine/decide.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import { patternFor } from "./approvals.ts";

/** The reasons of one surface. The first is the one that messages and events name. */
export type ReasonGroup = [Reason, ...Reason[]];

/** Messages name the floor and self-protection first, then a lock, then these surfaces, and then the others. */
const NAMED_FIRST = ["skill", "path", "external_directory"];

function rankOf({ result: { surface, rule } }: Reason): number {
  if (rule.guard) return -2;
  if (rule.lockedBy) return -1;
  return NAMED_FIRST.includes(surface) ? NAMED_FIRST.indexOf(surface) : NAMED_FIRST.length;
}

export function groupBySurface(reasons: readonly Reason[]): ReasonGroup[] {
  const groups = new Map<string, ReasonGroup>();
  for (const reason of reasons.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    const group = groups.get(reason.result.surface);
    if (group) group.push(reason);
    else groups.set(reason.result.surface, [reason]);
  }
  return [...groups.values()];
}

/** The reasons whose verdict is that of the whole call. */
export const decidingGroups = ({ verdict, reasons }: Decision): ReasonGroup[] =>
  groupBySurface(reasons.filter((reason) => reason.verdict === verdict));

export function originOf({ by, result }: Reason): RuleOrigin {
  if (by === "approval") return "session";
  return by === "yolo" ? "yolo" : result.rule.origin;
}

/** The pattern of the rule, or of the approval, that gave a reason its verdict. */
export function matchedPatternOf({ by, result }: Reason, { grants }: Evaluation): string | undefined {
  const [grant] = by === "approval" ? grants.grantsFor(result, "usual") : [];
  return grant ? showPlaceholders(patternFor(grant)) : result.rule.pattern?.text;
}
