import type { PermissionQuery, PermissionsService, ToolAccessExtractor, ToolInputFormatter } from "../api.ts";
import type { ApprovalStore } from "../approvals/store.ts";
import { type Emit, emitFailure } from "../audit/decisions.ts";
import type { Logs } from "../audit/logs.ts";
import { Reporter, reportFailure } from "../audit/reporter.ts";
import type { Request } from "../calls/request.ts";
import { type Caller, EvaluationContext, type Inheritance, type PolicyProvider } from "../engine/context.ts";
import { type Evaluation, evaluate } from "../engine/evaluate.ts";
import type { Question } from "../messages/question.ts";
import { checkFailed, Refusals } from "../messages/refusals.ts";
import { type Authorization, Authorizers } from "./authorizers.ts";
import { CANCELLED, unlessAborted } from "./cancellation.ts";
import { type DenialMessage, PendingRequest } from "./pending-request.ts";
import type { PromptQueue } from "./prompt-queue.ts";
import { checkSurface, isToolDenied } from "./queries.ts";
import { Registry } from "./registry.ts";

export type GateRequest = Request &
  Caller & {
    /** Called if the call may go ahead. The evaluation says whether that is only in the sandbox. */
    readonly onAllowed?: (evaluation: Evaluation) => void;
  };

/** What a hook tells its host. */
export type HostAnswer =
  | { readonly verdict: "allow" }
  | { readonly verdict: "ask" | "deny"; readonly reason: string; readonly isLocked?: boolean };

/** A call that did not go ahead. For a subagent's call only the question is known, and for a failed check neither. */
interface RefusedCall {
  readonly message: string;
  readonly evaluation?: Evaluation;
  readonly question?: Question;
}

/** Acts on the engine's verdict, for Pi and for the hooks: it refuses or asks, and it reports what happened. */
export class Gate {
  /** What other extensions get from `getPermissionsService`. */
  readonly service: PermissionsService;
  readonly extractors = new Registry<ToolAccessExtractor>("An access extractor");
  readonly authorizers: Authorizers;
  /** For a subagent, the service of a parent in the same process. */
  parentService: (() => PermissionsService | undefined) | undefined;
  failedChecks = 0;
  lastRefusal: RefusedCall | undefined;
  onRefusal: ((refusal: RefusedCall) => void) | undefined;
  readonly #formatters = new Registry<ToolInputFormatter>("An input formatter", ["mcp"]);
  readonly #provider: PolicyProvider;
  readonly #approvals: ApprovalStore;
  readonly #logs: Logs;
  readonly #emit: Emit;

  constructor(provider: PolicyProvider, approvals: ApprovalStore, logs: Logs, emit: Emit = () => {}) {
    this.#provider = provider;
    this.#approvals = approvals;
    this.#logs = logs;
    this.#emit = emit;
    const query: PermissionQuery = {
      checkPermission: (surface, value, agent) => checkSurface(this.context({ agent }), surface, value),
      getToolPermission: (tool, agent) => this.context({ agent }).policy.catchAll(tool),
    };
    this.authorizers = new Authorizers(query, logs);
    this.service = {
      ...query,
      isToolFullyDenied: (tool, agent) => isToolDenied(this.context({ agent }), tool),
      getToolInputFormatter: (tool) =>
        this.#formatters.get(tool) ?? this.parentService?.()?.getToolInputFormatter(tool),
      getToolAccessExtractor: (tool) =>
        this.extractors.get(tool) ?? this.parentService?.()?.getToolAccessExtractor(tool),
      registerToolInputFormatter: (tool, formatter) => this.#formatters.register(tool, formatter),
      registerToolAccessExtractor: (tool, extractor) => this.extractors.register(tool, extractor),
      registerAuthorizer: (name, authorizer) => this.authorizers.registry.register(name, authorizer),
    };
  }

  /** Call it before `permissions:ready` is repeated, because an extension may register each time that it hears it. */
  allowRepeatedRegistrations(): void {
    this.#formatters.allowRepeats();
    this.extractors.allowRepeats();
    this.authorizers.registry.allowRepeats();
  }

  context(caller: Caller, inheritance?: Inheritance): EvaluationContext {
    return new EvaluationContext(this.#provider, this.#approvals, caller, inheritance);
  }

  /**
   * For a front end whose prompts we show. It asks at most once, and never throws: a failure blocks the call. Without a
   * queue nobody can be asked. The signal cancels the call.
   */
  async review(
    request: GateRequest,
    queue: PromptQueue | undefined,
    signal = new AbortController().signal,
  ): Promise<DenialMessage> {
    try {
      const evaluation = evaluate(request, this.context(request));
      if (evaluation.verdict !== "ask") return this.#finishUnasked(request, evaluation);
      const pending = this.#pending(request, evaluation);
      pending.logWaiting();
      const { settings } = evaluation;
      const consults = settings.authorizerChain?.length && !queue?.consults;
      const authorization =
        consults && (await unlessAborted(signal, this.authorizers.consult(pending.consultation, settings)));
      if (authorization) return this.#finishAuthorized(request, pending, authorization);
      if (signal.aborted) return this.#keepRefusal(pending.endByReply({ kind: "none", why: CANCELLED }), evaluation);
      if (!queue) return this.#keepRefusal(pending.endUnasked(), evaluation);
      return await this.#ask(request, pending, queue, signal);
    } catch (error) {
      this.failedChecks++;
      reportFailure(this.#logs, error, request);
      emitFailure(this.#emit, request);
      return this.#keepRefusal(checkFailed(error));
    }
  }

  /**
   * For a hook, whose host shows the prompt and does not tell us the answer. It returns nothing to leave the call to the
   * host. It is synchronous, so that the hook can put a time limit on it, and the hook blocks the call if it throws.
   */
  reviewForHost(
    request: Request,
    context: EvaluationContext,
    host: { readonly title: string; canAsk(): boolean },
  ): HostAnswer | undefined {
    const evaluation = evaluate(request, context);
    const denial = evaluation.verdict === "ask" ? undefined : this.#finishUnasked(request, evaluation);
    const isLocked = evaluation.reasons.some(({ verdict, result }) => verdict !== "allow" && result.rule.lockedBy);
    if (denial) return { verdict: "deny", reason: denial, isLocked };
    if (evaluation.leftToHost && evaluation.verdict === "ask")
      new Reporter(request, evaluation, this.#emit, this.#logs).leftToHost();
    if (evaluation.leftToHost) return undefined;
    if (evaluation.verdict === "allow") return { verdict: "allow" };
    const pending = this.#pending(request, evaluation);
    return host.canAsk()
      ? { verdict: "ask", reason: pending.handOverToHost(), isLocked }
      : { verdict: "deny", reason: pending.endUnasked(`${host.title} cannot ask for it`), isLocked };
  }

  subagentRefused(question: Question): void {
    this.lastRefusal = { message: `A subagent's call was not approved. ${question.message}`, question };
  }

  async #ask(
    request: GateRequest,
    first: PendingRequest,
    queue: PromptQueue,
    signal: AbortSignal,
  ): Promise<DenialMessage> {
    let shown = first;
    const turn = await queue.turn(signal, (inheritance) => {
      const evaluation = evaluate(request, this.context(request, inheritance));
      if (evaluation.verdict !== "ask") return undefined;
      shown = this.#pending(request, evaluation);
      return shown.consultation;
    });
    try {
      if (turn.authorization) return this.#finishAuthorized(request, shown, turn.authorization);
      // While the call waited, an answer to another prompt or an edit of the rules may have settled it.
      const waited = !turn.atOnce || first.evaluation.settings.authorizerChain?.length;
      const evaluation = waited ? evaluate(request, this.context(request, turn.inheritance)) : first.evaluation;
      if (evaluation.verdict !== "ask") return this.#finishUnasked(request, evaluation);
      const pending = waited ? this.#pending(request, evaluation) : first;
      const reply = await turn.ask(pending.question);
      // A yes does not override a deny that has appeared while the dialog was open.
      const latest =
        reply.kind === "no" || reply.kind === "none" ? evaluation : evaluate(request, this.context(request));
      if (latest.verdict === "deny") return this.#finishUnasked(request, latest);
      return this.#conclude(request, evaluation, pending.endByReply(reply));
    } finally {
      turn.end();
    }
  }

  /** An authorizer's allow does not override a deny that has appeared while it was at work. */
  #finishAuthorized(request: GateRequest, pending: PendingRequest, authorization: Authorization): DenialMessage {
    const latest = authorization.allowed ? evaluate(request, this.context(request)) : pending.evaluation;
    if (latest.verdict === "deny") return this.#finishUnasked(request, latest);
    return this.#conclude(request, pending.evaluation, pending.endByAuthorizer(authorization));
  }

  /** Reports an allow or a deny. */
  #finishUnasked(request: GateRequest, evaluation: Evaluation): DenialMessage {
    const reporter = new Reporter(request, evaluation, this.#emit, this.#logs);
    if (evaluation.verdict === "allow") {
      reporter.allowed();
      return this.#conclude(request, evaluation, undefined);
    }
    const message = new Refusals(request, evaluation).deniedByPolicy();
    reporter.denied(message);
    return this.#keepRefusal(message, evaluation);
  }

  #pending(request: Request, evaluation: Evaluation): PendingRequest {
    const formatter = request.call && this.service.getToolInputFormatter(request.call.name);
    return new PendingRequest(request, evaluation, this.#emit, this.#logs, formatter);
  }

  #conclude(request: GateRequest, evaluation: Evaluation, denial: DenialMessage): DenialMessage {
    if (!denial) request.onAllowed?.(evaluation);
    return this.#keepRefusal(denial, evaluation);
  }

  /** Keeps a refusal for `/permission-system why`, and passes it on. */
  #keepRefusal(message: DenialMessage, evaluation?: Evaluation): DenialMessage {
    if (!message) return undefined;
    this.lastRefusal = { message, evaluation };
    this.onRefusal?.(this.lastRefusal);
    return message;
  }
}
