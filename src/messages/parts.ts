import path from "node:path";
import type { Effect, FileAccess } from "../effects/effect.ts";
import type { Evaluation } from "../engine/context.ts";
import type { Reason } from "../engine/decide.ts";
import { isSpecific, type Rule, type RuleResult } from "../policy/rule.ts";
import { clipped, fromHome } from "../text/display.ts";
import { described } from "./explanations.ts";
import type { Part } from "./question.ts";

const DEFAULT_WIDTH = 400;

const hasDangers = (effect: Effect): boolean => "dangers" in effect && effect.dangers.size > 0;

/** From the worst down. The first that holds is a part's rank. */
const RISKS: readonly ((result: RuleResult) => unknown)[] = [
  ({ rule }) => rule.guard,
  ({ rule }) => rule.action === "deny",
  ({ effect }) => hasDangers(effect) || (effect.kind === "mcp" && effect.destructive),
  ({ rule, uncertainty }) => isSpecific(rule) && !uncertainty,
  ({ surface, direction }) => surface === "external_directory" && direction === "write",
  ({ effect, uncertainty }) => uncertainty || effect.kind === "unknown" || (effect.kind === "run" && effect.opaque),
  ({ effect }) => effect.kind === "run" && effect.traits.has("network"),
];
const MILD_RISKS: typeof RISKS = [
  ({ effect }) => effect.kind === "run" && !effect.readOnly && !effect.traits.size,
  ({ surface }) => surface === "external_directory",
  ({ effect }) => effect.kind !== "run" || !effect.readOnly,
  () => true,
];
const RANKS = [...RISKS, ...MILD_RISKS];

export const isRisky = ({ result }: Reason): boolean => RISKS.some((holds) => holds(result));

/** Riskiest first, and each once. */
export function partsOf(reasons: readonly Reason[], { settings, paths }: Evaluation): Part[] {
  const parts = reasons
    .map(({ result }) => ({ result, rank: RANKS.findIndex((holds) => holds(result)) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ result }) => ({
      what: clipped(whatOf(result, paths.home), settings.promptFieldMaxWidth ?? DEFAULT_WIDTH),
      why: described(result),
      rule: ruleOf(result, paths.home),
    }));
  return [...new Map(parts.map((part) => [`${part.what}\0${part.rule}`, part])).values()];
}

function whatOf({ effect, surface, value }: RuleResult, home: string): string {
  if (effect.kind === "skill" || effect.kind === "tool") return `${effect.kind} ${value}`;
  if (effect.kind === "mcp") return `MCP ${value}`;
  return effect.kind !== "file" || surface === "bash" ? value : accessOf(effect, home);
}

export function accessOf({ location: { given, real, linked, outside }, by, access }: FileAccess, home: string): string {
  const [written, shown] = [fromHome(given, home), fromHome(real, home)];
  const leads = (linked || outside === "yes") && shown !== written ? ` (${shown})` : "";
  const verb = { workdir: "work in", guess: "use" }[by as string] ?? access;
  return `${verb} ${written}${leads}`;
}

export function ruleOf({ rule }: RuleResult, home: string): string {
  if (rule.guard) return rule.guard === "floor" ? "the floor" : "the guard on the gate's own files";
  if (!rule.source) return rule.pattern ? `built in: "${rule.pattern.text}"` : builtIn(rule);
  const key = rule.pattern ? `${rule.source.surface} "${rule.pattern.text}"` : '"*"';
  const { file, line } = rule.source;
  return `${key}: ${rule.action} · ${rule.preset ? `presets/${path.basename(file)}` : fromHome(file, home)}:${line}`;
}

const builtIn = ({ action }: Rule): string => (action === "allow" ? "needs no rule" : "no rule matches");
