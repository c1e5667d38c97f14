import type { McpUse } from "../../effects/effect.ts";
import { isSpecific, type Rule, type RuleMatch } from "../rule.ts";
import type { RuleSet } from "../rule-set.ts";

export interface McpOutcome extends RuleMatch {
  /** The name that the deciding rule matched. */
  readonly value: string;
}

const DISCOVERY = new Set(["mcp_status", "mcp_list", "mcp_search", "mcp_describe", "mcp_connect"]);
const BASELINE: Rule = { action: "allow", origin: "baseline" };

export function ruleOnMcp(ruleSet: RuleSet, use: McpUse): McpOutcome {
  const rules = ruleSet.on("mcp");
  const value = use.names[0] ?? "mcp";
  const byName = closest(rules.filter(isSpecific), use);
  const byTool = use.tool ? ruleSet.on(use.tool).findLast((rule) => !isSpecific(rule)) : undefined;
  const namedAsk = byName?.rule.action === "ask" && byTool?.action === "allow" && namesTheTool(byName, use);
  if (byName && (!byTool || byName.rule.action === "deny" || namedAsk)) return byName;
  const general = byTool ?? rules.findLast((rule) => !isSpecific(rule));
  if (general) return { rule: general, value };
  const discovery = use.names.find((name) => DISCOVERY.has(name));
  // A search text or a tool can be named like a discovery, so only the call's own kind counts.
  const discovers = discovery && use.names.at(-2) === discovery && rules.some(({ action }) => action === "allow");
  return discovers ? { rule: BASELINE, value: discovery } : { rule: ruleSet.fallback, value };
}

/** The closest name that a rule matches decides. A later deny of the very tool, however spelt, beats a wildcard. */
function closest(rules: readonly Rule[], use: McpUse): McpOutcome | undefined {
  const { names, tool } = use;
  const outcomes = names.flatMap((value) => {
    const subject = tool ? value.replace(/[^\w:]/g, "_") : value;
    const rule = rules.findLast(
      ({ pattern }) => (tool ? pattern?.asIdentifier() : pattern)?.match([subject]) === "yes",
    );
    return rule ? [{ rule, value }] : [];
  });
  const [first] = outcomes;
  if (!first?.rule.pattern?.hasWildcard) return first;
  const overrides = (outcome: McpOutcome): boolean =>
    outcome.rule.action === "deny" &&
    namesTheTool(outcome, use) &&
    rules.indexOf(outcome.rule) > rules.indexOf(first.rule);
  return outcomes.find(overrides) ?? first;
}

const namesTheTool = ({ rule, value }: McpOutcome, { server }: McpUse): boolean =>
  !rule.pattern?.hasWildcard && value !== server && !/^mcp(?:_[a-z]+)?$/.test(value);
