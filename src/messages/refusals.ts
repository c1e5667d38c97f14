// What the model is told when a call does not go ahead. Other programs read these, so their wording must not change.
import type { Request } from "../calls/request.ts";
import type { Effect } from "../effects/effect.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import type { RuleResult } from "../policy/rule.ts";
import { clip, displayable, messageOf } from "../text/display.ts";
import { explainClass, explainLock, explainRule } from "./explanations.ts";
import { agentPhrase, MAX_QUOTED, matchPhrase, pathPhrase } from "./phrases.ts";
import { decidingGroups } from "./reasons.ts";
import { suggestAllowRules } from "./suggested-rules.ts";

const NO_WORKAROUND = "Do not try another spelling or another tool for it.";
const NEVER_ALLOWED = "No rule, mode or approval allows this.";
const GERUNDS = { run: "Running", access: "Accessing", use: "Using", reach: "Reaching" };

/** Joins sentences behind the gate's name, and makes them safe to show. */
export const gateMessage = (...sentences: readonly (string | undefined)[]): string =>
  displayable(`[pi-permission-system] ${sentences.filter(Boolean).join(" ")}`);

/** The refusals for one evaluated call, each about the result that decided it. */
export class Refusals {
  readonly #request: Request;
  readonly #evaluation: Evaluation;
  readonly #result: RuleResult;

  constructor(request: Request, evaluation: Evaluation) {
    const [group] = decidingGroups(evaluation);
    if (!group) throw new Error("a verdict has no reason");
    this.#request = request;
    this.#evaluation = evaluation;
    this.#result = group[0].result;
  }

  deniedByPolicy(): string {
    const result = this.#result;
    const { effect, rule } = result;
    if (effect.kind === "over-limit")
      return gateMessage(`The call is denied, because it is past the limit of ${effect.limit}.`);
    const { verb, object } = this.#attempt();
    const notPermitted = `${agentPhrase(this.#request)} is not permitted to ${verb} ${object}`;
    if (rule.guard) return gateMessage(`${notPermitted}, because it ${rule.reason}.`, NEVER_ALLOWED, NO_WORKAROUND);
    const match = effect.kind === "skill" ? "" : matchPhrase(result);
    const reason = rule.reason ? `Reason: ${asSentence(rule.reason)}` : explainClass(result);
    return gateMessage(`${notPermitted}${match}.`, reason, explainLock(rule), adviceOn(effect));
  }

  deniedBy(who: string, reason: string | undefined): string {
    const { verb, object } = this.#attempt();
    return gateMessage(
      `${who} denied ${verb === "access" || verb === "reach" ? "access to " : ""}${object}.`,
      // The reason may well tell the model to use another tool.
      reason ? `Reason: ${asSentence(reason)} Do not try another spelling of it.` : NO_WORKAROUND,
    );
  }

  nobodyToAsk(why = "no interactive UI is available"): string {
    const { outside } = this.#evaluation;
    const { verb, object } = this.#attempt();
    return gateMessage(
      `${GERUNDS[verb]} ${object} requires approval, but ${why}.`,
      explainRule(this.#result),
      outside && `It needs to leave the sandbox, because ${outside.why}.`,
      suggestAllowRules(this.#evaluation),
      adviceOn(this.#result.effect),
    );
  }

  unanswered(why: string): string {
    return gateMessage(`The prompt for ${this.#attempt().object} ${why}, so the call is denied.`);
  }

  /** What the agent tried to do. */
  #attempt(): { verb: keyof typeof GERUNDS; object: string } {
    const { effect, surface } = this.#result;
    const value = clip(this.#result.value, MAX_QUOTED);
    const command = { verb: "run", object: `bash command '${value}'` } as const;
    switch (effect.kind) {
      case "run":
      case "pipe-or-redirect":
      case "unknown":
      case "over-limit":
        return command;
      case "file":
        return surface === "bash" ? command : { verb: "access", object: this.#fileObject(effect) };
      case "network":
        return { verb: "reach", object: `host '${value}'` };
      case "skill":
        return { verb: "access", object: `skill '${value}'` };
      case "mcp":
        return { verb: "use", object: `MCP target '${value}'` };
      case "tool":
        return { verb: "use", object: `tool '${value}'` };
    }
  }

  #fileObject(effect: Effect): string {
    const { command, paths } = this.#evaluation;
    const via =
      command === undefined
        ? `tool '${this.#request.call?.name}'`
        : `bash command '${clip(effect.cause.span ? effect.cause.text : command, MAX_QUOTED)}'`;
    const outside = this.#result.surface === "external_directory" ? ` outside working directory '${paths.cwd}'` : "";
    return `path ${pathPhrase(effect)}${outside} via ${via}`;
  }
}

const adviceOn = (effect: Effect): string =>
  effect.kind === "file" && effect.exclusionHint
    ? `The command would reach that file. To leave it out, ${effect.exclusionHint}.`
    : NO_WORKAROUND;

const asSentence = (text: string): string => (/[.!?]$/.test(text.trim()) ? text.trim() : `${text.trim()}.`);

/** A refusal for the user to read, without the advice that is meant for the model. */
export const withoutAdvice = (message: string): string =>
  message.replace(/ Do not try another spelling[^.]{0,50}\.$/, "");

export const checkFailed = (error: unknown): string =>
  gateMessage(`The call is blocked, because the permission check failed: ${messageOf(error)}`);

export const skillDenied = (skill: string, agent: string | undefined): string =>
  `Skill '${skill}' is not permitted ${agent ? `for agent '${agent}'` : "by the current skill policy"}.`;

export const toolNotRegistered = (name: string, tools: readonly string[]): string =>
  displayable(
    `Tool '${name}' is not registered. If it is an MCP tool, call it through 'mcp'. Registered tools: ${tools.slice(0, 10).join(", ")}.`,
  );
