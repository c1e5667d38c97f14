import type { EffectiveConfig } from "../../config/config.ts";
import type { ParsedFile } from "../../config/config-file.ts";
import { mergeRuleMaps } from "../../config/merging.ts";
import { fileAndLineOf, isSpecific, type Rule, type RuleResult } from "../../policy/rule.ts";
import type { RuleSet } from "../../policy/rule-set.ts";
import { SURFACES } from "../../policy/surfaces/table.ts";
import { type Finding, quoteRule } from "./finding.ts";
import { tierOf } from "./overridden.ts";
import type { Samples } from "./samples.ts";

/** Of the patterns that join the start of one rule with the end of another, for each surface of each file. */
const MAX_JOINED = 3000;

/** A deny of one file, and the rule of another that wins over it for a value. */
interface Lift {
  readonly deny: Rule;
  readonly winner: Rule;
  readonly key: string;
  readonly value: string;
}

/** Finds the denies that hold in their own file, but not once the other files are merged with it. */
export function findLiftedDenies({ files, ruleSets }: EffectiveConfig, samples: Samples): Finding[] {
  const lifts = [...files].flatMap(([file, parsed]) => (parsed.preset ? [] : liftsOf(file, parsed, ruleSets, samples)));
  // Reversed, so that the first example of each pair is the one that is kept.
  const findings = new Map(lifts.reverse().map((lift) => [[lift.deny, lift.winner].map(placeAndText).join(), lift]));
  return [...findings.values()].reverse().map(toFinding);
}

function liftsOf(file: string, { ruleMap }: ParsedFile, ruleSets: readonly RuleSet[], samples: Samples): Lift[] {
  const [merged] = ruleSets;
  const [alone, together] = [samples.judgeBy([mergeRuleMaps([ruleMap])]), samples.judgeBy(ruleSets)];
  const isOthers = ({ action, source }: Rule): boolean =>
    action !== "deny" && source !== undefined && source.file !== file;
  const liftsAt = (key: string, value: string, denies: ReadonlySet<Rule>): Lift[] =>
    alone(key, value).flatMap((before) => {
      if (!denies.has(before.rule)) return [];
      const after = together(key, value).filter((result) => isAboutTheSame(result, before));
      const winner = after.some(({ action }) => action === "deny") ? undefined : after[0]?.rule;
      const isLift = winner && isOthers(winner) && comesLater(winner, before, merged);
      return isLift ? { deny: before.rule, winner, key, value } : [];
    });
  const onSurfaces = [...ruleMap.surfaces].flatMap(([key, { rules }]) => {
    const denies = new Set(rules.filter(({ action }) => action === "deny"));
    const name = SURFACES.get(key)?.name ?? key;
    const others = new Set((["read", "write"] as const).flatMap((one) => merged?.on(name, one).filter(isOthers) ?? []));
    if (!denies.size || !others.size) return [];
    const texts = (some: Iterable<Rule>): string[] => [...some].flatMap((rule) => samples.textsOf(rule, key));
    const values = overlapsOf(texts(denies), texts(others)).flatMap((text) => samples.valuesOf(text, key));
    return [...new Set(values)].flatMap((value) => liftsAt(key, value, denies));
  });
  const { fallback } = ruleMap;
  return [...onSurfaces, ...(fallback?.action === "deny" ? liftsAt("*", "", new Set([fallback])) : [])];
}

/** The allows of a preset that a config extends are meant as exceptions to the config's catch-all deny. */
function comesLater(
  winner: Rule,
  { rule: deny, surface, direction }: RuleResult,
  merged: RuleSet | undefined,
): boolean {
  if (!winner.preset) return tierOf(winner) >= tierOf(deny);
  const rules = merged?.on(surface, direction) ?? [];
  const isAfter = isSpecific(deny) && rules.includes(deny) && rules.indexOf(deny) < rules.indexOf(winner);
  return isAfter || winner.pattern?.text === deny.pattern?.text;
}

const isAboutTheSame = (one: RuleResult, other: RuleResult): boolean =>
  one.surface === other.surface && one.direction === other.direction;

/** Patterns that may lie within one of each list: each itself, and one's start with another's end, as in `docs/*.env`. */
function overlapsOf(denied: readonly string[], others: readonly string[]): string[] {
  const joined = (starts: readonly string[], ends: readonly string[]): string[] => {
    const heads = starts.filter((text) => /[^*]\*+$/.test(text)).map((text) => text.replace(/\*+$/, ""));
    const tails = ends.filter((text) => /^\*+[^*]/.test(text)).slice(0, MAX_JOINED / heads.length);
    return heads.flatMap((head) => tails.map((tail) => head + tail));
  };
  return [...denied, ...others, ...joined(denied, others), ...joined(others, denied)];
}

const placeAndText = (rule: Rule): string => `${fileAndLineOf(rule)}${quoteRule(rule)}`;

/** It stands at the rule that lifts, unless that is a preset's. */
function toFinding({ deny, winner, key, value }: Lift): Finding {
  const at = winner.preset ? deny : winner;
  const example = key === "bash" || !SURFACES.has(key) ? "" : `, as for ${value}`;
  return {
    file: at.source?.file ?? "",
    line: at.source?.line ?? 1,
    surface: at.source?.surface,
    pattern: at.pattern?.text,
    kind: "lifts-deny",
    message: winner.preset
      ? `${quoteRule(deny)} is lifted by ${quoteRule(winner)} of the preset ${winner.preset}, which is merged later${example}.`
      : `${quoteRule(winner)} lifts ${quoteRule(deny)} (${fileAndLineOf(deny)})${example}.`,
    examples: key === "bash" ? [value] : undefined,
    fix: `To keep the deny, put "locked": true in its file. If the exception is meant, move it there, below the deny.`,
  };
}
