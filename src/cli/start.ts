#!/usr/bin/env node
import { Bundle } from "../bundle.ts";
import { packageFile } from "../package-files.ts";

// A failure must not end as a verdict does.
process.exitCode = 2;

async function start(args: readonly string[]): Promise<void> {
  const checks = args[0] === "check";
  const bundle = new Bundle(packageFile(checks ? "dist/check.bundle" : "dist/cli.bundle"));
  process.exitCode = await bundle.run<typeof import("./main.ts")>().main(args);
  if (checks && process.exitCode !== 2) bundle.keepCompiled();
  // All has been written, and V8 need not tidy up.
  process.exit();
}

start(process.argv.slice(2)).catch((error) => console.error(`pi-permit: ${error}`));
