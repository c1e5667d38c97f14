#!/usr/bin/env node
import { Bundle } from "../bundle.ts";
import { HOSTS } from "../host-table.ts";
import { packageFile } from "../package-files.ts";

// A failure must not end as a verdict does.
process.exitCode = 2;

async function start(args: readonly string[]): Promise<void> {
  const hooks = args.length === 2 && args[0] === "hook" && Object.hasOwn(HOSTS, args[1] ?? "");
  const quick = hooks || args[0] === "check" ? args[0] : undefined;
  const bundle = new Bundle(packageFile(`dist/${quick ?? "cli"}.bundle`));
  process.exitCode = await bundle.run<typeof import("./main.ts")>().main(args);
  if (quick && process.exitCode !== 2) bundle.keepCompiled();
  // All has been written, and V8 need not tidy up.
  process.exit();
}

start(process.argv.slice(2)).catch((error) => console.error(`pi-permit: ${error}`));
