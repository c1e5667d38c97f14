import { check } from "./commands/check.ts";
import { runCommand } from "./run.ts";

/** The entry point of the bundle for `check`, which leaves out the other commands so that it starts quickly. */
export const main = (args: readonly string[]): Promise<number> => runCommand("check", check, args.slice(1));
