import { GrantSet } from "../approvals/grant-set.ts";
import type { Connection } from "../calls/request.ts";
import type { ToolCall } from "../calls/tool-call.ts";
import { askingResults, type Reason } from "../engine/decide.ts";
import { type Evaluation, evaluate } from "../engine/evaluate.ts";
import { checkFailed, gateMessage } from "../messages/refusals.ts";
import { nameOfDestination } from "../network/hosts.ts";
import { ignoreErrors } from "../paths/disk.ts";
import type { Action } from "../policy/rule.ts";
import type { Gate, GateRequest } from "./gate.ts";
import type { DenialMessage } from "./pending-request.ts";
import type { PromptQueue } from "./prompt-queue.ts";

/** Nobody answers more prompts than this about one command with any care. */
const MAX_PROMPTS = 25;
const MAX_REMEMBERED = 2000;

type CallRequest = GateRequest & { readonly call: ToolCall };

/** An address can make another rule ask than its name did. */
function keyOf(verdict: Action, name: string, reasons: readonly Reason[]): string {
  const asking = reasons.filter((reason) => reason.verdict === "ask").map(({ result }) => result.rule.pattern?.text);
  return JSON.stringify([verdict, name, [...new Set(asking)]]);
}

/** Judges the connections of one confined command. An answer about a host holds for as long as the command runs. */
export class CommandConnections {
  readonly #gate: Gate;
  readonly #request: CallRequest;
  readonly #queue: () => PromptQueue | undefined;
  readonly #granted = new GrantSet();
  /** By verdict and host. So parallel connections share one prompt and one line of the log, and a new rule applies. */
  readonly #outcomes = new Map<string, Promise<DenialMessage>>();
  #prompts = 0;

  /** `evaluation` is that of the call, whose prompt may have covered some hosts. */
  constructor(gate: Gate, request: CallRequest, evaluation: Evaluation, queue: () => PromptQueue | undefined) {
    this.#gate = gate;
    this.#request = { ...request, granted: this.#granted, onAllowed: (allowed) => this.#keepYes(allowed) };
    this.#queue = queue;
    this.#keepYes(evaluation);
    // The hosts that the call names have been reported with it.
    for (const { result } of evaluation.reasons)
      if (result.surface === "network")
        this.#outcomes.set(keyOf("allow", result.value, []), Promise.resolve(undefined));
  }

  /** It never throws: a failure refuses the connections. */
  async review(connections: readonly Connection[], signal: AbortSignal): Promise<DenialMessage> {
    try {
      const request = { ...this.#request, connections };
      const { verdict, reasons, grants } = evaluate(request, this.#gate.context(request));
      const isAnswered = reasons.some(({ result }) => grants.findCovering(result, [this.#granted]));
      if (verdict === "allow" && isAnswered) return undefined;
      const name = connections[0] ? nameOfDestination(connections[0]) : "";
      const key = keyOf(verdict, name, reasons);
      if (this.#outcomes.size > MAX_REMEMBERED) this.#outcomes.clear();
      const outcome =
        this.#outcomes.get(key) ??
        this.#reviewFirst({ ...request, id: `${request.id}:${name}` }, verdict === "ask", signal);
      this.#outcomes.set(key, outcome);
      return await outcome;
    } catch (error) {
      return checkFailed(error);
    }
  }

  allows(connections: readonly Connection[]): boolean {
    const request = { ...this.#request, connections };
    return ignoreErrors(() => evaluate(request, this.#gate.context(request)).verdict) === "allow";
  }

  async #reviewFirst(request: CallRequest, asks: boolean, signal: AbortSignal): Promise<DenialMessage> {
    const queue = this.#queue();
    if (asks && queue && ++this.#prompts > MAX_PROMPTS)
      return gateMessage(`One command may ask about ${MAX_PROMPTS} hosts, and this one has asked about more.`);
    return this.#gate.review(request, queue, signal);
  }

  #keepYes(evaluation: Evaluation): void {
    const asked = askingResults(evaluation).filter(({ surface }) => surface === "network");
    this.#granted.add(evaluation.grants.approvalOf(asked, "usual"));
  }
}
