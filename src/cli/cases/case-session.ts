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
import type { Case, Step } from "./case-file.ts";

const ANSWERS = { once: /^yes/i, session: /^yes.*session/i, always: /^yes.*always/i, deny: /^no/i };
const BUILT_IN_TOOLS = ["bash", ...FILE_TOOLS.keys()];

/** What the gate did in one step. */
export interface Observation {
  readonly got: Action;
  readonly blocked: boolean;
  readonly prompts: number;
  /** The text of the prompts, the refusal and the warnings. */
  readonly said: string;
  readonly events: readonly JsonObject[];
}

/** Starts the real gate, and returns a function that plays one step, standing in for both the agent and the user. */
export function startCaseSession(locations: Locations, testCase: Case): (step: Step) => Promise<Observation> {
  const { trusted = true, ui = true, agent } = testCase;
  const warnings: string[] = [];
  let current = { answer: ANSWERS.deny, prompts: [] as string[], events: [] as JsonObject[] };
  const warn = (message: string): void => void warnings.push(message);
  const emit = (channel: string, payload: unknown): void => {
    if (channel === PERMISSIONS_DECISION_CHANNEL) current.events.push(asObject(payload));
  };
  const select = async (title: string, options: readonly string[]): Promise<string | undefined> => {
    current.prompts.push([title, ...options].join("\n"));
    return options.find((option) => current.answer.test(option));
  };
  const workspace = openWorkspace(locations, trusted);
  const approvals = workspace.approvals(warn);
  const display = { home: locations.home, cwd: locations.cwd, approvalsFile: locations.approvals };
  const userQueue = new UserPromptQueue({
    askUser: (question, options) => askBySelect({ select, input: async () => undefined }, question, options, display),
    approvals,
    emit,
    settings: () => workspace.effectiveConfig(agent).settings,
    stopAgent: () => {},
  });
  const queue = ui ? userQueue : undefined;
  const sandbox = new Sandbox(locations.sandbox, warn);
  const logs = new Logs(locations.logs, () => ({ permissionReviewLog: false }), warn);
  const gate = new Gate(workspace, approvals, logs, emit);
  // The config is read now, as in Pi, so that these rules stay in force if a step breaks their file.
  warnings.push(...workspace.effectiveConfig(agent).warnings);

  async function reviewCall({ tool = "", input = {}, unregistered }: Step): Promise<string | undefined> {
    if (unregistered && !BUILT_IN_TOOLS.includes(tool)) return toolNotRegistered(tool, BUILT_IN_TOOLS);
    return gate.review({ agent, sandbox, id: "call", call: { name: tool, input } }, queue);
  }

  async function reviewTypedText(text: string): Promise<string | undefined> {
    const skill = typedSkill(text);
    if (!skill) return undefined;
    const refusal = await gate.review({ agent, id: "skill-input", skill }, queue);
    return isSkillDenied(gate.context({ agent }), skill) ? skillDenied(skill, agent) : refusal;
  }

  return async (step) => {
    current = { answer: ANSWERS[step.answer ?? "deny"], prompts: [], events: [] };
    const refusal = await (step.text ? reviewTypedText(step.text) : reviewCall(step));
    const { prompts, events } = current;
    const unasked = refusal ? "deny" : "allow";
    const allWarnings = new Set([...warnings, ...workspace.effectiveConfig(agent).warnings]);
    const said = [...prompts, refusal ?? "", ...allWarnings].join("\n").trim();
    return { got: prompts.length ? "ask" : unasked, blocked: Boolean(refusal), prompts: prompts.length, said, events };
  };
}
