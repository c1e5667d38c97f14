import fs from "node:fs";
import { packageFile } from "../package-files.ts";
import { didYouMean } from "../text/suggestion.ts";
import { approvals } from "./approvals.ts";
import { test } from "./cases/index.ts";
import { check } from "./check.ts";
import { type Streams, UsageError } from "./command.ts";
import { doctor } from "./doctor.ts";
import { showOverview } from "./help.ts";
import { hook } from "./hook.ts";
import { init } from "./init.ts";
import { install, uninstall } from "./install.ts";
import { lint } from "./lint/index.ts";
import { log } from "./log.ts";
import { replay } from "./replay/index.ts";
import { reported, runCommand } from "./run.ts";
import { trust } from "./trust.ts";

const COMMANDS = new Map(
  Object.entries({ check, test, lint, replay, init, approvals, log, install, uninstall, doctor, trust, hook }),
);

/** Returns the exit code. */
export function main(args: readonly string[]): Promise<number> {
  const [name = "", ...rest] = args[0] === "help" ? [...args.slice(1, 2), "--help"] : args;
  const command = COMMANDS.get(name);
  return command ? runCommand(name, command, rest) : reported("pi-permit", (streams) => withoutCommand(name, streams));
}

function withoutCommand(word: string, { out, err }: Streams): number {
  if (word === "--version" || word === "-v") {
    out.line(JSON.parse(fs.readFileSync(packageFile("package.json"), "utf8")).version);
    return 0;
  }
  if (word && word !== "--help" && word !== "-h") {
    const hint = word.startsWith("-") ? " Options follow the command." : didYouMean(word, [...COMMANDS.keys()]);
    throw new UsageError(`Unknown command '${word}'.${hint}`);
  }
  showOverview(word ? out : err, COMMANDS);
  return word ? 0 : 2;
}
