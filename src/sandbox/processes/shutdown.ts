const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Node drops a signal whose last listener goes before it is handled. So the listeners outlast a command a little. */
const LINGER_MS = 1000;

const cleanUps = new Set<() => void>();
let isListening = false;
let lingering: NodeJS.Timeout | undefined;

/** Calls `cleanUp` if the process is about to end, and returns a function that cancels that. */
export function onShutdown(cleanUp: () => void): () => void {
  clearTimeout(lingering);
  cleanUps.add(cleanUp);
  if (!isListening) {
    process.on("exit", onExit);
    for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  }
  isListening = true;
  return () => {
    cleanUps.delete(cleanUp);
    // Node handles the signals that have arrived between the timers and the immediates.
    lingering = setTimeout(() => setImmediate(() => cleanUps.size || stopListening()), LINGER_MS).unref();
  };
}

function stopListening(): void {
  isListening = false;
  process.off("exit", onExit);
  for (const signal of SIGNALS) process.off(signal, onSignal);
}

function onExit(): void {
  stopListening();
  for (const cleanUp of cleanUps) cleanUp();
  cleanUps.clear();
}

function onSignal(signal: NodeJS.Signals): void {
  onExit();
  // Listening has switched off the signal's default action. Other listeners run next, and no longer see this one.
  if (!process.listenerCount(signal)) process.kill(process.pid, signal);
}
