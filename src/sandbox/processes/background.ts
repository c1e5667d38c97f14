import type { Client } from "../network/client.ts";
import type { ConfinedProcess } from "./confined-process.ts";

const POLL_MS = 500;

/** What a confined command has left running after its call. */
export interface BackgroundJob {
  readonly command: string;
  readonly process: ConfinedProcess | undefined;
  readonly client: Client;
  /** A restricted file that it can read, because that has been created or replaced since it started. */
  readonly exposedFile: string | undefined;
  /** Looks for the files that need review by now, and for new restricted ones. */
  check(): unknown;
  stop(): unknown;
  /** Called when no process of it is left. */
  finish(): unknown;
}

interface Listeners {
  /** The job was stopped, because it could read that file. */
  onExposed(job: BackgroundJob, file: string): void;
  onEnded(job: BackgroundJob): void;
}

export class BackgroundJobs {
  hasHadAny = false;
  readonly #jobs = new Set<BackgroundJob>();
  readonly #listeners: Listeners;
  #timer: NodeJS.Timeout | undefined;

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
  }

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
    job.process?.keepsPiAlive(false);
    this.#timer ??= setInterval(() => this.#poll(), POLL_MS).unref();
  }

  /** The oldest goes first, because the others end with its process 1. */
  stopAll(): void {
    for (const job of this.all) {
      this.#remove(job);
      job.stop();
    }
  }

  check(): void {
    for (const job of this.all) job.check();
    this.stopExposed();
  }

  stopExposed(): void {
    for (const job of this.all) {
      const file = job.exposedFile;
      if (!file) continue;
      job.process?.killOwn();
      this.#listeners.onExposed(job, file);
    }
  }

  #poll(): void {
    this.stopExposed();
    for (const job of this.all.filter((one) => !one.process?.poll())) {
      this.#remove(job);
      job.finish();
    }
  }

  #remove(job: BackgroundJob): void {
    this.#jobs.delete(job);
    this.#listeners.onEnded(job);
    if (this.#jobs.size) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
