import type { CommandClass } from "../../effects/classes.ts";
import { bestOf, type Hearsay, type Match, type Plumbing, type Run, type Unknown } from "../../effects/effect.ts";
import { isKnown, WORDS } from "../../effects/placeholders.ts";
import { plumbingIsIn, runIsIn, unknownIsIn } from "../patterns/command-classes.ts";
import { Pattern } from "../patterns/pattern.ts";
import { isSpecific, lastMatch, type Outcome, type Rule, restricts } from "../rule.ts";
import type { Rulebook } from "../rule-set.ts";

const NEEDS_NO_ALLOW: Rule = { action: "allow", origin: "builtin" };
const FOLLOWS_READ: Rule = { action: "allow", origin: "builtin", pattern: new Pattern("@read-only", "") };
const UNPARSED: Rule = { action: "ask", origin: "builtin", pattern: new Pattern("<unparseable-bash-command>", "") };

/** What the `bash` rules say about one command. Where none does, a reading one is as free as the `read` tool. */
export function ruleOnRun(book: Rulebook, run: Run, readsProject: () => boolean): Outcome | undefined {
  const { hearsay } = run.cause;
  if (hearsay) return ruleOnHearsay(book, run, hearsay);
  const outcome = winner(book, run);
  const binds = run.needsAllow || isSpecific(outcome.rule) || !restricts(outcome.rule) || book.closes("bash");
  if (!binds) return { rule: NEEDS_NO_ALLOW };
  const unruled = outcome.rule === book.fallback && outcome.rule.action === "ask";
  return unruled && matchRun(book, FOLLOWS_READ, run) === "yes" && readsProject() ? { rule: FOLLOWS_READ } : outcome;
}

function winner(book: Rulebook, run: Run): Outcome {
  const rules = book.onCommand(run);
  const outcome = lastMatch(rules, (rule) => matchRun(book, rule, run), book.fallback) ?? { rule: book.fallback };
  const { rule } = outcome;
  if (run.tampered || !restricts(rule) || (isSpecific(rule) && !yieldsToLooks(outcome, run))) return outcome;
  const byLooks = rules.findLast((other) => other === rule || (!restricts(other) && other.pattern?.fits(run.looks)));
  return byLooks && byLooks !== rule ? { rule: byLooks } : outcome;
}

/** An ask that matches the text as typed may be overridden there: `git *: ask`, then `git -C * status: allow`. */
const yieldsToLooks = ({ rule, doubt }: Outcome, run: Run): boolean =>
  rule.action === "ask" && !doubt && Boolean(rule.pattern?.fits(run.looks));

function matchRun(book: Rulebook, rule: Rule, run: Run): Match {
  const { pattern } = rule;
  if (!pattern || pattern.isCatchAll) return "yes";
  if (pattern.commandClass) return matchClass(book, pattern.commandClass, rule, run);
  if (!restricts(rule)) return !run.tampered && pattern.fits(run.spellings) ? "yes" : "no";
  // A rule such as `*>*` is about operators, and not about a `>` in a message.
  if (/^[*\s]*[<>|]+[*\s]*$/.test(pattern.text)) return "no";
  const answer = bestOf([
    pattern.match(run.spellings),
    pattern.match(run.looks),
    pattern.match(run.disguises),
    run.resembles?.(pattern.text, (part, text) => pattern.sibling(part).match([text])) ?? "no",
  ]);
  // An unknown word is never an operator.
  return answer === "maybe" && /[<>|]/.test(pattern.text) ? "no" : answer;
}

/** An allow of a class is for the real program. The harmless classes have seen to that themselves. */
function matchClass(book: Rulebook, id: CommandClass, rule: Rule, run: Run): Match {
  if (restricts(rule)) return runIsIn(id, run, true);
  if (id === "edits" && book.closes("write")) return "no";
  const believed = run.genuine || id === "checks" || id === "read-only";
  return believed ? runIsIn(id, run, run.traits.has("inspects") && !book.letsWrite) : "no";
}

/** In a script on disk, unknown arguments are too common to ask about. An unknown program is not. */
function ruleOnHearsay(book: Rulebook, run: Run, hearsay: Hearsay): Outcome | undefined {
  const [program = ""] = run.words;
  const unknownProgram = !isKnown(program.slice(program.lastIndexOf("/") + 1));
  const doubts = hearsay.source === "draft" || (unknownProgram && heedsUnknown(book, hearsay));
  const outcome = lastMatch(book.onCommand(run), (rule) => {
    const answer = matchRun(book, rule, run);
    return answer === "maybe" && !doubts ? "no" : answer;
  });
  return outcome && isSpecific(outcome.rule) && restricts(outcome.rule) ? { doubt: "hearsay", ...outcome } : undefined;
}

/** An allow that names a script on disk answers for what cannot be seen in it. */
function heedsUnknown(book: Rulebook, { source, runner }: Hearsay): boolean {
  if (source !== "script") return source === "draft";
  const { rule } = winner(book, runner);
  return !isSpecific(rule) || restricts(rule);
}

export function ruleOnPlumbing(book: Rulebook, plumbing: Plumbing): Outcome | undefined {
  const { operator, spellings, cause } = plumbing;
  if (cause.hearsay?.source === "code") return undefined;
  const outcome = lastMatch(book.onPlumbing, ({ pattern }) => {
    if (!pattern || pattern.isCatchAll) return "yes";
    if (pattern.commandClass) return plumbingIsIn(pattern.commandClass, plumbing);
    if (!pattern.text.includes(operator)) return "no";
    const matches = operator === "|" ? inPipeline(pattern, spellings) : pattern.fits(spellings);
    return matches ? "yes" : "no";
  });
  if (!outcome || !isSpecific(outcome.rule) || !restricts(outcome.rule)) return undefined;
  return cause.hearsay ? { ...outcome, doubt: "hearsay" } : outcome;
}

/** Whether the pattern matches any run of stages, with or without blanks around its bars. */
function inPipeline(pattern: Pattern, pipelines: readonly string[]): boolean {
  const spaced = pattern.text.replace(/ ?\| ?/g, " | ").trim();
  const forms = new Set([spaced, spaced.replace(/ \*(?= \||$)/g, ""), spaced.replace(/ \*$/, "")]);
  const framed = pipelines.map((pipeline) => `| ${pipeline} |`);
  return [...forms].some((form) => pattern.sibling(`*| ${form} |*`).fits(framed));
}

export function ruleOnUnknown(book: Rulebook, unknown: Unknown): Outcome | undefined {
  const {
    cause: { hearsay },
    unparsed,
  } = unknown;
  if (hearsay && !heedsUnknown(book, hearsay)) return undefined;
  const outcome = lastMatch(
    book.on("bash"),
    ({ pattern }) =>
      pattern?.commandClass ? unknownIsIn(pattern.commandClass, unknown) : (pattern?.match([WORDS]) ?? "yes"),
    book.fallback,
  );
  if (hearsay) return outcome?.doubt ? outcome : undefined;
  return unparsed && outcome?.rule.action === "allow" ? { rule: UNPARSED } : outcome;
}
