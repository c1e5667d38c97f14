/** Completes "The prompt …". */
export const CANCELLED = "was cancelled";

/** A longer timer would fire at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** The work's result, or nothing as soon as the signal aborts. */
export function unlessAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => resolve(undefined);
    if (signal.aborted) giveUp();
    signal.addEventListener("abort", giveUp, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", giveUp));
  });
}

/**
 * Makes a controller abort with some signals, until the returned function is called. `AbortSignal.any` would leave a
 * listener behind for every ask, on a signal that lasts as long as the session.
 */
export function follow(controller: AbortController, signals: readonly (AbortSignal | undefined)[]): () => void {
  const abort = (): void => controller.abort();
  for (const signal of signals) {
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
  }
  return () => {
    for (const signal of signals) signal?.removeEventListener("abort", abort);
  };
}

/** A signal that aborts with the given one, or after `ms` if that is set. The given one must be short-lived. */
export function deadline(signal: AbortSignal, ms: number | undefined): { signal: AbortSignal; stopClock(): void } {
  if (ms === undefined) return { signal, stopClock: () => {} };
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), Math.min(ms, MAX_TIMEOUT_MS)).unref();
  follow(timeout, [signal]);
  return { signal: timeout.signal, stopClock: () => clearTimeout(timer) };
}
