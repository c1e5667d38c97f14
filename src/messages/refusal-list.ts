// What a person reads at the end of a run that nobody watched.
import type { Evaluation } from "../engine/evaluate.ts";
import { clip, oneLine, plural } from "../text/display.ts";
import { maskSecrets } from "../text/masking.ts";
import { partsOf } from "./parts.ts";
import { gateMessage } from "./refusals.ts";
import { exactRulesFor, writeRules } from "./suggested-rules.ts";

const MAX_WIDTH = 300;
const MAX_RULES = 3;
const MAX_LISTED = 100;

/** The output of a CI job is often public, so credentials are masked as in the log. */
const shown = (text: string): string => clip(maskSecrets(text.slice(0, 4 * MAX_WIDTH)), MAX_WIDTH);

/** The lines about one refused call. It has no evaluation if the check itself failed. */
export function describeRefusal(message: string, evaluation: Evaluation | undefined): string[] {
  if (!evaluation) return [shown(message)];
  const { reasons, command, isRunning } = evaluation;
  const stopping = (wanted: string) => reasons.flatMap(({ verdict, result }) => (verdict === wanted ? result : []));
  const [denying, asking] = [stopping("deny"), stopping("ask")];
  const deciding = denying.length ? denying : asking;
  const locked = deciding.filter(({ rule }) => rule.lockedBy);
  const parts = partsOf(locked.length ? locked : deciding, evaluation);
  const call = (isRunning ? undefined : command) ?? parts[0]?.what ?? "";
  const causes = parts.map(({ what, rule }) => (what === call ? rule : `${shown(what)}: ${rule}`));
  const rules = exactRulesFor([...denying, ...asking]).map((rule) => ({
    ...rule,
    pattern: rule.pattern && maskSecrets(rule.pattern),
  }));
  const remedies = rules.length
    ? writeRules(rules).map((rule) => `To allow it: ${rule}`)
    : ["No rule can allow it as it is."];
  return [shown(call), ...causes.slice(0, MAX_RULES), ...remedies];
}

/** Each refusal is a list of lines. */
export function listRefusals(refusals: readonly (readonly string[])[]): string {
  const counts = new Map<string, number>();
  for (const text of refusals.map((lines) => lines.map(oneLine).join("\n    ")))
    counts.set(text, (counts.get(text) ?? 0) + 1);
  const items = [...counts].map(([text, count]) =>
    count > 1 ? `  ${text.replace(/$/m, ` (${count} times)`)}` : `  ${text}`,
  );
  const more = items.length > MAX_LISTED ? [`  and ${items.length - MAX_LISTED} more, which pi-permit log lists`] : [];
  const heading = gateMessage(`${plural(refusals.length, "call")} ${refusals.length === 1 ? "was" : "were"} refused:`);
  return [heading, ...items.slice(0, MAX_LISTED), ...more].join("\n");
}
