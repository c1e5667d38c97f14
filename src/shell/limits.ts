import { UNKNOWN_TEXT } from "../effects/placeholders.ts";

// A line that exceeds one of these is denied.
export const MAX_COMMAND_BYTES = 2 * 1024 * 1024;
export const MAX_NESTING = 64;
export const MAX_COMMANDS = 20_000;

// Whatever exceeds one of these becomes unknown.
const MAX_STEPS = 200_000;
export const MAX_SCRIPT_STEPS = 60_000;
export const MAX_SCRIPT_BYTES = 256 * 1024;
export const MAX_VALUE_LENGTH = MAX_COMMAND_BYTES;
const MAX_TOTAL_EXPANDED_LENGTH = 16 * MAX_COMMAND_BYTES;
export const MAX_VARIABLES = 1000;
export const MAX_BRACE_WORDS = 1000;
export const MAX_GLOB_ENTRIES = 20_000;
export const MAX_ALTERNATIVES = 16;
export const MAX_MADE_FOLDERS = 100;

export const STEPS_PER_FILE = 9;
/** The cost of a command that a loop, a function or `eval` adds. `MAX_COMMANDS` limits those written in the line. */
export const STEPS_PER_REPEAT = 6;
/** The cost of one more pass over a text. */
export const stepsForText = (text: string): number => text.length >> 8;
/** A path is resolved folder by folder. Past 16 KB, V8 looks it up by comparing it with each key of that length. */
export const stepsForPath = (length: number): number => (length >> 6) + (length > 16_000 ? 1000 : 0);
/** The cost of copying or comparing a shell's variables or functions. */
export const stepsForMap = ({ size }: ReadonlyMap<string, unknown>): number => size >> 4;

/** Options cost most: each letter of `-abc` is one, and a long option is searched for among all of the program's. */
export function stepsForRun(args: readonly string[]): number {
  let quarters = 0;
  for (const word of args) quarters += word.startsWith("--") ? 8 : word.startsWith("-") ? word.length : 1;
  return 5 + (quarters >> 2);
}

export class OverLimitError extends Error {}

export class TooComplexError extends Error {}

/** The work that one line may cause. A step is a few microseconds, so counting steps bounds the time. */
export class Budget {
  readonly #commandPositions = new Set<number>();
  #stepsLeft = MAX_STEPS;
  #lengthLeft = MAX_TOTAL_EXPANDED_LENGTH;

  spend(steps = 1): void {
    this.#stepsLeft = Math.max(-1, this.#stepsLeft - steps);
    if (this.#stepsLeft < 0) throw new TooComplexError();
  }

  /** A command that is not written in the line itself has no position. */
  countCommand(position: number | undefined): void {
    if (position === undefined || this.#commandPositions.has(position)) this.spend(STEPS_PER_REPEAT);
    else if (this.#commandPositions.add(position).size > MAX_COMMANDS)
      throw new OverLimitError(`${MAX_COMMANDS} commands in a line`);
  }

  /** Returns the result of an expansion, or a placeholder once the line has expanded too much text. */
  limitText(text: string): string {
    this.#lengthLeft -= text.length;
    return this.#lengthLeft < 0 && text.length > 1 ? UNKNOWN_TEXT : text;
  }

  /** Gives a job only part of the budget, so that the rest of the line can still be analysed if the job runs out. */
  withLimit<T>(steps: number, job: () => T): T {
    const reserve = Math.max(0, this.#stepsLeft - steps);
    this.#stepsLeft -= reserve;
    try {
      return job();
    } finally {
      this.#stepsLeft += reserve;
    }
  }
}
