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

const NEEDS_NO_ALLOW: Rule = { action: "allow", origin: "builtin" };
const FOLLOWS_READ: Rule = { action: "allow", origin: "builtin", pattern: new Pattern("@read-only", "") };
const UNPARSED: Rule = { action: "ask", origin: "builtin", pattern: new Pattern("<unparseable-bash-command>", "") };

/** What the `bash` rules say about one command. Where none does, a reading one is as free as the `read` tool. */
export function ruleOnRun(ruleSet: RuleSet, run: Run, readsProject: () => boolean): RuleMatch | undefined {
  const { indirect } = run.cause;
  if (indirect) return matchIndirectRun(ruleSet, run, indirect);
  const outcome = winner(ruleSet, run);
  const binds = run.needsAllow || isSpecific(outcome.rule) || !restricts(outcome.rule) || ruleSet.deniesAll("bash");
  if (!binds) return { rule: NEEDS_NO_ALLOW };
  const unruled = outcome.rule === ruleSet.fallback && outcome.rule.action === "ask";
  return unruled && matchRun(ruleSet, FOLLOWS_READ, run) === "yes" && readsProject() ? { rule: FOLLOWS_READ } : outcome;
}

function winner(ruleSet: RuleSet, run: Run): RuleMatch {
  const rules = ruleSet.onCommand(run);
  const outcome = lastMatch(rules, (rule) => matchRun(ruleSet, rule, run), ruleSet.fallback) ?? {
    rule: ruleSet.fallback,
  };
  const { rule } = outcome;
  if (run.tampered || !restricts(rule) || (isSpecific(rule) && !yieldsToTypedForm(outcome, run))) return outcome;
  const byTypedForm = rules.findLast(
    (other) => other === rule || (!restricts(other) && other.pattern?.fits(run.typedForms)),
  );
  return byTypedForm && byTypedForm !== rule ? { rule: byTypedForm } : outcome;
}

/** An ask that matches the text as typed may be overridden there: `git *: ask`, then `git -C * status: allow`. */
const yieldsToTypedForm = ({ rule, uncertainty }: RuleMatch, run: Run): boolean =>
  rule.action === "ask" && !uncertainty && Boolean(rule.pattern?.fits(run.typedForms));

function matchRun(ruleSet: RuleSet, rule: Rule, run: Run): Match {
  const { pattern } = rule;
  if (!pattern || pattern.isCatchAll) return "yes";
  if (pattern.commandClass) return matchClass(ruleSet, pattern.commandClass, rule, run);
  if (!restricts(rule)) return !run.tampered && pattern.fits(run.canonicalForms) ? "yes" : "no";
  // A rule such as `*>*` is about operators, and not about a `>` in a message.
  if (/^[*\s]*[<>|]+[*\s]*$/.test(pattern.text)) return "no";
  const answer = bestOf([
    pattern.match(run.canonicalForms),
    pattern.match(run.typedForms),
    pattern.match(run.aliasForms),
    run.matchByOptions?.(pattern.text, (part, text) => pattern.sibling(part).match([text])) ?? "no",
  ]);
  // An unknown word is never an operator.
  return answer === "maybe" && /[<>|]/.test(pattern.text) ? "no" : answer;
}

/** An allow of a class is for the real program. The harmless classes have seen to that themselves. */
function matchClass(ruleSet: RuleSet, id: CommandClass, rule: Rule, run: Run): Match {
  if (restricts(rule)) return runIsIn(id, run, true);
  if (id === "edits" && ruleSet.deniesAll("write")) return "no";
  const believed = run.genuine || id === "checks" || id === "read-only";
  return believed ? runIsIn(id, run, run.traits.has("inspects") && !ruleSet.letsWrite) : "no";
}

/** In a script on disk, unknown arguments are too common to ask about. An unknown program is not. */
function matchIndirectRun(ruleSet: RuleSet, run: Run, indirect: Indirect): RuleMatch | undefined {
  const [program = ""] = run.words;
  const unknownProgram = !isKnown(program.slice(program.lastIndexOf("/") + 1));
  const doubts = indirect.source === "pending-script" || (unknownProgram && heedsUnknown(ruleSet, indirect));
  const outcome = lastMatch(ruleSet.onCommand(run), (rule) => {
    const answer = matchRun(ruleSet, rule, run);
    return answer === "maybe" && !doubts ? "no" : answer;
  });
  return outcome && isSpecific(outcome.rule) && restricts(outcome.rule)
    ? { uncertainty: "indirect", ...outcome }
    : undefined;
}

/** An allow that names a script on disk answers for what cannot be seen in it. */
function heedsUnknown(ruleSet: RuleSet, { source, runner }: Indirect): boolean {
  if (source !== "script") return source === "pending-script";
  const { rule } = winner(ruleSet, runner);
  return !isSpecific(rule) || restricts(rule);
}

export function ruleOnPlumbing(ruleSet: RuleSet, plumbing: PipeOrRedirect): RuleMatch | undefined {
  const { operator, canonicalForms, cause } = plumbing;
  if (cause.indirect?.source === "code") return undefined;
  const outcome = lastMatch(ruleSet.onOperators, ({ pattern }) => {
    if (!pattern || pattern.isCatchAll) return "yes";
    if (pattern.commandClass) return pipeOrRedirectIsIn(pattern.commandClass, plumbing);
    if (!pattern.text.includes(operator)) return "no";
    const matches = operator === "|" ? inPipeline(pattern, canonicalForms) : pattern.fits(canonicalForms);
    return matches ? "yes" : "no";
  });
  if (!outcome || !isSpecific(outcome.rule) || !restricts(outcome.rule)) return undefined;
  return cause.indirect ? { ...outcome, uncertainty: "indirect" } : outcome;
}

/** Whether the pattern matches any run of stages, with or without blanks around its bars. */
function inPipeline(pattern: Pattern, pipelines: readonly string[]): boolean {
  const spaced = pattern.text.replace(/ ?\| ?/g, " | ").trim();
  const forms = new Set([spaced, spaced.replace(/ \*(?= \||$)/g, ""), spaced.replace(/ \*$/, "")]);
  const framed = pipelines.map((pipeline) => `| ${pipeline} |`);
  return [...forms].some((form) => pattern.sibling(`*| ${form} |*`).fits(framed));
}

export function ruleOnUnknown(ruleSet: RuleSet, unknown: Unknown): RuleMatch | undefined {
  const {
    cause: { indirect },
    unparsed,
  } = unknown;
  if (indirect && !heedsUnknown(ruleSet, indirect)) return undefined;
  const outcome = lastMatch(
    ruleSet.on("bash"),
    ({ pattern }) =>
      pattern?.commandClass ? unknownIsIn(pattern.commandClass, unknown) : (pattern?.match([UNKNOWN_WORDS]) ?? "yes"),
    ruleSet.fallback,
  );
  if (indirect) return outcome?.uncertainty ? outcome : undefined;
  return unparsed && outcome?.rule.action === "allow" ? { rule: UNPARSED } : outcome;
}
