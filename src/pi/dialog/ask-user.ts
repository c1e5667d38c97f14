import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Sitting } from "../../gate/prompt-queue.ts";
import type { Answer, Question } from "../../messages/question.ts";
import type { Whereabouts } from "./content.ts";
import { askBySelect } from "./select.ts";

/** Asks the person at Pi's UI: in the terminal with a dialog of our own, elsewhere with one `select`. */
export async function askPerson(
  { ui, mode }: ExtensionContext,
  question: Question,
  sitting: Sitting,
  where: Whereabouts,
): Promise<Answer> {
  if (mode !== "tui") return askBySelect(ui, question, sitting, where);
  const { askInTerminal } = await import("./terminal.ts");
  return askInTerminal(ui, question, sitting, where);
}
