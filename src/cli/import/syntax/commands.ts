import { maskSecrets } from "../../../text/masking.ts";
import { isCatchAll, type SourceRule } from "../rule-list.ts";

const SEVERAL_COMMANDS = "Each command of a line is judged by itself here. Write a rule for one of them.";
const ASSIGNMENT = "An assignment in front of a command is not matched here. Write the rule without it.";

/** Adds a pattern for commands in which `*` and `?` are wildcards, unless no command could match it here. */
export function addCommand(rule: SourceRule, pattern: string): void {
  const why = whyUnusable(pattern, rule.allows);
  if (why) rule.leaveOut(why);
  else if (isCatchAll(pattern)) rule.addWhole(["bash"]);
  else rule.add(["bash"], [pattern]);
}

/** For the words that a command starts with, taken as they are. */
export function addCommandPrefix(rule: SourceRule, prefix: string): void {
  if (!/[*?]/.test(prefix) || rule.widen("Its * or ? is a wildcard here, and cannot be escaped."))
    addCommand(rule, prefix.trim() ? `${prefix.trim()} *` : "");
}

function whyUnusable(pattern: string, allows: boolean): string | undefined {
  const unquoted = pattern.replace(/\\.|"[^"]*"|'[^']*'/gs, "_");
  if (!pattern.trim()) return "It names no command.";
  if (allows && maskSecrets(pattern) !== pattern) return "It seems to hold a credential, which is not copied.";
  if (/^\w+=/.test(unquoted)) return ASSIGNMENT;
  // A semicolon that follows a wildcard may be a part of an argument, as in `psql *; drop table*`.
  if (/&&|\|\||^[^*]*[;\n]/.test(unquoted)) return SEVERAL_COMMANDS;
  // An ask or a deny can match a pipeline, and text in an argument.
  return allows && (/[;|]/.test(unquoted) || /\$\(|`/.test(pattern)) ? SEVERAL_COMMANDS : undefined;
}
