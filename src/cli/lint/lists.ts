import { PATH_SURFACE } from "../../config/scope.ts";
import { type CommandClass, EVERY_RISK } from "../../effects/classes.ts";
import type { Effect } from "../../effects/effect.ts";
import { Pattern } from "../../policy/pattern.ts";
import { isSpecific, type Rule, restricts } from "../../policy/rule.ts";
import type { Rulebook, Section } from "../../policy/rulebook.ts";
import { programNamed } from "../../programs/index.ts";
import { invocationOf } from "../../programs/invocation.ts";
import { type Finding, findingOn, isClass, isWritten, type Written } from "./finding.ts";
import { sampleOf, type Trial } from "./trial.ts";

const HARMLESS: readonly CommandClass[] = ["read-only", "checks", "edits"];
const DANGERS = EVERY_RISK.filter((risk) => risk !== "network");
const SHORTEST = { allow: 4, ask: 3, deny: 3 };
const MAX_NAMED = 4;

/** Finds the lists of rules that one class would replace, by making the change and trying every rule's sample. */
export class Lists {
  readonly #section: Section;
  readonly #book: Rulebook;
  readonly #trial: Trial;
  readonly #surface: string;
  readonly #taken = new Set<Rule>();

  constructor(section: Section, book: Rulebook, trial: Trial) {
    this.#section = section;
    this.#book = book;
    this.#trial = trial;
    this.#surface = section.key.text;
  }

  get findings(): Finding[] {
    const ofCommands = this.#surface === "bash";
    if (!ofCommands && !PATH_SURFACE.test(this.#surface)) return [];
    return (["allow", "ask", "deny"] as const).flatMap((action) => {
      const listed = this.#section.rules
        .filter(isWritten)
        .filter((rule) => rule.action === action && isSpecific(rule) && !isClass(rule.pattern));
      const ids = action === "allow" ? HARMLESS.filter(() => ofCommands) : ofCommands ? DANGERS : ["secrets"];
      return listed.length < SHORTEST[action] ? [] : ids.flatMap((id) => this.#replacedBy(`@${id}`, listed) ?? []);
    });
  }

  #replacedBy(name: string, listed: readonly Written[]): Finding | undefined {
    const members = listed.filter((rule) => this.#isMember(rule, name));
    const [first] = members;
    if (!first || members.length < SHORTEST[first.action]) return undefined;
    const alike = members.filter(({ source, reason }) => source.file === first.source.file && reason === first.reason);
    // A member that is an exception to a rule between the others has to stay.
    const hoped = this.#with(name, alike);
    const replaced = alike.filter((rule) => this.#keepsMeaning(rule, hoped));
    const [head] = replaced;
    if (!head || replaced.length < SHORTEST[head.action]) return undefined;
    const book = this.#with(name, replaced);
    if (!this.#section.rules.filter(isWritten).every((rule) => !isSpecific(rule) || this.#keepsMeaning(rule, book)))
      return undefined;
    for (const rule of replaced) this.#taken.add(rule);
    const named = replaced.slice(0, MAX_NAMED).map(({ pattern }) => JSON.stringify(pattern.text));
    const more = replaced.length > MAX_NAMED ? ", …" : "";
    return findingOn(head, this.#surface, {
      kind: "class-would-replace",
      message: `${name} would replace ${replaced.length} rules (${named.join(", ")}${more}). ${consequence(head, name)}`,
      fix: this.#has(name)
        ? `"${name}" is in force already, so remove the rules in ${linesOf(replaced)}.`
        : `Put "${name}": "${head.action}" in line ${head.source.line}, in place of the rules in ${linesOf(replaced)}.`,
    });
  }

  #isMember(rule: Written, name: string): boolean {
    if (this.#taken.has(rule) || (this.#surface === "bash" && !this.#namesOneKind(rule))) return false;
    const probe: Rule = { ...rule, pattern: new Pattern(name, "") };
    const alone = this.#book.with(this.#surface, () => [probe]);
    const samples = this.#samples(rule);
    return samples.length > 0 && samples.every((effect) => this.#winner(effect, alone) === probe);
  }

  /** Not so `rm -r /tmp/*`, which is about a place, nor `timeout *` or `git -C *`, which lead to any command. */
  #namesOneKind(rule: Written): boolean {
    const [run, ...others] = this.#trial.runsOf(sampleOf(rule.pattern, "x"));
    if (!run?.needsAllow || others.length) return false;
    if (restricts(rule)) return !/ [^ ]*[/~.]/.test(rule.pattern.text);
    const [name = "", ...words] = run.words;
    const { entries, args } = invocationOf(programNamed(name), words);
    return !(rule.pattern.hasWildcard && entries.at(-1)?.subcommands && !args.operands.length);
  }

  #with(name: string, replaced: readonly Written[]): Rulebook {
    const gone = new Set<Rule>(replaced.slice(this.#has(name) ? 0 : 1));
    return this.#book.with(this.#surface, (rules) =>
      rules
        .filter((rule) => !gone.has(rule))
        .map((rule) => (rule === replaced[0] ? { ...rule, pattern: new Pattern(name, "") } : rule)),
    );
  }

  #has(name: string): boolean {
    return this.#section.rules.some(({ pattern }) => pattern?.text === name);
  }

  #keepsMeaning(rule: Written, book: Rulebook): boolean {
    return this.#samples(rule).every(
      (effect) => this.#winner(effect, book)?.action === this.#winner(effect, this.#book)?.action,
    );
  }

  #samples({ pattern }: Written): Effect[] {
    if (this.#surface === "bash") return this.#trial.runsOf(sampleOf(pattern, "x")).slice(0, 1);
    const { place } = this.#trial;
    return ["a", ""].flatMap((filler): Effect[] => {
      const path = pattern.text
        .replace(/^(?:~|\$HOME)(?=\/)/, () => place.home)
        .replace(/\*+$/, "a")
        .replace(/\*+/g, filler);
      const [location, tool] = [
        place.locate(path),
        /^(?:path|external)/.test(this.#surface) ? undefined : this.#surface,
      ];
      return [{ kind: "file", cause: { text: path }, access: "edit", by: "tool", tool, location }];
    });
  }

  #winner(effect: Effect, book: Rulebook): Rule | undefined {
    const { reasons } = this.#trial.judge(book, [effect]);
    const own = reasons.filter(
      ({ ruling: { surface, direction, rule, doubt } }) =>
        !rule.guard && !doubt && [surface, `${surface}_${direction}`].includes(this.#surface),
    );
    return own[0]?.ruling.rule;
  }
}

function consequence(rule: Rule, name: string): string {
  if (name === "@secrets") return "It holds more such files, and leaves out examples and public keys.";
  return restricts(rule)
    ? "It holds every spelling, and other programs that do the same."
    : "It holds more programs, and of each only the forms that belong in it.";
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
