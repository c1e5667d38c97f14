import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { PromptOptions } from "../../gate/prompt-queue.ts";
import type { Answer, Question } from "../../messages/question.ts";
import type { DisplayPaths } from "./content.ts";
import { askBySelect } from "./select.ts";

/** Asks the person at Pi's UI: in the terminal with a dialog of our own, elsewhere with one `select`. */
export async function askUser(
  { ui, mode }: ExtensionContext,
  question: Question,
  options: PromptOptions,
  where: DisplayPaths,
): Promise<Answer> {
  if (mode !== "tui") return askBySelect(ui, question, options, where);
  const { askInTerminal } = await import("./terminal.ts");
  return askInTerminal(ui, question, options, where);
}
