import os from "node:os";
import path from "node:path";
import { type ExtensionAPI, getAgentDir, getPackageDir } from "@earendil-works/pi-coding-agent";
import type { ToolAccessExtractor } from "../api.ts";
import type { McpToolFacts } from "../calls/mcp-call.ts";
import type { HostFiles, Skill } from "../calls/special-files.ts";
import type { Toolbox } from "../calls/tool-call.ts";
import { Config, type InForce } from "../config/config.ts";
import { Locations } from "../config/locations.ts";
import { mcpServersIn } from "../config/mcp-servers.ts";
import type { Settings } from "../config/settings.ts";
import { snapshotProject, type TrustedFiles } from "../config/trust.ts";
import type { Rules } from "../forwarding/card.ts";
import type { Host } from "../gate/judge.ts";
import { realDisk } from "../paths/disk.ts";
import { POSIX, WINDOWS } from "../paths/notation.ts";
import type { Surroundings } from "../paths/place.ts";

const READABLE =
  "agents extensions git npm prompts skills themes settings.json SYSTEM.md APPEND_SYSTEM.md AGENTS.md".split(" ");

interface Wiring {
  trustedFiles(locations: Locations): TrustedFiles | undefined;
  readonly sessionFiles: readonly string[];
  extractor(name: string): ToolAccessExtractor | undefined;
  lineage(): readonly Rules[];
  warn(message: string): void;
  /** The rules in force have changed. */
  changed(inForce: InForce): void;
}

/** Tells the gate about Pi: its folders, tools and skills, and the config in force. */
export class PiHost implements Host {
  readonly surroundings: Surroundings;
  readonly agentDir: string;
  readonly locations: Locations;
  /** The settings as they were last read. */
  settings: Settings = {};
  skills: readonly Skill[] = [];
  readonly #pi: ExtensionAPI;
  readonly #wiring: Wiring;
  readonly #config: Config;
  readonly #mcpFiles: readonly string[];
  readonly #files: Omit<HostFiles, "skills">;
  readonly #ancestors = new Map<string, Config>();
  #last: InForce | undefined;
  readonly #warnings = new Map<string | undefined, readonly string[]>();

  constructor(pi: ExtensionAPI, cwd: string, wiring: Wiring) {
    const [home, agentDir] = [os.homedir(), path.resolve(getAgentDir())];
    this.surroundings = {
      cwd,
      home,
      temp: process.env.TMPDIR,
      systemTemp: os.tmpdir(),
      agentFolder: agentDir,
      variables: process.env,
      notation: process.platform === "win32" ? WINDOWS : POSIX,
      disk: realDisk,
    };
    this.agentDir = agentDir;
    this.locations = new Locations(agentDir, cwd);
    const trusted = wiring.trustedFiles(this.locations);
    this.#pi = pi;
    this.#wiring = wiring;
    this.#config = new Config(this.locations, home, trusted);
    this.#mcpFiles = [this.locations.globalMcp, ...(trusted ? [this.locations.projectMcp] : [])];
    this.#files = {
      infrastructure: [...READABLE.map((name) => path.join(agentDir, name)), ...installFolders()],
      patterns: [],
      private: [this.locations.logs, path.join(agentDir, "auth.json"), path.join(agentDir, "mcp-auth.json")],
      own: [...this.locations.own, ...wiring.sessionFiles],
      overflowFolder: os.tmpdir(),
    };
  }

  inForce(agent: string | undefined): InForce {
    const inForce = this.#config.inForce(agent);
    this.settings = inForce.settings;
    if (inForce !== this.#last) this.#wiring.changed(inForce);
    this.#last = inForce;
    if (this.#warnings.get(agent) === inForce.warnings) return inForce;
    const shown = [...this.#warnings.values()].flat();
    this.#warnings.set(agent, inForce.warnings);
    for (const warning of inForce.warnings) if (!shown.includes(warning)) this.#wiring.warn(warning);
    return inForce;
  }

  ancestors(): { surroundings: Surroundings; inForce: InForce }[] {
    return this.#wiring.lineage().map(({ agent, ...rules }) => {
      const { cwd, home, agentDir, trusted } = rules;
      const key = JSON.stringify(rules);
      const locations = new Locations(agentDir, cwd);
      const config =
        this.#ancestors.get(key) ?? new Config(locations, home, trusted ? snapshotProject(locations, home) : undefined);
      this.#ancestors.set(key, config);
      return {
        surroundings: { ...this.surroundings, cwd, home, agentFolder: agentDir },
        inForce: config.inForce(agent),
      };
    });
  }

  toolbox({ shellTools }: Settings): Toolbox {
    return {
      shellTools,
      mcpServers: () => mcpServersIn(this.#mcpFiles),
      mcpFacts: (name) => this.#mcpFacts(name),
      extractor: this.#wiring.extractor,
    };
  }

  files({ piInfrastructureReadPaths = [] }: Settings): HostFiles {
    return { ...this.#files, patterns: piInfrastructureReadPaths, skills: this.skills };
  }

  /** MCP tools are registered as their servers connect, so they are looked up at each call. */
  #mcpFacts(name: string): McpToolFacts {
    const { namespace, annotations } = this.#pi.getAllTools().find((tool) => tool.name === name) ?? {};
    const own = namespace && name.startsWith(`${namespace.name}__`) ? namespace : undefined;
    return { namespace: own?.name, server: own?.aliases?.[0], destructive: annotations?.destructiveHint };
  }
}

/** Pi's own folder, and the global `node_modules` if that is where Pi is. */
function installFolders(): string[] {
  const own = getPackageDir();
  const modules = /^.*[/\\]node_modules(?=[/\\])/.exec(own)?.[0];
  const prefix = path.dirname(process.execPath);
  return [
    own,
    ...(modules ? [modules] : []),
    path.join(prefix, process.platform === "win32" ? "node_modules" : "../lib/node_modules"),
  ];
}
