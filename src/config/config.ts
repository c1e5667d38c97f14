import fs from "node:fs";
import path from "node:path";
import { isSpecific, type Origin } from "../policy/rule.ts";
import type { RuleSet } from "../policy/rule-set.ts";
import { shellQuoted } from "../text/quoting.ts";
import { ConfigFile, type ParsedFile } from "./config-file.ts";
import { presetFile } from "./extends.ts";
import type { Locations } from "./locations.ts";
import { countRules } from "./rule-map.ts";
import { isTrustedUnchanged, ruleSetsOf } from "./rule-sets.ts";
import { mergeSettings, type Settings } from "./settings.ts";
import { type TierSnapshot, TierWatcher } from "./tier-watcher.ts";
import type { TrustedFiles } from "./trust.ts";

const MAX_RULES = 20_000;

/** These let calls through that no rule allows, so a broken file, and one that can only tighten, switch them off. */
const UNASKING_MODES = ["yoloMode", "sandbox"] as const;

/** The rules and settings in force for one agent. It is the same object for as long as the files are the same. */
export interface EffectiveConfig {
  readonly ruleSets: readonly RuleSet[];
  readonly settings: Settings;
  readonly warnings: readonly string[];
  /** The files that the rules come from, or would. */
  readonly files: readonly string[];
  /** There is no config, so the standard preset applies. */
  readonly unconfigured: boolean;
  /** Some file cannot be read as it is. */
  readonly broken: boolean;
  /** The warnings that say why. */
  readonly failures: readonly string[];
  /** What each of those files says. */
  readonly readings: ReadonlyMap<string, ParsedFile>;
  /** Some file holds a mistake, such as a misspelt action. */
  readonly flawed: boolean;
  /** The project's files are trusted, and are as they were then. */
  readonly trustedUnchanged: boolean;
  /** The limit that the rules are past. */
  readonly overLimit?: string;
}

interface Combined {
  readonly layers: readonly TierWatcher[];
  readonly views: readonly TierSnapshot[];
  readonly inForce: EffectiveConfig;
}

/** Keeps the config files and agent files of one session in view. */
export class Config {
  readonly #locations: Locations;
  readonly #trusted: TrustedFiles | undefined;
  readonly #shared: readonly TierWatcher[];
  readonly #old: { readonly settings: Settings[]; readonly warnings: string[] };
  readonly #byAgent = new Map<string | undefined, Combined>();

  /** Without `trusted`, the project can only tighten. */
  constructor(locations: Locations, trusted: TrustedFiles | undefined) {
    this.#locations = locations;
    this.#trusted = trusted;
    this.#shared = [this.#layer(locations.globalConfig, "global"), this.#layer(locations.projectConfig, "project")];
    this.#old = this.#readOldLocations();
  }

  inForce(agent: string | undefined): EffectiveConfig {
    const last = this.#byAgent.get(agent);
    const layers = last?.layers ?? [...this.#shared, ...this.#layersOf(agent)];
    const views = layers.map((layer) => layer.view());
    if (last && views.every((view, index) => view === last.views[index])) return last.inForce;
    const inForce = this.#combine(views);
    this.#byAgent.set(agent, { layers, views, inForce });
    return inForce;
  }

  #layersOf(agent: string | undefined): TierWatcher[] {
    if (!agent || /\.\.|\0/.test(agent)) return [];
    const { agents, projectAgents } = this.#locations;
    return [
      this.#layer(path.join(agents, `${agent}.md`), "agent"),
      this.#layer(path.join(projectAgents, `${agent}.md`), "project-agent"),
    ];
  }

  #layer(file: string, origin: Origin): TierWatcher {
    const snapshot = origin.startsWith("project") ? (this.#trusted ?? new Map()) : undefined;
    return new TierWatcher(file, origin, this.#locations, snapshot);
  }

  #combine(views: readonly TierSnapshot[]): EffectiveConfig {
    const unconfigured = views
      .slice(0, 2)
      .every(({ trusted, path: file }) => trusted.readings.get(file)?.content === undefined);
    const unvetted = views.filter((view) => !isTrustedUnchanged(view));
    const ruleSets = ruleSetsOf(unconfigured ? views.with(0, this.#standard()) : views);
    const settings = mergeSettings([...this.#old.settings, ...views.map(({ trusted }) => trusted.settings)]);
    for (const mode of UNASKING_MODES) {
      if (views.some(({ now }) => now.broken) || unvetted.some(({ now }) => now.settings[mode] === false))
        settings[mode] = false;
    }
    const warnings = [
      ...this.#old.warnings,
      ...views.flatMap(({ now }) => now.warnings),
      ...unvetted.filter(({ now }) => !now.broken).map((view) => this.#unvettedWarning(view)),
      ...(ruleSets.every(allowsEveryCommand) ? [EVERY_COMMAND] : []),
    ];
    const readings = new Map(views.flatMap(({ now }) => [...now.readings]));
    const failures = views.flatMap(({ now }) => now.failures);
    const count = views.reduce((sum, { now }) => sum + countRules(now.ruleMap), 0);
    return {
      ruleSets,
      settings,
      warnings,
      files: [...readings.keys()],
      readings,
      unconfigured,
      broken: views.some(({ now }) => now.broken) || [...readings.values()].some(({ stale }) => stale),
      failures,
      flawed: views.some(({ now }) => now.warnings.length > 0),
      trustedUnchanged: this.#trusted !== undefined && !unvetted.length,
      overLimit: count > MAX_RULES ? `${MAX_RULES} rules` : undefined,
    };
  }

  #standard(): TierSnapshot {
    const file = presetFile("standard");
    const reading = new ConfigFile(file, "builtin", this.#locations.home, { preset: "standard" }).read();
    const now = { ...reading, own: reading.ruleMap, recovered: [], failures: [], readings: new Map() };
    return { path: file, now, trusted: now };
  }

  #unvettedWarning({ path: file, now }: TierSnapshot): string {
    const changed = [...now.readings].find(([one, { content }]) => this.#trusted?.get(one) !== content)?.[0];
    return this.#trusted
      ? `${changed ?? file} has changed during this session, so the change can only tighten the rules until /reload.`
      : `This project is not trusted, so ${file} can only tighten the rules.`;
  }

  #readOldLocations(): { settings: Settings[]; warnings: string[] } {
    const { oldGlobal, oldProject, oldInPackage, globalConfig, projectConfig } = this.#locations;
    const found = [oldGlobal, oldInPackage, oldProject].filter(
      (file) => fs.existsSync(file) && file !== globalConfig && file !== projectConfig,
    );
    const settingsOf = (file: string): Settings => {
      const policyFile = new ConfigFile(file, "global", this.#locations.home);
      return (file === oldProject ? policyFile.interpret(this.#trusted?.get(file)) : policyFile.read()).settings;
    };
    const warning = (file: string): string =>
      `The rules in ${file} are not enforced there. Move it: mv ${shellQuoted(file)} ${shellQuoted(file === oldProject ? projectConfig : globalConfig)}`;
    return { settings: found.map(settingsOf), warnings: found.map(warning) };
  }
}

export const EVERY_COMMAND = `The top-level "*": "allow" lets every bash command run that no rule restricts. Give "bash" a "*" rule of its own to choose that, or to ask instead.`;

export const allowsEveryCommand = (ruleSet: RuleSet): boolean =>
  ruleSet.fallback.action === "allow" && ruleSet.on("bash").every(isSpecific);
