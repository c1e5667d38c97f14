import type { CommandClass } from "../../effects/classes.ts";
import {
  bestOf,
  type Indirect,
  type Match,
  type PipeOrRedirect,
  type Run,
  type Unknown,
} from "../../effects/effect.ts";
import { isKnown, UNKNOWN_WORDS } from "../../effects/placeholders.ts";
import { pipeOrRedirectIsIn, runIsIn, unknownIsIn } from "../patterns/command-classes.ts";
import { Pattern } from "../patterns/pattern.ts";
import { isSpecific, lastMatch, type Rule, type RuleMatch, restricts } from "../rule.ts";
import type { RuleSet } from "../rule-set.ts";
import { mayReadProject } from "./files.ts";
import { type Matcher, onSurface, type Rules } from "./matcher.ts";

const NEEDS_NO_ALLOW: Rule = { action: "allow", origin: "builtin" };
const ALLOW_READ_ONLY: Rule = { action: "allow", origin: "builtin", pattern: new Pattern("@read-only", "") };
const ASK_UNPARSED: Rule = { action: "ask", origin: "builtin", pattern: new Pattern("<unparseable-bash-command>", "") };
const DENY_OVER_LIMIT: Rule = { action: "deny", origin: "builtin" };

export const bashMatcher = {
  run: (run, rules) => onSurface("bash", run.cause.text, matchRun(run, rules)),
  "pipe-or-redirect": (effect, { ruleSet }) => onSurface("bash", effect.cause.text, matchOperator(effect, ruleSet)),
  unknown: (unknown, { ruleSet }) => onSurface("bash", unknown.cause.text, matchUnknown(unknown, ruleSet)),
  "over-limit": ({ cause }) => onSurface("bash", cause.text, { rule: DENY_OVER_LIMIT }),
} satisfies Matcher;

function matchRun(run: Run, rules: Rules): RuleMatch | undefined {
  const { ruleSet } = rules;
  if (run.cause.indirect) return matchIndirectRun(run, run.cause.indirect, ruleSet);
  const match = winningRule(run, ruleSet);
  const { rule } = match;
  // A catch-all does not stop `cd` or `timeout`, unless it denies every command.
  if (!run.needsAllow && restricts(rule) && !isSpecific(rule) && !ruleSet.deniesAll("bash"))
    return { rule: NEEDS_NO_ALLOW };
  // Where no `bash` rule applies, a read-only command is as free as the `read` tool.
  const fellThrough = rule === ruleSet.fallback && rule.action === "ask";
  if (fellThrough && ruleMatches(ALLOW_READ_ONLY, run, ruleSet) === "yes" && mayReadProject(rules))
    return { rule: ALLOW_READ_ONLY };
  return match;
}

/**
 * The last matching rule. A later allow of the command as it was typed can override a catch-all, or an ask that also
 * matches the typed text: `git *: ask` followed by `git -C * status: allow`.
 */
function winningRule(run: Run, ruleSet: RuleSet): RuleMatch {
  const { fallback, commandIndex } = ruleSet;
  const rules = commandIndex.rulesFor(run);
  const match = lastMatch(rules, (rule) => ruleMatches(rule, run, ruleSet), fallback) ?? { rule: fallback };
  const { rule, uncertainty } = match;
  if (run.tampered || !restricts(rule)) return match;
  const matchesTyped = ({ pattern }: Rule): boolean => Boolean(pattern?.matchesCertainly(run.typedForms));
  if (isSpecific(rule) && (rule.action === "deny" || uncertainty || !matchesTyped(rule))) return match;
  const override = rules.findLast((other) => other === rule || (!restricts(other) && matchesTyped(other)));
  return override && override !== rule ? { rule: override } : match;
}

/** An allow must match the canonical form of the command. An ask or a deny may match any form. */
function ruleMatches(rule: Rule, run: Run, ruleSet: RuleSet): Match {
  const { pattern } = rule;
  if (!pattern || pattern.isCatchAll) return "yes";
  const { commandClass } = pattern;
  if (commandClass) return restricts(rule) ? runIsIn(commandClass, run, true) : classAllows(commandClass, run, ruleSet);
  if (!restricts(rule)) return !run.tampered && pattern.matchesCertainly(run.canonicalForms) ? "yes" : "no";
  // A rule such as `*>*` is about the operator, and not about a `>` in a commit message.
  if (/^[*\s]*[<>|]+[*\s]*$/.test(pattern.text)) return "no";
  const answer = bestOf([
    pattern.match(run.canonicalForms),
    pattern.match(run.typedForms),
    pattern.match(run.aliasForms),
    run.matchByOptions?.(pattern.text, (part, text) => pattern.withText(part).match([text])) ?? "no",
  ]);
  // An unknown word is never an operator.
  return answer === "maybe" && /[<>|]/.test(pattern.text) ? "no" : answer;
}

/** An allow of a class covers only the genuine program. `checks` and `read-only` have tested that already. */
function classAllows(id: CommandClass, run: Run, ruleSet: RuleSet): Match {
  if (id === "edits" && ruleSet.deniesAll("write")) return "no";
  if (!run.genuine && id !== "checks" && id !== "read-only") return "no";
  return runIsIn(id, run, run.traits.has("inspects") && !ruleSet.allowsWriting);
}

/** Only specific asks and denies apply. In a script on disk, unknown arguments are too common to ask about. */
function matchIndirectRun(run: Run, indirect: Indirect, ruleSet: RuleSet): RuleMatch | undefined {
  const [program = ""] = run.words;
  const unknownProgram = !isKnown(program.slice(program.lastIndexOf("/") + 1));
  const maybeCounts = indirect.source === "pending-script" || (unknownProgram && unknownCodeCounts(indirect, ruleSet));
  const match = lastMatch(ruleSet.commandIndex.rulesFor(run), (rule) => {
    const answer = ruleMatches(rule, run, ruleSet);
    return answer === "maybe" && !maybeCounts ? "no" : answer;
  });
  return match && isSpecific(match.rule) && restricts(match.rule) ? { uncertainty: "indirect", ...match } : undefined;
}

/** A user who allows a script on disk by name has accepted whatever cannot be seen in it. */
function unknownCodeCounts({ source, runner }: Indirect, ruleSet: RuleSet): boolean {
  if (source !== "script") return source === "pending-script";
  const { rule } = winningRule(runner, ruleSet);
  return !isSpecific(rule) || restricts(rule);
}

/** A pipeline or a redirection needs no allow, so only specific asks and denies apply. */
function matchOperator(effect: PipeOrRedirect, ruleSet: RuleSet): RuleMatch | undefined {
  const { operator, canonicalForms: forms, cause } = effect;
  if (cause.indirect?.source === "code") return undefined;
  const match = lastMatch(ruleSet.commandIndex.operatorRules, ({ pattern }) => {
    if (!pattern || pattern.isCatchAll) return "yes";
    if (pattern.commandClass) return pipeOrRedirectIsIn(pattern.commandClass, effect);
    if (!pattern.text.includes(operator)) return "no";
    const matches = operator === "|" ? matchesPipeline(pattern, forms) : pattern.matchesCertainly(forms);
    return matches ? "yes" : "no";
  });
  if (!match || !isSpecific(match.rule) || !restricts(match.rule)) return undefined;
  return cause.indirect ? { ...match, uncertainty: "indirect" } : match;
}

/** Whether the pattern matches any consecutive commands of a pipeline, with or without spaces around its `|`. */
function matchesPipeline(pattern: Pattern, pipelines: readonly string[]): boolean {
  const spaced = pattern.text.replace(/ ?\| ?/g, " | ").trim();
  const forms = new Set([spaced, spaced.replace(/ \*(?= \||$)/g, ""), spaced.replace(/ \*$/, "")]);
  const framed = pipelines.map((pipeline) => `| ${pipeline} |`);
  return [...forms].some((form) => pattern.withText(`*| ${form} |*`).matchesCertainly(framed));
}

/** Unknown code might be any command, so every ask and deny might match it. */
function matchUnknown(unknown: Unknown, ruleSet: RuleSet): RuleMatch | undefined {
  const { indirect } = unknown.cause;
  if (indirect && !unknownCodeCounts(indirect, ruleSet)) return undefined;
  const match = lastMatch(
    ruleSet.on("bash"),
    ({ pattern }) =>
      pattern?.commandClass ? unknownIsIn(pattern.commandClass, unknown) : (pattern?.match([UNKNOWN_WORDS]) ?? "yes"),
    ruleSet.fallback,
  );
  if (indirect) return match?.uncertainty ? match : undefined;
  return unknown.unparsed && match?.rule.action === "allow" ? { rule: ASK_UNPARSED } : match;
}
