import type { McpUse } from "../../effects/effect.ts";
import { isSpecific, type Rule } from "../rule.ts";
import type { RuleSet } from "../rule-set.ts";
import type { Matcher } from "./matcher.ts";

interface NameMatch {
  readonly rule: Rule;
  /** The name that the rule matched. */
  readonly value: string;
}

/** Calls that only look at what the servers offer. They pass if no rule matches them and any `mcp` rule allows. */
const DISCOVERY = new Set(["mcp_status", "mcp_list", "mcp_search", "mcp_describe", "mcp_connect"]);
const ALLOW_DISCOVERY: Rule = { action: "allow", origin: "baseline" };

export const mcpMatcher = {
  mcp: (use, { ruleSet }) => [{ ...matchUse(use, ruleSet), surface: "mcp" }],
} satisfies Matcher;

/** A key such as `mcp__wiki__*` beats the `mcp` rules, except for a specific deny and an ask for this very tool. */
function matchUse(use: McpUse, ruleSet: RuleSet): NameMatch {
  const rules = ruleSet.on("mcp");
  const value = use.names[0] ?? "mcp";
  const byName = matchMostSpecificName(rules.filter(isSpecific), use);
  const byToolKey = use.tool ? ruleSet.on(use.tool).findLast((rule) => !isSpecific(rule)) : undefined;
  const asksByName = byName?.rule.action === "ask" && byToolKey?.action === "allow" && namesExactTool(byName, use);
  if (byName && (!byToolKey || byName.rule.action === "deny" || asksByName)) return byName;
  const general = byToolKey ?? rules.findLast((rule) => !isSpecific(rule));
  if (general) return { rule: general, value };
  const discovery = use.names.find((name) => DISCOVERY.has(name));
  // A tool or a search text can be called `mcp_list` too. The kind of the call is its last name but one.
  const passes = discovery && use.names.at(-2) === discovery && rules.some(({ action }) => action === "allow");
  return passes ? { rule: ALLOW_DISCOVERY, value: discovery } : { rule: ruleSet.fallback, value };
}

/** The most specific name that any rule matches decides. But a later deny of this very tool beats a wildcard. */
function matchMostSpecificName(rules: readonly Rule[], use: McpUse): NameMatch | undefined {
  const { names, tool } = use;
  const matches = names.flatMap((value) => {
    const text = tool ? value.replace(/[^\w:]/g, "_") : value;
    const rule = rules.findLast(({ pattern }) => (tool ? pattern?.asIdentifier() : pattern)?.match([text]) === "yes");
    return rule ? [{ rule, value }] : [];
  });
  const [first] = matches;
  if (!first?.rule.pattern?.hasWildcard) return first;
  const overrides = (match: NameMatch): boolean =>
    match.rule.action === "deny" && namesExactTool(match, use) && rules.indexOf(match.rule) > rules.indexOf(first.rule);
  return matches.find(overrides) ?? first;
}

const namesExactTool = ({ rule, value }: NameMatch, { server }: McpUse): boolean =>
  !rule.pattern?.hasWildcard && value !== server && !/^mcp(?:_[a-z]+)?$/.test(value);
