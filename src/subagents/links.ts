import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Input } from "../util/json.ts";
import { CARD_VARIABLE, type Card, CardBox, type DeskAddress, parseCard, type Rules } from "./parent-info.ts";
import { type Line, Switchboard } from "./prompt-server.ts";
import { messageOf } from "../text/display.ts";
import { Delegations, launchedAgent } from "./delegations.ts";
import { household, type Member, namedParent, parentInProcess } from "./process-registry.ts";

interface Wiring {
  readonly agentDir: string;
  readonly cards: string;
  rules(): Rules;
  warn(message: string): void;
}

/** One session's ties to its parent and to its subagents. */
export class Family {
  readonly #id: string;
  readonly #namedParent: string | undefined;
  readonly #wiring: Wiring;
  readonly #box: CardBox;
  readonly #member: Member;
  readonly #delegations = new Delegations();
  #launched: { readonly agent: string | undefined } | undefined;
  #outsideParent: Card | undefined;
  #desk: DeskAddress | undefined;
  #disconnect: (() => void) | undefined;
  #published: string | undefined;

  constructor(ctx: ExtensionContext, wiring: Wiring) {
    this.#id = ctx.sessionManager.getSessionId();
    this.#namedParent = namedParent(ctx, wiring.agentDir);
    this.#wiring = wiring;
    this.#box = new CardBox(wiring.cards);
    this.#member = { hasUI: ctx.hasUI, card: () => this.#card() };
  }

  /** Throws if the parent's card cannot be read. */
  get parent(): Card | undefined {
    const near = parentInProcess(this.#id, this.#member.hasUI);
    if (near) return near.card();
    const { inherited } = household();
    this.#outsideParent ??=
      (this.#namedParent && this.#box.find(this.#namedParent)) ||
      (inherited ? parseCard(inherited, `$${CARD_VARIABLE}`) : undefined);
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
    const home = household();
    home.sessions.set(this.#id, this.#member);
    if (!this.#member.hasUI) return;
    this.#attempt(() => {
      home.switchboard ??= new Switchboard((error) => this.#fail(error));
      this.#disconnect = home.switchboard.connect(this.#id, line, succeeds);
      this.#desk = { socket: home.switchboard.address, sessionId: this.#id };
      this.#box.sweep();
    });
  }

  /** Must precede whatever may start a subagent, for the active agent may have changed. */
  publish(input: Input = {}): void {
    this.#delegations.note(input);
    const card = this.#card();
    const text = JSON.stringify(card);
    if (!parentInProcess(this.#id, this.#member.hasUI)) process.env[CARD_VARIABLE] = text;
    if (text !== this.#published && this.#desk) this.#attempt(() => this.#box.put(this.#id, card));
    this.#published = text;
  }

  leave(): void {
    const { sessions, inherited } = household();
    if (sessions.get(this.#id) === this.#member) sessions.delete(this.#id);
    this.#disconnect?.();
    if (this.#desk) this.#attempt(() => this.#box.remove(this.#id));
    if (process.env[CARD_VARIABLE] !== this.#published) return;
    if (inherited) process.env[CARD_VARIABLE] = inherited;
    else delete process.env[CARD_VARIABLE];
  }

  #card(): Card {
    const { parent } = this;
    const lineage = [...(parent?.lineage ?? []), this.#wiring.rules()];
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
    this.#wiring.warn(`Subagents may not be able to ask: ${messageOf(error)}`);
  }
}
