import type { Lock } from "../../config/locks/lock.ts";
import type { Effect, Run } from "../../effects/effect.ts";
import { type Decision, decide } from "../../engine/decide.ts";
import { emptyDisk } from "../../paths/disk.ts";
import { type MachineInfo, PathContext } from "../../paths/path-context.ts";
import type { Pattern } from "../../policy/patterns/pattern.ts";
import { Policy } from "../../policy/policy.ts";
import type { Rule } from "../../policy/rule.ts";
import type { RuleSet } from "../../policy/rule-set.ts";
import { commandEffects } from "../../shell/index.ts";

/** Evaluates made-up commands with the real engine in an empty project, so that a finding is proved and not guessed. */
export class ProbeRunner {
  /** The rules that are being linted. */
  readonly ruleSet: RuleSet;
  /** These bind whatever the rules say. */
  readonly locks: readonly Lock[];
  readonly machine: MachineInfo;
  readonly #effects = new Map<string, readonly Effect[]>();

  constructor(ruleSet: RuleSet, machine: MachineInfo, locks: readonly Lock[]) {
    this.locks = locks;
    this.ruleSet = ruleSet;
    this.machine = { ...machine, disk: emptyDisk };
  }

  effectsOf(command: string): readonly Effect[] {
    const effects = this.#effects.get(command) ?? commandEffects(command, new PathContext(this.machine));
    this.#effects.set(command, effects);
    return effects;
  }

  runsOf(command: string): Run[] {
    return this.effectsOf(command).filter((effect) => effect.kind === "run");
  }

  /** Decides by the rules alone, without approvals and yolo mode. */
  decide(effects: readonly Effect[], ruleSet = this.ruleSet): Decision {
    const policy = new Policy(
      [ruleSet, ...this.locks.flatMap(({ ruleSets }) => ruleSets)],
      new PathContext(this.machine),
    );
    const results = effects.flatMap((effect) => policy.match(effect));
    return decide(results, new Set(), false);
  }

  /** The `bash` rule that wins for the first command of a line. */
  winningRule(command: string, ruleSet = this.ruleSet): Rule | undefined {
    const { reasons } = this.decide(this.runsOf(command).slice(0, 1), ruleSet);
    return reasons.find(({ result }) => !result.rule.guard)?.result.rule;
  }
}

/** A command that the pattern matches. Each star that is a word of its own becomes `filler`: `rm *` gives `rm x`. */
export const sampleOf = ({ text }: Pick<Pattern, "text">, filler = "x"): string =>
  text
    .replace(/(?<=^| )\*+(?= |$)/g, filler)
    .replaceAll("*", "")
    .replaceAll("?", "x")
    .trim();
