import { follow } from "../gate/cancellation.ts";

/** The calls that are being reviewed, so that those of a script that has ended can be cancelled. */
export class CallsUnderReview {
  readonly #calls = new Map<AbortController, string>();

  async during<T>(id: string, run: AbortSignal | undefined, review: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    const stopFollowing = follow(controller, [run]);
    this.#calls.set(controller, id);
    try {
      return await review(controller.signal);
    } finally {
      this.#calls.delete(controller);
      stopFollowing();
    }
  }

  /** Pi gives a nested call the id of its parent, a slash and a number. */
  cancelWithin(parentId: string): void {
    for (const [controller, id] of this.#calls) if (id.startsWith(`${parentId}/`)) controller.abort();
  }

  cancelAll(): void {
    for (const controller of this.#calls.keys()) controller.abort();
  }
}
