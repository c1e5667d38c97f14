import { setMaxListeners } from "node:events";
import { PERMISSIONS_UI_PROMPT_CHANNEL, type PermissionUiPromptEvent } from "../api.ts";
import type { ApprovalStore } from "../approvals/store.ts";
import type { Emit } from "../audit/decisions.ts";
import type { Settings } from "../config/settings.ts";
import type { Inheritance } from "../engine/context.ts";
import { requesterOf } from "../messages/payload.ts";
import type { Answer, Question, Reply } from "../messages/question.ts";
import { displayable } from "../text/display.ts";
import type { Authorization } from "./authorizers.ts";
import { CANCELLED, deadline, follow, unlessAborted } from "./cancellation.ts";
import type { Consultation } from "./consultation.ts";

/** The time during which one ask is at the head of the queue. It must be ended. */
export interface QueueTurn {
  readonly inheritance?: Inheritance;
  /** The queue was empty, so nothing has been answered since the call was evaluated. */
  readonly atOnce?: boolean;
  /** An authorizer of the parent has answered, so nobody is to be asked. */
  readonly authorization?: Authorization;
  ask(question: Question): Promise<Reply>;
  end(): void;
}

/** Describes an ask for the authorizers of a parent. It returns nothing if what the call inherits settles it. */
export type DescribeAsk = (inheritance: Inheritance) => Consultation | undefined;

/** Where asks wait to be answered. */
export interface PromptQueue {
  /** Set if it is a parent's: the id of the session that asks. */
  readonly subagent?: string;
  /** The parent's authorizers see an ask before it waits. */
  readonly consults?: boolean;
  turn(signal: AbortSignal, describe: DescribeAsk): Promise<QueueTurn>;
}

export interface PromptOptions {
  /** Closes the dialog. */
  readonly signal: AbortSignal;
  readonly settings: Settings;
  /** How many more asks are in the queue. */
  waiting(): number;
  /** The person is there and is writing a reason, so the prompt does not time out. */
  stopClock(): void;
}

interface Dependencies {
  askUser(question: Question, options: PromptOptions): Promise<Answer>;
  readonly approvals: ApprovalStore;
  readonly emit: Emit;
  settings(): Settings;
  stopAgent(): void;
}

/** A turn that nobody will answer. */
export const unansweredTurn = (why: string): QueueTurn => ({ ask: async () => ({ kind: "none", why }), end: () => {} });

/** Shows the user one dialog at a time, oldest first, for a session and its subagents. */
export class UserPromptQueue implements PromptQueue {
  readonly #deps: Dependencies;
  readonly #closing = new AbortController();
  /** The function that starts each turn. The first turn is under way. */
  readonly #queue: (() => void)[] = [];
  /** How often the person has stopped the agent. That also refuses the asks that were waiting. */
  #stops = 0;

  constructor(deps: Dependencies) {
    this.#deps = deps;
    // Any number of asks may be waiting.
    setMaxListeners(0, this.#closing.signal);
  }

  get inheritance(): Inheritance {
    const { approvals, settings } = this.#deps;
    return { approvals: approvals.grantSets().flatMap(({ all }) => all), yolo: settings().yoloMode ?? false };
  }

  close(): void {
    this.#closing.abort();
  }

  async turn(caller: AbortSignal): Promise<QueueTurn> {
    const cancelling = new AbortController();
    const { signal } = cancelling;
    const stopFollowing = follow(cancelling, [caller, this.#closing.signal]);
    let start = (): void => {};
    const started = new Promise<true>((resolve) => {
      start = () => resolve(true);
    });
    const atOnce = this.#queue.push(start) === 1;
    const end = (): void => {
      stopFollowing();
      const index = this.#queue.indexOf(start);
      if (index >= 0) this.#queue.splice(index, 1);
      if (index === 0) this.#queue[0]?.();
    };
    const stops = this.#stops;
    const ask: QueueTurn["ask"] = async (question) =>
      stops === this.#stops ? this.#ask(question, signal) : { kind: "no", stop: true };
    if (atOnce || (await unlessAborted(signal, started))) return { ask, end, atOnce };
    end();
    return unansweredTurn(CANCELLED);
  }

  async #ask(question: Question, cancelling: AbortSignal): Promise<Reply> {
    if (cancelling.aborted) return { kind: "none", why: CANCELLED };
    const { askUser, approvals, emit, stopAgent } = this.#deps;
    const settings = this.#deps.settings();
    const { signal, stopClock } = deadline(cancelling, settings.promptTimeoutMs);
    emit(PERMISSIONS_UI_PROMPT_CHANNEL, promptEventFor(question));
    const answer = await unlessAborted(
      signal,
      askUser(question, { signal, settings, stopClock, waiting: () => this.#queue.length - 1 }),
    );
    stopClock();
    if (!answer && cancelling.aborted) return { kind: "none", why: CANCELLED };
    if (!answer) return { kind: "none", why: `timed out after ${settings.promptTimeoutMs} ms`, cause: "timedOut" };
    if (answer.kind === "remember") return { kind: await approvals.remember(answer.offer.approval, answer.offer.span) };
    if (answer.kind === "once") return { kind: "once" };
    if (answer.stop) {
      this.#stops++;
      stopAgent();
    }
    return answer;
  }
}

const NO_FACTS = {
  toolName: null,
  invokedToolName: null,
  matchedPattern: null,
  matchedSpelling: null,
  commandContext: null,
  executedUnit: null,
  decidingPath: null,
};

function promptEventFor(question: Question): PermissionUiPromptEvent {
  const { requestId, source, surface, value, agent: agentName = null, message, subagent } = question;
  const { requester, forwarding } = requesterOf(agentName, subagent);
  const request = { requester, ...(question.request ?? { surface, value, ...NO_FACTS }) };
  return { requestId, source, surface, value, agentName, message: displayable(message), request, forwarding };
}
