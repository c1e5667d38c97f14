// An imported rule comes after the rules of the files that a config extends, and a rule for one direction after the
// plain ones. So a restriction that it could lift there is repeated after it.
import { runIsIn } from "../../../policy/patterns/command-classes.ts";
import { Pattern } from "../../../policy/patterns/pattern.ts";
import { isSpecific, type Rule, restricts } from "../../../policy/rule.ts";
import { SURFACES } from "../../../policy/surfaces/table.ts";
import { type ProbeRunner, sampleOf } from "../../lint/probe-runner.ts";
import { type ImportedRule, isCatchAll } from "../rule-list.ts";
import { mayOverlap } from "./overlap.ts";
import { isStricter } from "./placement.ts";
import type { Target } from "./target.ts";

const HARM_CLASSES = ["@dangerous", "@publish", "@credentials"];
const REPEATED = "Repeated, so that no imported rule lifts it";

/** The imported rules of one surface, with the restrictions that have to follow them. */
export function withGuards(
  surface: string,
  given: readonly ImportedRule[],
  imported: ReadonlyMap<string, readonly ImportedRule[]>,
  target: Target,
): ImportedRule[] {
  const rules = [...given];
  if (target.around.needsNoGuards) return rules;
  const own = target.ownRules(surface);
  const isLiftedBy = (others: readonly { pattern: string; action: Rule["action"] }[]) => (guard: ImportedRule) =>
    others.some((one) => isStricter(guard, one) && mayOverlap(surface, one.pattern, guard.pattern));
  const isOverridden = ({ pattern, action }: ImportedRule): boolean =>
    own.some((one) => one.pattern === pattern && one.action !== action);
  const guards = restrictionsBefore(surface, target)
    .map((rule) => repeat(rule, surface))
    .filter(isLiftedBy(rules))
    .filter((guard) => !isOverridden(guard));
  const { name = surface } = SURFACES.get(surface) ?? {};
  const plain = name === surface ? [] : (imported.get(name) ?? []).filter(({ isDefault }) => !isDefault);
  const firstDeny = rules.findIndex(({ action, pattern }) => action === "deny" && !isCatchAll(pattern));
  rules.splice(firstDeny < 0 ? rules.length : firstDeny, 0, ...guards.filter(({ action }) => action === "ask"));
  return [
    ...(surface === "bash" ? withClassGuards(rules, target) : rules),
    ...guards.filter(({ action }) => action === "deny"),
    ...plain.filter(isLiftedBy([...own, ...rules])).map((rule) => ({ ...rule, surface })),
  ];
}

/** The specific asks and denies that a person wrote, and that the config's rules under this key come after. */
function restrictionsBefore(surface: string, target: Target): Rule[] {
  const { name, direction } = SURFACES.get(surface) ?? {};
  const keys = direction && name ? [name, surface] : [surface, `${surface}_read`, `${surface}_write`];
  const ofConfig = direction && name ? (target.ruleMap.surfaces.get(name)?.rules ?? []) : [];
  const rules = [...keys.flatMap((key) => target.around.extended.surfaces.get(key)?.rules ?? []), ...ofConfig];
  return rules.filter((rule) => restricts(rule) && isSpecific(rule) && !rule.preset);
}

const repeat = ({ pattern, action, reason, source }: Rule, surface: string): ImportedRule => ({
  ...{ surface, pattern: pattern?.text ?? "*", action, reason, isDefault: true, isRepeated: true },
  origin: { file: source?.file ?? "", line: source?.line ?? 1, text: REPEATED },
});

/**
 * `git *` would allow `git reset --hard`, and `npm *` would allow `npm publish`, about which the preset asks. An allow
 * that itself spells out such a command stays an exception.
 */
function withClassGuards(rules: ImportedRule[], target: Target): ImportedRule[] {
  const defaults = rules.filter(({ pattern }) => isCatchAll(pattern) || pattern === "@edits");
  // Under a catch-all deny, an ask would be looser than what it follows.
  const guards = defaults.some((rule) => rule.action === "deny") ? [] : classGuardsOf(target);
  if (!guards.length) return rules;
  const isExplicit = (pattern: string): boolean =>
    !/[*?]/.test(pattern) || guards.some((guard) => spellsOut(pattern, guard.pattern, target.around.runner));
  const [general, explicit, others]: [ImportedRule[], ImportedRule[], ImportedRule[]] = [[], [], []];
  for (const rule of rules.filter((one) => !defaults.includes(one))) {
    // An allow that makes an exception to an ask or a deny has to stay after it.
    const isFree = rule.action === "allow" && !others.some((one) => mayOverlap("bash", one.pattern, rule.pattern));
    if (!isFree) others.push(rule);
    else (isExplicit(rule.pattern) ? explicit : general).push(rule);
  }
  return general.length ? [...defaults, ...general, ...guards, ...explicit, ...others] : rules;
}

/** `read-only` asks about the dangerous commands by its catch-all, which any allow comes after. */
function classGuardsOf(target: Target): ImportedRule[] {
  const inherited = target.inherited.on("bash");
  const preset = inherited.find((rule) => rule.preset);
  const own = target.ownRules("bash");
  const asks = (name: string): boolean =>
    [
      inherited.findLast(({ pattern }) => pattern?.text === name),
      own.findLast(({ pattern }) => pattern === name),
    ].every((rule) => !rule || rule.action === "ask");
  return preset
    ? HARM_CLASSES.filter(asks).map((pattern) => ({ ...repeat(preset, "bash"), pattern, action: "ask" as const }))
    : [];
}

/** Whether the words of a pattern are a command of a class, such as `@dangerous`. */
export function spellsOut(text: string, className: string, runner: ProbeRunner): boolean {
  const { commandClass } = new Pattern(className, "");
  return runner.runsOf(sampleOf({ text })).some((run) => commandClass && runIsIn(commandClass, run, true) === "yes");
}
