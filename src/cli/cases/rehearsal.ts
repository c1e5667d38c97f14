import { PERMISSIONS_DECISION_CHANNEL } from "../../api.ts";
import { Logs } from "../../audit/logs.ts";
import { typedSkill } from "../../calls/request.ts";
import { FILE_TOOLS } from "../../calls/tool-call.ts";
import type { Locations } from "../../config/locations.ts";
import { Gate } from "../../gate/gate.ts";
import { UserPromptQueue } from "../../gate/prompt-queue.ts";
import { isSkillDenied } from "../../gate/queries.ts";
import { skillDenied, toolNotRegistered } from "../../messages/refusals.ts";
import { askBySelect } from "../../pi/dialog/select.ts";
import type { Action } from "../../policy/rule.ts";
import { Sandbox } from "../../sandbox/sandbox.ts";
import { asObject, type JsonObject } from "../../util/json.ts";
import { openWorkspace } from "../../workspace/open.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Case, Step } from "./case-file.ts";

const ANSWERS = { once: /^yes/i, session: /^yes.*session/i, always: /^yes.*always/i, deny: /^no/i };
const BUILT_IN = ["bash", ...FILE_TOOLS.keys()];

export interface Seen {
  readonly got: Action;
  readonly blocked: boolean;
  readonly prompts: number;
  /** The prompts, the refusal and the notices. */
  readonly said: string;
  readonly events: readonly JsonObject[];
}

/** One session of a case: the real gate, with the steps in place of the agent and the person. */
export class Rehearsal {
  readonly #workspace: Workspace;
  readonly #gate: Gate;
  readonly #desk: UserPromptQueue | undefined;
  readonly #agent: string | undefined;
  readonly #sandbox: Sandbox;
  readonly #notices: string[] = [];
  #turn = { answer: ANSWERS.deny, prompts: [] as string[], events: [] as JsonObject[] };

  constructor(locations: Locations, { trusted = true, ui = true, agent }: Case) {
    const warn = (message: string): void => void this.#notices.push(message);
    const emit = (channel: string, payload: unknown): void => {
      if (channel === PERMISSIONS_DECISION_CHANNEL) this.#turn.events.push(asObject(payload));
    };
    const workspace = openWorkspace(locations, trusted);
    const approvals = workspace.approvals(warn);
    const client = { select: this.#select.bind(this), input: async () => undefined };
    const where = { home: locations.home, cwd: locations.cwd, savedIn: locations.approvals };
    const desk = new UserPromptQueue({
      askUser: (question, prompt) => askBySelect(client, question, prompt, where),
      approvals,
      emit,
      settings: () => workspace.effectiveConfig(agent).settings,
      stopAgent: () => {},
    });
    this.#workspace = workspace;
    this.#agent = agent;
    this.#sandbox = new Sandbox(workspace.locations.sandbox, warn);
    this.#gate = new Gate(
      workspace,
      approvals,
      new Logs(locations.logs, () => ({ permissionReviewLog: false }), warn),
      emit,
    );
    this.#desk = ui ? desk : undefined;
    // As in Pi, these rules are the last good ones if a step breaks their file.
    this.#notices.push(...workspace.effectiveConfig(agent).warnings);
  }

  async take(step: Step): Promise<Seen> {
    this.#turn = { answer: ANSWERS[step.answer ?? "deny"], prompts: [], events: [] };
    const refusal = await (step.text ? this.#typed(step.text) : this.#called(step));
    const { prompts, events } = this.#turn;
    const unasked = refusal ? "deny" : "allow";
    const notices = new Set([...this.#notices, ...this.#workspace.effectiveConfig(this.#agent).warnings]);
    return {
      got: prompts.length ? "ask" : unasked,
      blocked: Boolean(refusal),
      prompts: prompts.length,
      said: [...prompts, refusal ?? "", ...notices].join("\n").trim(),
      events,
    };
  }

  async #called({ tool = "", input = {}, unregistered: lacking }: Step): Promise<string | undefined> {
    if (lacking && !BUILT_IN.includes(tool)) return toolNotRegistered(tool, BUILT_IN);
    return this.#gate.review(
      { agent: this.#agent, sandbox: this.#sandbox, id: "call", call: { name: tool, input } },
      this.#desk,
    );
  }

  async #typed(line: string): Promise<string | undefined> {
    const skill = typedSkill(line);
    if (!skill) return undefined;
    const caller = { agent: this.#agent };
    const refusal = await this.#gate.review({ ...caller, id: "skill-input", skill }, this.#desk);
    return isSkillDenied(this.#gate.context(caller), skill) ? skillDenied(skill, this.#agent) : refusal;
  }

  async #select(title: string, options: readonly string[]): Promise<string | undefined> {
    this.#turn.prompts.push([title, ...options].join("\n"));
    return options.find((option) => this.#turn.answer.test(option));
  }
}
