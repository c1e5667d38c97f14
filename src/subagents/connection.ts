import type { Socket } from "node:net";
import * as v from "valibot";
import { RULE_GRANT } from "../approvals/grant.ts";
import { AUTHORIZATION } from "../gate/authorizers.ts";
import { CONSULTATION } from "../gate/consultation.ts";
import { QUESTION, REPLY } from "../messages/question.ts";

/**
 * One connection carries one ask, as lines of JSON: the child waits, is given its turn, asks unless an approval now
 * covers the call, and gets the reply. A child can never send an answer. Either side cancels by closing the connection.
 *
 * If the child `consults` and the parent has authorizers, a turn for those comes first, without a wait. The child sends
 * a consultation, and then gets either its real turn or one that has an authorization.
 */
const WAIT = v.object({
  version: v.literal(1),
  /** The id of the session whose prompt queue is meant. */
  desk: v.string(),
  session: v.string(),
  consults: v.optional(v.boolean()),
});
const TURN = v.object({
  approvals: v.array(RULE_GRANT),
  yolo: v.boolean(),
  forAuthorizers: v.optional(v.boolean()),
  authorization: v.optional(AUTHORIZATION),
});
const MESSAGES = {
  wait: WAIT,
  turn: TURN,
  consultation: v.object({ asked: v.optional(CONSULTATION) }),
  question: QUESTION,
  reply: REPLY,
};

type Kind = keyof typeof MESSAGES;
type Message<K extends Kind> = v.InferOutput<(typeof MESSAGES)[K]>;

const MAX_UNREAD = 64 * 1024 * 1024;

export class Connection {
  readonly #socket: Socket;
  readonly #closing = new AbortController();
  #unread = "";
  #hasWholeLine = false;
  #wake = (): void => {};

  constructor(socket: Socket) {
    this.#socket = socket.setEncoding("utf8");
    socket.on("data", (chunk: string) => {
      this.#unread += chunk;
      this.#hasWholeLine ||= chunk.includes("\n");
      if (this.#unread.length > MAX_UNREAD) socket.destroy();
      this.#wake();
    });
    // A close follows every error, and is all that matters.
    socket.on("error", () => {});
    socket.on("close", () => {
      this.#closing.abort();
      this.#wake();
    });
  }

  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  send<K extends Kind>(kind: K, message: Readonly<Message<K>>): void {
    this.#socket.write(`${JSON.stringify({ [kind]: message })}\n`);
  }

  /** Returns nothing if the other side closes the connection, or sends any other message. */
  async receive<K extends Kind>(kind: K): Promise<Message<K> | undefined> {
    while (!this.#hasWholeLine && !this.closed.aborted) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    const line = this.#unread.slice(0, this.#unread.indexOf("\n") + 1);
    this.#unread = this.#unread.slice(line.length);
    this.#hasWholeLine = this.#unread.includes("\n");
    try {
      return v.parse(MESSAGES[kind], JSON.parse(line)[kind]);
    } catch {
      return undefined;
    }
  }

  /** What was sent still arrives. */
  end(): void {
    this.#socket.destroySoon();
  }

  destroy(): void {
    this.#socket.destroy();
  }
}
