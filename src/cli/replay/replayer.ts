import type { ApprovalStore } from "../../approvals/store.ts";
import { EvaluationContext } from "../../engine/context.ts";
import { type Evaluation, evaluate } from "../../engine/evaluate.ts";
import { Sandbox } from "../../sandbox/sandbox.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { remedyFor } from "./remedies.ts";
import type { PastCall } from "./session-files.ts";
import type { Tally } from "./tally.ts";

/** Judges one session's calls, for a person who answers every prompt with "for this session". */
export class Replayer {
  readonly #workspace: Workspace;
  readonly #tally: Tally;
  readonly #approvals: ApprovalStore;
  /** Only what was saved for always. */
  readonly #saved: ApprovalStore;
  readonly #sandbox: Sandbox;

  constructor(workspace: Workspace, tally: Tally, warn: (message: string) => void) {
    this.#workspace = workspace;
    this.#tally = tally;
    this.#approvals = workspace.approvals(warn);
    this.#saved = workspace.approvals(warn);
    this.#sandbox = new Sandbox(workspace.locations.sandbox, warn);
  }

  async take(call: PastCall): Promise<void> {
    const context = new EvaluationContext(this.#workspace, this.#approvals, {
      agent: call.agent,
      sandbox: this.#sandbox,
    });
    const evaluation = evaluate({ call }, context);
    const approved = evaluation.reasons.filter(({ by }) => by === "approval");
    const remembered = approved.some(({ result }) => !evaluation.grants.isCovered(result, this.#saved.grantSets()));
    this.#tally.count(evaluation, remembered && evaluation.verdict === "allow");
    if (evaluation.verdict === "ask") await this.#answer(evaluation, context);
  }

  async #answer(evaluation: Evaluation, context: EvaluationContext): Promise<void> {
    const { reasons, grants, paths } = evaluation;
    const open = reasons.filter(({ verdict }) => verdict === "ask").map(({ result }) => result);
    const remedies = open.map((result) => remedyFor(result, context));
    const left = grants.approvalOf(
      open.filter((_, index) => !remedies[index]),
      "usual",
    );
    this.#tally.prompt(
      remedies.filter((remedy) => remedy !== undefined),
      left,
      paths.home,
    );
    if (!open.some(({ rule }) => rule.guard === "own-files"))
      await this.#approvals.remember(grants.approvalOf(open, "usual"), "session");
  }
}
