import type { NetworkAccess } from "../../effects/effect.ts";
import { isPrivate, nameOfDestination } from "../../network/hosts.ts";
import { packageFile } from "../../package-files.ts";
import { hostPatternOf } from "../patterns/host-pattern.ts";
import { isSpecific, lastMatch, type Rule, type RuleMatch, restricts } from "../rule.ts";
import type { RuleSet } from "../rule-set.ts";
import { type Matcher, onSurface } from "./matcher.ts";

const PRESETS_FOLDER = packageFile("presets/");
const ASK: Rule = { action: "ask", origin: "builtin" };

export const networkMatcher = {
  network: (access, { ruleSet }) =>
    onSurface("network", nameOfDestination(access), (access.confined ? matchConfined : matchNamed)(access, ruleSet)),
} satisfies Matcher;

/** A key such as `n*` was written for tools, so only the key `network` itself counts. */
const networkRules = (ruleSet: RuleSet): Rule[] =>
  ruleSet.on("network").filter(({ source }) => source?.surface === "network");

/** A preset is told by its file, because `--config` can put one in the place of the user's config. */
export const usersNetworkRules = (ruleSet: RuleSet): Rule[] =>
  networkRules(ruleSet).filter(({ source }) => !source?.file.startsWith(PRESETS_FOLDER));

const winnerAmong = (rules: readonly Rule[], access: NetworkAccess, fallback?: Rule): RuleMatch | undefined =>
  lastMatch(rules, (rule) => hostPatternOf(rule.pattern?.text ?? "*").match(access, restricts(rule)), fallback);

/** Outside the sandbox the call itself has to pass the other surfaces, so only what the user has written applies. */
function matchNamed(access: NetworkAccess, ruleSet: RuleSet): RuleMatch | undefined {
  const match = winnerAmong(usersNetworkRules(ruleSet), access);
  if (!match) return undefined;
  const { rule } = match;
  const { indirect } = access.cause;
  if (access.by === "install") return isSpecific(rule) || rule.action === "deny" ? match : undefined;
  if (access.by !== "guess" && !indirect) return match;
  const counts = isSpecific(rule) && restricts(rule);
  return counts ? { uncertainty: match.uncertainty ?? (indirect ? "indirect" : "guess"), rule } : undefined;
}

function matchConfined(access: NetworkAccess, ruleSet: RuleSet): RuleMatch | undefined {
  const { fallback } = ruleSet;
  // A config that asks about commands does not mean to let confined ones reach every host.
  const isOpen = fallback.implicitAllow || fallback.action !== "allow" || !restricts(ruleSet.catchAll("bash"));
  const match = winnerAmong(networkRules(ruleSet), access, isOpen ? fallback : ASK);
  if (!match || !(isPrivate(access.address ?? access.host) || access.isMachine())) return match;
  const { rule } = match;
  const namesHost = hostPatternOf(rule.pattern?.text ?? "*").host !== "*";
  if (namesHost || rule.action === "deny" || rule.implicitAllow) return match;
  return { rule: { ...(rule.action === "ask" ? rule : ASK), privateAddress: true } };
}
