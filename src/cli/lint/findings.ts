import { allowsEveryCommand, type EffectiveConfig } from "../../config/config.ts";
import { type MachineInfo, PathContext } from "../../paths/path-context.ts";
import type { RuleSet, Section } from "../../policy/rule-set.ts";
import type { Finding } from "./finding.ts";
import { foldersWithoutStar } from "./folders.ts";
import { WideGrants } from "./grants.ts";
import { Lists } from "./lists.ts";
import { liftedByClass, overridden, repeated } from "./overridden.ts";
import { misnamed } from "./surfaces.ts";
import { Trial } from "./trial.ts";
import { unmatchable } from "./unmatchable.ts";

/** All that is found in one agent's rules. */
export function findingsIn({ ruleSets: [ruleSet], files, settings }: EffectiveConfig, machine: MachineInfo): Finding[] {
  if (!ruleSet) return [];
  const [trial, paths] = [new Trial(machine), new PathContext(machine)];
  return [
    ...[...files].flatMap(([file, reading]) => [
      ...reading.mistakes.map((mistake) => ({ file, ...mistake })),
      ...repeated(reading),
    ]),
    ...ruleSet.sections.flatMap((section) => misnamed(section, settings) ?? inSection(section, trial, paths)),
    ...liftedByClass(ruleSet, trial),
    ...new Lists(ruleSet, trial).findings,
    ...new WideGrants(ruleSet, trial).findings,
    ...openFallback(ruleSet),
  ];
}

function inSection(section: Section, trial: Trial, paths: PathContext): Finding[] {
  const unmatched = unmatchable(section, trial);
  const dead = new Set(unmatched.map(({ pattern }) => pattern));
  return [
    ...unmatched,
    ...overridden(section).filter(({ pattern }) => !dead.has(pattern)),
    ...foldersWithoutStar(section, paths),
  ];
}

function openFallback(ruleSet: RuleSet): Finding[] {
  const { source, preset } = ruleSet.fallback;
  if (!source || preset || !allowsEveryCommand(ruleSet)) return [];
  const message = 'The top-level "*": "allow" also allows every command that no rule restricts.';
  return [
    {
      file: source.file,
      line: source.line,
      kind: "grants-code",
      message,
      fix: 'Start "bash" with "*": "ask", or with "*": "allow" if that is meant.',
    },
  ];
}
