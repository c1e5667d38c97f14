import type {
  Authorizer,
  PermissionQuery,
  PermissionsService,
  ToolAccessExtractor,
  ToolInputFormatter,
} from "../api.ts";
import type { ApprovalStore } from "../approvals/store.ts";
import type { Logs } from "../audit/logs.ts";
import { type Emit, Reporter } from "../audit/reporter.ts";
import { type Caller, type Evaluation, type Host, Judge } from "../engine/context.ts";
import { checkSurface } from "../engine/queries.ts";
import { MessageBuilder, refusal } from "../messages/message-builder.ts";
import type { Question } from "../messages/question.ts";
import type { Request } from "../messages/reasons.ts";
import { messageOf } from "../text/display.ts";
import { AuthorizerChain } from "./authorizers.ts";
import { CANCELLED, unlessAborted } from "./cancellation.ts";
import { type DenialMessage, PendingRequest } from "./pending-request.ts";
import type { Inheritance, PromptQueue } from "./prompt-queue.ts";
import { Registry } from "./registry.ts";

/** A call that did not go ahead. Of a subagent's only the question is known, and of a failed check nothing. */
export interface Refusal {
  readonly message: string;
  readonly evaluation?: Evaluation;
  readonly question?: Question;
}

/** The one runner: judge everything, deny before asking, ask once, remember, report. */
export class Gate {
  readonly service: PermissionsService;
  readonly extractors = new Registry<ToolAccessExtractor>("An access extractor");
  /** How many checks have failed. */
  errors = 0;
  lastRefusal: Refusal | undefined;
  readonly #formatters = new Registry<ToolInputFormatter>("An input formatter", ["mcp"]);
  readonly #approvals: ApprovalStore;
  readonly #authorizers: AuthorizerChain;
  readonly #host: Host;
  readonly #logs: Logs;
  readonly #emit: Emit;

  constructor(host: Host, approvals: ApprovalStore, logs: Logs, emit: Emit) {
    this.#approvals = approvals;
    this.#host = host;
    this.#logs = logs;
    this.#emit = emit;
    const judge = (agent?: string): Judge => this.judge({ agent });
    const query: PermissionQuery = {
      checkPermission: (surface, value, agent) => checkSurface(judge(agent), surface, value),
      getToolPermission: (tool, agent) => judge(agent).policy.catchAll(tool),
    };
    const authorizers = new Registry<Authorizer>("An authorizer");
    this.#authorizers = new AuthorizerChain(authorizers, query, logs);
    this.service = {
      ...query,
      registerToolInputFormatter: (tool, formatter) => this.#formatters.register(tool, formatter),
      registerToolAccessExtractor: (tool, extractor) => this.extractors.register(tool, extractor),
      registerAuthorizer: (name, authorizer) => authorizers.register(name, authorizer),
    };
  }

  judge(caller: Caller, inheritance?: Inheritance): Judge {
    return new Judge(this.#host, this.#approvals, caller, inheritance);
  }

  /** Never throws: a failure blocks the call. Without a desk nobody can be asked. The signal cancels the call. */
  async review(
    request: Request,
    desk: PromptQueue | undefined,
    signal = new AbortController().signal,
  ): Promise<DenialMessage> {
    try {
      const evaluation = this.#judged(request);
      if (evaluation.verdict !== "ask") return this.#settle(request, evaluation);
      const asking = this.#asking(request, evaluation);
      const authorization = await unlessAborted(signal, asking.consult(this.#authorizers));
      if (authorization) return this.#noted(asking.authorized(authorization), evaluation);
      if (signal.aborted) return this.#noted(asking.replied({ kind: "none", why: CANCELLED }), evaluation);
      return desk ? await this.#ask(asking, desk, signal) : this.#noted(asking.unanswerable(), evaluation);
    } catch (error) {
      this.errors++;
      const fields = {
        toolName: request.call?.name,
        skillName: request.skill,
        resolution: "gate_error",
        error: messageOf(error),
      };
      this.#logs.review("permission_request.blocked", fields);
      return this.#noted(refusal(`The call is blocked, because the permission check failed: ${messageOf(error)}`));
    }
  }

  subagentRefused(question: Question): void {
    this.lastRefusal = { message: `A subagent's call was not approved. ${question.message}`, question };
  }

  async #ask(first: PendingRequest, desk: PromptQueue, signal: AbortSignal): Promise<DenialMessage> {
    const { request } = first;
    const turn = await desk.turn(signal);
    try {
      // An earlier answer, or an edit of the rules, may have settled it meanwhile.
      const waited = !turn.atOnce || first.evaluation.settings.authorizerChain?.length;
      const evaluation = waited ? this.#judged(request, turn.inheritance) : first.evaluation;
      if (evaluation.verdict !== "ask") return this.#settle(request, evaluation);
      const asking = waited ? this.#asking(request, evaluation) : first;
      const reply = await turn.ask(asking.question);
      const now = reply.kind === "no" || reply.kind === "none" ? evaluation : this.#judged(request);
      return now.verdict === "deny" ? this.#settle(request, now) : this.#noted(asking.replied(reply), evaluation);
    } finally {
      turn.end();
    }
  }

  #judged(request: Request, inheritance?: Inheritance): Evaluation {
    const judge = this.judge(request, inheritance);
    return request.call ? judge.toolCall(request.call) : judge.skill(request.skill);
  }

  #asking(request: Request, evaluation: Evaluation): PendingRequest {
    return new PendingRequest(
      request,
      evaluation,
      this.#emit,
      this.#logs,
      request.call && this.#formatters.get(request.call.name),
    );
  }

  #settle(request: Request, evaluation: Evaluation): DenialMessage {
    const report = new Reporter(request, evaluation, this.#emit, this.#logs);
    const message = evaluation.verdict === "allow" ? undefined : new MessageBuilder(request, evaluation).denied();
    if (message) report.denied(message);
    else report.allowed();
    if (evaluation.confined) request.confine?.(evaluation);
    return this.#noted(message, evaluation);
  }

  #noted(message: DenialMessage, evaluation?: Evaluation): DenialMessage {
    if (message) this.lastRefusal = { message, evaluation };
    return message;
  }
}
