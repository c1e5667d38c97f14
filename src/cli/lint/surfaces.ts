import type { Settings } from "../../config/settings.ts";
import { isSpecific } from "../../policy/rule.ts";
import type { Section } from "../../policy/rule-set.ts";
import { SURFACES } from "../../policy/surfaces/table.ts";
import { editDistance, suggestFix } from "../../text/suggestion.ts";
import { type Finding, findingOn, isWritten, type Remark } from "./finding.ts";

const SURFACE_KEYS = [...SURFACES.keys()];
const LONG_NAME = 9;

/** What is wrong with a key of `permission` as a whole. Any name may be a tool's, so only a slip is told. */
export function misnamed({ key, rules }: Section, { shellTools = {} }: Settings): Finding | undefined {
  const name = key.text;
  if (SURFACE_KEYS.some((surface) => key.match([surface]) === "yes")) return undefined;
  const own = rules.filter(isWritten);
  const patterned = own.find((rule) => isSpecific(rule) && rule.pattern.match(["*"]) === "no");
  const rule = patterned ?? own[0];
  const remark = Object.hasOwn(shellTools, name) ? ofShellTool(name) : (ofSlip(name) ?? (patterned && ofTool(name)));
  return rule && remark && findingOn(rule, name, remark);
}

const ofShellTool = (name: string): Remark => ({
  kind: "never-matches",
  message: `"${name}" is in shellTools, so the bash rules judge its calls, and these rules do not.`,
  fix: 'Move them under "bash", or remove them.',
});

const ofTool = (name: string): Remark => ({
  kind: "never-matches",
  message: `"${name}" is not a surface with patterns, so of its rules only "*" can match.`,
  fix: suggestFix(
    name,
    SURFACE_KEYS,
    'Give it one action. If it runs commands, name it in "shellTools" and use the bash rules.',
  ),
});

function ofSlip(name: string): Remark | undefined {
  const [, called = name, argument] = /^(\w+)\((.*)\)$/.exec(name) ?? [];
  const meant = SURFACE_KEYS.find((surface) => isSlipFor(called, surface));
  if (!meant) return undefined;
  const pattern = argument && JSON.stringify(argument.replace(/:\*$/, " *"));
  return {
    kind: "unknown-key",
    message: `"${name}" is not a surface, so it binds only a tool of exactly that name.`,
    fix: pattern ? `Write "${meant}": {${pattern}: …}.` : `Write "${meant}".`,
  };
}

/** `patch` and `ffgrep` are near a surface too, and are tools. */
function isSlipFor(name: string, surface: string): boolean {
  const plain = name.toLowerCase().replaceAll("-", "_");
  const slips = [...surface.slice(2)].flatMap((_, index) => {
    const [before, one, next, after] = [
      surface.slice(0, index + 1),
      surface[index + 1],
      surface[index + 2],
      surface.slice(index + 3),
    ];
    return [`${before}${next}${after}`, `${before}${next}${one}${after}`];
  });
  if ([surface, `${surface}s`, ...(surface.length > 3 ? slips : [])].includes(plain)) return true;
  const distant = editDistance(plain.slice(0, 64), surface);
  return surface.length >= LONG_NAME && (distant <= 2 || name.replace(/ies$/, "y") === surface);
}
