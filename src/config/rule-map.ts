import { COMMAND_CLASSES, HOST_CLASSES, PATH_CLASSES } from "../effects/classes.ts";
import { Pattern } from "../policy/patterns/pattern.ts";
import { ACTIONS, actionNamed, type Origin, type Rule, restricts } from "../policy/rule.ts";
import type { Section } from "../policy/rule-set.ts";
import { SURFACES } from "../policy/surfaces/table.ts";
import { didYouMean, suggestFix } from "../text/suggestion.ts";
import { type ConfigNode, type Entry, type Mistake, plainValue } from "./formats/node.ts";
import { rebase } from "./rebasing.ts";

export const MAX_REASON_LENGTH = 500;

/** The rules of one surface, as a file writes them. */
export interface WrittenSurface extends Section {
  /** It is written as `"bash": "ask"`, and not as a map of patterns. */
  readonly singleAction: boolean;
  /** Its rule, if it is written as a single ask or deny. No allow of a weaker file is an exception to that. */
  readonly overall?: Rule;
  /** The rules that were dropped because their pattern occurs again in the same file. */
  readonly repeated?: readonly Rule[];
  /** It comes from a file that the config extends, and the config itself does not have the key. */
  readonly inherited?: boolean;
}

/** The rules of one file. */
export interface RuleMap {
  readonly fallback?: Rule;
  readonly surfaces: ReadonlyMap<string, WrittenSurface>;
}

export const EMPTY_RULE_MAP: RuleMap = { surfaces: new Map() };

interface Source {
  readonly file: string;
  readonly origin: Origin;
  readonly preset?: string;
  readonly home: string;
  readonly folder?: string;
  report(mistake: Mistake): void;
}

const RULE_SHAPE = 'Give each pattern its own action, under a surface: "bash": {"rm *": "deny"}.';

const FALLBACK_IS_MAP = {
  kind: "invalid-value",
  message:
    "The top-level '*' takes an action, not a map. It is ignored, except for asks and denies of commands and paths.",
  fix: 'Move the patterns under a surface such as "bash" or "path".',
} as const;

export function readRuleMap(entries: readonly Entry[], source: Source): RuleMap {
  const surfaces = new Map<string, WrittenSurface>();
  let fallback: Rule | undefined;
  for (const { key, line, node } of entries) {
    const singleAction = !node.entries || isActionObject(node);
    if (key === "*") {
      if (singleAction) fallback = readRule({ key, line, node }, key, source);
      else source.report({ line, ...FALLBACK_IS_MAP });
      continue;
    }
    const rules = (singleAction ? [{ key: "*", line, node }] : (node.entries ?? [])).flatMap((entry) => {
      checkClass(key, entry, source);
      const rule = readRule({ ...entry, key: singleAction ? key : `${key}.${entry.key}` }, key, source);
      const written = { ...rule, pattern: new Pattern(entry.key, source.home) };
      return source.folder ? rebase(written, key, source.folder, source.home) : written;
    });
    const earlier = surfaces.get(key);
    const message = `'${key}' appears twice. The rules of both count, in order.`;
    if (earlier) source.report({ line, kind: "repeated", message, fix: "Merge the two." });
    const overall = singleAction ? rules.find(restricts) : undefined;
    const surface = { key: new Pattern(key, source.home), singleAction, overall };
    surfaces.set(key, { ...surface, ...withoutRepeats(earlier, rules) });
  }
  return { fallback, surfaces };
}

/** By the kind of pattern: its classes, and the surface that they are usually written under. */
const CLASSES = {
  command: { ids: COMMAND_CLASSES, surface: "bash" },
  path: { ids: PATH_CLASSES, surface: "path" },
  host: { ids: HOST_CLASSES, surface: "network" },
};

/** A misspelt class would silently match nothing. */
function checkClass(surface: string, { key: written, line }: Entry, { report }: Source): void {
  const patterns = SURFACES.get(surface)?.patterns ?? "text";
  const key = patterns === "host" ? written.replace(/:[\d*]+$/, "") : written;
  if (patterns === "text" || !/^@[\w-]+$/.test(key)) return;
  const known = Object.keys(CLASSES[patterns].ids).map((id) => `@${id}`);
  if (known.includes(key)) return;
  const rightPlace = Object.values(CLASSES).find(({ ids }) => Object.hasOwn(ids, key.slice(1)));
  report({
    line,
    kind: "unknown-class",
    message: `'${key}' is not a class of ${patterns}s, so it is matched as text.${didYouMean(key, known)}`,
    fix: rightPlace
      ? `Move it under "${rightPlace.surface}".`
      : suggestFix(key, known, `Use a class such as ${known.slice(0, 5).join(", ")}.`),
  });
}

/** A repeated pattern takes its last action. An allow keeps its first place, so it overrides no deny in between. */
function withoutRepeats(
  earlier: WrittenSurface | undefined,
  added: readonly Rule[],
): Pick<WrittenSurface, "rules" | "repeated"> {
  const rules = [...(earlier?.rules ?? []), ...added];
  const byPattern = new Map<string | undefined, Rule>();
  for (const rule of rules) {
    if (rule.action !== "allow") byPattern.delete(rule.pattern?.text);
    byPattern.set(rule.pattern?.text, rule);
  }
  const repeated = rules.filter((rule) => byPattern.get(rule.pattern?.text) !== rule);
  return { rules: [...byPattern.values()], repeated: [...(earlier?.repeated ?? []), ...repeated] };
}

/** Whether it has the form `{"action": "deny", "reason": "…"}`. */
const isActionObject = ({ entries = [] }: ConfigNode): boolean =>
  entries.some(({ key }) => key === "action") && entries.every(({ key }) => key === "action" || key === "reason");

function readRule({ key: path, line, node }: Entry, surface: string, { file, origin, preset, report }: Source): Rule {
  const field = (name: string): unknown => {
    const entry = node.entries?.findLast(({ key }) => key === name);
    return entry && plainValue(entry.node);
  };
  const written = node.entries ? field("action") : node.value;
  const action = actionNamed(written);
  if (!action) {
    const shown = JSON.stringify(written ?? plainValue(node)) ?? "nothing";
    const isNested = /^[[{]/.test(shown);
    const hint = isNested ? " The asks and denies in it apply too." : didYouMean(String(written), ACTIONS);
    report({
      line,
      kind: "invalid-value",
      fix: isNested ? RULE_SHAPE : suggestFix(String(written), ACTIONS, 'Write "allow", "ask" or "deny".'),
      message: `Invalid config value at 'permission.${path}': ${shown} is not allow, ask or deny, and counts as ask.${hint}`,
    });
  }
  const reason = field("reason");
  return {
    action: action ?? "ask",
    reason: typeof reason === "string" ? reason.slice(0, MAX_REASON_LENGTH) : undefined,
    origin,
    source: { file, line, surface },
    preset,
  };
}

export const countRules = ({ surfaces }: RuleMap): number =>
  [...surfaces.values()].reduce((sum, { rules }) => sum + rules.length, 0);
