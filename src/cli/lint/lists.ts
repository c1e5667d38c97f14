import { type CommandClass, EVERY_POSSIBLE_CLASS } from "../../effects/classes.ts";
import { runIsIn } from "../../policy/patterns/command-classes.ts";
import { Pattern } from "../../policy/patterns/pattern.ts";
import { type Action, isSpecific, type Rule, restricts } from "../../policy/rule.ts";
import type { RuleSet } from "../../policy/rule-set.ts";
import { programNamed } from "../../programs/index.ts";
import { invocationOf } from "../../programs/invocation.ts";
import { type Finding, findingOn, isClass, isWritten, type Written } from "./finding.ts";
import { sampleOf, type Trial } from "./trial.ts";

const DANGERS = EVERY_POSSIBLE_CLASS.filter((risk) => risk !== "network");
/** The classes that may stand for a list with each action, and how long the list must be. */
const CANDIDATES: readonly [Action, readonly CommandClass[], number][] = [
  ["allow", ["read-only", "checks", "edits"], 4],
  ["ask", DANGERS, 3],
  ["deny", DANGERS, 3],
];
const MAX_NAMED = 4;

/** Finds the lists of commands that one class would replace without lifting any ask or deny. */
export class Lists {
  readonly #rules: readonly Rule[];
  readonly #ruleSet: RuleSet;
  readonly #trial: Trial;
  readonly #taken = new Set<Rule>();

  constructor(ruleSet: RuleSet, trial: Trial) {
    this.#rules = ruleSet.on("bash");
    this.#ruleSet = ruleSet;
    this.#trial = trial;
  }

  get findings(): Finding[] {
    const listed = this.#rules.filter(isWritten).filter((rule) => isSpecific(rule) && !isClass(rule.pattern));
    // Under a catch-all deny, a list says all that may run.
    const closed = this.#ruleSet.catchAll("bash").action === "deny";
    return CANDIDATES.flatMap(([action, ids, shortest]) => {
      const alike =
        closed && action === "allow" ? [] : listed.filter((rule) => rule.action === action && this.#namesOneKind(rule));
      return ids.flatMap((id) => this.#replacedBy(id, alike, shortest) ?? []);
    });
  }

  #replacedBy(id: CommandClass, listed: readonly Written[], shortest: number): Finding | undefined {
    const members = listed.filter((rule) => !this.#taken.has(rule) && this.#isMember(rule, id));
    const [first] = members;
    const paths = first && members.length >= shortest && this.#placeFor(first);
    if (!paths) return undefined;
    const name = `@${id}`;
    const alike = members.filter(({ source, reason }) => source.file === first.source.file && reason === first.reason);
    // A member that is an exception to another rule has to stay.
    const hoped = this.#with(name, alike, paths);
    const replaced = alike.filter((rule) => this.#keepsMeaning(rule, hoped));
    const ruleSet = this.#with(name, replaced, paths);
    const [head] = replaced;
    if (
      !head ||
      replaced.length < shortest ||
      !this.#rules.filter(isWritten).every((rule) => this.#keepsMeaning(rule, ruleSet))
    )
      return undefined;
    for (const rule of replaced) this.#taken.add(rule);
    const put = this.#has(name)
      ? `"${name}" is in force already, so`
      : `Put "${name}": "${head.action}" above line ${paths.source.line}, and`;
    return findingOn(head, "bash", {
      kind: "class-would-replace",
      message: messageFor(name, replaced),
      fix: `${put} remove the rules in ${linesOf(replaced)}.`,
    });
  }

  /** The rule that the class goes in front of: the first that is stricter, or else the list's first. */
  #placeFor(first: Written): Written | undefined {
    const isStricter = (rule: Rule): boolean =>
      rule.action !== first.action && (rule.action === "deny" || !restricts(first));
    const paths = this.#rules.find((rule) => rule === first || (isSpecific(rule) && !rule.preset && isStricter(rule)));
    return paths && isWritten(paths) && paths.source.file === first.source.file ? paths : undefined;
  }

  #isMember({ pattern }: Written, id: CommandClass): boolean {
    // A final star may stand for more words, even where no blank is before it.
    const samples = [pattern, pattern.withText(pattern.text.replace(/(?<=[^ *])\*+$/, " *"))].map((one) =>
      sampleOf(one, "x"),
    );
    return samples.every((sample) =>
      this.#trial
        .runsOf(sample)
        .slice(0, 1)
        .some((run) => runIsIn(id, run, false) === "yes"),
    );
  }

  /**
   * Not so `timeout *` and `git -C *`, which lead to any command; `rm -r /tmp/*`, which is about a place; or
   * `git clean *`, which has harmless forms that a class would let through.
   */
  #namesOneKind(rule: Written): boolean {
    const { text, hasWildcard } = rule.pattern;
    const [run, ...others] = this.#trial.runsOf(sampleOf(rule.pattern, "x"));
    if (!run?.needsAllow || others.length) return false;
    if (restricts(rule)) return / [-+\d]/.test(text) && !/ [^ ]*[/~.]/.test(text);
    const [name = "", ...words] = run.words;
    const { entries, args } = invocationOf(programNamed(name), words);
    return !(hasWildcard && entries.at(-1)?.subcommands && !args.operands.length);
  }

  #with(name: string, replaced: readonly Written[], paths: Rule): RuleSet {
    const gone = new Set<Rule>(replaced);
    const added = this.#has(name)
      ? []
      : replaced.slice(0, 1).map((rule) => ({ ...rule, pattern: new Pattern(name, "") }));
    return this.#ruleSet.with("bash", (rules) =>
      rules.flatMap((rule) => (rule === paths ? [...added, rule] : rule)).filter((rule) => !gone.has(rule)),
    );
  }

  #has(name: string): boolean {
    return this.#rules.some(({ pattern }) => pattern?.text === name);
  }

  #keepsMeaning({ pattern }: Written, ruleSet: RuleSet): boolean {
    const sample = sampleOf(pattern, "x");
    return this.#trial.winner(ruleSet, sample)?.action === this.#trial.winner(this.#ruleSet, sample)?.action;
  }
}

function messageFor(name: string, rules: readonly Written[]): string {
  const named = rules.slice(0, MAX_NAMED).map(({ pattern }) => JSON.stringify(pattern.text));
  const wider = rules.some(restricts)
    ? "It holds every spelling, and other programs that do the same."
    : "It holds more programs, and of each only the forms that belong in it.";
  return `${name} would replace ${rules.length} rules (${named.join(", ")}${rules.length > MAX_NAMED ? ", …" : ""}). ${wider}`;
}

/** As `lines 3-5, 9`. */
function linesOf(rules: readonly Written[]): string {
  const lines = new Set(rules.map(({ source }) => source.line).sort((a, b) => a - b));
  const spans = [...lines]
    .filter((line) => !lines.has(line - 1))
    .map((start) => {
      let end = start;
      while (lines.has(end + 1)) end++;
      return end > start ? `${start}-${end}` : start;
    });
  return `line${lines.size > 1 ? "s" : ""} ${spans.join(", ")}`;
}
