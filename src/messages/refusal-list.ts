// What a person reads at the end of a run that nobody watched.
import { askingResults } from "../engine/decide.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import { joinPath } from "../paths/notation.ts";
import type { RuleResult } from "../policy/rule.ts";
import { clip, oneLine, plural } from "../text/display.ts";
import { maskSecrets } from "../text/masking.ts";
import { partsOf } from "./parts.ts";
import { gateMessage } from "./refusals.ts";
import { type AllowRule, exactRulesFor, placeOfRule, writeRules } from "./suggested-rules.ts";

const MAX_WIDTH = 300;
const MAX_RULES = 3;
const MAX_LISTED = 100;

/** The output of a CI job is often public, so credentials are masked as in the log. */
const shown = (text: string): string => clip(maskSecrets(text.slice(0, 4 * MAX_WIDTH)), MAX_WIDTH);

/** The lines about one refused call. It has no evaluation if the check itself failed. */
export function describeRefusal(message: string, evaluation: Evaluation | undefined): string[] {
  if (!evaluation) return [shown(message)];
  const { reasons, command, isRunning } = evaluation;
  const denying = reasons.flatMap(({ verdict, result }) => (verdict === "deny" ? result : []));
  const asking = askingResults(evaluation);
  const deciding = denying.length ? denying : asking;
  const locked = deciding.filter(({ rule }) => rule.lockedBy);
  const parts = partsOf(locked.length ? locked : deciding, evaluation);
  const call = (isRunning ? undefined : command) ?? parts[0]?.what ?? "";
  const causes = parts.map(({ what, rule }) => (what === call ? rule : `${shown(what)}: ${rule}`));
  return [shown(call), ...causes.slice(0, MAX_RULES), ...remediesFor([...denying, ...asking], evaluation)];
}

function remediesFor(results: readonly RuleResult[], evaluation: Evaluation): string[] {
  const rules = exactRulesFor(results);
  const isFixed = results.some(({ rule }) => rule.lockedBy ?? rule.guard);
  if (!rules.length) return [isFixed ? "No rule can allow it." : "No exact rule would allow it."];
  // A run's policy is used in checkouts at other paths.
  const project = joinPath(evaluation.paths.realCwd, "");
  const byPlace = new Map<string, AllowRule[]>();
  for (const [index, { surface, pattern }] of rules.entries()) {
    const result = results[index] as RuleResult;
    const place = placeOfRule(result, evaluation);
    const isRelative = result.rule.origin === "run" && result.effect.kind === "file" && pattern?.startsWith(project);
    const written = pattern && maskSecrets(pattern.slice(isRelative ? project.length : 0));
    const start = place ? `To allow it in ${place}` : "To allow it";
    if (!byPlace.has(start)) byPlace.set(start, []);
    byPlace.get(start)?.push({ surface, pattern: written });
  }
  return [...byPlace].flatMap(([start, some]) => writeRules(some).map((rule) => `${start}: ${rule}`));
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
