import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { configNamed } from "../config/extends.ts";
import { type Locations, locationsDownTo, locationsIn } from "../config/locations.ts";
import { runPolicyNamed } from "../config/run-policy.ts";
import { snapshotProject, type Trust, trustAbove } from "../config/trust.ts";
import { expandTilde } from "../paths/native.ts";
import { agentFolder, isTrustedAbove, isTrustedByPi } from "./pi-settings.ts";
import { skillsOnDisk } from "./pi-skills.ts";
import { trustedForHooks } from "./trusted-projects.ts";
import { Workspace } from "./workspace.ts";

/**
 * Where the gate's files are for a folder. `config` is a file or a preset to use in place of the global config, and
 * `permit` one to use as the run's policy.
 */
export function locationsFor(cwd: string, config?: string, permit?: string): Locations {
  const folders = { cwd: path.resolve(expandTilde(cwd)), home: os.homedir(), agentDir: agentFolder() };
  if (!fs.statSync(folders.cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`The working folder ${folders.cwd} is not a folder that exists.`);
  return locationsIn(folders, {
    globalConfig: config === undefined ? undefined : configNamed(config),
    runPolicy: permit === undefined ? undefined : runPolicyNamed(permit),
  });
}

/** What Pi trusts. Like Pi's `--approve`, `trusted` is about the working folder, and not about those above it. */
export function trustInPi(
  locations: Locations,
  trusted = isTrustedByPi(locations.agentDir, locations.cwd),
  snapshot = snapshotProject,
): Trust {
  if (!trusted) return {};
  const { agentDir, cwd } = locations;
  return {
    own: snapshot(locations),
    above: trustAbove(locations, (above) => (isTrustedAbove(agentDir, above.cwd, cwd) ? snapshot(above) : undefined)),
  };
}

/** Opens a project as Pi would, for the front ends that run without Pi. */
export const openWorkspace = (locations: Locations, trusted?: boolean): Workspace =>
  openWith(locations, trustInPi(locations, trusted));

/** The same, but what `pi-permit trust` has recorded counts too, as it does in the hooks. */
export function openForAnyHost(locations: Locations, trusted?: boolean): Workspace {
  const inPi = trustInPi(locations, trusted);
  const inHooks = trusted === false ? {} : trustedForHooks(locations);
  const above = new Map([...(inPi.above ?? []), ...(inHooks.above ?? [])]);
  return openWith(locations, { own: inPi.own ?? inHooks.own, above });
}

/** Opens a project with every config counting in full. */
export const openAllTrusted = (locations: Locations): Workspace =>
  openWith(locations, { own: snapshotProject(locations), above: trustAbove(locations, snapshotProject) });

function openWith(locations: Locations, trust: Trust): Workspace {
  const workspace = new Workspace(locations, trust);
  workspace.skills = skillsOnDisk(locations, trust.own !== undefined);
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
  const hasFile = agentFolders(workspace.locations).some(
    (folder) => files.get(path.join(folder, `${agent}.md`))?.content !== undefined,
  );
  const missing = `The agent '${agent}' has no file in ${agents} or ${projectAgents}, so it has no rules of its own.`;
  return [...warnings, ...(agent && !hasFile ? [missing] : [])];
}

/** Every folder in which an agent's file may be. */
export const agentFolders = (locations: Locations): string[] => [
  locations.agents,
  ...locationsDownTo(locations).map(({ projectAgents }) => projectAgents),
];
