import type {
  Authorizer,
  PermissionQuery,
  PermissionsService,
  ToolAccessExtractor,
  ToolInputFormatter,
} from "../api.ts";
import type { Memory } from "../approvals/memory.ts";
import type { ToolCall } from "../calls/tool-call.ts";
import { messageOf } from "../text/display.ts";
import { AuthorizerChain } from "./authorizers.ts";
import { type Caller, type Host, Judge, type Judgement } from "./judge.ts";
import type { Logs } from "./logs.ts";
import { redacted } from "./masking.ts";
import { type Offer, offersFor, rulesThatWouldAllow } from "./offers.ts";
import { previewOf } from "./previews.ts";
import { checkSurface } from "./queries.ts";
import { Registry } from "./registry.ts";
import { type Emit, Report } from "./report.ts";
import type { Request } from "./request.ts";
import { refusal, Wording } from "./wording.ts";

export interface Question {
  readonly message: string;
  readonly offers: readonly Offer[];
  readonly timeoutMs: number | undefined;
}

export type Answer =
  | { readonly kind: "once" }
  | { readonly kind: "remember"; readonly offer: Offer }
  | { readonly kind: "no"; readonly reason?: string }
  /** `why` completes "The prompt …". */
  | { readonly kind: "none"; readonly why: string };

export type Person = (question: Question) => Promise<Answer>;

/** Nothing if the call may go ahead, else the refusal that the model is told. */
export type Outcome = string | undefined;

/** The one runner: judge everything, deny before asking, ask once, remember, report. */
export class Gate {
  readonly service: PermissionsService;
  readonly extractors = new Registry<ToolAccessExtractor>("An access extractor");
  /** How many checks have failed. */
  errors = 0;
  readonly #formatters = new Registry<ToolInputFormatter>("An input formatter", ["mcp"]);
  readonly #memory: Memory;
  readonly #authorizers: AuthorizerChain;
  readonly #host: Host;
  readonly #logs: Logs;
  readonly #emit: Emit;
  #turn: Promise<unknown> = Promise.resolve();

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

  judge(caller: Caller): Judge {
    return new Judge(this.#host, this.#memory, caller);
  }

  /** Never throws: a failure blocks the call. */
  async review(request: Request, person: Person | undefined): Promise<Outcome> {
    try {
      const judgement = this.#judged(request);
      if (judgement.verdict !== "ask") return this.#settle(request, judgement);
      // Dialogs would stack, and an earlier answer may settle a later call, so asks take turns.
      const outcome = this.#turn.then(() => this.#ask(request, person));
      this.#turn = outcome.catch(() => {});
      return await outcome;
    } catch (error) {
      this.errors++;
      const fields = {
        toolName: request.call?.name,
        skillName: request.skill,
        resolution: "gate_error",
        error: messageOf(error),
      };
      this.#logs.review("permission_request.blocked", fields);
      return refusal(`The call is blocked, because the permission check failed: ${messageOf(error)}`);
    }
  }

  #judged(request: Request): Judgement {
    const judge = this.judge(request);
    return request.call ? judge.toolCall(request.call) : judge.skill(request.skill);
  }

  #settle(request: Request, judgement: Judgement): Outcome {
    const report = new Report(request, judgement, this.#emit, this.#logs);
    const message = judgement.verdict === "allow" ? undefined : new Wording(request, judgement).denied();
    if (message) report.denied(message);
    else report.allowed();
    return message;
  }

  async #ask(request: Request, person: Person | undefined): Promise<Outcome> {
    const judgement = this.#judged(request);
    if (judgement.verdict !== "ask") return this.#settle(request, judgement);
    const report = new Report(request, judgement, this.#emit, this.#logs);
    const wording = new Wording(request, judgement);
    const message = wording.question(() => (request.call ? this.#preview(request.call, judgement) : ""));
    const logged = wording.question(() =>
      request.call ? previewOf({ ...request.call, input: redacted(request.call.input) }, judgement.settings) : "",
    );
    report.waiting(logged);

    const authorization = await this.#authorizers.consult(judgement, report.fields(message));
    if (authorization) {
      const { allowed, authorizer, reason } = authorization;
      report.ended(allowed ? "authorized" : "vetoed", logged, { authorizer, denialReason: reason });
      return allowed ? undefined : wording.refusedBy(`Authorizer '${authorizer}'`, reason);
    }
    if (!person) {
      report.ended("unanswered", logged);
      return wording.unanswerable(rulesThatWouldAllow(judgement));
    }

    report.prompting(message);
    const answer = await person({
      message,
      offers: offersFor(judgement),
      timeoutMs: judgement.settings.promptTimeoutMs,
    });
    if (answer.kind === "no") {
      report.ended("refused", logged, { denialReason: answer.reason });
      return wording.refusedBy("User", answer.reason);
    }
    if (answer.kind === "none") {
      report.ended("unanswered", logged);
      return wording.unanswered(answer.why);
    }
    const { offer } = answer.kind === "remember" ? answer : {};
    report.ended(offer ? await this.#memory.remember(offer.approval, offer.span) : "once", logged);
    return undefined;
  }

  #preview(call: ToolCall, { settings }: Judgement): string {
    try {
      const formatted = this.#formatters.get(call.name)?.(call.input);
      if (typeof formatted === "string") return formatted;
    } catch (error) {
      this.#logs.debug("formatter.failed", { toolName: call.name, error: messageOf(error) });
    }
    return previewOf(call, settings);
  }
}
