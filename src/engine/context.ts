import { Grants } from "../approvals/grant-builder.ts";
import { Ledger } from "../approvals/grant-set.ts";
import type { Memory } from "../approvals/store.ts";
import { Reach } from "../calls/folder-expander.ts";
import { type HostFiles, SpecialFiles } from "../calls/special-files.ts";
import {
  asksUnconfined,
  commandOf,
  FILE_TOOLS,
  type Toolbox,
  type ToolCall,
  toolCallEffects,
} from "../calls/tool-call.ts";
import type { InForce } from "../config/config.ts";
import type { Settings } from "../config/settings.ts";
import type { Effect, FileAccess } from "../effects/effect.ts";
import { Place, type Surroundings } from "../paths/path-context.ts";
import { type Approvals, type Decision, decide } from "./decide.ts";
import { type Ancestor, Policy } from "../policy/policy.ts";

import type { Inheritance } from "../gate/prompt-queue.ts";

/** What a front end tells the gate about its host. */
export interface Host {
  readonly surroundings: Surroundings;
  inForce(agent: string | undefined): InForce;
  /** The sessions that this one is a subagent of. */
  ancestors(): readonly { readonly surroundings: Surroundings; readonly inForce: InForce }[];
  toolbox(settings: Settings): Toolbox;
  files(settings: Settings): HostFiles;
}

export interface Caller {
  readonly agent: string | undefined;
  /** Only a caller that will confine a `bash` call when told to may give one. */
  readonly sandbox?: { isReady(judge: Judge): boolean };
}

export interface Judgement extends Decision {
  /** Those that no rule concerns have no reason. */
  readonly effects: readonly Effect[];
  readonly grants: Grants;
  readonly settings: Settings;
  readonly place: Place;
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
  readonly place: Place;
  readonly policy: Policy;
  readonly inForce: InForce;
  readonly #host: Host;
  readonly #memory: Memory;
  readonly #special: SpecialFiles;
  readonly #inherited: Ledger;
  readonly #sandbox: Caller["sandbox"];
  #ledgers: Ledger[] | undefined;
  #deniedSkills: string[] | undefined;

  constructor(host: Host, memory: Memory, { agent, sandbox }: Caller, inheritance?: Inheritance) {
    this.inForce = host.inForce(agent);
    this.place = new Place(host.surroundings);
    const { books, settings, files: configs } = this.inForce;
    const files = host.files(settings);
    const ancestors = host.ancestors();
    this.policy = new Policy(books, this.place, {
      yolo: Boolean(settings.yoloMode || inheritance?.yolo),
      ownFiles: [...files.own, ...configs, ...ancestors.flatMap(({ inForce }) => inForce.files)],
      ancestors: ancestors.map(
        ({ surroundings, inForce }): Ancestor => ({ books: inForce.books, place: new Place(surroundings) }),
      ),
    });
    this.#inherited = new Ledger(inheritance?.approvals);
    this.#sandbox = settings.sandbox ? sandbox : undefined;
    this.#host = host;
    this.#memory = memory;
    this.#special = new SpecialFiles(files, this.place);
  }

  get toolbox(): Toolbox {
    return this.#host.toolbox(this.inForce.settings);
  }

  get skillNames(): string[] {
    return this.#special.skillNames;
  }

  /** What the host keeps from the agent, and the files of denied skills. */
  get withheld(): string[] {
    return this.#special.withheld(this.#denied());
  }

  toolCall(call: ToolCall): Judgement {
    const { toolbox } = this;
    const shell = commandOf(call, toolbox);
    // An exact approval from Pi, which names no folder, holds in another host too.
    const folder = call.folder === this.place.cwd ? undefined : shell?.workdir;
    const text = shell ? `${folder ?? ""}\0${shell.command.trim()}` : textOf(call);
    const sandbox = call.name === "bash" && !asksUnconfined(call) ? this.#sandbox : undefined;
    const canConfine = sandbox && (() => sandbox.isReady(this));
    const effects = toolCallEffects(call, toolbox, this.place);
    const unruled = call.alien && !this.policy.names(call.name);
    return this.effects(
      unruled ? effects.filter(({ kind }) => kind !== "tool") : effects,
      text,
      shell?.command,
      canConfine,
    );
  }

  skill(name: string): Judgement {
    return this.effects([{ kind: "skill", cause: { text: name }, name }], name);
  }

  /** `text` is the call's whole text, for approvals of exactly that. */
  effects(effects: readonly Effect[], text: string, command?: string, canConfine?: () => boolean): Judgement {
    const { settings, overLimit } = this.inForce;
    const grants = new Grants(text, this.place, this.policy.paths);
    const approvals: Approvals = { covers: (ruling) => grants.isCovered(ruling, this.#approved()) };
    const all: Effect[] = overLimit
      ? [{ kind: "over-limit", cause: { text }, limit: overLimit }]
      : this.#complete(effects, approvals);
    const { verdict, reasons, confined } = decide(this.policy, approvals, all, canConfine);
    return { verdict, reasons, confined, effects: all, grants, settings, place: this.place, command };
  }

  #approved(): Ledger[] {
    this.#ledgers ??= [...this.#memory.ledgers(), this.#inherited];
    return this.#ledgers;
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
    let reach: Reach | undefined;
    const all = affordable.flatMap((effect) => {
      const marked = this.#special.mark(effect);
      if (effect.kind !== "file" || effect.sweeps || !(effect.tree ?? effect.listing)) return marked;
      reach ??= new Reach(this.place, left / Math.max(1, this.policy.weightOf(effect)));
      return marked.concat(this.#restrictedBeneath(effect, reach, approvals));
    });
    const cause = effects[affordable.length]?.cause;
    const why = "the call has too many parts for so many rules";
    return cause ? [...all, { kind: "unknown", cause: { ...cause, hearsay: undefined }, why, unparsed: true }] : all;
  }

  /** Of the files that an access reaches, those that would be stopped. */
  #restrictedBeneath(access: FileAccess, reach: Reach, approvals: Approvals): Effect[] {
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
