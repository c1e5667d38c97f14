import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { movedUserSettings } from "../host-table.ts";
import { packageFile } from "../package-files.ts";
import { once } from "../util/memoise.ts";
import { foldersAbove } from "./folders-above.ts";
import type { RunPolicy } from "./run-policy.ts";

const OWN_FOLDER = "extensions/pi-permission-system";
/** It is a constant, so that no user can point the gate at another file. */
const ADMIN_FOLDER = "/etc/pi-permission-system";

export interface BaseFolders {
  readonly cwd: string;
  readonly home: string;
  /** Pi's agent folder. */
  readonly agentDir: string;
}

/** Files that take the place of the usual ones, as with `--config`. `configHome` is what `~` means in `extends`. */
interface Overrides
  extends Partial<Record<"globalConfig" | "projectConfig" | "agents" | "projectAgents" | "configHome", string>> {
  readonly foldersAbove?: () => readonly string[];
  readonly runPolicy?: RunPolicy;
}

export type Locations = Readonly<ReturnType<typeof locationsIn>>;

const projectFilesIn = (folder: string) => ({
  projectConfig: path.join(folder, ".pi", OWN_FOLDER, "config.json"),
  projectAgents: path.join(folder, ".pi/agents"),
  oldProject: path.join(folder, ".pi/agent/pi-permissions.jsonc"),
});

/** The locations of each folder above the working folder, with that folder as `cwd`. The farthest comes first. */
export const locationsAbove = (locations: Locations): Locations[] =>
  locations.foldersAbove().map((cwd) => ({ ...locations, cwd, ...projectFilesIn(cwd) }));

/** The same, followed by those of the working folder. */
export const locationsDownTo = (locations: Locations): Locations[] => [...locationsAbove(locations), locations];

/** Where the gate's files are. */
export function locationsIn({ cwd, home, agentDir }: BaseFolders, overrides: Overrides = {}) {
  const ownFolder = path.join(agentDir, OWN_FOLDER);
  const project = projectFilesIn(cwd);
  const approvals = path.join(ownFolder, "approvals.json");
  const oldGlobal = path.join(agentDir, "pi-permissions.jsonc");
  const oldInPackage = packageFile("config.json");
  const code = path.dirname(oldInPackage);
  // Whoever works on the gate itself has to be able to edit it.
  const developing = !path.relative(code, cwd).startsWith("..");
  return {
    cwd,
    home,
    agentDir,
    configHome: overrides.configHome ?? home,
    adminConfig: path.resolve(ADMIN_FOLDER, "config.json"),
    runPolicy: overrides.runPolicy,
    globalConfig: overrides.globalConfig ?? path.join(ownFolder, "config.json"),
    projectConfig: overrides.projectConfig ?? project.projectConfig,
    agents: overrides.agents ?? path.join(agentDir, "agents"),
    projectAgents: overrides.projectAgents ?? project.projectAgents,
    /** The folders above the working folder whose configs apply, the farthest first. */
    foldersAbove: overrides.foldersAbove ?? once((): readonly string[] => foldersAbove(cwd, home)),
    logs: path.join(ownFolder, "logs"),
    approvals,
    /** What the package managers have said about their default registries. */
    defaultRegistries: path.join(ownFolder, "sandbox/registries"),
    /** The projects whose config the user has trusted for the other hosts. */
    trustedProjects: path.join(ownFolder, "trusted-projects.json"),
    /** Where running sessions tell their subagents how to reach them. */
    parents: path.join(ownFolder, "parents"),
    /** What the sandbox keeps: caches, the list of files that await review, and the files that were set aside. */
    sandbox: path.join(ownFolder, "sandbox"),
    globalMcp: path.join(agentDir, "mcp.json"),
    projectMcp: path.join(cwd, ".pi/mcp.json"),
    oldGlobal,
    oldProject: project.oldProject,
    oldInPackage,
    /** What self-protection guards: the files and folders that decide whether there is a gate, and what it does. */
    own: [
      ...[ADMIN_FOLDER, ownFolder, approvals, path.join(agentDir, "agents"), oldGlobal],
      ...["settings.json", "trust.json", "sessions", "subagent-sessions"].map((name) => path.join(agentDir, name)),
      ...movedUserSettings(home),
      // Pi runs the gate from the compiled copies that it keeps in these.
      ...["jiti", "node-compile-cache"].map((name) => path.join(os.tmpdir(), name)),
      ...(developing ? [] : [code]),
    ],
  };
}

/** For the log: which config files there are. */
export const describeLocations = (locations: Locations): Record<string, string | boolean | undefined> => ({
  adminConfigPath: locations.adminConfig,
  adminConfigExists: fs.existsSync(locations.adminConfig),
  runPolicyPath: locations.runPolicy?.file,
  globalConfigPath: locations.globalConfig,
  globalConfigExists: fs.existsSync(locations.globalConfig),
  projectConfigPath: locations.projectConfig,
  projectConfigExists: fs.existsSync(locations.projectConfig),
  agentsDir: locations.agents,
  agentsDirExists: fs.existsSync(locations.agents),
  projectAgentsDir: locations.projectAgents,
  projectAgentsDirExists: fs.existsSync(locations.projectAgents),
  legacyGlobalPolicyDetected: fs.existsSync(locations.oldGlobal),
  legacyProjectPolicyDetected: fs.existsSync(locations.oldProject),
  legacyExtensionConfigDetected: fs.existsSync(locations.oldInPackage),
});
