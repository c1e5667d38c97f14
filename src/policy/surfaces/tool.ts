import { lastMatch, type Rule, restricts } from "../rule.ts";
import { type Matcher, onSurface } from "./matcher.ts";

/** For PowerShell, and for every tool that has no surface of its own. The tool's name is the key of its rules. */
export const toolMatcher = {
  tool({ name, script }, { ruleSet }) {
    const match = lastMatch(
      ruleSet.on(name),
      (rule) => rule.pattern?.match(["*", ...textsFor(rule, script)]) ?? "yes",
      ruleSet.fallback,
    );
    return onSurface(name, name, match);
  },
} satisfies Matcher;

/** The script is not parsed. So an ask or a deny sees each piece of it, and an allow only a single command. */
function textsFor(rule: Rule, script: string | undefined): string[] {
  if (script === undefined) return [];
  if (restricts(rule)) return [script, ...script.split(/[;|&(){}\n]/)].map((text) => text.trim());
  return /[;|&(){}\n`$<>]/.test(script) ? [] : [script.trim()];
}
