import type { Effect, Run } from "../../effects/effect.ts";
import { emptyDisk } from "../../paths/disk.ts";
import { Place, type Surroundings } from "../../paths/path-context.ts";
import { type Decision, decide } from "../../engine/decide.ts";
import type { Pattern } from "../../policy/patterns/pattern.ts";
import { Policy } from "../../policy/policy.ts";
import type { Rule } from "../../policy/rule.ts";
import type { Rulebook } from "../../policy/rule-set.ts";
import { commandEffects } from "../../shell/index.ts";

/** Puts made-up commands to the real engine, in an empty project, so that a finding is proved and not guessed. */
export class Trial {
  readonly #surroundings: Surroundings;
  readonly #effects = new Map<string, readonly Effect[]>();

  constructor(surroundings: Surroundings) {
    this.#surroundings = { ...surroundings, disk: emptyDisk };
  }

  get place(): Place {
    return new Place(this.#surroundings);
  }

  effectsOf(command: string): readonly Effect[] {
    const effects = this.#effects.get(command) ?? commandEffects(command, this.place);
    this.#effects.set(command, effects);
    return effects;
  }

  runsOf(command: string): Run[] {
    return this.effectsOf(command).filter((effect) => effect.kind === "run");
  }

  /** Without approvals and yolo mode. */
  judge(book: Rulebook, effects: readonly Effect[]): Decision {
    return decide(new Policy([book], this.place), { covers: () => false }, effects);
  }

  /** The `bash` rule that decides on the first command of a line. */
  winner(book: Rulebook, command: string): Rule | undefined {
    const { reasons } = this.judge(book, this.runsOf(command).slice(0, 1));
    return reasons.find(({ ruling }) => !ruling.rule.guard)?.ruling.rule;
  }
}

/** A text that the pattern matches, with `filler` for each star that is a word of its own. */
export const sampleOf = ({ text }: Pattern, filler: string): string =>
  text
    .replace(/(?<=^| )\*+(?= |$)/g, filler)
    .replaceAll("*", "")
    .replaceAll("?", "x")
    .trim();
