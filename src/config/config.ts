import { isSpecific } from "../policy/rule.ts";
import type { RuleSet } from "../policy/rule-set.ts";
import { sameList } from "../util/lists.ts";
import { memoise } from "../util/memoise.ts";
import { ConfigFile, type ParsedFile } from "./config-file.ts";
import { presetFile } from "./extends.ts";
import { type LegacyConfig, readLegacyConfig } from "./legacy.ts";
import { type Locations, locationsAbove } from "./locations.ts";
import { type EffectiveSettings, effectiveSettings } from "./locks/effective-settings.ts";
import { declaresTheSame, type Lock } from "./locks/lock.ts";
import { countRules } from "./rule-map.ts";
import { ruleSetsOfRun, ruleSetsOver } from "./rule-sets.ts";
import { isTrusted, type TierSnapshot, TierWatcher } from "./tier-watcher.ts";
import { RUN_TIER, TIERS, type Tier } from "./tiers.ts";
import type { ProjectFolder, Trust, TrustedFiles } from "./trust.ts";
import { UnreviewedFiles } from "./unreviewed-files.ts";

const MAX_RULES = 20_000;

/** The rules and settings that apply to one agent. It stays the same object for as long as the files stay the same. */
export interface EffectiveConfig extends EffectiveSettings {
  /** A call must pass all of them. The first holds the merged rules of every tier. */
  readonly ruleSets: readonly RuleSet[];
  /** Their rules are among `ruleSets`, or among those of an ancestor. */
  readonly locks: readonly Lock[];
  /** The locks that understand some calls otherwise, because another file declares programs, tools or folders. */
  readonly locksToJudgeApart: readonly Lock[];
  /** The file that `--permit` names. */
  readonly runPolicy?: string;
  readonly warnings: readonly string[];
  /** Every file that the rules come from, or would if it existed. */
  readonly files: ReadonlyMap<string, ParsedFile>;
  /** There is no config, so the standard preset applies. */
  readonly unconfigured: boolean;
  /** Some file cannot be read as it is now. */
  readonly broken: boolean;
  /** The warnings that say why it is broken. */
  readonly failures: readonly string[];
  /** Some file holds a mistake, such as a misspelt action. */
  readonly hasMistakes: boolean;
  /** The working folder is trusted, and no file of a trusted folder has changed since. */
  readonly trustedUnchanged: boolean;
  /** The folders above the working folder that have rules and are not trusted. */
  readonly untrustedAbove: readonly string[];
  /** Set if there are too many rules: the limit, in words. */
  readonly overLimit?: string;
}

/** The config files and agent files of one session. It looks at them for every call, so an edit applies at once. */
export class Config {
  readonly #own: ProjectFolder;
  /** From the repository's root down to the working folder. */
  readonly #folders: readonly ProjectFolder[];
  readonly #legacy: LegacyConfig;
  readonly #unreviewed: UnreviewedFiles;
  readonly #run: TierWatcher | undefined;
  readonly #lastByAgent = new Map<string | undefined, { sources: readonly unknown[]; config: EffectiveConfig }>();

  /** Without `trusted`, the working folder can only tighten the rules. The same goes for each folder above it. */
  constructor(locations: Locations, trusted: TrustedFiles | undefined, trustedAbove?: Trust["above"]) {
    const above = locationsAbove(locations).map((one) => ({
      locations: one,
      trusted: trustedAbove?.get(one.cwd),
      above: one.cwd,
    }));
    this.#own = { locations, trusted };
    this.#folders = [...above, this.#own];
    this.#unreviewed = new UnreviewedFiles(locations.sandbox);
    this.#unreviewed.read();
    this.#legacy = readLegacyConfig(locations, this.#folders, this.#unreviewed);
    const { runPolicy } = locations;
    this.#run =
      runPolicy &&
      new TierWatcher(RUN_TIER, runPolicy.file, { locations, trusted: runPolicy.trusted }, this.#unreviewed);
  }

  /** `inherited` are the locks of the sessions that this one is a subagent of. */
  forAgent(agent: string | undefined, inherited: readonly Lock[] = []): EffectiveConfig {
    this.#unreviewed.read();
    const snapshots = this.#watchersFor(agent).map((watcher) => watcher.snapshot());
    const run = this.#run?.snapshot();
    const sources = [...snapshots, run, ...inherited];
    const last = this.#lastByAgent.get(agent);
    if (last && sameList(sources, last.sources)) return last.config;
    const config = this.#combine(snapshots, run, inherited);
    this.#lastByAgent.set(agent, { sources, config });
    return config;
  }

  /** Agents that share a file share its watcher, which remembers the file's last good rules. */
  readonly #watcherOf = memoise((tier: Tier) =>
    memoise((folder: ProjectFolder) =>
      memoise((file: string) => new TierWatcher(tier, file, folder, this.#unreviewed)),
    ),
  );

  readonly #watchersFor = memoise((agent: string | undefined) =>
    TIERS.flatMap((tier) =>
      (tier.needsTrust ? this.#folders : [this.#own]).flatMap((folder) => {
        const file = tier.file(folder.locations, agent);
        return file === undefined ? [] : [this.#watcherOf(tier)(folder)(file)];
      }),
    ),
  );

  #combine(tiers: readonly TierSnapshot[], run: TierSnapshot | undefined, inherited: readonly Lock[]): EffectiveConfig {
    const snapshots = [...tiers, ...(run ? [run] : [])];
    const current = snapshots.map((snapshot) => snapshot.current);
    const untrusted = snapshots.filter((snapshot) => !isTrusted(snapshot));
    const anyBroken = current.some(({ broken }) => broken);
    const locks = locksIn(snapshots, inherited);
    const ruleSets = [
      ...this.#ruleSetsOf(tiers, run).map((one, index) => (anyBroken && !index ? one.withoutAllows() : one)),
      ...locks.flatMap((lock) => (inherited.includes(lock) ? [] : lock.ruleSets)),
    ];
    const effective = effectiveSettings(snapshots, this.#legacy.settings, locks);
    const files = new Map(current.flatMap((one) => [...one.files]));
    const ruleCount = current.reduce((sum, { ruleMap }) => sum + countRules(ruleMap), 0);
    return {
      ruleSets,
      ...effective,
      locks,
      locksToJudgeApart: locks.filter((lock) => !declaresTheSame(lock.settings, effective.settings)),
      runPolicy: run?.file,
      warnings: [
        ...this.#legacy.warnings,
        ...current.flatMap(({ warnings }) => warnings),
        ...untrusted.filter((one) => !one.current.broken).map(untrustedWarning),
        ...(ruleSets.every(allowsEveryCommand) ? [EVERY_COMMAND_WARNING] : []),
      ],
      files,
      unconfigured: !tiers.some(isUsersConfig),
      broken: anyBroken || [...files.values()].some(({ stale }) => stale),
      failures: current.flatMap(({ failures }) => failures),
      hasMistakes: current.some(({ warnings }) => warnings.length > 0),
      trustedUnchanged: this.#own.trusted !== undefined && !untrusted.some((one) => one !== run && one.folder.trusted),
      untrustedAbove: [...new Set(untrusted.flatMap(({ folder }) => (folder.trusted ? [] : (folder.above ?? []))))],
      overLimit: ruleCount > MAX_RULES ? `${MAX_RULES} rules` : undefined,
    };
  }

  #ruleSetsOf(tiers: readonly TierSnapshot[], run: TierSnapshot | undefined): RuleSet[] {
    const [admin, base] = tiers as [TierSnapshot, TierSnapshot];
    const own = tiers.slice(1);
    if (run) return ruleSetsOfRun(run, own);
    const config = own.find(isUsersConfig);
    if (config) return ruleSetsOver(admin.current, own, config);
    const standard = this.#defaultFor(base);
    return ruleSetsOver(admin.current, own.with(0, standard), standard);
  }

  /** The standard preset, in place of a config that does not exist. */
  #defaultFor({ tier, folder }: TierSnapshot): TierSnapshot {
    const file = presetFile("standard");
    const parsed = new ConfigFile(file, { origin: "builtin", home: folder.locations.home, preset: "standard" }).read();
    const current = { ...parsed, ownRules: parsed.ruleMap, recovered: [], failures: [], files: new Map(), locks: [] };
    return { tier, file, folder, current, trusted: current };
  }
}

/** The locks of some tiers and of a session's ancestors. The untrusted ones come last. */
function locksIn(snapshots: readonly TierSnapshot[], inherited: readonly Lock[]): Lock[] {
  const untrusted = snapshots.flatMap((one) => (isTrusted(one) ? [] : one.current.locks));
  return [
    ...inherited.filter((lock) => !lock.untrusted),
    ...snapshots.flatMap(({ trusted }) => trusted.locks),
    ...inherited.filter((lock) => lock.untrusted),
    ...untrusted.map((lock) => ({ ...lock, untrusted: true })),
  ];
}

const isUsersConfig = ({ tier, file, trusted }: TierSnapshot): boolean =>
  Boolean(tier.replacesDefault) && trusted.files.get(file)?.content !== undefined;

function untrustedWarning({ file, current, folder: { trusted, above } }: TierSnapshot): string {
  if (!trusted)
    return `${above ? `The folder ${above}` : "This project"} is not trusted, so ${file} can only tighten the rules.`;
  const changed = [...current.files].find(([path, { content }]) => trusted.get(path) !== content)?.[0];
  return `${changed ?? file} has changed during this session, so the change can only tighten the rules until /reload.`;
}

export const EVERY_COMMAND_WARNING = `The top-level "*": "allow" lets every bash command run that no rule restricts. Give "bash" a "*" rule of its own to choose that, or to ask instead.`;

export const allowsEveryCommand = (ruleSet: RuleSet): boolean =>
  ruleSet.fallback.action === "allow" && ruleSet.on("bash").every(isSpecific);
