import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../text/display.ts";
import type { JsonObject } from "../util/json.ts";
import { Delegations, launchedAgent } from "./delegations.ts";
import {
  PARENT_VARIABLE,
  type ParentInfo,
  ParentStore,
  parseParentInfo,
  type QueueAddress,
  type Rules,
} from "./parent-info.ts";
import { type Member, namedParent, parentInProcess, processRegistry } from "./process-registry.ts";
import { type Line, PromptServer } from "./prompt-server.ts";

interface Dependencies {
  readonly agentDir: string;
  readonly cards: string;
  rules(): Rules;
  warn(message: string): void;
}

/** One session's ties to its parent and to its subagents. */
export class SubagentLinks {
  readonly #id: string;
  readonly #namedParent: string | undefined;
  readonly #deps: Dependencies;
  readonly #box: ParentStore;
  readonly #member: Member;
  readonly #delegations = new Delegations();
  #launched: { readonly agent: string | undefined } | undefined;
  #outsideParent: ParentInfo | undefined;
  #desk: QueueAddress | undefined;
  #disconnect: (() => void) | undefined;
  #published: string | undefined;

  constructor(ctx: ExtensionContext, deps: Dependencies) {
    this.#id = ctx.sessionManager.getSessionId();
    this.#namedParent = namedParent(ctx, deps.agentDir);
    this.#deps = deps;
    this.#box = new ParentStore(deps.cards);
    this.#member = { hasUI: ctx.hasUI, card: () => this.#card() };
  }

  /** Throws if the parent's card cannot be read. */
  get parent(): ParentInfo | undefined {
    const near = parentInProcess(this.#id, this.#member.hasUI);
    if (near) return near.card();
    const { inherited } = processRegistry();
    this.#outsideParent ??=
      (this.#namedParent && this.#box.find(this.#namedParent)) ||
      (inherited ? parseParentInfo(inherited, `$${PARENT_VARIABLE}`) : undefined);
    return this.#outsideParent;
  }

  /** The agent that a child process was started as. */
  get launchedAs(): string | undefined {
    this.#launched ??= {
      agent: parentInProcess(this.#id, this.#member.hasUI) ? undefined : launchedAgent(this.parent),
    };
    return this.#launched.agent;
  }

  /** Lets subagents find this session, and with a UI its desk. */
  join(line: Line, succeeds: boolean): void {
    const home = processRegistry();
    home.sessions.set(this.#id, this.#member);
    if (!this.#member.hasUI) return;
    this.#attempt(() => {
      home.switchboard ??= new PromptServer((error) => this.#fail(error));
      this.#disconnect = home.switchboard.connect(this.#id, line, succeeds);
      this.#desk = { socket: home.switchboard.address, sessionId: this.#id };
      this.#box.sweep();
    });
  }

  /** Must precede whatever may start a subagent, for the active agent may have changed. */
  publish(input: JsonObject = {}): void {
    this.#delegations.note(input);
    const card = this.#card();
    const text = JSON.stringify(card);
    if (!parentInProcess(this.#id, this.#member.hasUI)) process.env[PARENT_VARIABLE] = text;
    if (text !== this.#published && this.#desk) this.#attempt(() => this.#box.put(this.#id, card));
    this.#published = text;
  }

  leave(): void {
    const { sessions, inherited } = processRegistry();
    if (sessions.get(this.#id) === this.#member) sessions.delete(this.#id);
    this.#disconnect?.();
    if (this.#desk) this.#attempt(() => this.#box.remove(this.#id));
    if (process.env[PARENT_VARIABLE] !== this.#published) return;
    if (inherited) process.env[PARENT_VARIABLE] = inherited;
    else delete process.env[PARENT_VARIABLE];
  }

  #card(): ParentInfo {
    const { parent } = this;
    const lineage = [...(parent?.lineage ?? []), this.#deps.rules()];
    return {
      version: 1,
      pid: process.pid,
      desk: this.#desk ?? parent?.desk,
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
