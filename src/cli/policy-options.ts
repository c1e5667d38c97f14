import type { Locations } from "../config/locations.ts";
import { locationsFor } from "../workspace/open.ts";
import { type Options, type ParsedArgs, UsageError } from "./command.ts";
import type { Output } from "./output.ts";

export const CWD_OPTION: Options = { cwd: { valueName: "DIR", description: "The project, if not the current folder" } };

export const POLICY_OPTIONS: Options = {
  ...CWD_OPTION,
  config: { valueName: "FILE", description: "A file or a preset in place of the global config" },
  agent: { valueName: "NAME", description: "Apply this agent's file too" },
};

export const PERMIT_OPTION: Options = {
  permit: { valueName: "FILE", description: "A file or a preset as the run's policy, as in pi --permit" },
};

export const TRUST_OPTIONS: Options = {
  trust: { description: "Trust the project, even if Pi does not" },
  "no-trust": { description: "Let the project's config only tighten" },
};

export const locationsOf = (args: ParsedArgs, config = args.value("config")): Locations =>
  locationsFor(args.value("cwd") ?? process.cwd(), config, args.value("permit"));

/** Without either option it returns nothing, and Pi's own record of trusted folders decides. */
export function trustOf(args: ParsedArgs): boolean | undefined {
  if (args.has("trust") && args.has("no-trust")) throw new UsageError("--trust and --no-trust exclude each other.");
  return args.has("trust") || (args.has("no-trust") ? false : undefined);
}

export function warn(err: Output, warnings: Iterable<string>): void {
  for (const warning of warnings) {
    const hint = warning.startsWith("This project is not trusted") ? " With --trust it counts in full." : "";
    err.line(["ask", "warning: "], warning + hint);
  }
}
