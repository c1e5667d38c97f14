import type { Effect, Run } from "../../effects/effect.ts";
import { type Decision, decide } from "../../engine/decide.ts";
import { emptyDisk } from "../../paths/disk.ts";
import { type MachineInfo, PathContext } from "../../paths/path-context.ts";
import type { Pattern } from "../../policy/patterns/pattern.ts";
import { Policy } from "../../policy/policy.ts";
import type { Rule } from "../../policy/rule.ts";
import type { RuleSet } from "../../policy/rule-set.ts";
import { commandEffects } from "../../shell/index.ts";

/** Puts made-up commands to the real engine, in an empty project, so that a finding is proved and not guessed. */
export class Trial {
  readonly #machine: MachineInfo;
  readonly #effects = new Map<string, readonly Effect[]>();

  constructor(machine: MachineInfo) {
    this.#machine = { ...machine, disk: emptyDisk };
  }

  get paths(): PathContext {
    return new PathContext(this.#machine);
  }

  effectsOf(command: string): readonly Effect[] {
    const effects = this.#effects.get(command) ?? commandEffects(command, this.paths);
    this.#effects.set(command, effects);
    return effects;
  }

  runsOf(command: string): Run[] {
    return this.effectsOf(command).filter((effect) => effect.kind === "run");
  }

  /** Without approvals and yolo mode. */
  judge(ruleSet: RuleSet, effects: readonly Effect[]): Decision {
    const policy = new Policy([ruleSet], this.paths);
    return decide(
      effects.flatMap((effect) => policy.match(effect)),
      new Set(),
      false,
    );
  }

  /** The `bash` rule that decides on the first command of a line. */
  winner(ruleSet: RuleSet, command: string): Rule | undefined {
    const { reasons } = this.judge(ruleSet, this.runsOf(command).slice(0, 1));
    return reasons.find(({ result }) => !result.rule.guard)?.result.rule;
  }
}

/** A text that the pattern matches, with `filler` for each star that is a word of its own. */
export const sampleOf = ({ text }: Pattern, filler: string): string =>
  text
    .replace(/(?<=^| )\*+(?= |$)/g, filler)
    .replaceAll("*", "")
    .replaceAll("?", "x")
    .trim();
