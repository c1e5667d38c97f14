import type { Memory } from "../../approvals/store.ts";
import { Judge, type Judgement } from "../../engine/context.ts";
import { Sandbox } from "../../sandbox/sandbox.ts";
import type { Workplace } from "../../workspace/workspace.ts";
import { remedyFor } from "./remedies.ts";
import type { PastCall } from "./session-files.ts";
import type { Tally } from "./tally.ts";

/** Judges one session's calls, for a person who answers every prompt with "for this session". */
export class Replayer {
  readonly #workplace: Workplace;
  readonly #tally: Tally;
  readonly #memory: Memory;
  /** Only what was saved for always. */
  readonly #saved: Memory;
  readonly #sandbox: Sandbox;

  constructor(workplace: Workplace, tally: Tally, warn: (message: string) => void) {
    this.#workplace = workplace;
    this.#tally = tally;
    this.#memory = workplace.memory(warn);
    this.#saved = workplace.memory(warn);
    this.#sandbox = new Sandbox(workplace.locations.sandbox, warn);
  }

  async take(call: PastCall): Promise<void> {
    const judge = new Judge(this.#workplace, this.#memory, { agent: call.agent, sandbox: this.#sandbox });
    const judgement = judge.toolCall(call);
    const approved = judgement.reasons.filter(({ by }) => by === "approval");
    const remembered = approved.some(({ ruling }) => !judgement.grants.isCovered(ruling, this.#saved.ledgers()));
    this.#tally.count(judgement, remembered && judgement.verdict === "allow");
    if (judgement.verdict === "ask") await this.#answer(judgement, judge);
  }

  async #answer(judgement: Judgement, judge: Judge): Promise<void> {
    const { reasons, grants, place } = judgement;
    const open = reasons.filter(({ verdict }) => verdict === "ask").map(({ ruling }) => ruling);
    const remedies = open.map((ruling) => remedyFor(ruling, judge));
    const left = grants.approvalOf(
      open.filter((_, index) => !remedies[index]),
      "usual",
    );
    this.#tally.prompt(
      remedies.filter((remedy) => remedy !== undefined),
      left,
      place.home,
    );
    if (!open.some(({ rule }) => rule.guard === "own-files"))
      await this.#memory.remember(grants.approvalOf(open, "usual"), "session");
  }
}
