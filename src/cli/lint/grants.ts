import type { Danger } from "../../effects/classes.ts";
import type { Pattern } from "../../policy/patterns/pattern.ts";
import { type Action, isSpecific, type Rule, restricts } from "../../policy/rule.ts";
import type { RuleSet } from "../../policy/rule-set.ts";
import { programNamed } from "../../programs/index.ts";
import { type Invocation, invocationOf } from "../../programs/invocation.ts";
import { type Finding, findingOn, isWritten, quoted, type Remark, type Written } from "./finding.ts";
import { PROBES, type Probe, probesOf, RUNNING_CODE } from "./probes.ts";
import { sampleOf, type Trial } from "./trial.ts";

const MAX_EXAMPLES = 3;

/** Finds the allows that also let a dangerous class or arbitrary code through, each with a command that proves it. */
export class WideGrants {
  readonly #ruleSet: RuleSet;
  readonly #trial: Trial;

  constructor(ruleSet: RuleSet, trial: Trial) {
    this.#ruleSet = ruleSet;
    this.#trial = trial;
  }

  get findings(): Finding[] {
    const allows = this.#ruleSet
      .on("bash")
      .filter(isWritten)
      .filter((rule) => isSpecific(rule) && !restricts(rule));
    return allows.flatMap((rule) => {
      const { commandClass, hasWildcard } = rule.pattern;
      // The other classes are either harmless or say what they allow.
      if (commandClass ? commandClass !== "network" : !hasWildcard) return [];
      const probes = probesFor(rule.pattern);
      const remarks = [this.#dangers(rule, probes), commandClass ? undefined : this.#code(rule, probes)];
      return remarks.flatMap((remark) => (remark ? findingOn(rule, "bash", remark) : []));
    });
  }

  #dangers(rule: Written, probes: readonly Probe[]): Remark | undefined {
    // What the pattern spells out is meant.
    const meant = new Set(["", "x"].flatMap((filler) => this.#dangersOf(sampleOf(rule.pattern, filler))));
    const proofs = new Map<Danger, string>();
    for (const { command } of probes) {
      const fresh = this.#dangersOf(command).filter((danger) => !meant.has(danger) && !proofs.has(danger));
      if (fresh.length && this.#allows(rule, command)) for (const danger of fresh) proofs.set(danger, command);
    }
    if (!proofs.size) return undefined;
    const classes = [...proofs.keys()].map((danger) => `@${danger}`);
    return {
      kind: "grants-danger",
      message: `${quoted(rule)} also allows ${classes.join(", ")}.`,
      examples: [...new Set(proofs.values())].slice(0, MAX_EXAMPLES),
      fix: `Put ${[...proofs.keys()].map((danger) => `"@${danger}": "${this.#actionFor(danger)}"`).join(", ")} right after it.`,
    };
  }

  /** An ask would lift what an earlier rule denies of that class. */
  #actionFor(danger: Danger): Action {
    const denies = this.#ruleSet.on("bash").filter(({ action }) => action === "deny");
    const samples = denies.flatMap(({ pattern }) => (pattern ? sampleOf(pattern, "x") : []));
    const members = [...samples, ...PROBES.map(({ command }) => command)].filter((one) =>
      this.#dangersOf(one).includes(danger),
    );
    return members.some((command) => this.#trial.winner(this.#ruleSet, command)?.action === "deny") ? "deny" : "ask";
  }

  #code(rule: Written, probes: readonly Probe[]): Remark | undefined {
    const proved = probes.filter(({ command, runsCode }) => runsCode?.(this.#trial.runsOf(command)));
    const listed = RUNNING_CODE.filter((command) => rule.pattern.match([command]) === "yes");
    const example = [...proved.map(({ command }) => command), ...listed].find((command) => this.#allows(rule, command));
    if (!example) return undefined;
    return {
      kind: "grants-code",
      message: `${quoted(rule)} allows arbitrary code, which no rule can see into.`,
      examples: [example],
      fix: "Allow only the forms that you use, or a class such as @checks or @read-only.",
    };
  }

  #dangersOf(command: string): Danger[] {
    return [...(this.#trial.runsOf(command)[0]?.dangers ?? [])];
  }

  /** The command goes ahead unasked, and by this very rule. */
  #allows(rule: Rule, command: string): boolean {
    const [run] = this.#trial.runsOf(command);
    if (!run?.needsAllow) return false;
    const { verdict, reasons } = this.#trial.judge(this.#ruleSet, this.#trial.effectsOf(command));
    return verdict === "allow" && reasons.some(({ result }) => result.effect === run && result.rule === rule);
  }
}

/** The probes that a pattern matches, as they are or with their ends behind its own start. */
function probesFor(pattern: Pattern): Probe[] {
  if (pattern.commandClass) return [...PROBES];
  const start = sampleOf(pattern.withText(pattern.text.replace(/\*+$/, "")), ".").split(" ");
  const [name = ""] = start;
  const own = probesOf(name);
  const grafted = own.flatMap((probe) =>
    grafts(start, probe.command.split(" ")).map((words) => ({ ...probe, command: words.join(" ") })),
  );
  return [...own, ...grafted, ...(/^[^*?]+ /.test(pattern.text) ? [] : PROBES)].filter(
    ({ command }) => pattern.match([command]) === "yes",
  );
}

/** `git -C` and `git push origin` both lead to a forced push. `git log` and `git branch --list` lead to no probe. */
function grafts(start: readonly string[], probe: readonly string[]): string[][] {
  const read = ([name = "", ...words]: readonly string[]): Invocation => invocationOf(programNamed(name), words);
  const wanted = read(probe);
  const tail = probe.slice(probe.findIndex((word, index) => word !== start[index]));
  return [
    [...start, ...tail],
    [...start, ".", ...tail],
  ].filter((words) => {
    const { subcommands, args } = read(words);
    const same = subcommands.join() === wanted.subcommands.join();
    return same && args.options.length === wanted.args.options.length && subcommands.length > 0;
  });
}
