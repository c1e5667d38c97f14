import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { PromptOptions } from "../../gate/prompt-queue.ts";
import { summariseApproval } from "../../messages/approvals.ts";
import type { Answer, Question } from "../../messages/question.ts";
import { clip, oneLine } from "../../text/display.ts";
import type { DisplayPaths } from "./content.ts";
import { Dialog, type Stage } from "./dialog.ts";
import { showsEditor } from "./screen.ts";

/** Their text is fixed, so nothing of the agent's can end one early. */
const NOTIFICATIONS = {
  bell: "\x07",
  osc9: "\x1b]9;Pi needs your permission\x07",
  osc777: "\x1b]777;notify;Pi;Pi needs your permission\x07",
};

export async function askInTerminal(
  ui: ExtensionUIContext,
  question: Question,
  prompt: PromptOptions,
  where: DisplayPaths,
): Promise<Answer> {
  const { signal, settings } = prompt;
  if (signal.aborted) return { kind: "no" };
  let dialog: Dialog | undefined;
  let close = (): void => {};
  const answer = await ui.custom<Answer>(
    (tui, theme, keybindings, finish) => {
      // Pi restores the editor as the dialog closes, and the next dialog notes its text as it opens.
      const done = (given: Answer): void => {
        signal.removeEventListener("abort", close);
        finish(given);
        if (dialog?.strayText) ui.setEditorText(ui.getEditorText() + dialog.strayText);
      };
      const expandTools: Stage["expandTools"] = (key) => {
        const expands = keybindings.matches(key, "app.tools.expand");
        if (expands) ui.setToolsExpanded(!ui.getToolsExpanded());
        return expands;
      };
      dialog = new Dialog(question, {
        ...prompt,
        ...where,
        tui,
        theme,
        drafting: ui.getEditorText() !== "" || !showsEditor(tui),
        expandTools,
        done,
      });
      close = () => done({ kind: "no" });
      signal.addEventListener("abort", close);
      for (const kind of new Set(settings.promptNotifications)) tui.terminal.write(NOTIFICATIONS[kind]);
      return dialog;
    },
    { blocked: { kind: "permission", message: oneLine(question.title) } },
  );
  if (!signal.aborted) ui.notify(clip(summaryOf(question, answer, where.home), 200));
  return answer;
}

function summaryOf({ parts }: Question, answer: Answer, home: string): string {
  const open = oneLine(parts.map(({ what }) => what).join("; "));
  if (answer.kind !== "remember") return `${answer.kind === "once" ? "Allowed once" : "Refused"}: ${open}`;
  const { span, approval } = answer.offer;
  return `${span === "session" ? "Allowed for this session" : "Always allowed"}: ${summariseApproval(approval, home)}`;
}
