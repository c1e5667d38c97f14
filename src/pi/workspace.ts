import os from "node:os";
import path from "node:path";
import { type ExtensionAPI, getAgentDir, getPackageDir } from "@earendil-works/pi-coding-agent";
import type { ToolAccessExtractor } from "../api.ts";
import type { McpToolFacts } from "../calls/mcp-call.ts";
import type { ToolInfo } from "../calls/tool-call.ts";
import { Config, type EffectiveConfig } from "../config/config.ts";
import { Locations } from "../config/locations.ts";
import type { Settings } from "../config/settings.ts";
import { snapshotProject, type TrustedFiles } from "../config/trust.ts";
import type { MachineInfo } from "../paths/path-context.ts";
import type { Rules } from "../subagents/parent-info.ts";
import { Workspace } from "../workspace/workspace.ts";

interface Dependencies {
  trustedFiles(locations: Locations): TrustedFiles | undefined;
  readonly sessionFiles: readonly string[];
  extractor(name: string): ToolAccessExtractor | undefined;
  lineage(): readonly Rules[];
  warn(message: string): void;
  /** The rules in force have changed. */
  changed(inForce: EffectiveConfig): void;
}

/** Adds what a running Pi knows: its tools, its parents, and whom to tell when the rules change. */
export class PiWorkspace extends Workspace {
  /** The settings as they were last read. */
  settings: Settings = {};
  readonly #pi: ExtensionAPI;
  readonly #deps: Dependencies;
  readonly #ancestors = new Map<string, Config>();
  #last: EffectiveConfig | undefined;
  #lastAgent: string | undefined;
  readonly #warnings = new Map<string | undefined, readonly string[]>();

  constructor(pi: ExtensionAPI, cwd: string, deps: Dependencies) {
    const locations = new Locations({ cwd, home: os.homedir(), agentDir: path.resolve(getAgentDir()) });
    super(locations, deps.trustedFiles(locations), {
      installFolders: installFolders(),
      sessionFiles: deps.sessionFiles,
    });
    this.#pi = pi;
    this.#deps = deps;
  }

  override inForce(agent: string | undefined): EffectiveConfig {
    const inForce = super.inForce(agent);
    this.settings = inForce.settings;
    if (inForce !== this.#last) this.#deps.changed(inForce);
    this.#last = inForce;
    this.#lastAgent = agent;
    if (this.#warnings.get(agent) === inForce.warnings) return inForce;
    const shown = [...this.#warnings.values()].flat();
    this.#warnings.set(agent, inForce.warnings);
    for (const warning of inForce.warnings) if (!shown.includes(warning)) this.#deps.warn(warning);
    return inForce;
  }

  /** For what follows on a decision, and need not look at the files again. */
  lastRead(agent: string | undefined): EffectiveConfig {
    return this.#last && this.#lastAgent === agent ? this.#last : this.inForce(agent);
  }

  override ancestors(): { machine: MachineInfo; inForce: EffectiveConfig }[] {
    return this.#deps.lineage().map(({ agent, ...rules }) => {
      const { cwd, home, agentDir, trusted } = rules;
      const key = JSON.stringify(rules);
      const locations = new Locations(rules);
      const config =
        this.#ancestors.get(key) ?? new Config(locations, trusted ? snapshotProject(locations) : undefined);
      this.#ancestors.set(key, config);
      return {
        machine: { ...this.machine, cwd, home, agentFolder: agentDir },
        inForce: config.inForce(agent),
      };
    });
  }

  override toolInfo(settings: Settings): ToolInfo {
    return { ...super.toolInfo(settings), mcpFacts: (name) => this.#mcpFacts(name), extractor: this.#deps.extractor };
  }

  /** MCP tools are registered as their servers connect, so they are looked up at each call. */
  #mcpFacts(name: string): McpToolFacts {
    const { namespace, annotations } = this.#pi.getAllTools().find((tool) => tool.name === name) ?? {};
    const own = namespace && name.startsWith(`${namespace.name}__`) ? namespace : undefined;
    return { namespace: own?.name, server: own?.aliases?.[0], destructive: annotations?.destructiveHint };
  }
}

/** Pi's own folder, and the `node_modules` that it lies in. */
function installFolders(): string[] {
  const own = getPackageDir();
  return [own, ...(/^.*[/\\]node_modules(?=[/\\])/.exec(own) ?? [])];
}
