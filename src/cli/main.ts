import fs from "node:fs";
import { packageFile } from "../package-files.ts";
import { didYouMean } from "../text/suggestion.ts";
import { test } from "./cases/index.ts";
import { type Streams, UsageError } from "./command.ts";
import { approvals } from "./commands/approvals.ts";
import { check } from "./commands/check.ts";
import { doctor } from "./commands/doctor.ts";
import { hook } from "./commands/hook.ts";
import { init } from "./commands/init.ts";
import { install, uninstall } from "./commands/install.ts";
import { sandbox } from "./commands/sandbox.ts";
import { trust } from "./commands/trust.ts";
import { importRules } from "./import/index.ts";
import { lint } from "./lint/index.ts";
import { log } from "./log/index.ts";
import type { Output } from "./output.ts";
import { replay } from "./replay/index.ts";
import { runCommand, runWithStreams } from "./run.ts";

const COMMANDS = new Map(
  Object.entries({
    check,
    test,
    lint,
    replay,
    init,
    import: importRules,
    approvals,
    sandbox,
    log,
    install,
    uninstall,
    doctor,
    trust,
    hook,
  }),
);

const EXAMPLES = [
  "init",
  "import claude",
  "check 'git push -f'",
  "lint",
  "replay --config standard",
  "log --result deny --since 1d",
];

/** Returns the exit code. */
export function main(args: readonly string[]): Promise<number> {
  const [name = "", ...rest] = args[0] === "help" ? [...args.slice(1, 2), "--help"] : args;
  const command = COMMANDS.get(name);
  if (command) return runCommand(name, command, rest);
  return runWithStreams("pi-permit", (streams) => runWithoutCommand(name, streams));
}

function runWithoutCommand(word: string, { out, err }: Streams): number {
  if (word === "--version" || word === "-v") {
    out.line(JSON.parse(fs.readFileSync(packageFile("package.json"), "utf8")).version);
    return 0;
  }
  if (word && word !== "--help" && word !== "-h") {
    const hint = word.startsWith("-") ? " Options follow the command." : didYouMean(word, [...COMMANDS.keys()]);
    throw new UsageError(`Unknown command '${word}'.${hint}`);
  }
  showOverview(word ? out : err);
  return word ? 0 : 2;
}

function showOverview(out: Output): void {
  out.line(["strong", "pi-permit"], " explains, tests and tunes a permission policy without running an agent.");
  out.heading("Usage");
  out.line("  pi-permit COMMAND [OPTIONS]");
  out.heading("Commands");
  out.table([...COMMANDS].map(([name, { summary }]) => [`  ${name}`, summary]));
  out.heading("Examples");
  for (const example of EXAMPLES) out.line(`  pi-permit ${example}`);
  out.paragraph("\nEach command has --help and --json. Usage and config errors exit 2.");
}
