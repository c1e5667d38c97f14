import path from "node:path";
import { Pattern } from "../policy/patterns/pattern.ts";
import { type Rule, restricts } from "../policy/rule.ts";
import { SURFACES } from "../policy/surfaces/table.ts";
import type { Settings } from "./settings.ts";

type PatternRule = Rule & { readonly pattern: Pattern };

/** A pattern that starts like this means the same in every folder. */
const NOT_RELATIVE = /^(?:[*/\\]|(?:~|\$HOME|\$\{HOME\})(?:[/\\]|$)|[A-Za-z]:[/\\])/;
/** A word of a command that is a relative path with a slash in it. */
const RELATIVE_WORD = /(?<=^| )(?:\.\/|(?=[\w.][\w.@+-]*\/))/g;

/** The rules that stand for one rule of a config in `folder`, when the working folder is beneath that. */
export function rebase(rule: PatternRule, surface: string, folder: string, home: string): Rule[] {
  const { pattern } = rule;
  if (surface === "bash") return rebaseCommand(rule, folder, home);
  // A key with a wildcard may stand for a surface of paths.
  const ofPaths = SURFACES.get(surface)?.patterns === "path" || /[*?]/.test(surface);
  return [ofPaths && !pattern.pathClass && !NOT_RELATIVE.test(pattern.text) ? { ...rule, folder } : rule];
}

/** A word such as `origin/main` only looks like a path, so an ask or a deny also stays as it is written. */
function rebaseCommand(rule: PatternRule, folder: string, home: string): Rule[] {
  const { pattern } = rule;
  const start = folder.replace(/\/?$/, "/");
  if (restricts(rule)) {
    const absolute = pattern.text.replace(RELATIVE_WORD, () => start);
    return absolute === pattern.text ? [rule] : [{ ...rule, pattern: pattern.withText(absolute) }, rule];
  }
  // An allow of `./build.sh` is not for a script of that name in the working folder.
  if (pattern.text.search(RELATIVE_WORD) !== 0) return [rule];
  return [{ ...rule, folder, pattern: new Pattern(pattern.text, home, (form) => start + form.replace(/^\.\//, "")) }];
}

export function rebaseSettings(settings: Settings, folder: string | undefined): Settings {
  const { piInfrastructureReadPaths: paths } = settings;
  if (!folder || !paths) return settings;
  const absolute = paths.map((one) => (NOT_RELATIVE.test(one) ? one : path.join(folder, one)));
  return { ...settings, piInfrastructureReadPaths: absolute };
}
