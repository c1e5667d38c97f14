import type { Approval, Grant } from "../approvals/grant.ts";
import type { GrantBuilder } from "../approvals/grant-builder.ts";
import { GrantSet } from "../approvals/grant-set.ts";
import type { ApprovalStore, Lifetime } from "../approvals/store.ts";
import { type HostFiles, SpecialFiles } from "../calls/special-files.ts";
import type { ToolInfo } from "../calls/tool-call.ts";
import type { EffectiveConfig } from "../config/config.ts";
import type { Locations } from "../config/locations.ts";
import type { Settings } from "../config/settings.ts";
import { Registries } from "../network/registries.ts";
import { type MachineInfo, PathContext } from "../paths/path-context.ts";
import { Policy } from "../policy/policy.ts";
import { asksEachTime, type Direction, type RuleResult } from "../policy/rule.ts";
import { once } from "../util/memoise.ts";
import { skillUse } from "./analyse.ts";
import type { ConfinedLine, Obstacle } from "./confined-line.ts";

/** A session that this one is a subagent of. */
export interface AncestorSession {
  readonly machine: MachineInfo;
  readonly config: EffectiveConfig;
}

/** Where the engine gets the config and the facts about the machine. `workspace/` implements it. */
export interface PolicyProvider {
  readonly machine: MachineInfo;
  readonly locations: Pick<Locations, "defaultRegistries">;
  effectiveConfig(agent: string | undefined, ancestors: readonly AncestorSession[]): EffectiveConfig;
  ancestors(): readonly AncestorSession[];
  toolInfo(settings: Settings): ToolInfo;
  hostFiles(settings: Settings): HostFiles;
  /** The files of this project that a confined command may have made, and that a person has yet to review. */
  unreviewed(): readonly { readonly path: string }[];
}

/** Who makes a call, and what their front end can do. */
export interface Caller {
  /** The named agent whose own rules apply. */
  readonly agent: string | undefined;
  /** A front end that sets this must run every call that is evaluated as `confined` in the sandbox. */
  readonly sandbox?: {
    /** Whether this machine can confine commands. It may start a process. */
    isAvailable(context: EvaluationContext): boolean;
    /** Whether confined commands can have a network here. It may start a process. */
    hasNetwork(context: EvaluationContext): boolean;
    /** The ports of `localhost` that belong to services of the machine, and not to the sandbox. */
    machinesPorts(): number[];
    /** Whether a confined command has left processes running. Their ids mean nothing outside. */
    hasStartedJobs(): boolean;
    /** What on the disk keeps a line from working in the sandbox as it would outside. */
    obstacleTo(line: ConfinedLine, context: EvaluationContext): Obstacle | undefined;
  };
  /** What a person has approved for one running command. */
  readonly granted?: GrantSet;
  /** For a hook: the folders outside the project where the host keeps skills and plans. The host checks those. */
  readonly hostFolders?: Readonly<Record<Direction, readonly string[]>>;
  /** For a hook: the host decides about a call that only a catch-all or the fallback would ask about. */
  readonly defersToHost?: boolean;
}

/** What a subagent inherits from the session that answers its prompts. */
export interface Inheritance {
  readonly approvals: Approval;
  readonly yolo: boolean;
}

/** The approval that answers an ask. */
export interface UsedApproval {
  readonly grants: readonly Grant[];
  /** Only the log needs it, and finding it out takes a second lookup. */
  lifetime(): Lifetime;
}

/** The config, the approvals and the disk at one moment. It caches what it reads, so each call needs a new one. */
export class EvaluationContext {
  readonly config: EffectiveConfig;
  readonly paths: PathContext;
  readonly policy: Policy;
  readonly yolo: boolean;
  readonly specialFiles: SpecialFiles;
  readonly toolInfo: ToolInfo;
  readonly registries: Registries;
  /** Absent while the config has the sandbox off. */
  readonly sandbox: Caller["sandbox"];
  readonly hostFolders: Caller["hostFolders"];
  readonly defersToHost: Caller["defersToHost"];
  readonly unreviewedPaths: () => readonly string[];
  /** The same moment, with calls understood by other settings. */
  readonly withSettings: (settings: Settings) => EvaluationContext;
  readonly #approvals: ApprovalStore;
  readonly #inherited: Approval;
  readonly #savedGrantSets = once(() => this.#approvals.savedGrantSets());
  #grantSets: GrantSet[] | undefined;
  #deniedSkills: string[] | undefined;

  constructor(
    provider: PolicyProvider,
    approvals: ApprovalStore,
    caller: Caller,
    inheritance?: Inheritance,
    given?: EffectiveConfig,
  ) {
    const ancestors = provider.ancestors();
    const config = given ?? provider.effectiveConfig(caller.agent, ancestors);
    this.config = config;
    this.withSettings = (other) =>
      new EvaluationContext(provider, approvals, caller, inheritance, { ...config, settings: other });
    this.paths = new PathContext(provider.machine);
    const { ruleSets, settings } = this.config;
    const hostFiles = provider.hostFiles(settings);
    const configs = [this.config, ...ancestors.map((ancestor) => ancestor.config)];
    this.policy = new Policy(ruleSets, this.paths, {
      ownFiles: [...hostFiles.own, ...configs.flatMap(({ files }) => [...files.keys()])],
      ancestors: ancestors.map((ancestor) => ({
        ruleSets: ancestor.config.ruleSets,
        paths: new PathContext(ancestor.machine),
      })),
    });
    this.yolo = Boolean(
      settings.yoloMode || (inheritance?.yolo && !config.lockedSettings.has("yoloMode") && !config.broken),
    );
    this.specialFiles = new SpecialFiles(hostFiles, this.paths);
    this.toolInfo = provider.toolInfo(settings);
    this.registries = new Registries(this.paths, provider.locations.defaultRegistries);
    this.sandbox = settings.sandbox ? caller.sandbox : undefined;
    this.hostFolders = caller.hostFolders;
    this.defersToHost = caller.defersToHost;
    this.unreviewedPaths = once(() => provider.unreviewed().map(({ path }) => path));
    this.#approvals = approvals;
    this.#inherited = [...(inheritance?.approvals ?? []), ...(caller.granted?.all ?? [])];
  }

  /** Stage 4 of `evaluate`. The saved approvals are read only if there is an ask that an approval could answer. */
  findApproved(results: readonly RuleResult[], grants: GrantBuilder): Map<RuleResult, UsedApproval> {
    const approved = new Map<RuleResult, UsedApproval>();
    for (const result of results) {
      if (result.action !== "ask" || asksEachTime(result.rule)) continue;
      this.#grantSets ??= [...this.#approvals.grantSets(), new GrantSet(this.#inherited)];
      const covering = grants.findCovering(result, this.#grantSets);
      if (!covering) continue;
      const lifetime = (): Lifetime => (grants.findCovering(result, this.#savedGrantSets()) ? "always" : "session");
      approved.set(result, { grants: covering, lifetime });
    }
    return approved;
  }

  get deniedSkills(): string[] {
    this.#deniedSkills ??= this.specialFiles.skillNames.filter((name) =>
      this.policy.match(skillUse(name)).some(({ action }) => action === "deny"),
    );
    return this.#deniedSkills;
  }

  /** What the sandbox hides whatever the path rules say: the host's credentials, the logs and denied skills. */
  get hiddenPaths(): string[] {
    return this.specialFiles.hiddenPaths(this.deniedSkills);
  }
}
