/** Past these a call is denied. */
export const MAX_COMMAND_BYTES = 2 * 1024 * 1024;
export const MAX_NESTING = 64;
export const MAX_COMMANDS = 20_000;

/** Past these something becomes unknown. */
export const MAX_STEPS = 200_000;
export const MAX_SCRIPT_STEPS = 20_000;
export const MAX_SCRIPT_BYTES = 256 * 1024;
export const MAX_VALUE_LENGTH = MAX_COMMAND_BYTES;
/** All expansions of a line together. */
export const MAX_EXPANDED_LENGTH = 16 * MAX_COMMAND_BYTES;
export const MAX_VARIABLES = 1000;
export const MAX_BRACE_WORDS = 1000;
export const MAX_GLOB_ENTRIES = 20_000;
export const MAX_ALTERNATIVES = 16;
export const MAX_MADE_FOLDERS = 100;

/** Looking at the disk costs several times what a step does. */
export const STEPS_PER_FILE = 4;

export class OverLimitError extends Error {}

export class ExhaustedError extends Error {}
