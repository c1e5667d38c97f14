import { COMMAND_CLASSES, PATH_CLASSES } from "../effects/classes.ts";
import { Pattern } from "../policy/patterns/pattern.ts";
import type { Action, Origin, Rule } from "../policy/rule.ts";
import type { Section } from "../policy/rule-set.ts";
import { correction, suggestion } from "../text/suggestion.ts";
import { type ConfigNode, type Entry, type Mistake, plainValue } from "./formats/node.ts";

const ACTIONS: readonly Action[] = ["allow", "ask", "deny"];
export const MAX_REASON_LENGTH = 500;

export interface WrittenSurface extends Section {
  /** It was written as one action, and not as a map. */
  readonly bare: boolean;
  /** The rules whose pattern comes again in the same file. */
  readonly repeated?: readonly Rule[];
  /** It comes from what the config extends, and the config does not name it. */
  readonly inherited?: boolean;
}

/** The rules of one file. */
export interface RuleMap {
  readonly fallback?: Rule;
  readonly surfaces: ReadonlyMap<string, WrittenSurface>;
}

export const EMPTY_RULE_MAP: RuleMap = { surfaces: new Map() };

export interface Source {
  readonly file: string;
  readonly origin: Origin;
  readonly preset?: string;
  readonly home: string;
  report(mistake: Mistake): void;
}

const FALLBACK_IS_MAP = {
  kind: "invalid-value",
  message: "The top-level '*' takes an action, not a map. It is ignored.",
  fix: 'Move the patterns under a surface such as "bash" or "path".',
} as const;

export function readRuleMap(entries: readonly Entry[], source: Source): RuleMap {
  const surfaces = new Map<string, WrittenSurface>();
  let fallback: Rule | undefined;
  for (const { key, line, node } of entries) {
    const bare = !node.entries || isActionObject(node);
    if (key === "*") {
      if (bare) fallback = ruleFrom({ key, line, node }, key, source);
      else source.report({ line, ...FALLBACK_IS_MAP });
      continue;
    }
    const rules = (bare ? [{ key: "*", line, node }] : (node.entries ?? [])).map((entry) => {
      checkClass(key, entry, source);
      const rule = ruleFrom({ ...entry, key: bare ? key : `${key}.${entry.key}` }, key, source);
      return { ...rule, pattern: new Pattern(entry.key, source.home) };
    });
    const earlier = surfaces.get(key);
    const message = `'${key}' appears twice. The rules of both count, in order.`;
    if (earlier) source.report({ line, kind: "repeated", message, fix: "Merge the two." });
    surfaces.set(key, { key: new Pattern(key, source.home), bare, ...withoutRepeats(earlier, rules) });
  }
  return { fallback, surfaces };
}

export const PATH_SURFACE = /^(?:(?:path|external_directory)(?:_read|_write)?|read|write|edit|grep|find|ls)$/;

/** A misspelt class would silently match nothing. */
function checkClass(surface: string, { key, line }: Entry, { report }: Source): void {
  if (!/^@[\w-]+$/.test(key) || (surface !== "bash" && !PATH_SURFACE.test(surface))) return;
  const known = Object.keys(surface === "bash" ? COMMAND_CLASSES : PATH_CLASSES).map((id) => `@${id}`);
  if (known.includes(key)) return;
  const kind = surface === "bash" ? "commands" : "paths";
  const misplaced = Object.hasOwn(surface === "bash" ? PATH_CLASSES : COMMAND_CLASSES, key.slice(1));
  report({
    line,
    kind: "unknown-class",
    message: `'${key}' is not a class of ${kind}, so it is matched as text.${suggestion(key, known)}`,
    fix: misplaced
      ? `Move it under "${surface === "bash" ? "path" : "bash"}".`
      : correction(key, known, `Use a class such as ${known.slice(0, 5).join(", ")}.`),
  });
}

/** A repeated pattern takes its last action. An allow keeps the first place, so that a repeat lifts no deny between. */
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

const isActionObject = ({ entries = [] }: ConfigNode): boolean =>
  entries.some(({ key }) => key === "action") && entries.every(({ key }) => key === "action" || key === "reason");

function ruleFrom({ key: path, line, node }: Entry, surface: string, { file, origin, preset, report }: Source): Rule {
  const field = (name: string): unknown => {
    const entry = node.entries?.findLast(({ key }) => key === name);
    return entry && plainValue(entry.node);
  };
  const written = node.entries ? field("action") : node.value;
  const action = ACTIONS.find((known) => typeof written === "string" && known === written.trim().toLowerCase());
  if (!action) {
    const shown = JSON.stringify(written ?? plainValue(node)) ?? "nothing";
    const hint = typeof written === "string" ? suggestion(written, ACTIONS) : "";
    report({
      line,
      kind: "invalid-value",
      fix: correction(String(written), ACTIONS, 'Write "allow", "ask" or "deny".'),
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
