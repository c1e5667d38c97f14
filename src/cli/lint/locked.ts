import type { EffectiveConfig } from "../../config/config.ts";
import type { Lock } from "../../config/locks/lock.ts";
import { isDanger } from "../../effects/classes.ts";
import { fileAndLineOf, isSpecific, type Rule, strictest } from "../../policy/rule.ts";
import type { Section } from "../../policy/rule-set.ts";
import { SURFACES } from "../../policy/surfaces/table.ts";
import { type Finding, findingAt, isClass, isUserRule, quoteRule, type UserRule } from "./finding.ts";
import type { Samples } from "./samples.ts";

const FIX = "Remove it, or ask the owner of the locked file for an exception there.";

/** Finds the rules and settings that have no effect, because a locked file says otherwise. */
export const findUselessUnderLocks = (config: EffectiveConfig, samples: Samples): Finding[] => [
  ...config.locks.flatMap((lock) => uselessRules(config.ruleSets[0]?.sections ?? [], lock, samples)),
  ...uselessSettings(config),
];

function uselessRules(sections: readonly Section[], lock: Lock, samples: Samples): Finding[] {
  const judge = samples.judgeBy(lock.ruleSets);

  /** The locked rule that overrules it for a value, in each direction that its key concerns. */
  function holderAt(rule: UserRule, key: string, value: string): Rule | undefined {
    const keys = key === "path" || key === "external_directory" ? [`${key}_read`, `${key}_write`] : [key];
    // A sample of a path counts as outside the project wherever it is.
    const holders = keys.map((one) =>
      judge(one, value).find(
        (result) =>
          overrules(result.rule, rule) && (result.surface !== "external_directory" || key.startsWith(result.surface)),
      ),
    );
    return holders.every(Boolean) ? holders[0]?.rule : undefined;
  }

  function holderOf(rule: UserRule, key: string): Rule | undefined {
    if (!standsForItsSamples(rule, key, lock)) return undefined;
    const values = samples.textsOf(rule, key).flatMap((text) => samples.valuesOf(text, key));
    const holders = values.map((value) => holderAt(rule, key, value));
    return holders.every(Boolean) ? holders[0] : undefined;
  }

  const written = new Set(sections.flatMap(({ rules }) => rules.filter(isUserRule)));
  return [...written].flatMap((rule) => {
    const key = rule.source.surface;
    const holder = rule.action === "deny" || lock.files.has(rule.source.file) ? undefined : holderOf(rule, key);
    if (!holder) return [];
    const locker = holder.source?.file === lock.file ? "" : ` by ${lock.file}`;
    const message = `${quoteRule(rule)} has no effect, because ${quoteRule(holder)} (${fileAndLineOf(holder)}) is locked${locker}.`;
    return findingAt(rule, key, { kind: "locked", message, fix: FIX });
  });
}

const overrules = (locked: Rule, { action }: Rule): boolean =>
  locked.lockedBy !== undefined && strictest([locked.action, action]) !== action;

/** A catch-all or an everyday class matches far more than its samples, so the lock must restrict it by name or whole. */
function standsForItsSamples(rule: UserRule, key: string, { ruleSets }: Lock): boolean {
  const { pattern } = rule;
  const isWide = isSpecific(rule) ? isClass(pattern) && !isDanger(pattern.commandClass ?? "") : SURFACES.has(key);
  const namesIt = (one: Rule): boolean => one.pattern?.text === pattern.text && overrules(one, rule);
  return (
    !isWide || ruleSets.some((ruleSet) => ruleSet.deniesAll(key) || (isSpecific(rule) && ruleSet.on(key).some(namesIt)))
  );
}

function uselessSettings({ files, lockedSettings }: EffectiveConfig): Finding[] {
  return [...files].flatMap(([file, { settings, lines }]) =>
    [...lockedSettings].flatMap(([name, { lock, value }]): Finding[] => {
      if (!(name in settings) || settings[name] === value || lock.files.has(file)) return [];
      const message = `"${name}": ${JSON.stringify(settings[name])} has no effect, because ${lock.file} locks that setting.`;
      return [{ file, line: lines?.get(name) ?? 1, kind: "locked", message, fix: FIX }];
    }),
  );
}
