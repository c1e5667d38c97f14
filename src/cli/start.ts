#!/usr/bin/env node
import { Bundle } from "../bundle.ts";
import { HOSTS } from "../host-table.ts";
import { packageFile } from "../package-files.ts";

// Until a command has finished, the exit code is that of a failure, so that a crash cannot look like a verdict.
process.exitCode = 2;

async function start(args: readonly string[]): Promise<void> {
  const hasPlainOptions = args.length === 2 || (args.length === 3 && args[2] === "--defer");
  const isHook = args[0] === "hook" && Object.hasOwn(HOSTS, args[1] ?? "") && hasPlainOptions;
  // `hook` and `check` must start quickly, so each has a small bundle of its own.
  const quick = isHook || args[0] === "check" ? args[0] : undefined;
  const bundle = new Bundle(packageFile(`dist/${quick ?? "cli"}.bundle`));
  process.exitCode = await bundle.run<typeof import("./main.ts")>().main(args);
  if (quick && process.exitCode !== 2) bundle.keepCompiled();
  // All output has been written, and exiting now saves the time that V8 takes to shut down.
  process.exit();
}

start(process.argv.slice(2)).catch((error) => console.error(`pi-permit: ${error}`));
