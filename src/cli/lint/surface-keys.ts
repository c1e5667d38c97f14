import { TOOL_CALL } from "../../config/misshapen-rules.ts";
import type { Settings } from "../../config/settings.ts";
import { isSpecific } from "../../policy/rule.ts";
import type { Section } from "../../policy/rule-set.ts";
import { SURFACES } from "../../policy/surfaces/table.ts";
import { editDistance, suggestFix } from "../../text/suggestion.ts";
import { type Finding, findingAt, isUserRule } from "./finding.ts";
import { checkForeignKey } from "./other-agents.ts";

const SURFACE_KEYS = [...SURFACES.keys()];
const LONG_NAME = 9;

/** Checks a key of `permission`. Any name may be a tool's, so an unknown key is not a finding by itself. */
export function findWrongKey({ key, rules }: Section, { shellTools = {} }: Settings): Finding | undefined {
  const name = key.text;
  if (SURFACE_KEYS.some((surface) => key.match([surface]) === "yes")) return undefined;
  const userRules = rules.filter(isUserRule);
  const patterned = userRules.find((rule) => isSpecific(rule) && rule.pattern.match(["*"]) === "no");
  const rule = patterned ?? userRules[0];
  if (!rule) return undefined;
  if (Object.hasOwn(shellTools, name)) {
    const message = `"${name}" is in shellTools, so the bash rules judge its calls, and these rules do not.`;
    return findingAt(rule, name, { kind: "never-matches", message, fix: 'Move them under "bash", or remove them.' });
  }
  const [, tool = name, argument] = TOOL_CALL.exec(name) ?? [];
  const meant = SURFACE_KEYS.find((surface) => isTypoOf(tool, surface));
  if (meant) {
    const message = `"${name}" is not a surface, so its rules do not count as those of "${meant}" do.`;
    const value = argument ? `: {${JSON.stringify(argument.replace(/:\*$/, " *"))}: …}` : "";
    return findingAt(rule, name, { kind: "unknown-key", message, fix: `Write "${meant}"${value}.` });
  }
  const [why, fix] = checkForeignKey(name) ?? [];
  if (why && fix) {
    const message = `"${name}" does not match what it is written for: ${why}.`;
    return findingAt(rule, name, { kind: "never-matches", message, fix });
  }
  if (!patterned) return undefined;
  const message = `"${name}" is not a surface with patterns, so of its rules only "*" can match.`;
  const advice = 'Give it one action. If it runs commands, name it in "shellTools" and use the bash rules.';
  return findingAt(rule, name, { kind: "never-matches", message, fix: suggestFix(name, SURFACE_KEYS, advice) });
}

/** Tools such as `patch` and `ffgrep` are close to a surface too, so a short name may only drop or swap a letter. */
function isTypoOf(name: string, surface: string): boolean {
  const plain = name.toLowerCase().replaceAll("-", "_");
  const typos = [surface, `${surface}s`];
  for (let at = 1; surface.length > 3 && at < surface.length - 1; at++) {
    const upToNext = surface.slice(0, at) + surface[at + 1];
    typos.push(upToNext + surface.slice(at + 2), upToNext + surface[at] + surface.slice(at + 2));
  }
  if (typos.includes(plain)) return true;
  const distance = editDistance(plain.slice(0, 64), surface);
  return surface.length >= LONG_NAME && (distance <= 2 || name.replace(/ies$/, "y") === surface);
}
