import type { ToolInputFormatter } from "../api.ts";
import { type Emit, outcomeOf } from "../audit/decisions.ts";
import type { Logs } from "../audit/logs.ts";
import { Reporter } from "../audit/reporter.ts";
import type { Request } from "../calls/request.ts";
import { askingResults } from "../engine/decide.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import { sandboxWouldAllow } from "../engine/place.ts";
import { askMessage } from "../messages/ask-message.ts";
import { displayCall } from "../messages/call-display.ts";
import { offersFor } from "../messages/offers.ts";
import { isRisky, partsOf } from "../messages/parts.ts";
import { askingParts, factsOf, payloadOf } from "../messages/payload.ts";
import { previewOf } from "../messages/previews.ts";
import type { Question, Reply } from "../messages/question.ts";
import { gateMessage, Refusals } from "../messages/refusals.ts";
import { suggestAllowRules } from "../messages/suggested-rules.ts";
import { messageOf, oneLine } from "../text/display.ts";
import { redactSecretFields } from "../text/masking.ts";
import type { Authorization } from "./authorizers.ts";
import { type Consultation, consultationOf } from "./consultation.ts";

/** What the model is told if the call may not go ahead, and nothing if it may. */
export type DenialMessage = string | undefined;

const MAX_PARTS_FOR_HOST = 12;

/** A call whose verdict is ask. Each `end…` method reports one way in which that can end, and returns its message. */
export class PendingRequest {
  readonly evaluation: Evaluation;
  readonly #request: Request;
  readonly #reporter: Reporter;
  readonly #refusals: Refusals;
  /** Another extension's description of the tool's input. */
  readonly #formatted: string | undefined;
  readonly #message: string;
  /** The same message, without the credentials in the tool's input. */
  readonly #loggedMessage: string;

  constructor(request: Request, evaluation: Evaluation, emit: Emit, logs: Logs, formatter?: ToolInputFormatter) {
    const { call } = request;
    const { settings, command } = evaluation;
    const isOtherTool = call && command === undefined;
    this.evaluation = evaluation;
    this.#request = request;
    this.#reporter = new Reporter(request, evaluation, emit, logs);
    this.#refusals = new Refusals(request, evaluation);
    try {
      const formatted = isOtherTool ? formatter?.(call.input) : undefined;
      this.#formatted = typeof formatted === "string" ? formatted : undefined;
    } catch (error) {
      logs.debug("formatter.failed", { toolName: call?.name, error: messageOf(error) });
    }
    const messageWith = (preview: () => string): string => askMessage({ request, evaluation, preview });
    this.#message = messageWith(() => (call ? (this.#formatted ?? previewOf(call, settings)) : ""));
    this.#loggedMessage = isOtherTool
      ? messageWith(() => previewOf({ ...call, input: redactSecretFields(call.input) }, settings))
      : this.#message;
  }

  get question(): Question {
    const { evaluation } = this;
    const { call } = this.#request;
    const asking = askingResults(evaluation);
    const askingTexts = new Set(asking.map(({ effect }) => effect.cause.text));
    const commands = evaluation.reasons.flatMap(({ result: { effect } }) =>
      effect.kind === "run" && effect.needsAllow ? [effect.cause.text] : [],
    );
    const [first] = askingParts(evaluation);
    return {
      ...displayCall(this.#request, evaluation, this.#formatted),
      ...this.#reporter.promptFields(),
      request: first && factsOf(first, this.#request, evaluation),
      cwd: evaluation.paths.cwd,
      parts: partsOf(asking, evaluation),
      allowed: new Set(commands.filter((text) => !askingTexts.has(text))).size,
      risky: asking.some(isRisky),
      offers: offersFor(evaluation),
      message: this.#message,
      agent: this.#request.agent,
      suggestsSandbox: (call && !evaluation.settings.sandbox && sandboxWouldAllow(call, evaluation)) || undefined,
    };
  }

  get consultation(): Consultation {
    const fields = { ...this.#reporter.requestFields(this.#message), ...this.#reporter.promptFields() };
    return consultationOf(this.evaluation, fields, (part) =>
      payloadOf(part, this.#request, this.evaluation, this.#formatted),
    );
  }

  logWaiting(): void {
    this.#reporter.waiting(this.#loggedMessage);
  }

  /** Returns the text for the host to show in its own prompt. */
  handOverToHost(): string {
    const { evaluation } = this;
    this.#reporter.askedByHost(this.#loggedMessage);
    const parts = partsOf(askingResults(evaluation), evaluation);
    const lines = parts.slice(0, MAX_PARTS_FOR_HOST).map(({ what, why, rule }) => oneLine(`${what}: ${why} (${rule})`));
    const more = parts.length > lines.length ? [`And ${parts.length - lines.length} more.`] : [];
    return gateMessage(["This needs approval.", ...lines, ...more, suggestAllowRules(evaluation)].join("\n").trim());
  }

  endByAuthorizer({ allowed, authorizer, reason }: Authorization): DenialMessage {
    this.#reporter.askEnded(outcomeOf({ allowed }), this.#loggedMessage, { authorizer, denialReason: reason });
    return allowed ? undefined : this.#refusals.deniedBy(`Authorizer '${authorizer}'`, reason);
  }

  /** There is nobody to ask. `why` completes "It requires approval, but …". */
  endUnasked(why?: string): string {
    this.#reporter.askEnded("unanswered", this.#loggedMessage);
    return this.#refusals.nobodyToAsk(why);
  }

  endByReply(reply: Reply): DenialMessage {
    const outcome = outcomeOf(reply);
    if (reply.kind === "no") {
      this.#reporter.askEnded(outcome, this.#loggedMessage, { denialReason: reply.reason });
      return this.#refusals.deniedBy("User", reply.reason);
    }
    if (reply.kind === "none") {
      this.#reporter.askEnded(outcome, this.#loggedMessage, { denialReason: `The prompt ${reply.why}.` });
      return this.#refusals.unanswered(reply.why);
    }
    this.#reporter.askEnded(outcome, this.#loggedMessage);
    return undefined;
  }
}
