import { GrantBuilder } from "../approvals/grant-builder.ts";
import { GrantSet } from "../approvals/grant-set.ts";
import type { ApprovalStore } from "../approvals/store.ts";
import { FolderExpander } from "../calls/folder-expander.ts";
import { type HostFiles, SpecialFiles } from "../calls/special-files.ts";
import {
  asksUnconfined,
  commandOf,
  FILE_TOOLS,
  type ToolCall,
  type ToolInfo,
  toolCallEffects,
} from "../calls/tool-call.ts";
import type { EffectiveConfig } from "../config/config.ts";
import type { Settings } from "../config/settings.ts";
import type { Effect, FileAccess } from "../effects/effect.ts";
import type { Inheritance } from "../gate/prompt-queue.ts";
import { type MachineInfo, PathContext } from "../paths/path-context.ts";
import { type Ancestor, Policy } from "../policy/policy.ts";
import { type Approvals, type Decision, decide } from "./decide.ts";

/** What a front end tells the gate about its host. */
export interface Host {
  readonly machine: MachineInfo;
  inForce(agent: string | undefined): EffectiveConfig;
  /** The sessions that this one is a subagent of. */
  ancestors(): readonly { readonly machine: MachineInfo; readonly inForce: EffectiveConfig }[];
  toolInfo(settings: Settings): ToolInfo;
  files(settings: Settings): HostFiles;
}

export interface Caller {
  readonly agent: string | undefined;
  /** Only a caller that will confine a `bash` call when told to may give one. */
  readonly sandbox?: { isReady(judge: Judge): boolean };
}

export interface Evaluation extends Decision {
  /** Those that no rule concerns have no reason. */
  readonly effects: readonly Effect[];
  readonly grants: GrantBuilder;
  readonly settings: Settings;
  readonly paths: PathContext;
  /** The whole command line, if the call is one. */
  readonly command?: string;
}

/** A file tool's path is the part that is approved, and its content may be large. */
const textOf = ({ name, input }: ToolCall): string =>
  FILE_TOOLS.has(name) ? name : `${name}\0${JSON.stringify(input)}`;

/** More open files than this beneath one folder would tell a person nothing new. As many again may need one. */
const MAX_OPEN_FILES = 20;

/** The parts of a call times the rules that each is compared with. Past it, the rest of the call is unknown. */
const MAX_COMPARISONS = 600_000;

/** The rules, the approvals and the disk as they stand at one moment. Every front end judges through this. */
export class Judge {
  readonly paths: PathContext;
  readonly policy: Policy;
  readonly inForce: EffectiveConfig;
  readonly #host: Host;
  readonly #approvals: ApprovalStore;
  readonly #special: SpecialFiles;
  readonly #inherited: GrantSet;
  readonly #sandbox: Caller["sandbox"];
  #grantSets: GrantSet[] | undefined;
  #deniedSkills: string[] | undefined;

  constructor(host: Host, approvals: ApprovalStore, { agent, sandbox }: Caller, inheritance?: Inheritance) {
    this.inForce = host.inForce(agent);
    this.paths = new PathContext(host.machine);
    const { ruleSets, settings, files: configs } = this.inForce;
    const files = host.files(settings);
    const ancestors = host.ancestors();
    this.policy = new Policy(ruleSets, this.paths, {
      yolo: Boolean(settings.yoloMode || inheritance?.yolo),
      ownFiles: [...files.own, ...configs, ...ancestors.flatMap(({ inForce }) => inForce.files)],
      ancestors: ancestors.map(
        ({ machine, inForce }): Ancestor => ({ ruleSets: inForce.ruleSets, paths: new PathContext(machine) }),
      ),
    });
    this.#inherited = new GrantSet(inheritance?.approvals);
    this.#sandbox = settings.sandbox ? sandbox : undefined;
    this.#host = host;
    this.#approvals = approvals;
    this.#special = new SpecialFiles(files, this.paths);
  }

  get toolInfo(): ToolInfo {
    return this.#host.toolInfo(this.inForce.settings);
  }

  get skillNames(): string[] {
    return this.#special.skillNames;
  }

  /** What the host keeps from the agent, and the files of denied skills. */
  get withheld(): string[] {
    return this.#special.withheld(this.#denied());
  }

  toolCall(call: ToolCall): Evaluation {
    const { toolInfo } = this;
    const shell = commandOf(call, toolInfo);
    // An exact approval from Pi, which names no folder, holds in another host too.
    const folder = call.folder === this.paths.cwd ? undefined : shell?.workdir;
    const text = shell ? `${folder ?? ""}\0${shell.command.trim()}` : textOf(call);
    const sandbox = call.name === "bash" && !asksUnconfined(call) ? this.#sandbox : undefined;
    const canConfine = sandbox && (() => sandbox.isReady(this));
    const effects = toolCallEffects(call, toolInfo, this.paths);
    const unruled = call.unknownTool && !this.policy.names(call.name);
    return this.effects(
      unruled ? effects.filter(({ kind }) => kind !== "tool") : effects,
      text,
      shell?.command,
      canConfine,
    );
  }

  skill(name: string): Evaluation {
    return this.effects([{ kind: "skill", cause: { text: name }, name }], name);
  }

  /** `text` is the call's whole text, for approvals of exactly that. */
  effects(effects: readonly Effect[], text: string, command?: string, canConfine?: () => boolean): Evaluation {
    const { settings, overLimit } = this.inForce;
    const grants = new GrantBuilder(text, this.paths, this.policy.pathMatcher);
    const approvals: Approvals = { covers: (result) => grants.isCovered(result, this.#approved()) };
    const all: Effect[] = overLimit
      ? [{ kind: "over-limit", cause: { text }, limit: overLimit }]
      : this.#complete(effects, approvals);
    const { verdict, reasons, confined } = decide(this.policy, approvals, all, canConfine);
    return { verdict, reasons, confined, effects: all, grants, settings, paths: this.paths, command };
  }

  #approved(): GrantSet[] {
    this.#grantSets ??= [...this.#approvals.grantSets(), this.#inherited];
    return this.#grantSets;
  }

  #denied(): string[] {
    this.#deniedSkills ??= this.skillNames.filter((name) => this.skill(name).verdict === "deny");
    return this.#deniedSkills;
  }

  #complete(effects: readonly Effect[], approvals: Approvals): Effect[] {
    let left = MAX_COMPARISONS;
    const affordable = effects.filter((effect) => {
      left -= this.policy.weightOf(effect);
      return left >= 0;
    });
    let reach: FolderExpander | undefined;
    const all = affordable.flatMap((effect) => {
      const marked = this.#special.mark(effect);
      if (effect.kind !== "file" || effect.floorOnly || !(effect.tree ?? effect.listing)) return marked;
      reach ??= new FolderExpander(this.paths, left / Math.max(1, this.policy.weightOf(effect)));
      return marked.concat(this.#restrictedBeneath(effect, reach, approvals));
    });
    const cause = effects[affordable.length]?.cause;
    const why = "the call has too many parts for so many rules";
    return cause ? [...all, { kind: "unknown", cause: { ...cause, indirect: undefined }, why, unparsed: true }] : all;
  }

  /** Of the files that an access reaches, those that would be stopped. */
  #restrictedBeneath(access: FileAccess, reach: FolderExpander, approvals: Approvals): Effect[] {
    const deniedSkills = this.#denied();
    const concern = deniedSkills.length ? "all" : this.policy.concern(access);
    if (!concern) return [];
    const open: Effect[] = [];
    for (const reached of reach.of(access, concern === "links")) {
      const effects = this.#special
        .mark(reached)
        .filter((effect) => effect.kind !== "skill" || deniedSkills.includes(effect.name));
      const { verdict, reasons } = decide(this.policy, approvals, effects);
      if (verdict === "deny") return effects;
      const personal = reasons.some(({ by }) => by === "person");
      if (verdict === "ask" && open.length < MAX_OPEN_FILES * (personal ? 2 : 1)) open.push(...effects);
    }
    return open;
  }
}
