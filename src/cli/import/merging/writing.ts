import { appendAt, commentOut, insertEntries, type NewEntry, replaceAt } from "../../../hosts/setup/json-edits.ts";
import { SURFACES } from "../../../policy/surfaces/table.ts";
import type { ImportedRule, ImportOrigin } from "../rule-list.ts";
import type { Placement } from "./placement.ts";
import type { Target } from "./target.ts";

/** Gives the comment on a rule. */
export type Describe = (origin: ImportOrigin) => string;

/** The target's text with the rules that were placed. A rule that gives way stays in it as a comment. */
export function withPlacements(target: Target, all: readonly Placement[], describe: Describe): string {
  const placements = all.filter(({ added }) => added.length);
  let text = placements.length && !target.hasPermission ? appendAt(target.text, [], {}, "permission") : target.text;
  const ofTools: ImportedRule[] = [];
  for (const placement of placements) {
    const hasPatterns = SURFACES.has(placement.surface) || target.shapeOf(placement.surface) === "map";
    if (hasPatterns) text = withPatterns(text, placement, target, describe);
    else ofTools.push(...placement.added.map(({ rule }) => rule));
  }
  return withTools(text, ofTools, target, describe);
}

function entryOf(key: string, { action, reason, origin }: ImportedRule, describe: Describe): NewEntry {
  const value = reason ? `{ "action": "${action}", "reason": ${JSON.stringify(reason)} }` : `"${action}"`;
  return { code: `${JSON.stringify(key)}: ${value}`, comment: describe(origin) };
}

function withPatterns(given: string, placement: Placement, target: Target, describe: Describe): string {
  const { surface } = placement;
  const path = ["permission", surface];
  const shape = target.shapeOf(surface);
  const own = target.ownRules(surface);
  let text = given;
  if (shape === "missing") text = appendAt(text, ["permission"], {}, surface);
  if (shape === "action") text = replaceAt(text, path, { "*": own[0]?.value });
  const positions = [
    ...placement.added.map(({ position }) => position),
    ...[...placement.replaced].map((at) => at + 1),
  ];
  for (const position of [...new Set(positions)].sort((one, other) => other - one)) {
    const rules = placement.added.filter((one) => one.position === position).map(({ rule }) => rule);
    const entries = rules.map((rule) => entryOf(rule.pattern, rule, describe));
    if (entries.length) text = insertEntries(text, path, position, entries);
    if (placement.replaced.has(position - 1)) text = commentOut(text, path, position - 1);
  }
  return text;
}

/** A tool has a single action. Its key may be a pattern, and of two that match the later wins, so denies go last. */
function withTools(given: string, rules: readonly ImportedRule[], target: Target, describe: Describe): string {
  const replaced = rules.filter(({ surface }) => target.shapeOf(surface) !== "missing");
  let text = replaced.reduce((result, { surface }) => commentOut(result, ["permission"], surface), given);
  for (const action of ["deny", "ask", "allow"]) {
    const entries = rules.filter((rule) => rule.action === action).map((rule) => entryOf(rule.surface, rule, describe));
    if (entries.length) text = insertEntries(text, ["permission"], action === "deny" ? "last" : 0, entries);
  }
  return text;
}
