import path from "node:path";
import { EvaluationContext } from "../../engine/context.ts";
import { askingResults } from "../../engine/decide.ts";
import { evaluate } from "../../engine/evaluate.ts";
import { Sandbox } from "../../sandbox/sandbox.ts";
import { openWorkspace, requireValidConfig } from "../../workspace/open.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Choices, type Judge, projectOpener } from "./judge.ts";
import { outcomeOf } from "./outcome.ts";

/** Returns a function that starts the judge of a Pi session. */
export function piJudges(choices: Choices): (project: string | undefined) => Judge {
  const open = projectOpener(choices, (locations) => openWorkspace(locations, choices.trusted));
  return (project = "") =>
    judgeIn(open(choices.inOneProject || !path.isAbsolute(project) ? choices.locations.cwd : project), choices);
}

/** Every prompt is answered "for this session". */
function judgeIn(workspace: Workspace, choices: Choices): Judge {
  const note = (message: string): void => choices.warnings.add("config", message);
  const approvals = workspace.approvals(note);
  // No answer is added to this store, so it holds only what was saved with "always".
  const saved = workspace.approvals(note);
  const sandbox = new Sandbox(workspace.locations.sandbox, note);
  const agents = new Set<string | undefined>();
  return async (call) => {
    const agent = choices.agent ?? call.agent;
    if (!agents.has(agent)) for (const warning of requireValidConfig(workspace, agent)) note(warning);
    agents.add(agent);
    const context = new EvaluationContext(workspace, approvals, { agent, sandbox });
    const evaluation = evaluate({ call: { name: call.tool, input: call.input } }, context);
    const { verdict, reasons, grants } = evaluation;
    const approved = reasons.filter(({ by }) => by === "approval");
    if (verdict === "allow" && approved.some(({ result }) => !grants.findCovering(result, saved.grantSets())))
      return { kind: "answered-before" };
    const outcome = outcomeOf(evaluation, context);
    const asking = askingResults(evaluation);
    if (verdict === "ask" && !asking.some(({ rule }) => rule.guard === "own-files"))
      await approvals.remember(grants.approvalOf(asking, "usual"), "session");
    return outcome;
  };
}
