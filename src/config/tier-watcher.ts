import fs from "node:fs";
import type { Content } from "../util/watched-file.ts";
import { ConfigFile } from "./config-file.ts";
import { PRESETS, presetFile, type ReadFile, type ResolvedConfig, resolveExtends } from "./extends.ts";
import { RUN_TIER, type Tier } from "./tiers.ts";
import type { ProjectFolder } from "./trust.ts";
import type { UnreviewedFiles } from "./unreviewed-files.ts";

/** What one tier says at one moment. */
export interface TierSnapshot {
  readonly tier: Tier;
  readonly file: string;
  readonly folder: ProjectFolder;
  readonly current: ResolvedConfig;
  /** What may loosen the rules. It is `current`, unless the project is not trusted or has changed since. */
  readonly trusted: ResolvedConfig;
}

export const isTrusted = ({ current, trusted }: TierSnapshot): boolean => current === trusted;

/** Watches one tier's file, and the files that it extends. */
export class TierWatcher {
  readonly #tier: Tier;
  readonly #file: string;
  readonly #folder: ProjectFolder;
  readonly #unreviewed: UnreviewedFiles;
  readonly #configFiles = new Map<string, ConfigFile>();
  #last: TierSnapshot | undefined;
  #whenTrusted: ResolvedConfig | undefined;

  constructor(tier: Tier, file: string, folder: ProjectFolder, unreviewed: UnreviewedFiles) {
    this.#unreviewed = unreviewed;
    this.#tier = tier;
    this.#file = file;
    this.#folder = folder;
  }

  /** It returns the same object for as long as the files stay the same. */
  snapshot(): TierSnapshot {
    if (this.#last && this.#isUpToDate(this.#last.current)) return this.#last;
    const current = this.#resolve((file, preset) => this.#configFile(file, preset).read());
    const trusted = !this.#tier.needsTrust || this.#isAsTrusted(current) ? current : this.#asItWasTrusted();
    this.#last = { tier: this.#tier, file: this.#file, folder: this.#folder, current, trusted };
    return this.#last;
  }

  #isUpToDate({ files }: ResolvedConfig): boolean {
    for (const [file, parsed] of files) if (this.#configFile(file).read() !== parsed) return false;
    return true;
  }

  #isAsTrusted({ broken, files }: ResolvedConfig): boolean {
    return !broken && [...files].every(([file, { content }]) => this.#trustedContent(file) === content);
  }

  /** If the trusted version was broken, the tier counts as empty. */
  #asItWasTrusted(): ResolvedConfig {
    this.#whenTrusted ??= this.#resolve((file, preset) => this.#open(file, preset).parse(this.#trustedContent(file)));
    return this.#whenTrusted.broken ? this.#resolve((file) => this.#open(file).parse(undefined)) : this.#whenTrusted;
  }

  #trustedContent(file: string): Content {
    return this.#unreviewed.loadable(file, this.#folder.trusted?.get(file));
  }

  #resolve(read: ReadFile): ResolvedConfig {
    return resolveExtends(this.#file, read, this.#folder.locations.configHome, this.#tier.isAdmins);
  }

  #configFile(file: string, preset?: string): ConfigFile {
    const configFile = this.#configFiles.get(file) ?? this.#open(file, preset);
    this.#configFiles.set(file, configFile);
    return configFile;
  }

  #open(file: string, named?: string): ConfigFile {
    const { origin, parse, needsTrust = false, isAdmins } = this.#tier;
    const { cwd, home } = this.#folder.locations;
    // Deleting a config takes its rules back. Losing a file that it extends, or its whole project, does not.
    const keepsRulesIfMissing = (): boolean => file !== this.#file || (needsTrust && !fs.existsSync(cwd));
    const filter = (content: Content): Content => (isAdmins ? content : this.#unreviewed.loadable(file, content));
    const preset = this.#tier === RUN_TIER ? PRESETS.find((name) => presetFile(name) === file) : named;
    const { above: folder } = this.#folder;
    return new ConfigFile(file, { origin, parse, home, folder, preset, isAdmins, keepsRulesIfMissing, filter });
  }
}
