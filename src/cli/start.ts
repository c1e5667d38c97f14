#!/usr/bin/env node
import { Bundle } from "../bundle.ts";
import { packageFile } from "../package-files.ts";

// A failure must not end as a verdict does.
process.exitCode = 2;

async function start(args: readonly string[]): Promise<void> {
  const bundle = new Bundle(packageFile("dist/cli.bundle"));
  process.exitCode = await bundle.run<typeof import("./main.ts")>().main(args);
  // It is checks that have to be quick, so it is their code that is kept.
  if (args[0] === "check" && process.exitCode !== 2) bundle.keepCompiled();
}

start(process.argv.slice(2)).catch((error) => console.error(`pi-permit: ${error}`));
