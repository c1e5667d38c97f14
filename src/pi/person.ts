import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Sitting } from "../gate/desk.ts";
import type { Answer, Question } from "../gate/question.ts";
import type { Whereabouts } from "./dialog/content.ts";
import { askBySelect } from "./dialog/select.ts";

/** Asks the person at Pi's UI: in the terminal with a dialog of our own, elsewhere with one `select`. */
export async function askPerson(
  { ui, mode }: ExtensionContext,
  question: Question,
  sitting: Sitting,
  where: Whereabouts,
): Promise<Answer> {
  if (mode !== "tui") return askBySelect(ui, question, sitting, where);
  const { askInTerminal } = await import("./dialog/terminal.ts");
  return askInTerminal(ui, question, sitting, where);
}
