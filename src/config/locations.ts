import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const OWN_FOLDER = "extensions/pi-permission-system";

/** Where the gate's files are. */
export class Locations {
  readonly globalConfig: string;
  readonly projectConfig: string;
  readonly agents: string;
  readonly projectAgents: string;
  readonly logs: string;
  readonly approvals: string;
  /** Where running sessions tell their subagents how to reach them. */
  readonly parents: string;
  /** The files and folders that decide whether there is a gate, and what it does. */
  readonly own: readonly string[];
  readonly globalMcp: string;
  readonly projectMcp: string;
  readonly oldGlobal: string;
  readonly oldProject: string;
  readonly oldInPackage: string;

  constructor(agentDir: string, cwd: string) {
    const ownFolder = path.join(agentDir, OWN_FOLDER);
    this.globalConfig = path.join(ownFolder, "config.json");
    this.projectConfig = path.join(cwd, ".pi", OWN_FOLDER, "config.json");
    this.agents = path.join(agentDir, "agents");
    this.projectAgents = path.join(cwd, ".pi/agents");
    this.logs = path.join(ownFolder, "logs");
    this.approvals = path.join(ownFolder, "approvals.json");
    this.parents = path.join(ownFolder, "parents");
    this.globalMcp = path.join(agentDir, "mcp.json");
    this.projectMcp = path.join(cwd, ".pi/mcp.json");
    this.oldGlobal = path.join(agentDir, "pi-permissions.jsonc");
    this.oldProject = path.join(cwd, ".pi/agent/pi-permissions.jsonc");
    this.oldInPackage = fileURLToPath(new URL("../../config.json", import.meta.url));
    const code = path.dirname(this.oldInPackage);
    // Whoever works on the gate itself has to be able to edit it.
    const developing = !path.relative(code, cwd).startsWith("..");
    this.own = [
      ...[ownFolder, this.approvals, this.agents, this.oldGlobal],
      ...["settings.json", "trust.json", "sessions", "subagent-sessions"].map((name) => path.join(agentDir, name)),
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
