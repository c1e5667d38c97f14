import {
  appendAt,
  insertEntries,
  type NewEntry,
  removeAt,
  removeEntry,
  replaceAt,
} from "../../hosts/setup/json-edits.ts";
import { fileAndLineOf, isSpecific, restricts } from "../../policy/rule.ts";
import { SURFACES } from "../../policy/surfaces/table.ts";
import { withGuards } from "./guards.ts";
import { mayOverlap } from "./overlap.ts";
import { isStricter, Placement } from "./placement.ts";
import { EVERYTHING, type ImportedRule, type ImportOrigin, isCatchAll, type RuleList } from "./rule-list.ts";
import type { Target } from "./target.ts";

const ORDER = ["*", ...SURFACES.keys()];

export interface Merged {
  readonly text: string;
  readonly added: readonly ImportedRule[];
}

type Describe = (origin: ImportOrigin) => string;

/** The text of a config with the imported rules in it. All else in it stays, and a second merge changes nothing. */
export function merge(given: string, target: Target, list: RuleList, describe: Describe): Merged {
  const imported = bySurface(list);
  const placements = [...new Set([...ORDER, ...imported.keys()])].flatMap((surface) => {
    const rules = rulesFor(surface, imported, target, list);
    const placement = new Placement(target.ownRules(surface), target.inheritedCatchAll(surface), rules, list);
    return placement.added.length ? { surface, placement } : [];
  });
  let text = placements.length && !target.hasPermission ? appendAt(given, [], {}, "permission") : given;
  const ofTools: ImportedRule[] = [];
  for (const { surface, placement } of placements) {
    if (SURFACES.has(surface) || target.shapeOf(surface) === "map")
      text = withPatterns(text, surface, placement, target, describe);
    else ofTools.push(...placement.added.map(({ rule }) => rule));
  }
  const added = placements.flatMap(({ placement }) => placement.added.map(({ rule }) => rule));
  return { text: withTools(text, ofTools, target, describe), added };
}

function bySurface({ rules }: RuleList): Map<string, ImportedRule[]> {
  const groups = new Map<string, ImportedRule[]>();
  for (const rule of rules) {
    if (!groups.has(rule.surface)) groups.set(rule.surface, []);
    groups.get(rule.surface)?.push(SURFACES.has(rule.surface) ? rule : { ...rule, pattern: "*" });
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
  const guarded = withGuards(surface, new Map([...all, [surface, [...start, ...needed]]]), target);
  return withoutOverridden(guarded);
}

/** A pattern that an extended file has too may keep its place there, before that file's exceptions. */
function noteExtendedExceptions(rules: readonly ImportedRule[], { extended }: Target, list: RuleList): void {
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
  const written = (isOwn ? target.ruleMap : target.global).surfaces.get(surface);
  const [rule] = written?.singleAction ? written.rules : [];
  if (!rule?.source || !SURFACES.has(surface)) return [];
  const isNeeded = isOwn
    ? restricts(rule) && target.inherited.on(surface).some(isSpecific)
    : !target.extended.surfaces.has(surface) && !target.ownRules(surface).length;
  const origin = { ...rule.source, text: `"${surface}": "${rule.action}"` };
  return isNeeded ? [{ surface, pattern: isOwn ? EVERYTHING : "*", action: rule.action, isDefault: true, origin }] : [];
}

/** Keeps the last of the rules with one pattern, and none before a catch-all. */
function withoutOverridden(rules: readonly ImportedRule[], list?: RuleList): ImportedRule[] {
  const start = Math.max(
    0,
    rules.findLastIndex(({ pattern }) => isCatchAll(pattern)),
  );
  const last = new Map(rules.slice(start).map((rule) => [rule.pattern, rule]));
  return rules.filter((rule, index) => {
    const winner = index < start ? rules[start] : last.get(rule.pattern);
    const isLost = winner?.action !== rule.action && !rule.isDefault;
    if (isLost) list?.note("left-out", rule.origin, "Another of the imported rules always overrides it.", rule.action);
    return winner === rule;
  });
}

/** Drops the first rules while they only say what the preset says. */
function withoutInherited(rules: ImportedRule[], target: Target): ImportedRule[] {
  const first = rules.findIndex(({ surface, pattern, action }) => {
    const inherited = target.inherited.on(surface);
    if (pattern === "*") return target.inheritedCatchAll(surface)?.action !== action;
    if (action !== "allow") return true;
    if (/^(?:grep|find|ls)$/.test(surface)) return !inherited.length || inherited.some(restricts);
    return !inherited.some((rule) => rule.preset && rule.pattern?.text === pattern && !restricts(rule));
  });
  return first < 0 ? [] : rules.slice(first);
}

function entryOf(key: string, { action, reason, origin }: ImportedRule, describe: Describe): NewEntry {
  const value = reason ? `{ "action": "${action}", "reason": ${JSON.stringify(reason)} }` : `"${action}"`;
  return { code: `${JSON.stringify(key)}: ${value}`, comment: describe(origin) };
}

function withPatterns(
  given: string,
  surface: string,
  placement: Placement,
  target: Target,
  describe: Describe,
): string {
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
    if (placement.replaced.has(position - 1)) text = removeEntry(text, path, position - 1);
  }
  return text;
}

/** A tool has a single action. Its key may be a pattern, and of two that match the later wins, so denies go last. */
function withTools(given: string, rules: readonly ImportedRule[], target: Target, describe: Describe): string {
  const replaced = rules.filter(({ surface }) => target.shapeOf(surface) !== "missing");
  let text = replaced.reduce((result, { surface }) => removeAt(result, ["permission", surface]), given);
  for (const action of ["deny", "ask", "allow"]) {
    const entries = rules.filter((rule) => rule.action === action).map((rule) => entryOf(rule.surface, rule, describe));
    if (entries.length) text = insertEntries(text, ["permission"], action === "deny" ? "last" : 0, entries);
  }
  return text;
}
