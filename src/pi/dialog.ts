import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Answer, Person, Question } from "../gate/gate.ts";

const YES = "Yes";
const NO = "No";
const NO_WITH_REASON = "No, provide reason";

/** The person at Pi's UI, if there is one. */
export function personAt(ctx: ExtensionContext): Person | undefined {
  // The run's signal is gone from the context by the time that a queued call has its turn.
  const { signal } = ctx;
  return ctx.hasUI ? (question) => ask(ctx.ui, question, signal) : undefined;
}

async function ask(
  ui: ExtensionContext["ui"],
  { message, offers, timeoutMs }: Question,
  signal: AbortSignal | undefined,
): Promise<Answer> {
  const options = [YES, ...offers.map(({ label }) => label), NO, NO_WITH_REASON];
  const began = Date.now();
  // Without the signal, an open dialog makes Pi ignore abort and SIGTERM.
  const choice = signal?.aborted
    ? undefined
    : await ui.select(`Permission Required\n${message}`, options, {
        signal,
        timeout: timeoutMs,
        blockedKind: "permission",
      });
  if (signal?.aborted) return { kind: "none", why: "was cancelled" };
  if (choice === undefined && timeoutMs && Date.now() - began >= timeoutMs - 50)
    return { kind: "none", why: `timed out after ${timeoutMs} ms` };
  if (choice === YES) return { kind: "once" };
  const offer = offers.find(({ label }) => label === choice);
  if (offer) return { kind: "remember", offer };
  const reason =
    choice === NO_WITH_REASON
      ? await ui.input("Why not? The agent is told.", undefined, { signal, timeout: timeoutMs })
      : undefined;
  return { kind: "no", reason: reason?.trim() || undefined };
}
