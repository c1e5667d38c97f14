import type { ConfinedProcess } from "./confined-process.ts";
import type { Client } from "./network/client.ts";

const POLL_MS = 500;

/** What a confined command has left running after its call. */
export interface BackgroundJob {
  readonly command: string;
  readonly process: ConfinedProcess | undefined;
  readonly client: Client;
  /** Looks for the files that need review by now. */
  check(): unknown;
  stop(): unknown;
  /** Called when no process of it is left. */
  finish(): unknown;
}

export class BackgroundJobs {
  hasHadAny = false;
  readonly #jobs = new Set<BackgroundJob>();
  #timer: NodeJS.Timeout | undefined;

  get all(): BackgroundJob[] {
    return [...this.#jobs];
  }

  /** The process 1 that a new command joins. */
  get init(): number | undefined {
    return this.all.map((job) => job.process?.init).find(Boolean);
  }

  add(job: BackgroundJob): void {
    this.hasHadAny = true;
    this.#jobs.add(job);
    job.process?.detach();
    this.#timer ??= setInterval(() => this.#poll(), POLL_MS).unref();
  }

  /** The oldest goes first, because the others end with its process 1. */
  stopAll(): void {
    for (const job of this.all) {
      this.#remove(job);
      job.stop();
    }
  }

  #poll(): void {
    for (const job of this.all.filter((one) => !one.process?.poll())) {
      this.#remove(job);
      job.finish();
    }
  }

  #remove(job: BackgroundJob): void {
    this.#jobs.delete(job);
    if (this.#jobs.size) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
