import path from "node:path";
import { Pattern } from "../policy/patterns/pattern.ts";
import { type Rule, restricts } from "../policy/rule.ts";
import { SURFACES } from "../policy/surfaces/table.ts";
import type { Settings } from "./settings.ts";

type PatternRule = Rule & { readonly pattern: Pattern };

/** A pattern that starts like this means the same in every folder. */
const NOT_RELATIVE = /^(?:[*/\\]|(?:~|\$HOME|\$\{HOME\})(?:[/\\]|$)|[A-Za-z]:[/\\])/;
/** The start of a command whose program is a relative path. */
const RELATIVE_PROGRAM = /^(?:\.\/|(?=[\w.][\w.@+-]*\/))/;

/** The rules that stand for one rule of a config in `folder`, when the working folder is beneath that. */
export function rebase(rule: PatternRule, surface: string, folder: string, home: string): Rule[] {
  const { pattern } = rule;
  if (surface === "bash") return rebaseCommand(rule, folder, home);
  // A key with a wildcard may stand for a surface of paths.
  const ofPaths = SURFACES.get(surface)?.patterns === "path" || /[*?]/.test(surface);
  return [ofPaths && !pattern.pathClass && !NOT_RELATIVE.test(pattern.text) ? { ...rule, folder } : rule];
}

/** An ask or a deny also matches as it is written, but an allow of `./build.sh` is for that folder's script alone. */
function rebaseCommand(rule: PatternRule, folder: string, home: string): Rule[] {
  const { pattern } = rule;
  const asWritten = restricts(rule) ? { ...rule, folder } : rule;
  if (!RELATIVE_PROGRAM.test(pattern.text)) return [asWritten];
  const absolute = (text: string): string => text.replace(RELATIVE_PROGRAM, () => folder.replace(/\/?$/, "/"));
  return restricts(rule)
    ? [{ ...asWritten, pattern: pattern.withText(absolute(pattern.text)) }, asWritten]
    : [{ ...rule, pattern: new Pattern(pattern.text, home, absolute) }];
}

export function rebaseSettings(settings: Settings, folder: string | undefined): Settings {
  const { piInfrastructureReadPaths: paths } = settings;
  if (!folder || !paths) return settings;
  const absolute = paths.map((one) => (NOT_RELATIVE.test(one) ? one : path.join(folder, one)));
  return { ...settings, piInfrastructureReadPaths: absolute };
}
