import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { PromptOptions } from "../../gate/prompt-queue.ts";
import { summariseApproval } from "../../messages/approvals.ts";
import type { Answer, Question } from "../../messages/question.ts";
import { clip, oneLine } from "../../text/display.ts";
import type { DisplayPaths } from "./content.ts";
import { Dialog, type DialogOptions } from "./dialog.ts";
import { showsEditor } from "./view.ts";

/** These escape sequences hold only fixed text, because text from the agent could end one early. */
const NOTIFICATIONS = {
  bell: "\x07",
  osc9: "\x1b]9;Pi needs your permission\x07",
  osc777: "\x1b]777;notify;Pi;Pi needs your permission\x07",
};

export async function askInTerminal(
  ui: ExtensionUIContext,
  question: Question,
  prompt: PromptOptions,
  display: DisplayPaths,
): Promise<Answer> {
  const { signal, settings } = prompt;
  if (signal.aborted) return { kind: "no" };
  let dialog: Dialog | undefined;
  let close = (): void => {};
  const answer = await ui.custom<Answer>(
    (tui, theme, keybindings, finish) => {
      // Stray text goes back just after `finish` has restored the editor, and before the next dialog looks at it.
      const done = (result: Answer): void => {
        signal.removeEventListener("abort", close);
        finish(result);
        if (dialog?.strayText) ui.setEditorText(ui.getEditorText() + dialog.strayText);
      };
      const expandTools: DialogOptions["expandTools"] = (key) => {
        const expands = keybindings.matches(key, "app.tools.expand");
        if (expands) ui.setToolsExpanded(!ui.getToolsExpanded());
        return expands;
      };
      const wasTyping = ui.getEditorText() !== "" || !showsEditor(tui);
      dialog = new Dialog(question, { ...prompt, ...display, tui, theme, wasTyping, expandTools, done });
      close = () => done({ kind: "no" });
      signal.addEventListener("abort", close);
      for (const kind of new Set(settings.promptNotifications)) tui.terminal.write(NOTIFICATIONS[kind]);
      return dialog;
    },
    { blocked: { kind: "permission", message: oneLine(question.title) } },
  );
  if (!signal.aborted) ui.notify(clip(summaryOf(question, answer, display.home), 200));
  return answer;
}

function summaryOf({ parts }: Question, answer: Answer, home: string): string {
  const asking = oneLine(parts.map(({ what }) => what).join("; "));
  if (answer.kind !== "remember") return `${answer.kind === "once" ? "Allowed once" : "Refused"}: ${asking}`;
  const { span, approval } = answer.offer;
  return `${span === "session" ? "Allowed for this session" : "Always allowed"}: ${summariseApproval(approval, home)}`;
}
