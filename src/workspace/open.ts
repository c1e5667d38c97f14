import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { PRESETS, presetFile } from "../config/extends.ts";
import { Locations } from "../config/locations.ts";
import { snapshotProject } from "../config/trust.ts";
import { agentFolder, isTrustedByPi, withHome } from "./pi-settings.ts";
import { skillsOnDisk } from "./pi-skills.ts";
import { Workspace } from "./workspace.ts";

/** Where the gate's files are for a folder. `config` is a file or a preset that stands in for the global config. */
export function locationsFor(cwd: string, config?: string): Locations {
  const site = { cwd: path.resolve(withHome(cwd)), home: os.homedir(), agentDir: agentFolder() };
  if (!fs.statSync(site.cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`The working folder ${site.cwd} is not a folder that exists.`);
  return new Locations(site, { globalConfig: config === undefined ? undefined : configNamed(config) });
}

function configNamed(name: string): string {
  if (PRESETS.includes(name)) return presetFile(name);
  const file = path.resolve(withHome(name));
  if (!fs.existsSync(file))
    throw new Error(`The config ${file} does not exist. The presets are ${PRESETS.join(", ")}.`);
  return file;
}

/** A project as Pi would find it, without Pi. */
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
export function requireSound(workspace: Workspace, agent: string | undefined): string[] {
  const inForce = workspace.inForce(agent);
  if (inForce.broken) throw new Error(inForce.failures.join("\n"));
  if (inForce.overLimit) throw new Error(`The config is past the limit of ${inForce.overLimit}.`);
  return warningsOf(workspace, agent);
}

/** An agent without a file is warned of too, as its name may be misspelt. */
export function warningsOf(workspace: Workspace, agent: string | undefined): string[] {
  const { warnings, readings } = workspace.inForce(agent);
  const { agents, projectAgents } = workspace.locations;
  const hasFile = [agents, projectAgents].some(
    (folder) => readings.get(path.join(folder, `${agent}.md`))?.content !== undefined,
  );
  const lacking = `The agent '${agent}' has no file in ${agents} or ${projectAgents}, so it has no rules of its own.`;
  return [...warnings, ...(agent && !hasFile ? [lacking] : [])];
}
