import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { movedHookSettings } from "../host-table.ts";
import { packageFile } from "../package-files.ts";

const OWN_FOLDER = "extensions/pi-permission-system";

export interface BaseFolders {
  readonly cwd: string;
  readonly home: string;
  /** Pi's agent folder. */
  readonly agentDir: string;
}

/** The files that hold a policy, and the home folder that their `extends` means. */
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
  /** The caches of confined commands, and what they were not allowed to make. */
  readonly sandbox: string;
  /** The files and folders that decide whether there is a gate, and what it does. */
  readonly own: readonly string[];
  readonly globalMcp: string;
  readonly projectMcp: string;
  readonly oldGlobal: string;
  readonly oldProject: string;
  readonly oldInPackage: string;

  /** `borrowed` files stand in for the site's own. */
  constructor({ cwd, home, agentDir }: BaseFolders, borrowed: Partial<PolicyFiles> = {}) {
    this.cwd = cwd;
    this.home = home;
    this.agentDir = agentDir;
    this.configHome = borrowed.configHome ?? home;
    const ownFolder = path.join(agentDir, OWN_FOLDER);
    this.globalConfig = borrowed.globalConfig ?? path.join(ownFolder, "config.json");
    this.projectConfig = borrowed.projectConfig ?? path.join(cwd, ".pi", OWN_FOLDER, "config.json");
    this.agents = borrowed.agents ?? path.join(agentDir, "agents");
    this.projectAgents = borrowed.projectAgents ?? path.join(cwd, ".pi/agents");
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
      ...movedHookSettings(home),
      // Pi runs the gate from the compiled copies that it keeps in these.
      ...["jiti", "node-compile-cache"].map((name) => path.join(os.tmpdir(), name)),
      ...(developing ? [] : [code]),
    ];
  }

  /** For the log. */
  described(): Record<string, string | boolean> {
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
