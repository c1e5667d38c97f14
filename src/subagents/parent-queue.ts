import net from "node:net";
import type { Logs } from "../audit/logs.ts";
import { CANCELLED, deadline } from "../gate/cancellation.ts";
import { type PromptQueue, type QueueTurn, unansweredTurn } from "../gate/prompt-queue.ts";
import type { Question, Reply } from "../messages/question.ts";
import { Connection } from "./connection.ts";
import type { QueueAddress } from "./parent-info.ts";

interface Child {
  readonly sessionId: string;
  readonly logs: Logs;
  readonly timeoutMs: number | undefined;
  stopAgent(): void;
}

/** A subagent's view of its parent's prompt queue, which it reaches through a socket. */
export class ParentPromptQueue implements PromptQueue {
  readonly #address: QueueAddress;
  readonly #child: Child;

  constructor(address: QueueAddress, child: Child) {
    this.#address = address;
    this.#child = child;
  }

  async turn(cancelling: AbortSignal): Promise<QueueTurn> {
    const { sessionId, timeoutMs } = this.#child;
    const signal = deadline(cancelling, timeoutMs).signal;
    const connection = new Connection(net.connect(this.#address.socket));
    signal.addEventListener("abort", () => connection.destroy(), { signal: connection.closed });
    const why = (): string => {
      if (cancelling.aborted) return CANCELLED;
      return signal.aborted ? `timed out after ${timeoutMs} ms` : "has nobody to answer it: the parent session is gone";
    };
    connection.send("wait", { version: 1, desk: this.#address.sessionId, session: sessionId });
    const inheritance = await connection.receive("turn");
    if (inheritance)
      return { inheritance, ask: (question) => this.#ask(connection, question, why), end: () => connection.destroy() };
    connection.destroy();
    return unansweredTurn(why());
  }

  async #ask(connection: Connection, question: Question, why: () => string): Promise<Reply> {
    const { logs, sessionId, stopAgent } = this.#child;
    const fields = {
      requestId: question.requestId,
      targetSessionId: this.#address.sessionId,
      requesterSessionId: sessionId,
    };
    logs.review("forwarded_permission.request_created", fields);
    connection.send("question", question);
    const reply = await connection.receive("reply");
    if (!reply) return { kind: "none", why: why() };
    logs.review("forwarded_permission.response_received", { ...fields, answer: reply.kind });
    if (reply.kind === "no" && reply.stop) stopAgent();
    return reply;
  }
}
