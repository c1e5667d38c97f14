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

/** Aborts with the signal, or after the time if there is one. */
export function expiring(signal: AbortSignal, ms: number | undefined): AbortSignal {
  if (ms === undefined) return signal;
  // The signal of `AbortSignal.timeout` can be collected before it fires, if only `AbortSignal.any` holds it.
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), Math.min(ms, MAX_TIMEOUT_MS)).unref();
  return AbortSignal.any([signal, timeout.signal]);
}
