import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { movedUserSettings } from "../host-table.ts";
import { packageFile } from "../package-files.ts";

const OWN_FOLDER = "extensions/pi-permission-system";

export interface BaseFolders {
  readonly cwd: string;
  readonly home: string;
  /** Pi's agent folder. */
  readonly agentDir: string;
}

/** The files that hold a policy, and the home folder that `~` stands for in their `extends`. */
type PolicyFiles = Pick<Locations, "globalConfig" | "projectConfig" | "agents" | "projectAgents" | "configHome">;

/** Where the gate's files are. */
export class Locations implements BaseFolders {
  readonly cwd: string;
  readonly home: string;
  readonly agentDir: string;
  readonly configHome: string;
  readonly globalConfig: string;
  readonly projectConfig: string;
  readonly agents: string;
  readonly projectAgents: string;
  readonly logs: string;
  readonly approvals: string;
  /** The projects whose config the user has trusted for the other hosts. */
  readonly trustedProjects: string;
  /** Where running sessions tell their subagents how to reach them. */
  readonly parents: string;
  /** The caches of confined commands, and the files that were set aside because a command should not have made them. */
  readonly sandbox: string;
  /** What self-protection guards: the files and folders that decide whether there is a gate, and what it does. */
  readonly own: readonly string[];
  readonly globalMcp: string;
  readonly projectMcp: string;
  readonly oldGlobal: string;
  readonly oldProject: string;
  readonly oldInPackage: string;

  /** `overrides` take the place of the usual files, as with `--config`. */
  constructor({ cwd, home, agentDir }: BaseFolders, overrides: Partial<PolicyFiles> = {}) {
    this.cwd = cwd;
    this.home = home;
    this.agentDir = agentDir;
    this.configHome = overrides.configHome ?? home;
    const ownFolder = path.join(agentDir, OWN_FOLDER);
    this.globalConfig = overrides.globalConfig ?? path.join(ownFolder, "config.json");
    this.projectConfig = overrides.projectConfig ?? path.join(cwd, ".pi", OWN_FOLDER, "config.json");
    this.agents = overrides.agents ?? path.join(agentDir, "agents");
    this.projectAgents = overrides.projectAgents ?? path.join(cwd, ".pi/agents");
    this.logs = path.join(ownFolder, "logs");
    this.approvals = path.join(ownFolder, "approvals.json");
    this.trustedProjects = path.join(ownFolder, "trusted-projects.json");
    this.parents = path.join(ownFolder, "parents");
    this.sandbox = path.join(ownFolder, "sandbox");
    this.globalMcp = path.join(agentDir, "mcp.json");
    this.projectMcp = path.join(cwd, ".pi/mcp.json");
    this.oldGlobal = path.join(agentDir, "pi-permissions.jsonc");
    this.oldProject = path.join(cwd, ".pi/agent/pi-permissions.jsonc");
    this.oldInPackage = packageFile("config.json");
    const code = path.dirname(this.oldInPackage);
    // Whoever works on the gate itself has to be able to edit it.
    const developing = !path.relative(code, cwd).startsWith("..");
    this.own = [
      ...[ownFolder, this.approvals, path.join(agentDir, "agents"), this.oldGlobal],
      ...["settings.json", "trust.json", "sessions", "subagent-sessions"].map((name) => path.join(agentDir, name)),
      ...movedUserSettings(home),
      // Pi runs the gate from the compiled copies that it keeps in these.
      ...["jiti", "node-compile-cache"].map((name) => path.join(os.tmpdir(), name)),
      ...(developing ? [] : [code]),
    ];
  }

  logFields(): Record<string, string | boolean> {
    const exists = fs.existsSync;
    return {
      globalConfigPath: this.globalConfig,
      globalConfigExists: exists(this.globalConfig),
      projectConfigPath: this.projectConfig,
      projectConfigExists: exists(this.projectConfig),
      agentsDir: this.agents,
      agentsDirExists: exists(this.agents),
      projectAgentsDir: this.projectAgents,
      projectAgentsDirExists: exists(this.projectAgents),
      legacyGlobalPolicyDetected: exists(this.oldGlobal),
      legacyProjectPolicyDetected: exists(this.oldProject),
      legacyExtensionConfigDetected: exists(this.oldInPackage),
    };
  }
}
