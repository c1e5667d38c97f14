import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { PromptOptions } from "../../gate/prompt-queue.ts";
import { labelOfOffer } from "../../messages/approvals.ts";
import type { Answer, Question } from "../../messages/question.ts";
import { displayable, oneLine } from "../../text/display.ts";
import { SANDBOX_CHOICE } from "./choices.ts";
import { askerOf, type DisplayPaths, plainText, rowsOf } from "./content.ts";

const WITH_REASON = "No, provide reason";

/** For a client that draws the prompt itself. The title ends with fixed sentences that other programs parse. */
export async function askBySelect(
  ui: Pick<ExtensionUIContext, "select" | "input">,
  question: Question,
  { signal, settings, stopClock }: PromptOptions,
  display: DisplayPaths,
): Promise<Answer> {
  const answers = new Map<string, Answer>([
    ["Yes", { kind: "once" }],
    ...question.offers.map((offer): [string, Answer] => [
      labelOfOffer(offer, display.home),
      { kind: "remember", offer },
    ]),
    ["No", { kind: "no" }],
    [WITH_REASON, { kind: "no" }],
    ["No, and stop the agent", { kind: "no", stop: true }],
  ]);
  if (question.suggestsSandbox) answers.set(SANDBOX_CHOICE.label, SANDBOX_CHOICE.answer);
  const asker = askerOf(question);
  const title = [
    oneLine(question.title) + (asker && ` (${asker})`),
    ...rowsOf(question, display).map(plainText),
    "",
    `Permission Required${question.subagent === undefined ? "" : " (Subagent)"}`,
    displayable(question.message),
  ].join("\n");
  // Without the signal, an open dialog makes Pi ignore abort and SIGTERM.
  const choice = await ui.select(title, [...answers.keys()], {
    signal,
    timeout: settings.promptTimeoutMs,
    blockedKind: "permission",
  });
  if (choice !== WITH_REASON) return answers.get(choice ?? "") ?? { kind: "no" };
  stopClock();
  const reason = await ui.input("Why not? The agent is told.", undefined, { signal });
  return { kind: "no", reason: reason?.trim() || undefined };
}
