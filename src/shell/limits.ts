/** Past these a call is denied. */
export const MAX_COMMAND_BYTES = 2 * 1024 * 1024;
export const MAX_NESTING = 64;
export const MAX_COMMANDS = 20_000;

/** Past these something becomes unknown. */
export const MAX_STEPS = 200_000;
export const MAX_SCRIPT_STEPS = 60_000;
export const MAX_SCRIPT_BYTES = 256 * 1024;
export const MAX_VALUE_LENGTH = MAX_COMMAND_BYTES;
/** All expansions of a line together. */
export const MAX_EXPANDED_LENGTH = 16 * MAX_COMMAND_BYTES;
export const MAX_VARIABLES = 1000;
export const MAX_BRACE_WORDS = 1000;
export const MAX_GLOB_ENTRIES = 20_000;
export const MAX_ALTERNATIVES = 16;
export const MAX_MADE_FOLDERS = 100;

/** A step is some microseconds of work, so that the budget bounds the time. */
export const STEPS_PER_FILE = 9;
/** For a command that a loop, a function or `eval` adds. The line's own have their own limit. */
export const STEPS_PER_REPEAT = 6;
/** For going through a text once more. */
export const stepsForText = (text: string): number => text.length >> 8;
/** A path is resolved folder by folder. Past 16 KB, V8 looks it up by comparing it with each of the same length. */
export const stepsForPath = (length: number): number => (length >> 6) + (length > 16_000 ? 1000 : 0);
/** For copying or comparing a shell's variables or functions. */
export const stepsFor = ({ size }: ReadonlyMap<string, unknown>): number => size >> 4;

/** Each letter of a cluster is an option, and a long one is looked for among all that the program has. */
export function stepsForRun(args: readonly string[]): number {
  let quarters = 0;
  for (const word of args) quarters += word.startsWith("--") ? 8 : word.startsWith("-") ? word.length : 1;
  return 5 + (quarters >> 2);
}

export class OverLimitError extends Error {}

export class ExhaustedError extends Error {}
