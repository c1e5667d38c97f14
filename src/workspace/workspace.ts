import os from "node:os";
import path from "node:path";
import { Project, projectRoot } from "../approvals/project.ts";
import { SavedApprovals } from "../approvals/saved-approvals.ts";
import { ApprovalStore, type SessionStore } from "../approvals/store.ts";
import { type LogSource, Logs } from "../audit/logs.ts";
import type { HostFiles, Skill } from "../calls/special-files.ts";
import type { ToolInfo } from "../calls/tool-call.ts";
import { Config, type EffectiveConfig } from "../config/config.ts";
import type { BaseFolders, Locations } from "../config/locations.ts";
import type { Settings } from "../config/settings.ts";
import type { Trust } from "../config/trust.ts";
import { type UnreviewedFile, UnreviewedFiles } from "../config/unreviewed-files.ts";
import type { AncestorSession, PolicyProvider } from "../engine/context.ts";
import { realDisk } from "../paths/disk.ts";
import { POSIX, WINDOWS } from "../paths/notation.ts";
import { type MachineInfo, PathContext } from "../paths/path-context.ts";
import { finishAbandoned } from "../sandbox/review/journal.ts";
import { logUnreviewed } from "../sandbox/review/review.ts";
import { once } from "../util/memoise.ts";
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

export const machineAt = ({ cwd, home, agentDir }: BaseFolders): MachineInfo => ({
  cwd,
  home,
  temp: process.env.TMPDIR,
  systemTemp: os.tmpdir(),
  agentFolder: agentDir,
  variables: process.env,
  notation: process.platform === "win32" ? WINDOWS : POSIX,
  disk: realDisk,
});

/** A project on this machine, with Pi's folders and the config that applies there. */
export class Workspace implements PolicyProvider {
  readonly machine: MachineInfo;
  readonly locations: Locations;
  skills: readonly Skill[] = [];
  readonly #config: Config;
  readonly #unreviewed: UnreviewedFiles;
  readonly #mcpFiles: readonly string[];
  readonly #files: Omit<HostFiles, "skills" | "patterns">;
  readonly #project = once(() => new Project(new PathContext(this.machine)));

  constructor(locations: Locations, trust: Trust, running: RunningPi = {}) {
    const { agentDir } = locations;
    const { installFolders = [], sessionFiles = [] } = running;
    this.machine = machineAt(locations);
    this.locations = locations;
    // This comes before any config is read, because a command that was cut off may have written one.
    const found = finishAbandoned(locations, this.machine);
    this.#unreviewed = new UnreviewedFiles(locations.sandbox);
    this.#unreviewed.prune();
    this.#config = new Config(locations, trust.own, trust.above);
    if (found.length)
      logUnreviewed(
        this.openLogs(() => {}),
        found,
      );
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

  effectiveConfig(agent: string | undefined, ancestors = this.ancestors()): EffectiveConfig {
    const inherited = ancestors.flatMap(({ config }) => config.locks);
    return this.#config.forAgent(agent, inherited);
  }

  ancestors(): readonly AncestorSession[] {
    return [];
  }

  toolInfo({ shellTools, commandEffects }: Settings): ToolInfo {
    return {
      shellTools,
      declarations: commandEffects,
      mcpServers: () => mcpServersIn(this.#mcpFiles),
      mcpFacts: () => undefined,
      extractor: () => undefined,
    };
  }

  hostFiles({ piInfrastructureReadPaths = [] }: Settings): HostFiles {
    return { ...this.#files, patterns: piInfrastructureReadPaths, skills: this.skills };
  }

  /** The files that await review in this project or its repository, or else in every project. */
  unreviewed(everywhere = false): UnreviewedFile[] {
    const all = this.#unreviewed.read();
    if (everywhere || !all.length) return all;
    const paths = new PathContext(this.machine);
    const folders = [projectRoot(paths), new Project(paths).id];
    return all.filter(
      (file) =>
        paths.contains(file.project, paths.realCwd) ||
        folders.some((one) => paths.contains(one, file.path) || paths.contains(one, file.project)),
    );
  }

  /** The log's fields for an entry that is made here. */
  logSource(host: string, sessionId?: string): LogSource {
    const { cwd, runPolicy } = this.locations;
    return { host, sessionId, project: this.#project().id, cwd, runPolicy: runPolicy?.file };
  }

  /** For what happens outside any session. */
  openLogs(warn: (message: string) => void): Logs {
    const settings = (): Settings => this.#config.forAgent(undefined).settings;
    return new Logs(this.locations.logs, settings, warn, () => this.logSource("pi-permit"));
  }

  savedApprovals(warn: (message: string) => void): SavedApprovals {
    return new SavedApprovals(this.locations.approvals, this.#project(), warn);
  }

  /** Without a `sessionStore`, what is approved for the session is only kept in memory. A run's own policy is not widened by what is saved. */
  approvals(
    warn: (message: string) => void,
    sessionStore: SessionStore = { read: () => [], add: () => {} },
  ): ApprovalStore {
    return new ApprovalStore(sessionStore, this.savedApprovals(warn), warn, !this.locations.runPolicy);
  }
}

const globalModules = (): string =>
  path.join(path.dirname(process.execPath), process.platform === "win32" ? "node_modules" : "../lib/node_modules");
