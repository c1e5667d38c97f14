import net from "node:net";
import { type Desk, lostTurn, type Turn } from "../gate/prompt-queue.ts";
import type { Logs } from "../audit/logs.ts";
import type { Question, Reply } from "../messages/question.ts";
import { CANCELLED, deadline } from "../gate/cancellation.ts";
import type { DeskAddress } from "./parent-info.ts";
import { Wire } from "./connection.ts";

interface Child {
  readonly sessionId: string;
  readonly logs: Logs;
  readonly timeoutMs: number | undefined;
  stopAgent(): void;
}

/** The desk of the session that a subagent works for. */
export class ParentsDesk implements Desk {
  readonly #address: DeskAddress;
  readonly #child: Child;

  constructor(address: DeskAddress, child: Child) {
    this.#address = address;
    this.#child = child;
  }

  async turn(cancelling: AbortSignal): Promise<Turn> {
    const { sessionId, timeoutMs } = this.#child;
    const signal = deadline(cancelling, timeoutMs).signal;
    const wire = new Wire(net.connect(this.#address.socket));
    signal.addEventListener("abort", () => wire.cut(), { signal: wire.hungUp });
    const why = (): string => {
      if (cancelling.aborted) return CANCELLED;
      return signal.aborted ? `timed out after ${timeoutMs} ms` : "has nobody to answer it: the parent session is gone";
    };
    wire.send("wait", { version: 1, desk: this.#address.sessionId, session: sessionId });
    const inheritance = await wire.receive("turn");
    if (inheritance) return { inheritance, ask: (question) => this.#ask(wire, question, why), end: () => wire.cut() };
    wire.cut();
    return lostTurn(why());
  }

  async #ask(wire: Wire, question: Question, why: () => string): Promise<Reply> {
    const { logs, sessionId, stopAgent } = this.#child;
    const fields = {
      requestId: question.requestId,
      targetSessionId: this.#address.sessionId,
      requesterSessionId: sessionId,
    };
    logs.review("forwarded_permission.request_created", fields);
    wire.send("question", question);
    const reply = await wire.receive("reply");
    if (!reply) return { kind: "none", why: why() };
    logs.review("forwarded_permission.response_received", { ...fields, answer: reply.kind });
    if (reply.kind === "no" && reply.stop) stopAgent();
    return reply;
  }
}
