import { type Action, isSpecific, type RuleResult, strictest } from "../policy/rule.ts";

/** One rule result, and the verdict that it leads to. */
export interface Reason {
  readonly result: RuleResult;
  readonly verdict: Action;
  /** What gave the verdict. `person` is an ask that yolo mode and authorizers cannot allow. */
  readonly by: "rule" | "person" | "approval" | "yolo" | "sandbox";
}

export interface Decision {
  readonly verdict: Action;
  readonly reasons: readonly Reason[];
}

/** Stage 5 of `evaluate`. It is a pure function of plain data: it touches no disk and starts no process. */
export function decide(results: readonly RuleResult[], approved: ReadonlySet<RuleResult>, yolo: boolean): Decision {
  const reasons = results.map((result) => decideOne(result, approved.has(result), yolo));
  return { verdict: strictest(reasons.map(({ verdict }) => verdict)), reasons };
}

/** The order of precedence. The first line that applies wins. */
function decideOne(result: RuleResult, isApproved: boolean, yolo: boolean): Reason {
  // The floor arrives here as a deny, like that of any rule.
  if (result.action === "deny") return { result, verdict: "deny", by: "rule" };
  // Self-protection: a person must see every change to the gate's own files.
  if (result.rule.guard === "own-files") return { result, verdict: "ask", by: "person" };
  if (result.action === "allow") return { result, verdict: "allow", by: "rule" };
  if (isApproved) return { result, verdict: "allow", by: "approval" };
  if (denyMightApply(result)) return { result, verdict: "ask", by: "person" };
  if (yolo) return { result, verdict: "allow", by: "yolo" };
  return { result, verdict: "ask", by: "rule" };
}

/** A deny that only might match has become an ask, as for `cat "$file"` under a rule that denies `*.env`. */
const denyMightApply = ({ rule, uncertainty }: RuleResult): boolean =>
  rule.action === "deny" && (isSpecific(rule) || rule.guard === "floor" || uncertainty === "indirect");

/** The results that a person is asked about. */
export const askingResults = ({ reasons }: Decision): RuleResult[] =>
  reasons.filter(({ verdict }) => verdict === "ask").map(({ result }) => result);
