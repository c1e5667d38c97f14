import { randomUUID } from "node:crypto";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import type { Logs } from "../audit/logs.ts";
import { deadline, unlessAborted } from "../gate/cancellation.ts";
import type { UserPromptQueue } from "../gate/prompt-queue.ts";
import type { Question } from "../messages/question.ts";
import { Connection } from "./connection.ts";

/** A child that has its turn and does not ask holds up everyone else. */
const MAX_SILENCE_MS = 20_000;
/** A socket's path has at most 103 bytes on macOS. */
const MAX_FOLDER_BYTES = 70;

/** Where one session's asks go. The server outlives `/reload` and so an upgrade: the names here must not change. */
export interface Route {
  /** The session's prompt queue. */
  readonly desk: UserPromptQueue;
  readonly logs: Logs;
  refused(question: Question): void;
}

/** One process's private socket, through which subagents reach the prompt queues of its sessions. */
export class PromptServer {
  readonly address: string;
  readonly #routes = new Map<string, Route | undefined>();
  readonly #server = net.createServer((socket) => void this.#serve(new Connection(socket.unref())));

  constructor(warn: (error: unknown) => void) {
    this.address = process.platform === "win32" ? `\\\\.\\pipe\\pi-permission-${randomUUID()}` : privateSocket();
    this.#server.on("error", warn).listen(this.address).unref();
  }

  /** Returns what disconnects it. A session that replaces others, as after `/new`, takes over their subagents. */
  connect(sessionId: string, route: Route, replacesOthers: boolean): () => void {
    const move = (from: Route | undefined, to: Route | undefined): void => {
      for (const [id, other] of this.#routes) if (other === from) this.#routes.set(id, to);
    };
    if (replacesOthers) move(undefined, route);
    this.#routes.set(sessionId, route);
    return () => move(route, undefined);
  }

  async #serve(connection: Connection): Promise<void> {
    const wait = await unlessSilent(connection, connection.receive("wait"));
    const route = wait && this.#routes.get(wait.desk);
    try {
      if (route) await answer(connection, route, wait.session, wait.desk);
    } catch (error) {
      route?.logs.review("permission_forwarding.error", { error: String(error) });
    } finally {
      connection.end();
    }
  }
}

const unlessSilent = <T>(connection: Connection, message: Promise<T>): Promise<T | undefined> =>
  unlessAborted(deadline(connection.closed, MAX_SILENCE_MS).signal, message);

async function answer(
  connection: Connection,
  { desk: queue, logs, refused }: Route,
  subagent: string,
  targetSessionId: string,
): Promise<void> {
  const turn = await queue.turn(connection.closed);
  try {
    const { approvals, yolo } = queue.inheritance;
    connection.send("turn", { approvals: [...approvals], yolo });
    const question = await unlessSilent(connection, connection.receive("question"));
    if (!question) return;
    const { requestId, agent: requesterAgentName = "unknown" } = question;
    const fields = { requestId, targetSessionId, requesterAgentName, requesterSessionId: subagent };
    logs.review("forwarded_permission.prompted", fields);
    const reply = await turn.ask({ ...question, subagent });
    const denied = reply.kind === "no" || reply.kind === "none";
    logs.review(`forwarded_permission.${denied ? "denied" : "approved"}`, fields);
    if (denied) refused(question);
    connection.send("reply", reply);
  } finally {
    turn.end();
  }
}

/** Only its owner can enter the folder. */
function privateSocket(): string {
  const base = Buffer.byteLength(os.tmpdir()) > MAX_FOLDER_BYTES ? "/tmp" : os.tmpdir();
  const folder = fs.mkdtempSync(path.resolve(base, "pi-permission-"));
  process.once("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  return path.join(folder, "asks");
}
