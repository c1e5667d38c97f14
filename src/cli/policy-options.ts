import type { Locations } from "../config/locations.ts";
import { locationsFor } from "../workspace/open.ts";
import { type Command, type Given, UsageError } from "./command.ts";
import type { Output } from "./output.ts";

export const CWD_OPTION: Command["options"] = { cwd: { takes: "DIR", does: "The project, if not the current folder" } };

export const POLICY_OPTIONS: Command["options"] = {
  ...CWD_OPTION,
  config: { takes: "FILE", does: "A file or a preset in place of the global config" },
  agent: { takes: "NAME", does: "Apply this agent's file too" },
};

export const TRUST_OPTIONS: Command["options"] = {
  trust: { does: "Trust the project, even if Pi does not" },
  "no-trust": { does: "Let the project's config only tighten" },
};

export const locationsOf = (given: Given, config = given.value("config")): Locations =>
  locationsFor(given.value("cwd") ?? process.cwd(), config);

/** Nothing where it is left to Pi. */
export function trustOf(given: Given): boolean | undefined {
  if (given.has("trust") && given.has("no-trust")) throw new UsageError("--trust and --no-trust exclude each other.");
  return given.has("trust") || (given.has("no-trust") ? false : undefined);
}

export function warn(err: Output, warnings: Iterable<string>): void {
  for (const warning of warnings) {
    const hint = warning.startsWith("This project is not trusted") ? " With --trust it counts in full." : "";
    err.line(["ask", "warning: "], warning + hint);
  }
}
