import { fileAndLineOf, isSpecific, restricts } from "../../../policy/rule.ts";
import { SURFACES } from "../../../policy/surfaces/table.ts";
import { EVERYTHING, FALLBACK, type ImportedRule, isCatchAll, type RuleList } from "../rule-list.ts";
import { withGuards } from "./guards.ts";
import { mayOverlap } from "./overlap.ts";
import { isStricter, Placement } from "./placement.ts";
import { withoutInherited, withoutOverridden } from "./pruning.ts";
import type { Target } from "./target.ts";
import { type Describe, withPlacements } from "./writing.ts";

const ORDER = [FALLBACK, ...SURFACES.keys()];

export interface Merged {
  readonly text: string;
  readonly added: readonly ImportedRule[];
  /** The imported rules that the file now has, also those that it had before. */
  readonly held: readonly ImportedRule[];
}

/** The text of a config with the imported rules in it. All else in it stays, and a second merge changes nothing. */
export function merge(target: Target, list: RuleList, describe: Describe): Merged {
  const imported = bySurface(list);
  const placements = [...new Set([...ORDER, ...imported.keys()])].map((surface) => {
    const rules = rulesFor(surface, imported, target, list);
    return new Placement(surface, target.presentRules(surface, imported), rules, list);
  });
  return {
    text: withPlacements(target, placements, describe),
    added: placements.flatMap(({ added }) => added.map(({ rule }) => rule)),
    held: placements.flatMap(({ held }) => held),
  };
}

/** A rule for every tool overrides the earlier ones for single tools, which the fallback alone would not. */
function bySurface({ rules }: RuleList): Map<string, ImportedRule[]> {
  const groups = new Map<string, ImportedRule[]>();
  for (const rule of rules) {
    if (!groups.has(rule.surface)) groups.set(rule.surface, []);
    const surfaces =
      rule.surface === FALLBACK ? [...groups.keys()].filter((key) => !SURFACES.has(key)) : [rule.surface];
    for (const surface of surfaces)
      groups.get(surface)?.push(SURFACES.has(surface) ? rule : { ...rule, surface, pattern: "*" });
  }
  return groups;
}

function rulesFor(surface: string, all: Map<string, ImportedRule[]>, target: Target, list: RuleList): ImportedRule[] {
  const own = target.ownRules(surface);
  const winning = withoutOverridden(all.get(surface) ?? [], list);
  const needed = own.some(({ pattern }) => isCatchAll(pattern)) ? winning : withoutInherited(winning, target);
  const isSingle = target.shapeOf(surface) === "action";
  // Beneath a single deny, only the allows are worth a note that they are left out.
  if (isSingle && own[0]?.action === "deny") return needed.filter(({ action }) => action === "allow");
  noteExtendedExceptions(needed, target, list);
  const start = needed.length ? startOf(surface, target) : [];
  const guarded = withGuards(surface, [...start, ...needed], all, target);
  return withoutOverridden(guarded);
}

/** A pattern that an extended file has too may keep its place there, before that file's exceptions. */
function noteExtendedExceptions(
  rules: readonly ImportedRule[],
  { around: { extended } }: Target,
  list: RuleList,
): void {
  for (const rule of rules.filter(({ action, isDefault }) => action !== "allow" && !isDefault)) {
    const inherited = extended.surfaces.get(rule.surface)?.rules ?? [];
    const index = inherited.findIndex(({ pattern }) => pattern?.text === rule.pattern);
    const exception = (index < 0 ? [] : inherited.slice(index + 1)).find(
      (one) => isStricter(rule, one) && mayOverlap(rule.surface, one.pattern?.text ?? "*", rule.pattern),
    );
    const why = exception && `The rule at ${fileAndLineOf(exception)} may make an exception to it.`;
    if (why) list.note("remark", rule.origin, why, rule.action);
  }
}

/**
 * A single action is more than a catch-all. Over a preset, a single ask also replaces the preset's allows. And in the
 * global config it is replaced by any map of a project, which therefore has to start with it.
 */
function startOf(surface: string, target: Target): ImportedRule[] {
  const isOwn = target.shapeOf(surface) === "action";
  const written = (isOwn ? target.ruleMap : target.around.global).surfaces.get(surface);
  const [rule] = written?.singleAction ? written.rules : [];
  if (!rule?.source || !SURFACES.has(surface)) return [];
  const isNeeded = isOwn
    ? restricts(rule) && target.inherited.on(surface).some(isSpecific)
    : !target.around.extended.surfaces.has(surface) && !target.ownRules(surface).length;
  const origin = { ...rule.source, text: `"${surface}": "${rule.action}"` };
  return isNeeded ? [{ surface, pattern: isOwn ? EVERYTHING : "*", action: rule.action, isDefault: true, origin }] : [];
}
