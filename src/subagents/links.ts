import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { PermissionsService } from "../api.ts";
import type { Locations } from "../config/locations.ts";
import { messageOf } from "../text/display.ts";
import type { JsonObject } from "../util/json.ts";
import { once } from "../util/memoise.ts";
import { Delegations, launchedAgent } from "./delegations.ts";
import {
  PARENT_VARIABLE,
  type ParentInfo,
  ParentStore,
  parseParentInfo,
  type QueueAddress,
  type RuleLocation,
} from "./parent-info.ts";
import { namedParent, parentInProcess, processRegistry, type RegisteredSession } from "./process-registry.ts";
import { PromptServer, type Route } from "./prompt-server.ts";
import { RefusalFile } from "./refusal-file.ts";

interface Dependencies {
  readonly locations: Pick<Locations, "agentDir" | "parents">;
  ruleLocation(): RuleLocation;
  service(): PermissionsService;
  warn(message: string): void;
}

/** One session's links to its parent and to its subagents. */
export class SubagentLinks {
  readonly #id: string;
  readonly #namedParent: string | undefined;
  readonly #deps: Dependencies;
  readonly #store: ParentStore;
  readonly #registered: RegisteredSession;
  readonly #delegations = new Delegations();
  readonly #ownRefusalFile = once(() => RefusalFile.createIn(this.#deps.locations.parents));
  #launched: { readonly agent: string | undefined } | undefined;
  #parentInOtherProcess: ParentInfo | undefined;
  #queueAddress: QueueAddress | undefined;
  #disconnect: (() => void) | undefined;
  #published: string | undefined;

  constructor(ctx: ExtensionContext, deps: Dependencies) {
    this.#id = ctx.sessionManager.getSessionId();
    this.#namedParent = namedParent(ctx, deps.locations.agentDir);
    this.#deps = deps;
    this.#store = new ParentStore(deps.locations.parents);
    this.#registered = { hasUI: ctx.hasUI, card: () => this.#ownInfo(), service: deps.service };
  }

  /** Throws if the parent's info cannot be read. */
  get parent(): ParentInfo | undefined {
    const local = parentInProcess(this.#id, this.#registered.hasUI);
    if (local) return local.card();
    const { inherited } = processRegistry();
    this.#parentInOtherProcess ??=
      (this.#namedParent && this.#store.find(this.#namedParent)) ||
      (inherited ? parseParentInfo(inherited, `$${PARENT_VARIABLE}`) : undefined);
    return this.#parentInOtherProcess;
  }

  /** There is none if the parent is in another process. */
  get parentService(): PermissionsService | undefined {
    return parentInProcess(this.#id, this.#registered.hasUI)?.service?.();
  }

  /** Where the refusals of a run are gathered. There is none if a person can be asked. */
  get refusalFile(): RefusalFile | undefined {
    const { parent } = this;
    if (this.#registered.hasUI || parent?.desk) return undefined;
    // An extension need not announce a child that it starts in this process.
    const [first] = processRegistry().sessions.values();
    const shared = parent?.refusals ?? (first === this.#registered ? undefined : first?.card().refusals);
    return shared ? new RefusalFile(shared) : this.#ownRefusalFile();
  }

  /** The agent that a child process was started as. */
  get launchedAs(): string | undefined {
    this.#launched ??= {
      agent: parentInProcess(this.#id, this.#registered.hasUI) ? undefined : launchedAgent(this.parent),
    };
    return this.#launched.agent;
  }

  /** Lets subagents find this session, and its prompt queue if it has a UI. */
  join(route: Route, replacesOthers: boolean): void {
    const registry = processRegistry();
    registry.sessions.set(this.#id, this.#registered);
    if (!this.#registered.hasUI) return;
    this.#attempt(() => {
      registry.switchboard ??= new PromptServer((error) => this.#fail(error));
      this.#disconnect = registry.switchboard.connect(this.#id, route, replacesOthers);
      const { address: socket, consults } = registry.switchboard;
      this.#queueAddress = { socket, sessionId: this.#id, consults };
      this.#store.removeStale();
    });
  }

  /** Must come before any call that may start a subagent, because the active agent may have changed. */
  publish(input: JsonObject = {}): void {
    this.#delegations.note(input);
    const info = this.#ownInfo();
    const text = JSON.stringify(info);
    if (!parentInProcess(this.#id, this.#registered.hasUI)) process.env[PARENT_VARIABLE] = text;
    if (text !== this.#published && this.#queueAddress) this.#attempt(() => this.#store.put(this.#id, info));
    this.#published = text;
  }

  leave(): void {
    const { sessions, inherited } = processRegistry();
    if (sessions.get(this.#id) === this.#registered) sessions.delete(this.#id);
    this.#disconnect?.();
    if (this.#queueAddress) this.#attempt(() => this.#store.remove(this.#id));
    if (process.env[PARENT_VARIABLE] !== this.#published) return;
    if (inherited) process.env[PARENT_VARIABLE] = inherited;
    else delete process.env[PARENT_VARIABLE];
  }

  #ownInfo(): ParentInfo {
    const { parent } = this;
    const lineage = [...(parent?.lineage ?? []), this.#deps.ruleLocation()];
    return {
      version: 1,
      pid: process.pid,
      desk: this.#queueAddress ?? parent?.desk,
      refusals: this.refusalFile?.path,
      delegations: this.#delegations.byDigest,
      lineage,
    };
  }

  #attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#deps.warn(`Subagents may not be able to ask: ${messageOf(error)}`);
  }
}
