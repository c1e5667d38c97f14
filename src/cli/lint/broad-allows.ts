import type { Danger } from "../../effects/classes.ts";
import type { Pattern } from "../../policy/patterns/pattern.ts";
import { type Action, isSpecific, restricts } from "../../policy/rule.ts";
import { programNamed } from "../../programs/index.ts";
import { type Invocation, invocationOf } from "../../programs/invocation.ts";
import { type Finding, findingAt, isUserRule, quoteRule, type UserRule } from "./finding.ts";
import { type ProbeRunner, sampleOf } from "./probe-runner.ts";
import { CODE_RUNNERS, PROBES, type Probe, probesOf } from "./probes.ts";

const MAX_EXAMPLES = 3;

/** Finds the allows that also let a dangerous class or arbitrary code through, each with a command that proves it. */
export function findBroadAllows(runner: ProbeRunner): Finding[] {
  const rules = runner.ruleSet.on("bash").filter(isUserRule);
  return rules.flatMap((rule) => {
    if (!isSpecific(rule) || restricts(rule)) return [];
    const { commandClass, hasWildcard } = rule.pattern;
    // Every class but `@network` is either harmless or says by its name what it allows.
    if (commandClass ? commandClass !== "network" : !hasWildcard) return [];
    const probes = probesFor(rule.pattern);
    return [...findDangers(rule, probes, runner), ...(commandClass ? [] : findArbitraryCode(rule, probes, runner))];
  });
}

function findDangers(rule: UserRule, probes: readonly Probe[], runner: ProbeRunner): Finding[] {
  // A danger that the pattern spells out, as `rm -r *` does, is intended.
  const intended = new Set(["", "x"].flatMap((filler) => dangersOf(sampleOf(rule.pattern, filler), runner)));
  const proofs = new Map<Danger, string>();
  for (const { command } of probes) {
    const found = dangersOf(command, runner).filter((danger) => !intended.has(danger) && !proofs.has(danger));
    if (found.length && isAllowedBy(rule, command, runner)) for (const danger of found) proofs.set(danger, command);
  }
  if (!proofs.size) return [];
  const dangers = [...proofs.keys()];
  const message = `${quoteRule(rule)} also allows ${dangers.map((danger) => `@${danger}`).join(", ")}.`;
  const examples = [...new Set(proofs.values())].slice(0, MAX_EXAMPLES);
  const fix = `Put ${dangers.map((danger) => `"@${danger}": "${actionFor(danger, runner)}"`).join(", ")} right after it.`;
  return [findingAt(rule, "bash", { kind: "grants-danger", message, examples, fix })];
}

/** The action to suggest for a class. If a rule denies part of the class, a later ask would override that deny. */
function actionFor(danger: Danger, runner: ProbeRunner): Action {
  const denies = runner.ruleSet.on("bash").filter(({ action }) => action === "deny");
  const samples = denies.flatMap(({ pattern }) => (pattern ? sampleOf(pattern) : []));
  const commands = [...samples, ...PROBES.map(({ command }) => command)];
  const members = commands.filter((command) => dangersOf(command, runner).includes(danger));
  return members.some((command) => runner.winningRule(command)?.action === "deny") ? "deny" : "ask";
}

function findArbitraryCode(rule: UserRule, probes: readonly Probe[], runner: ProbeRunner): Finding[] {
  const proved = probes.filter(({ command, runsCode }) => runsCode?.(runner.runsOf(command)));
  const listed = CODE_RUNNERS.filter((command) => rule.pattern.match([command]) === "yes");
  const example = [...proved.map(({ command }) => command), ...listed].find((one) => isAllowedBy(rule, one, runner));
  if (!example) return [];
  const message = `${quoteRule(rule)} allows arbitrary code, which no rule can see into.`;
  const fix = "Allow only the forms that you use, or a class such as @checks or @read-only.";
  return [findingAt(rule, "bash", { kind: "grants-code", message, examples: [example], fix })];
}

const dangersOf = (command: string, runner: ProbeRunner): Danger[] => [...(runner.runsOf(command)[0]?.dangers ?? [])];

/** Whether the command would run without a prompt, and because of this very rule. */
function isAllowedBy(rule: UserRule, command: string, runner: ProbeRunner): boolean {
  const [run] = runner.runsOf(command);
  if (!run?.needsAllow) return false;
  const { verdict, reasons } = runner.decide(runner.effectsOf(command));
  return verdict === "allow" && reasons.some(({ result }) => result.effect === run && result.rule === rule);
}

/** The probes that a pattern matches, either as they are or after they are given the pattern's first words. */
function probesFor(pattern: Pattern): readonly Probe[] {
  if (pattern.commandClass) return PROBES;
  const prefix = sampleOf(pattern.withText(pattern.text.replace(/\*+$/, "")), ".").split(" ");
  const own = probesOf(prefix[0] ?? "");
  const adapted = own.flatMap((probe) =>
    withPrefix(prefix, probe.command.split(" ")).map((words) => ({ ...probe, command: words.join(" ") })),
  );
  const others = /^[^*?]+ /.test(pattern.text) ? [] : PROBES;
  return [...own, ...adapted, ...others].filter(({ command }) => pattern.match([command]) === "yes");
}

/**
 * The variants of a probe that start with `prefix` and keep its subcommand and number of options. For the probe
 * `git push --force`, the prefixes `git -C` and `git push origin` have one, but `git log` and `git branch --list` none.
 */
function withPrefix(prefix: readonly string[], probe: readonly string[]): string[][] {
  const parse = ([name = "", ...words]: readonly string[]): Invocation => invocationOf(programNamed(name), words);
  const wanted = parse(probe);
  const tail = probe.slice(probe.findIndex((word, index) => word !== prefix[index]));
  return [prefix.concat(tail), prefix.concat(".", tail)].filter((words) => {
    const { subcommands, args } = parse(words);
    const same = subcommands.join() === wanted.subcommands.join();
    return same && args.options.length === wanted.args.options.length && subcommands.length > 0;
  });
}
