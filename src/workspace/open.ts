import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { PRESETS, presetFile } from "../config/extends.ts";
import { type Locations, locationsIn } from "../config/locations.ts";
import { snapshotProject } from "../config/trust.ts";
import { expandTilde } from "../paths/native.ts";
import { agentFolder, isTrustedByPi } from "./pi-settings.ts";
import { skillsOnDisk } from "./pi-skills.ts";
import { Workspace } from "./workspace.ts";

/** Where the gate's files are for a folder. `config` is a file or a preset to use in place of the global config. */
export function locationsFor(cwd: string, config?: string): Locations {
  const folders = { cwd: path.resolve(expandTilde(cwd)), home: os.homedir(), agentDir: agentFolder() };
  if (!fs.statSync(folders.cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`The working folder ${folders.cwd} is not a folder that exists.`);
  return locationsIn(folders, { globalConfig: config === undefined ? undefined : configNamed(config) });
}

function configNamed(name: string): string {
  if (PRESETS.includes(name)) return presetFile(name);
  const file = path.resolve(expandTilde(name));
  if (!fs.existsSync(file))
    throw new Error(`The config ${file} does not exist. The presets are ${PRESETS.join(", ")}.`);
  return file;
}

/** Opens a project as Pi would, for the front ends that run without Pi. */
export function openWorkspace(
  locations: Locations,
  trusted = isTrustedByPi(locations.agentDir, locations.cwd),
): Workspace {
  const workspace = new Workspace(locations, trusted ? snapshotProject(locations) : undefined);
  workspace.skills = skillsOnDisk(locations, trusted);
  return workspace;
}

/**
 * Returns the warnings, and throws if a config is broken. A running gate carries on with what it can read, but whoever
 * asks about a policy wants the one that was written.
 */
export function requireValidConfig(workspace: Workspace, agent: string | undefined): string[] {
  const config = workspace.effectiveConfig(agent);
  if (config.broken) throw new Error(config.failures.join("\n"));
  if (config.overLimit) throw new Error(`The config is past the limit of ${config.overLimit}.`);
  return warningsOf(workspace, agent);
}

/** It also warns of an agent that has no file, because its name may be misspelt. */
export function warningsOf(workspace: Workspace, agent: string | undefined): string[] {
  const { warnings, files } = workspace.effectiveConfig(agent);
  const { agents, projectAgents } = workspace.locations;
  const hasFile = [agents, projectAgents].some(
    (folder) => files.get(path.join(folder, `${agent}.md`))?.content !== undefined,
  );
  const missing = `The agent '${agent}' has no file in ${agents} or ${projectAgents}, so it has no rules of its own.`;
  return [...warnings, ...(agent && !hasFile ? [missing] : [])];
}
