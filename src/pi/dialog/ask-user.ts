import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { PromptOptions } from "../../gate/prompt-queue.ts";
import type { Answer, Question } from "../../messages/question.ts";
import type { DisplayPaths } from "./content.ts";
import { askBySelect } from "./select.ts";

/** Asks the user through Pi's UI. The terminal gets our own dialog, and any other client a single `select`. */
export async function askUser(
  { ui, mode }: ExtensionContext,
  question: Question,
  options: PromptOptions,
  display: DisplayPaths,
): Promise<Answer> {
  if (mode !== "tui") return askBySelect(ui, question, options, display);
  const { askInTerminal } = await import("./terminal.ts");
  return askInTerminal(ui, question, options, display);
}
