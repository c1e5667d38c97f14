// The list in a prompt: each part of the call that asks, why it does, and by which rule.

import path from "node:path";
import type { FileAccess, NetworkAccess } from "../effects/effect.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import { nameOfDestination } from "../network/hosts.ts";
import { isSpecific, type Rule, type RuleResult } from "../policy/rule.ts";
import { clip, fromHome } from "../text/display.ts";
import { explainResult } from "./explanations.ts";
import type { Part } from "./question.ts";

const DEFAULT_WIDTH = 400;

/** From the worst down. A part is ranked by the first test that it meets. */
const SERIOUS_RISKS: readonly ((result: RuleResult) => unknown)[] = [
  ({ rule }) => rule.guard,
  ({ rule }) => rule.action === "deny",
  ({ effect }) => ("dangers" in effect && effect.dangers.size) || (effect.kind === "mcp" && effect.destructive),
  ({ rule, uncertainty }) => isSpecific(rule) && !uncertainty,
  ({ surface, direction }) => surface === "external_directory" && direction === "write",
  ({ effect, uncertainty }) => uncertainty || effect.kind === "unknown" || (effect.kind === "run" && effect.opaque),
  ({ effect }) => effect.kind === "network" || (effect.kind === "run" && effect.traits.has("network")),
];
const ALL_RISKS: typeof SERIOUS_RISKS = [
  ...SERIOUS_RISKS,
  ({ effect }) => effect.kind === "run" && !effect.readOnly && !effect.traits.size,
  ({ surface }) => surface === "external_directory",
  ({ effect }) => effect.kind !== "run" || !effect.readOnly,
  () => true,
];

export const isRisky = (result: RuleResult): boolean => SERIOUS_RISKS.some((test) => test(result));

/** The riskiest first, and each only once. */
export function partsOf(results: readonly RuleResult[], { settings, paths: { home } }: Evaluation): Part[] {
  const parts = results
    .map((result) => ({ result, rank: ALL_RISKS.findIndex((test) => test(result)) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ result }) => ({
      what: clip(describeTarget(result, home), settings.promptFieldMaxWidth ?? DEFAULT_WIDTH),
      why: explainResult(result),
      rule: describeRule(result, home),
    }));
  return [...new Map(parts.map((part) => [`${part.what}\0${part.rule}`, part])).values()];
}

function describeTarget({ effect, surface, value }: RuleResult, home: string): string {
  switch (effect.kind) {
    case "file":
      return surface === "bash" ? value : describeAccess(effect, home);
    case "skill":
    case "tool":
      return `${effect.kind} ${value}`;
    case "mcp":
      return `MCP ${value}`;
    case "network":
      return describeConnection(effect);
    case "run":
    case "pipe-or-redirect":
    case "unknown":
    case "over-limit":
      return value;
  }
}

/** For example `write ../a.log (~/work/a.log)`. */
export function describeAccess({ location, by, access }: FileAccess, home: string): string {
  const given = fromHome(location.given, home);
  const real = fromHome(location.real, home);
  const target = (location.linked || location.outside === "yes") && real !== given ? ` (${real})` : "";
  const verb = { workdir: "work in", guess: "use" }[by as string] ?? access;
  return `${verb} ${given}${target}`;
}

/** For example `connect to db.test:5432 (10.0.0.5)`. */
export function describeConnection(access: NetworkAccess): string {
  const { host, address = host } = access;
  const name = nameOfDestination(access);
  return `connect to ${name}${name.includes(address) ? "" : ` (${address})`}`;
}

/** For example `bash "@dangerous": ask · presets/standard.jsonc:16`. */
export function describeRule({ rule }: RuleResult, home: string): string {
  if (!rule.source) return describeBuiltIn(rule, home);
  const { surface, file, line } = rule.source;
  const key = rule.pattern ? `${surface} "${rule.pattern.text}"` : '"*"';
  const where = rule.preset ? `presets/${path.basename(file)}` : fromHome(file, home);
  return `${key}: ${rule.action} · ${where}:${line}${noteOn(rule, home)}`;
}

function describeBuiltIn(
  { guard, leavesSandbox, lockedBy, privateAddress, pattern, action }: Rule,
  home: string,
): string {
  if (guard) return guard === "floor" ? "the floor" : "the guard on the gate's own files";
  if (leavesSandbox && lockedBy) return `${fromHome(lockedBy, home)} locks the sandbox on, so leaving it asks`;
  if (leavesSandbox) return "no rule of yours allows it by name, so leaving the sandbox asks";
  if (privateAddress) return "a private address needs a rule that names it";
  if (pattern) return `built in: "${pattern.text}"`;
  return action === "allow" ? "needs no rule" : "no rule matches";
}

function noteOn({ lockedBy, source, whileBroken }: Rule, home: string): string {
  if (whileBroken) return " (a config is broken, so nothing is allowed)";
  if (!lockedBy) return "";
  return lockedBy === source?.file ? " (locked)" : ` (locked by ${fromHome(lockedBy, home)})`;
}
