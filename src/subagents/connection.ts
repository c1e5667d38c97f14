import type { Socket } from "node:net";
import * as v from "valibot";
import { RULE_GRANT } from "../approvals/grant.ts";
import { QUESTION, REPLY } from "../messages/question.ts";

/**
 * One connection carries one ask, as lines of JSON: the child waits, is given its turn, asks unless that settled it, and
 * gets the reply. No message from a child holds an answer. Either side cancels by hanging up.
 */
const WAIT = v.object({ version: v.literal(1), desk: v.string(), session: v.string() });
const TURN = v.object({ approvals: v.array(RULE_GRANT), yolo: v.boolean() });
const MESSAGES = { wait: WAIT, turn: TURN, question: QUESTION, reply: REPLY };

type Kind = keyof typeof MESSAGES;
type Message<K extends Kind> = v.InferOutput<(typeof MESSAGES)[K]>;

const MAX_UNREAD = 64 * 1024 * 1024;

export class Connection {
  readonly #socket: Socket;
  readonly #hangingUp = new AbortController();
  #unread = "";
  #whole = false;
  #wake = (): void => {};

  constructor(socket: Socket) {
    this.#socket = socket.setEncoding("utf8");
    socket.on("data", (chunk: string) => {
      this.#unread += chunk;
      this.#whole ||= chunk.includes("\n");
      if (this.#unread.length > MAX_UNREAD) socket.destroy();
      this.#wake();
    });
    // A close follows every error, and is all that matters.
    socket.on("error", () => {});
    socket.on("close", () => {
      this.#hangingUp.abort();
      this.#wake();
    });
  }

  get hungUp(): AbortSignal {
    return this.#hangingUp.signal;
  }

  send<K extends Kind>(kind: K, message: Readonly<Message<K>>): void {
    this.#socket.write(`${JSON.stringify({ [kind]: message })}\n`);
  }

  /** Nothing if the other side hangs up, or sends anything else. */
  async receive<K extends Kind>(kind: K): Promise<Message<K> | undefined> {
    while (!this.#whole && !this.hungUp.aborted) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    const line = this.#unread.slice(0, this.#unread.indexOf("\n") + 1);
    this.#unread = this.#unread.slice(line.length);
    this.#whole = this.#unread.includes("\n");
    try {
      return v.parse(MESSAGES[kind], JSON.parse(line)[kind]);
    } catch {
      return undefined;
    }
  }

  /** What was sent still arrives. */
  hangUp(): void {
    this.#socket.destroySoon();
  }

  cut(): void {
    this.#socket.destroy();
  }
}
