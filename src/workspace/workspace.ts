import os from "node:os";
import path from "node:path";
import { Project } from "../approvals/project.ts";
import { SavedApprovals } from "../approvals/saved-approvals.ts";
import { ApprovalStore, type SessionStore } from "../approvals/store.ts";
import type { HostFiles, Skill } from "../calls/special-files.ts";
import type { ToolInfo } from "../calls/tool-call.ts";
import { Config, type EffectiveConfig } from "../config/config.ts";
import type { Locations } from "../config/locations.ts";
import type { Settings } from "../config/settings.ts";
import type { Trust } from "../config/trust.ts";
import type { PolicyProvider } from "../engine/context.ts";
import { realDisk } from "../paths/disk.ts";
import { POSIX, WINDOWS } from "../paths/notation.ts";
import { type MachineInfo, PathContext } from "../paths/path-context.ts";
import { mcpServersIn } from "./mcp-servers.ts";

/** What the reading tools may use in Pi's agent folder, although that is outside the project. */
const READABLE_IN_AGENT_FOLDER =
  "agents extensions git npm prompts skills themes settings.json SYSTEM.md APPEND_SYSTEM.md AGENTS.md".split(" ");

const CREDENTIALS_IN_AGENT_FOLDER = ["auth.json", "mcp-auth.json", "models.json", "oauth.json"];

/** What only a running Pi knows. */
interface RunningPi {
  readonly installFolders?: readonly string[];
  readonly sessionFiles?: readonly string[];
}

/** A project on this machine, with Pi's folders and the config that applies there. */
export class Workspace implements PolicyProvider {
  readonly machine: MachineInfo;
  readonly locations: Locations;
  skills: readonly Skill[] = [];
  readonly #config: Config;
  readonly #mcpFiles: readonly string[];
  readonly #files: Omit<HostFiles, "skills" | "patterns">;

  constructor(locations: Locations, trust: Trust, running: RunningPi = {}) {
    const { cwd, home, agentDir } = locations;
    const { installFolders = [], sessionFiles = [] } = running;
    this.machine = {
      cwd,
      home,
      temp: process.env.TMPDIR,
      systemTemp: os.tmpdir(),
      agentFolder: agentDir,
      variables: process.env,
      notation: process.platform === "win32" ? WINDOWS : POSIX,
      disk: realDisk,
    };
    this.locations = locations;
    this.#config = new Config(locations, trust.own, trust.above);
    this.#mcpFiles = [locations.globalMcp, ...(trust.own ? [locations.projectMcp] : [])];
    this.#files = {
      infrastructure: [
        ...READABLE_IN_AGENT_FOLDER.map((name) => path.join(agentDir, name)),
        ...installFolders,
        globalModules(),
      ],
      private: [locations.logs, ...CREDENTIALS_IN_AGENT_FOLDER.map((name) => path.join(agentDir, name))],
      own: [...locations.own, ...sessionFiles],
      overflowFolder: os.tmpdir(),
    };
  }

  effectiveConfig(agent: string | undefined): EffectiveConfig {
    return this.#config.forAgent(agent);
  }

  ancestors(): ReturnType<PolicyProvider["ancestors"]> {
    return [];
  }

  toolInfo({ shellTools }: Settings): ToolInfo {
    return {
      shellTools,
      mcpServers: () => mcpServersIn(this.#mcpFiles),
      mcpFacts: () => undefined,
      extractor: () => undefined,
    };
  }

  hostFiles({ piInfrastructureReadPaths = [] }: Settings): HostFiles {
    return { ...this.#files, patterns: piInfrastructureReadPaths, skills: this.skills };
  }

  savedApprovals(warn: (message: string) => void): SavedApprovals {
    return new SavedApprovals(this.locations.approvals, new Project(new PathContext(this.machine)), warn);
  }

  /** Without a `sessionStore`, what is approved for the session is only kept in memory. */
  approvals(
    warn: (message: string) => void,
    sessionStore: SessionStore = { read: () => [], add: () => {} },
  ): ApprovalStore {
    return new ApprovalStore(sessionStore, this.savedApprovals(warn), warn);
  }
}

const globalModules = (): string =>
  path.join(path.dirname(process.execPath), process.platform === "win32" ? "node_modules" : "../lib/node_modules");
