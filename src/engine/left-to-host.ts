import type { ToolCall } from "../calls/tool-call.ts";
import { isDeliberate } from "../config/locks/restrictions.ts";
import type { Effect } from "../effects/effect.ts";
import { isSpecific, type RuleResult } from "../policy/rule.ts";
import type { EvaluationContext } from "./context.ts";
import { askingResults, type Decision } from "./decide.ts";

/** Stage 7 of `evaluate`: whether a hook should give no answer, so that the host applies its own rules. */
export function isLeftToHost(
  call: ToolCall,
  effects: readonly Effect[],
  decision: Decision,
  context: EvaluationContext,
): boolean {
  if (decision.verdict === "deny") return false;
  // Our allow skips the host's own prompt, so it is only given for a line that we have read as its shell will.
  if (decision.verdict === "allow" && effects.some(mayBeMisread)) return true;
  // Nor is it given for an unknown tool that no rule names. Stage 1 has left such a call with only its files and hosts.
  if (decision.verdict === "allow")
    return Boolean(call.unknownTool) && effects.every(({ kind }) => kind === "file" || kind === "network");
  return askingResults(decision).every(
    (result) => (context.defersToHost && asksByDefault(result)) || asksOnlyAboutHostFolder(result, context),
  );
}

/** Only a catch-all or the fallback asks. An ask that is due to a failure or to the gate's own files always binds. */
const asksByDefault = ({ rule }: RuleResult): boolean => !isDeliberate(rule) && !rule.guard && !rule.whileBroken;

/** A script on disk is another program, which the rules have allowed. */
const mayBeMisread = (effect: Effect): boolean =>
  effect.kind === "unknown" &&
  Boolean(effect.differs || effect.unparsed) &&
  (effect.cause.indirect?.source ?? "pending-script") === "pending-script";

/** A host tells the model to use its skills and plans outside the project. A catch-all should not ask about that. */
function asksOnlyAboutHostFolder(result: RuleResult, { hostFolders, paths }: EvaluationContext): boolean {
  const { surface, direction, rule, uncertainty, effect } = result;
  if (!hostFolders || !direction || effect.kind !== "file") return false;
  if (surface !== "external_directory" || isSpecific(rule) || uncertainty) return false;
  return hostFolders[direction].some((folder) =>
    paths.contains(paths.real(paths.absolute(folder)), effect.location.real),
  );
}
