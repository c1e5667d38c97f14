import type { Evaluation } from "../engine/evaluate.ts";
import { describeRefusal, listRefusals } from "../messages/refusal-list.ts";
import { ignoreErrors, succeeds } from "../paths/disk.ts";
import type { RefusalFile } from "../subagents/refusal-file.ts";

/** Gathers what a session without a UI refuses, and lists it at the end. */
export class RunRefusals {
  readonly #file: () => RefusalFile | undefined;
  readonly #exitCode: number | undefined;
  readonly #own: string[][] = [];

  /** `file` returns nothing if the parent has a UI, and throws if the parent's info cannot be read. */
  constructor(file: () => RefusalFile | undefined, exitCode: number | undefined) {
    this.#file = () => ignoreErrors(file);
    this.#exitCode = exitCode;
  }

  add(message: string, evaluation: Evaluation | undefined): void {
    const file = this.#file();
    const lines = describeRefusal(message, evaluation);
    this.#own.push(lines);
    if (file && !file.isOwn) succeeds(() => file.add(lines));
  }

  /** A subagent in its parent's process leaves the list to the parent, whose standard error it shares. */
  report(isInParentsProcess: boolean): void {
    const file = this.#file();
    const all = [...this.#own.splice(0), ...(file?.isOwn ? file.take() : [])];
    if (!all.length || isInParentsProcess || (file?.isOfThisProcess && !file.isOwn)) return;
    console.error(listRefusals(all));
    // Pi replaces this only with the code of a failure of its own.
    if (this.#exitCode) process.exitCode = this.#exitCode;
  }
}
