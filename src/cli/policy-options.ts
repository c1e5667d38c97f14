import fs from "node:fs";
import path from "node:path";
import type { Locations } from "../config/locations.ts";
import { locationsFor, requireSound } from "../workplace/opening.ts";
import type { Workplace } from "../workplace/workplace.ts";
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

export function locationsOf(given: Given, config = given.value("config")): Locations {
  const locations = locationsFor(given.value("cwd") ?? process.cwd(), config);
  if (!fs.statSync(locations.cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`The working folder ${locations.cwd} is not a folder that exists.`);
  return locations;
}

/** Nothing where it is left to Pi. */
export function trustOf(given: Given): boolean | undefined {
  if (given.has("trust") && given.has("no-trust")) throw new UsageError("--trust and --no-trust exclude each other.");
  return given.has("trust") || (given.has("no-trust") ? false : undefined);
}

/** Throws if a config is broken. An agent without a file is warned of, as its name may be misspelt. */
export function warningsOf(workplace: Workplace, agent: string | undefined): string[] {
  const { warnings, readings } = requireSound(workplace.inForce(agent));
  const { agents, projectAgents } = workplace.locations;
  const hasFile = [agents, projectAgents].some(
    (folder) => readings.get(path.join(folder, `${agent}.md`))?.content !== undefined,
  );
  const lacking = `The agent '${agent}' has no file in ${agents} or ${projectAgents}, so it has no rules of its own.`;
  return [...warnings, ...(agent && !hasFile ? [lacking] : [])];
}

export function warn(err: Output, warnings: Iterable<string>): void {
  for (const warning of warnings) {
    const hint = warning.startsWith("This project is not trusted") ? " With --trust it counts in full." : "";
    err.line(["ask", "warning: "], warning + hint);
  }
}
