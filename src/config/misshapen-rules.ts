/**
 * Finds the asks and denies that are written in a shape which a config does not have, such as Claude Code's
 * `"deny": ["Bash(rm:*)"]`. What is found here can only tighten the rules, so a wrong guess never allows.
 */
import { type Action, actionNamed } from "../policy/rule.ts";
import { SURFACES } from "../policy/surfaces/table.ts";
import { didYouMean } from "../text/suggestion.ts";
import { type ConfigNode, type Entry, plainValue } from "./formats/node.ts";

/** What the keys that lead to a value say about it. */
interface Place {
  readonly surface?: string;
  readonly parts: readonly string[];
  /** Set beneath a key such as `deny`. */
  readonly action?: Action;
  readonly line: number;
  readonly depth: number;
}

interface Found {
  readonly surface: string;
  readonly pattern: string;
  readonly action: Action;
  readonly line: number;
  /** It stands in a list of asks or denies, where the order says nothing and a deny wins. */
  readonly listed: boolean;
}

const MAX_DEPTH = 8;
const ACTION_KEYS: readonly (readonly [RegExp, Action])[] = [
  [
    /^(?:deny|denied|block|blocked|black|disallow|disallowed|forbid|forbidden)[_-]?(?:list|tools|commands|paths)?$/i,
    "deny",
  ],
  [/^(?:ask|confirm|prompt)$/i, "ask"],
  [/^(?:allow|allowed|white)[_-]?(?:list|tools|commands|paths)?$/i, "allow"],
];
/** These keys only hold rules or patterns, and add nothing to them. */
const HOLDER = /^(?:permissions?|rules|tools?|surface|patterns?|commands?|match|files?|paths)$/i;
const ACTION_FIELD = /^(?:action|decision|effect|policy)$/i;
/** How Claude Code writes a rule, as in `Bash(git:*)`. */
export const TOOL_CALL = /^(\w+)\((.*)\)$/s;
/** No tool has such a name. */
const PATTERN_KEY = /[\s/]|^\*?\./;

/** Claude Code's `git push:*`. In `npm run test:*` the colon belongs to the script's name. */
export const isPrefixWithColon = (text: string): boolean =>
  /^(?:[\w.-]+|(?:git|gh|docker|kubectl|cargo|go|npm|pip3?) [\w-]+):\*$/.test(text);

const isNested = (value: unknown): value is object => typeof value === "object" && value !== null;

/** A tool or a command may be called `ask` too, but then its value is an action, or a map of actions. */
function actionOfKey(key: string, value: unknown): Action | undefined {
  const action = ACTION_KEYS.find(([names]) => names.test(key))?.[1];
  return action && !(isNested(value) ? Object.values(value) : [value]).some(actionNamed) ? action : undefined;
}

const surfaceNamed = (key: string): string | undefined =>
  [key.toLowerCase(), key.toLowerCase().replace(/s$/, "")].find((name) => SURFACES.has(name));

/** Takes the entries at the top of a file, and returns well-formed entries of `permission`. */
export function findMisshapenRules(entries: readonly Entry[]): Entry[] {
  const found = entries.flatMap((entry) => {
    const { key, node } = entry;
    if (key === "permission") return node.entries?.flatMap(inPermission) ?? [];
    if (/^(?:permissions?|rules)$/i.test(key) || (key.length < 13 && didYouMean(key, ["permission"])))
      return node.entries?.flatMap((inner) => inEntry(inner)) ?? inValue(plainValue(node), start(entry), false);
    return surfaceNamed(key) || key === "tools" || actionOfKey(key, plainValue(node)) ? inEntry(entry) : [];
  });
  if (found.every(({ action }) => action === "allow")) return [];
  const rank = ({ listed, action }: Found): number => (listed ? 1 + Number(action === "deny") : 0);
  const bySurface = new Map<string, Entry[]>();
  for (const { surface, pattern, action, line } of found.sort((one, other) => rank(one) - rank(other))) {
    if (!bySurface.has(surface)) bySurface.set(surface, []);
    bySurface.get(surface)?.push({ key: pattern, line, node: { line, value: action } });
  }
  return [...bySurface].flatMap(([key, rules]) =>
    key === "*" ? rules : { key, line: 1, node: { line: 1, entries: rules } },
  );
}

const start = ({ line }: Entry, surface?: string): Place => ({ surface, parts: [], line, depth: 0 });

const inEntry = (entry: Entry, surface?: string): Found[] =>
  underKey(entry.key, plainValue(entry.node), start(entry, surface));

const hasField = ({ entries = [] }: ConfigNode, name: string): boolean => entries.some(({ key }) => key === name);

function inPermission(entry: Entry): Found[] {
  const { key, node } = entry;
  const value = plainValue(node);
  if (key === "*")
    return node.entries?.filter((inner) => PATTERN_KEY.test(inner.key)).flatMap((one) => inEntry(one)) ?? [];
  const isMisnamed = !SURFACES.has(key) && surfaceNamed(key);
  if (isMisnamed || TOOL_CALL.test(key) || PATTERN_KEY.test(key) || actionOfKey(key, value)) return inEntry(entry);
  // A tool may have such a name too, and its catch-all is no rule for everything.
  if (HOLDER.test(key) && isNested(value)) return inEntry(entry).filter(({ surface }) => surface !== "*");
  if (Array.isArray(value) || (hasField(node, "action") && node.entries?.some((field) => HOLDER.test(field.key))))
    return inValue(value, start(entry, key), false);
  return node.entries?.filter((rule) => isMisshapenRule(rule, key)).flatMap((rule) => inEntry(rule, key)) ?? [];
}

function isMisshapenRule({ key, node }: Entry, surface: string): boolean {
  const value = plainValue(node);
  if (actionOfKey(key, value) || (isNested(value) && !hasField(node, "action"))) return true;
  return surfaceNamed(TOOL_CALL.exec(key)?.[1] ?? "") !== undefined || (surface === "bash" && isPrefixWithColon(key));
}

function underKey(key: string, value: unknown, place: Place): Found[] {
  const action = actionOfKey(key, value);
  if (action === "allow") return [];
  if (action) return inValue(value, { ...place, action }, true);
  const onlyHolds = HOLDER.test(key) && !actionNamed(value);
  return inValue(value, onlyHolds ? place : withName(place, key), onlyHolds);
}

/** A name is the surface, a direction of it, or the next part of the pattern. */
function withName(place: Place, name: string): Place {
  const { surface, parts } = place;
  if (!surface && !parts.length && !PATTERN_KEY.test(name) && !TOOL_CALL.test(name))
    return { ...place, surface: surfaceNamed(name) ?? name };
  const directed = `${surface}_${name}`;
  return SURFACES.has(directed) ? { ...place, surface: directed } : { ...place, parts: [...parts, name] };
}

/** With `isName`, a text is a tool or a pattern. Otherwise it is an action, perhaps a misspelt one. */
function inValue(value: unknown, outer: Place, isName: boolean): Found[] {
  const place = { ...outer, depth: outer.depth + 1 };
  if (isNested(value) && place.depth <= MAX_DEPTH)
    return Array.isArray(value) ? value.flatMap((item) => inValue(item, place, true)) : inMap(value, place);
  const written = actionNamed(value);
  if (typeof value !== "string" || written || !(isName || place.action)) return rulesAt(place, written);
  // A bare word in a list may be a tool, a command or a file.
  const asPattern = { ...place, parts: [...place.parts, value] };
  const asTool = withName(place, value);
  return [...rulesAt(asPattern), ...(place.surface || asTool.parts.length ? [] : rulesAt(asTool))];
}

/** A map may be one rule, as in `{"tool": "bash", "pattern": "rm *", "action": "deny"}`. */
function inMap(map: object, place: Place): Found[] {
  const fields = Object.entries(map);
  const action = actionNamed(fields.find(([key]) => ACTION_FIELD.test(key))?.[1]);
  if (!action) return fields.flatMap(([key, value]) => underKey(key, value, place));
  if (action === "allow") return [];
  const tool = fields.find(([key]) => /^(?:tool|surface)$/.test(key));
  const inner = { ...(typeof tool?.[1] === "string" ? withName(place, tool[1]) : place), action };
  const patterns = fields.filter((field) => field !== tool && (HOLDER.test(field[0]) || field[0] === "path"));
  return patterns.length ? patterns.flatMap(([, value]) => inValue(value, inner, true)) : rulesAt(inner);
}

function rulesAt(place: Place, written?: Action): Found[] {
  const { line } = place;
  const action = written ?? place.action ?? "ask";
  return targetsOf(place).map(([surface, pattern]) => ({ surface, pattern, action, line, listed: !!place.action }));
}

/** The surfaces and patterns that a place stands for. */
function targetsOf({ surface, parts }: Place): (readonly [surface: string, pattern: string])[] {
  const [first] = parts;
  if (first === undefined) return surface ? [[surface, "*"]] : [];
  const [, tool, argument] = TOOL_CALL.exec(first) ?? [];
  if (tool && argument) return targetsOfCall(surfaceNamed(tool) ?? tool, argument);
  return (surface && surface !== "*" ? [surface] : ["bash", "path"]).map((name) => [name, patternOf(name, parts)]);
}

function patternOf(surface: string, parts: readonly string[]): string {
  if (surface !== "bash") return parts.join(surface === "mcp" ? ":" : "/");
  const text = parts.map((part, index) => (index < parts.length - 1 ? part.replace(/ \*$/, "") : part)).join(" ");
  if (isPrefixWithColon(text)) return text.replace(":", " ");
  // Whoever lists a command means it with any arguments.
  return text.endsWith("*") ? text : `${text} *`;
}

/** In Claude Code, `Edit` stands for every change, and a path with one leading slash starts at the project. */
function targetsOfCall(surface: string, argument: string): (readonly [string, string])[] {
  if (surface === "bash") return [[surface, argument.replace(/:\*$/, " *")]];
  if (SURFACES.get(surface)?.patterns !== "path") return [[surface, SURFACES.has(surface) ? argument : "*"]];
  const patterns = new Set([argument, argument.replace(/^\//, "")]);
  return (surface === "edit" ? ["edit", "write"] : [surface]).flatMap((name) =>
    [...patterns].map((pattern) => [name, pattern] as const),
  );
}
