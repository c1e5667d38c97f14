import net from "node:net";
import type { Logs } from "../audit/logs.ts";
import { CANCELLED, deadline } from "../gate/cancellation.ts";
import { type DescribeAsk, type PromptQueue, type QueueTurn, unansweredTurn } from "../gate/prompt-queue.ts";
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
export const parentPromptQueue = (parent: QueueAddress, child: Child): PromptQueue => ({
  subagent: child.sessionId,
  consults: parent.consults,
  turn: (signal, describe) => waitForTurn(parent, child, signal, describe),
});

async function waitForTurn(
  parent: QueueAddress,
  child: Child,
  cancelling: AbortSignal,
  describe: DescribeAsk,
): Promise<QueueTurn> {
  const { sessionId, timeoutMs, logs, stopAgent } = child;
  const { signal } = deadline(cancelling, timeoutMs);
  const connection = new Connection(net.connect(parent.socket));
  const end = (): void => connection.destroy();
  signal.addEventListener("abort", end, { signal: connection.closed });
  const whyUnanswered = (): string => {
    if (cancelling.aborted) return CANCELLED;
    return signal.aborted ? `timed out after ${timeoutMs} ms` : "has nobody to answer it: the parent session is gone";
  };

  async function ask(question: Question): Promise<Reply> {
    const fields = { requestId: question.requestId, targetSessionId: parent.sessionId, requesterSessionId: sessionId };
    logs.review("forwarded_permission.request_created", fields);
    connection.send("question", question);
    const reply = await connection.receive("reply");
    if (!reply) return { kind: "none", why: whyUnanswered() };
    logs.review("forwarded_permission.response_received", { ...fields, answer: reply.kind });
    if (reply.kind === "no" && reply.stop) stopAgent();
    return reply;
  }

  connection.send("wait", { version: 1, desk: parent.sessionId, session: sessionId, consults: parent.consults });
  let turn = await connection.receive("turn");
  if (turn?.forAuthorizers) {
    try {
      connection.send("consultation", { asked: describe(turn) });
    } catch (error) {
      end();
      throw error;
    }
    turn = await connection.receive("turn");
  }
  if (turn) return { inheritance: turn, authorization: turn.authorization, ask, end };
  end();
  return unansweredTurn(whyUnanswered());
}
