import { type Action, isSpecific, type RuleResult, strictest } from "../policy/rule.ts";

/** One rule result, and the verdict that it leads to. */
export interface Reason {
  readonly result: RuleResult;
  readonly verdict: Action;
  /** What gave the verdict. The exception is `person`: it marks an ask that needs a person even in yolo mode. */
  readonly by: "rule" | "person" | "approval" | "yolo" | "sandbox";
}

export interface Decision {
  readonly verdict: Action;
  readonly reasons: readonly Reason[];
}

/** Stage 5 of `evaluate`. It is a pure function of plain data: it touches no disk and starts no process. */
export function decide(
  results: readonly RuleResult[],
  approved: Pick<ReadonlySet<RuleResult>, "has">,
  yolo: boolean,
): Decision {
  const reasons = results.map((result) => decideOne(result, approved.has(result), yolo));
  return { verdict: strictest(reasons.map(({ verdict }) => verdict)), reasons };
}

/**
 * The order of precedence: the first line that applies wins. `result.rule.action` is what the config says.
 * `result.action` is the same, except that stage 3 has turned a deny that only might apply into an ask.
 */
function decideOne(result: RuleResult, isApproved: boolean, yolo: boolean): Reason {
  // The floor, which is the built-in list of catastrophic commands, arrives here as a deny like any other.
  if (result.action === "deny") return { result, verdict: "deny", by: "rule" };
  // Self-protection: no rule, approval or mode lets the agent change the gate's own files unasked.
  if (result.rule.guard === "own-files") return { result, verdict: "ask", by: "person" };
  if (result.action === "allow") return { result, verdict: "allow", by: "rule" };
  if (isApproved) return { result, verdict: "allow", by: "approval" };
  if (denyMightApply(result) || result.rule.privateAddress || result.rule.lockedBy)
    return { result, verdict: "ask", by: "person" };
  if (yolo) return { result, verdict: "allow", by: "yolo" };
  return { result, verdict: "ask", by: "rule" };
}

/**
 * As for `cat "$file"` under a rule that denies `*.env`. A catch-all deny counts only for what was found in a script,
 * because it might apply to nearly every unknown word, and yolo mode would then ask all the time.
 */
const denyMightApply = ({ rule, uncertainty }: RuleResult): boolean =>
  rule.action === "deny" && (isSpecific(rule) || rule.guard === "floor" || uncertainty === "indirect");

/** The results that a person is asked about. */
export const askingResults = ({ reasons }: Decision): RuleResult[] =>
  reasons.filter(({ verdict }) => verdict === "ask").map(({ result }) => result);
