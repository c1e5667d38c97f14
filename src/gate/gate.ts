import type {
  Authorizer,
  PermissionQuery,
  PermissionsService,
  ToolAccessExtractor,
  ToolInputFormatter,
} from "../api.ts";
import type { Memory } from "../approvals/store.ts";
import { messageOf } from "../text/display.ts";
import { Asking, type Objection } from "./pending-request.ts";
import { AuthorizerChain } from "./authorizers.ts";
import type { Desk, Inheritance } from "./prompt-queue.ts";
import { type Caller, type Host, Judge, type Judgement } from "../engine/context.ts";
import type { Logs } from "../audit/logs.ts";
import { checkSurface } from "../engine/queries.ts";
import type { Question } from "../messages/question.ts";
import { Registry } from "./registry.ts";
import { type Emit, Report } from "../audit/reporter.ts";
import type { Request } from "../messages/reasons.ts";
import { CANCELLED, unlessAborted } from "./cancellation.ts";
import { refusal, Wording } from "../messages/message-builder.ts";

/** A call that did not go ahead. Of a subagent's only the question is known, and of a failed check nothing. */
export interface Refusal {
  readonly message: string;
  readonly judgement?: Judgement;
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
  readonly #memory: Memory;
  readonly #authorizers: AuthorizerChain;
  readonly #host: Host;
  readonly #logs: Logs;
  readonly #emit: Emit;

  constructor(host: Host, memory: Memory, logs: Logs, emit: Emit) {
    this.#memory = memory;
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
    return new Judge(this.#host, this.#memory, caller, inheritance);
  }

  /** Never throws: a failure blocks the call. Without a desk nobody can be asked. The signal cancels the call. */
  async review(request: Request, desk: Desk | undefined, signal = new AbortController().signal): Promise<Objection> {
    try {
      const judgement = this.#judged(request);
      if (judgement.verdict !== "ask") return this.#settle(request, judgement);
      const asking = this.#asking(request, judgement);
      const authorization = await unlessAborted(signal, asking.consult(this.#authorizers));
      if (authorization) return this.#noted(asking.authorized(authorization), judgement);
      if (signal.aborted) return this.#noted(asking.replied({ kind: "none", why: CANCELLED }), judgement);
      return desk ? await this.#ask(asking, desk, signal) : this.#noted(asking.unanswerable(), judgement);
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

  async #ask(first: Asking, desk: Desk, signal: AbortSignal): Promise<Objection> {
    const { request } = first;
    const turn = await desk.turn(signal);
    try {
      // An earlier answer, or an edit of the rules, may have settled it meanwhile.
      const waited = !turn.atOnce || first.judgement.settings.authorizerChain?.length;
      const judgement = waited ? this.#judged(request, turn.inheritance) : first.judgement;
      if (judgement.verdict !== "ask") return this.#settle(request, judgement);
      const asking = waited ? this.#asking(request, judgement) : first;
      const reply = await turn.ask(asking.question);
      const now = reply.kind === "no" || reply.kind === "none" ? judgement : this.#judged(request);
      return now.verdict === "deny" ? this.#settle(request, now) : this.#noted(asking.replied(reply), judgement);
    } finally {
      turn.end();
    }
  }

  #judged(request: Request, inheritance?: Inheritance): Judgement {
    const judge = this.judge(request, inheritance);
    return request.call ? judge.toolCall(request.call) : judge.skill(request.skill);
  }

  #asking(request: Request, judgement: Judgement): Asking {
    return new Asking(
      request,
      judgement,
      this.#emit,
      this.#logs,
      request.call && this.#formatters.get(request.call.name),
    );
  }

  #settle(request: Request, judgement: Judgement): Objection {
    const report = new Report(request, judgement, this.#emit, this.#logs);
    const message = judgement.verdict === "allow" ? undefined : new Wording(request, judgement).denied();
    if (message) report.denied(message);
    else report.allowed();
    if (judgement.confined) request.confine?.(judgement);
    return this.#noted(message, judgement);
  }

  #noted(message: Objection, judgement?: Judgement): Objection {
    if (message) this.lastRefusal = { message, judgement };
    return message;
  }
}
