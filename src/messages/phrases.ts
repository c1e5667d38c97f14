// The phrases that refusals and prompts share.
import type { Request } from "../calls/request.ts";
import type { Effect } from "../effects/effect.ts";
import type { RuleResult } from "../policy/rule.ts";
import { clip } from "../text/display.ts";

export const MAX_QUOTED = 1000;

const NESTING = {
  command_substitution: "command substitution",
  process_substitution: "process substitution",
  subshell: "subshell",
};

export const agentPhrase = ({ agent }: Request): string => (agent ? `Agent '${agent}'` : "Current agent");

/** For example `'link' (resolves to '/etc/passwd')`. */
export function pathPhrase(effect: Effect): string {
  if (effect.kind !== "file") return "'…'";
  const { given, linked, real } = effect.location;
  return `'${clip(given, MAX_QUOTED)}'${linked ? ` (resolves to '${real}')` : ""}`;
}

/** For example ` (matched 'rm *', inside subshell)`. It is empty for the fallback. */
export function matchPhrase({ rule, effect: { cause, kind }, uncertainty }: RuleResult): string {
  const pattern = rule.pattern && `${uncertainty === "maybe" ? "might match" : "matched"} '${rule.pattern.text}'`;
  const parts = [pattern, kind !== "file" && cause.nesting && `inside ${NESTING[cause.nesting]}`].filter(Boolean);
  return parts.length ? ` (${parts.join(", ")})` : "";
}
