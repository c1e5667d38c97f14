import { type ExtensionAPI, getPackageDir } from "@earendil-works/pi-coding-agent";
import type { ToolAccessExtractor } from "../api.ts";
import type { McpToolFacts } from "../calls/mcp-call.ts";
import type { ToolInfo } from "../calls/tool-call.ts";
import { Config, type EffectiveConfig } from "../config/config.ts";
import { type Locations, locationsIn } from "../config/locations.ts";
import { runPolicyNamed } from "../config/run-policy.ts";
import type { Settings } from "../config/settings.ts";
import type { Trust } from "../config/trust.ts";
import type { AncestorSession } from "../engine/context.ts";
import type { RuleLocation } from "../subagents/parent-info.ts";
import { trustInPi } from "../workspace/open.ts";
import { Workspace } from "../workspace/workspace.ts";

interface Dependencies {
  readonly trust: Trust;
  readonly sessionFiles: readonly string[];
  extractor(name: string): ToolAccessExtractor | undefined;
  ancestors(): readonly RuleLocation[];
  warn(message: string): void;
  onChange(config: EffectiveConfig): void;
}

/** A workspace with what only a running Pi knows: its tools and its parents. It also shows the config's warnings. */
export class PiWorkspace extends Workspace {
  /** The settings as they were last read. */
  settings: Settings = {};
  readonly #pi: ExtensionAPI;
  readonly #deps: Dependencies;
  readonly #ancestors = new Map<string, Config>();
  #last: EffectiveConfig | undefined;
  #lastAgent: string | undefined;
  readonly #warnings = new Map<string | undefined, readonly string[]>();

  constructor(pi: ExtensionAPI, locations: Locations, deps: Dependencies) {
    super(locations, deps.trust, {
      installFolders: installFolders(),
      sessionFiles: deps.sessionFiles,
    });
    this.#pi = pi;
    this.#deps = deps;
  }

  override effectiveConfig(agent: string | undefined, ancestors?: readonly AncestorSession[]): EffectiveConfig {
    const config = super.effectiveConfig(agent, ancestors);
    this.settings = config.settings;
    if (config !== this.#last) this.#deps.onChange(config);
    this.#last = config;
    this.#lastAgent = agent;
    if (this.#warnings.get(agent) === config.warnings) return config;
    const shown = [...this.#warnings.values()].flat();
    this.#warnings.set(agent, config.warnings);
    for (const warning of config.warnings) if (!shown.includes(warning)) this.#deps.warn(warning);
    return config;
  }

  /** The config as the last evaluation saw it, without looking at the files again. */
  lastRead(agent: string | undefined): EffectiveConfig {
    return this.#last && this.#lastAgent === agent ? this.#last : this.effectiveConfig(agent);
  }

  override ancestors(): AncestorSession[] {
    return this.#deps.ancestors().map(({ agent, ...rules }) => {
      const { cwd, home, agentDir } = rules;
      const key = JSON.stringify(rules);
      const config = this.#ancestors.get(key) ?? configOfAncestor(rules);
      this.#ancestors.set(key, config);
      return {
        machine: { ...this.machine, cwd, home, agentFolder: agentDir },
        config: config.forAgent(agent),
      };
    });
  }

  override toolInfo(settings: Settings): ToolInfo {
    return {
      ...super.toolInfo(settings),
      mcpFacts: (name) => this.#mcpFacts(name),
      extractor: this.#deps.extractor,
      shellPath: () => this.#pi.getSettings().shellPath,
    };
  }

  /** MCP tools are registered as their servers connect, so they are looked up at each call. */
  #mcpFacts(name: string): McpToolFacts {
    const { namespace, annotations } = this.#pi.getAllTools().find((tool) => tool.name === name) ?? {};
    const own = namespace && name.startsWith(`${namespace.name}__`) ? namespace : undefined;
    const { destructiveHint: destructive, readOnlyHint: readOnly } = annotations ?? {};
    return { namespace: own?.name, server: own?.aliases?.[0], destructive, readOnly };
  }
}

function configOfAncestor({ trusted, runPolicy, ...folders }: RuleLocation): Config {
  const locations = locationsIn(folders, { runPolicy: runPolicy && runPolicyNamed(runPolicy.file, runPolicy.digest) });
  const { own, above } = trustInPi(locations, trusted);
  return new Config(locations, own, above);
}

/** Pi's own folder, and the `node_modules` that it lies in. */
function installFolders(): string[] {
  const own = getPackageDir();
  return [own, ...(/^.*[/\\]node_modules(?=[/\\])/.exec(own) ?? [])];
}
