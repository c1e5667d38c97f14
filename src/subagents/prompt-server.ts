import { randomUUID } from "node:crypto";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import type { RuleGrant } from "../approvals/grant.ts";
import { type Emit, emitForwardedDecision, outcomeOf } from "../audit/decisions.ts";
import type { Logs } from "../audit/logs.ts";
import type { Settings } from "../config/settings.ts";
import type { Authorizers } from "../gate/authorizers.ts";
import { deadline, unlessAborted } from "../gate/cancellation.ts";
import type { UserPromptQueue } from "../gate/prompt-queue.ts";
import type { Question, Reply } from "../messages/question.ts";
import type { JsonObject } from "../util/json.ts";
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
  /** The way to the session's other extensions. A route of an earlier release does not have it. */
  readonly extensions?: { readonly authorizers: Authorizers; readonly emit: Emit; settings(): Settings };
}

/** One process's private socket, through which subagents reach the prompt queues of its sessions. */
export class PromptServer {
  readonly address: string;
  /** A server that an earlier release has started does not have this, and cannot consult authorizers. */
  readonly consults?: boolean = true;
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
      if (!route) return;
      const isAnswered = wait.consults && (await consult(connection, route, wait.session, wait.desk));
      if (!isAnswered) await answer(connection, route, wait.session, wait.desk);
    } catch (error) {
      route?.logs.review("permission_forwarding.error", { error: String(error) });
    } finally {
      connection.end();
    }
  }
}

const unlessSilent = <T>(connection: Connection, message: Promise<T>): Promise<T | undefined> =>
  unlessAborted(deadline(connection.closed, MAX_SILENCE_MS).signal, message);

/** Returns whether an authorizer has answered. The ask is not yet in the queue, so a slow one holds up no prompt. */
async function consult(
  connection: Connection,
  { desk: queue, logs, extensions }: Route,
  subagent: string,
  targetSessionId: string,
): Promise<boolean> {
  if (!extensions?.settings().authorizerChain?.length) return false;
  const { authorizers, emit, settings } = extensions;
  connection.send("turn", { ...inheritanceOf(queue), forAuthorizers: true });
  const message = await unlessSilent(connection, connection.receive("consultation"));
  if (!message) connection.destroy();
  const asked = message?.asked;
  const authorization =
    asked && (await unlessAborted(connection.closed, authorizers.consult(asked, settings(), subagent)));
  if (!authorization) return false;
  const ask = { ...asked.call, agent: asked.call.agentName ?? undefined, request: asked.parts[0]?.payload.request };
  const fields = { ...logFields(ask, subagent, targetSessionId), authorizer: authorization.authorizer };
  emitForwardedDecision(emit, ask, subagent, outcomeOf(authorization));
  logs.review(`forwarded_permission.${authorization.allowed ? "approved" : "denied"}`, fields);
  connection.send("turn", { ...inheritanceOf(queue), authorization });
  return true;
}

async function answer(
  connection: Connection,
  { desk: queue, logs, refused, extensions }: Route,
  subagent: string,
  targetSessionId: string,
): Promise<void> {
  const turn = await queue.turn(connection.closed);
  try {
    connection.send("turn", inheritanceOf(queue));
    const question = await unlessSilent(connection, connection.receive("question"));
    if (!question) return;
    const fields = logFields(question, subagent, targetSessionId);
    logs.review("forwarded_permission.prompted", fields);
    const reply = await turn.ask({ ...question, subagent }).catch((error): Reply => {
      logs.review("permission_forwarding.error", { ...fields, error: String(error) });
      return { kind: "none", why: "failed in the parent session", cause: "failed" };
    });
    if (extensions) emitForwardedDecision(extensions.emit, question, subagent, outcomeOf(reply));
    const denied = reply.kind === "no" || reply.kind === "none";
    logs.review(`forwarded_permission.${denied ? "denied" : "approved"}`, fields);
    if (denied) refused(question);
    connection.send("reply", reply);
  } finally {
    turn.end();
  }
}

const inheritanceOf = ({
  inheritance: { approvals, yolo },
}: UserPromptQueue): { approvals: RuleGrant[]; yolo: boolean } => ({
  approvals: [...approvals],
  yolo,
});

const logFields = (
  { requestId, agent = "unknown" }: Pick<Question, "requestId" | "agent">,
  requesterSessionId: string,
  targetSessionId: string,
): JsonObject => ({ requestId, targetSessionId, requesterAgentName: agent, requesterSessionId });

/** Only its owner can enter the folder. */
function privateSocket(): string {
  const base = Buffer.byteLength(os.tmpdir()) > MAX_FOLDER_BYTES ? "/tmp" : os.tmpdir();
  const folder = fs.mkdtempSync(path.resolve(base, "pi-permission-"));
  process.once("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  return path.join(folder, "asks");
}
