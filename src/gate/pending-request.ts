import type { ToolInputFormatter } from "../api.ts";
import type { Logs } from "../audit/logs.ts";
import { type Emit, Reporter } from "../audit/reporter.ts";
import type { Evaluation } from "../engine/context.ts";
import { MessageBuilder, refusal } from "../messages/message-builder.ts";
import { offersFor, rulesThatWouldAllow } from "../messages/offers.ts";
import { isRisky, partsOf } from "../messages/parts.ts";
import { previewOf } from "../messages/previews.ts";
import type { Question, Reply } from "../messages/question.ts";
import type { Request } from "../messages/reasons.ts";
import { subjectOf } from "../messages/subject.ts";
import { messageOf, oneLine } from "../text/display.ts";
import { redacted } from "../text/masking.ts";
import type { Authorization, AuthorizerChain } from "./authorizers.ts";

/** Nothing if the call may go ahead, else the refusal that the model is told. */
export type DenialMessage = string | undefined;

const MAX_HANDED_OVER = 12;

/** A call that asks: its question, and what each way of ending it is reported and told as. */
export class PendingRequest {
  readonly request: Request;
  readonly evaluation: Evaluation;
  readonly #report: Reporter;
  readonly #wording: MessageBuilder;
  readonly #formatted: string | undefined;
  readonly #message: string;
  /** The message without the credentials in the tool's input. */
  readonly #logged: string;

  constructor(request: Request, evaluation: Evaluation, emit: Emit, logs: Logs, formatter?: ToolInputFormatter) {
    const { call } = request;
    const { settings, command } = evaluation;
    this.request = request;
    this.evaluation = evaluation;
    this.#report = new Reporter(request, evaluation, emit, logs);
    this.#wording = new MessageBuilder(request, evaluation);
    try {
      const formatted = call && command === undefined ? formatter?.(call.input) : undefined;
      this.#formatted = typeof formatted === "string" ? formatted : undefined;
    } catch (error) {
      logs.debug("formatter.failed", { toolName: call?.name, error: messageOf(error) });
    }
    this.#message = this.#wording.question(() => (call ? (this.#formatted ?? previewOf(call, settings)) : ""));
    const previewed = call && command === undefined;
    this.#logged = previewed
      ? this.#wording.question(() => previewOf({ ...call, input: redacted(call.input) }, settings))
      : this.#message;
  }

  get question(): Question {
    const evaluation = this.evaluation;
    const open = evaluation.reasons.filter(({ verdict }) => verdict === "ask");
    const asking = new Set(open.map(({ result }) => result.effect.cause.text));
    const commands = evaluation.reasons.flatMap(({ result: { effect } }) =>
      effect.kind === "run" && effect.needsAllow ? [effect.cause.text] : [],
    );
    return {
      ...subjectOf(this.request, evaluation, this.#formatted),
      ...this.#report.identity(),
      cwd: evaluation.paths.cwd,
      parts: partsOf(open, evaluation),
      allowed: new Set(commands.filter((text) => !asking.has(text))).size,
      risky: open.some(isRisky),
      offers: offersFor(evaluation),
      message: this.#message,
      agent: this.request.agent,
    };
  }

  /** Announces the ask, and lets the reviewers see it. */
  consult(authorizers: AuthorizerChain): Promise<Authorization | undefined> {
    this.#report.waiting(this.#logged);
    return authorizers.consult(this.evaluation, this.#report.fields(this.#message));
  }

  authorized({ allowed, authorizer, reason }: Authorization): DenialMessage {
    this.#report.ended(allowed ? "authorized" : "vetoed", this.#logged, { authorizer, denialReason: reason });
    return allowed ? undefined : this.#wording.refusedBy(`Authorizer '${authorizer}'`, reason);
  }

  /** Another host asks in our place, and does not tell the answer. Returns what it is to show. */
  handedOver(): string {
    const { evaluation } = this;
    this.#report.handedOver(this.#logged);
    const parts = partsOf(
      evaluation.reasons.filter(({ verdict }) => verdict === "ask"),
      evaluation,
    );
    const lines = parts.slice(0, MAX_HANDED_OVER).map(({ what, why, rule }) => oneLine(`${what}: ${why} (${rule})`));
    const more = parts.length > lines.length ? [`And ${parts.length - lines.length} more.`] : [];
    return refusal(["This needs approval.", ...lines, ...more, rulesThatWouldAllow(evaluation)].join("\n").trim());
  }

  unanswerable(lack?: string): string {
    this.#report.ended("unanswered", this.#logged);
    return this.#wording.unanswerable(rulesThatWouldAllow(this.evaluation), lack);
  }

  replied(reply: Reply): DenialMessage {
    if (reply.kind === "no") {
      this.#report.ended("refused", this.#logged, { denialReason: reply.reason });
      return this.#wording.refusedBy("User", reply.reason);
    }
    if (reply.kind === "none") {
      this.#report.ended("unanswered", this.#logged, { denialReason: `The prompt ${reply.why}.` });
      return this.#wording.unanswered(reply.why);
    }
    this.#report.ended(reply.kind, this.#logged);
    return undefined;
  }
}
