import { check } from "./check.ts";
import { runCommand } from "./run.ts";

/** A check has to start quickly, so it is built without the other commands. */
export const main = (args: readonly string[]): Promise<number> => runCommand("check", check, args.slice(1));
