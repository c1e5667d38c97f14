import type { McpUse } from "../effects/effect.ts";
import { isSpecific, type Outcome, type Rule } from "./rule.ts";
import type { Rulebook } from "./rulebook.ts";

export interface McpOutcome extends Outcome {
  /** The name that the deciding rule matched. */
  readonly value: string;
}

const DISCOVERY = new Set(["mcp_status", "mcp_list", "mcp_search", "mcp_describe", "mcp_connect"]);
const BASELINE: Rule = { action: "allow", origin: "baseline" };

export function ruleOnMcp(book: Rulebook, use: McpUse): McpOutcome {
  const rules = book.on("mcp");
  const value = use.names[0] ?? "mcp";
  const byName = closest(rules.filter(isSpecific), use);
  const byTool = use.tool ? book.on(use.tool).findLast((rule) => !isSpecific(rule)) : undefined;
  if (byName && (!byTool || byName.rule.action === "deny")) return byName;
  const general = byTool ?? rules.findLast((rule) => !isSpecific(rule));
  if (general) return { rule: general, value };
  const discovery = use.names.find((name) => DISCOVERY.has(name));
  // A search text or a tool can be named like a discovery, so only the call's own kind counts.
  const discovers = discovery && use.names.at(-2) === discovery && rules.some(({ action }) => action === "allow");
  return discovers ? { rule: BASELINE, value: discovery } : { rule: book.fallback, value };
}

/** The closest name that a rule matches decides. A later deny of the very tool, however spelt, beats a wildcard. */
function closest(rules: readonly Rule[], { names, server, tool }: McpUse): McpOutcome | undefined {
  const outcomes = names.flatMap((value) => {
    const subject = tool ? value.replace(/[^\w:]/g, "_") : value;
    const rule = rules.findLast(
      ({ pattern }) => (tool ? pattern?.asIdentifier() : pattern)?.match([subject]) === "yes",
    );
    return rule ? [{ rule, value }] : [];
  });
  const [first] = outcomes;
  if (!first?.rule.pattern?.hasWildcard) return first;
  const overrides = ({ rule, value }: McpOutcome): boolean =>
    rule.action === "deny" &&
    value !== server &&
    !/^mcp(?:_[a-z]+)?$/.test(value) &&
    rules.indexOf(rule) > rules.indexOf(first.rule);
  return outcomes.find((outcome) => !outcome.rule.pattern?.hasWildcard && overrides(outcome)) ?? first;
}
