import { allowsEveryCommand, type InForce } from "../../config/config.ts";
import { Place, type Surroundings } from "../../paths/path-context.ts";
import type { Rulebook, Section } from "../../policy/rule-set.ts";
import type { Finding } from "./finding.ts";
import { foldersWithoutStar } from "./folders.ts";
import { WideGrants } from "./grants.ts";
import { Lists } from "./lists.ts";
import { liftedByClass, overridden, repeated } from "./overridden.ts";
import { misnamed } from "./surfaces.ts";
import { Trial } from "./trial.ts";
import { unmatchable } from "./unmatchable.ts";

/** All that is found in one agent's rules. */
export function findingsIn({ books: [book], readings, settings }: InForce, surroundings: Surroundings): Finding[] {
  if (!book) return [];
  const [trial, place] = [new Trial(surroundings), new Place(surroundings)];
  return [
    ...[...readings].flatMap(([file, reading]) => [
      ...reading.mistakes.map((mistake) => ({ file, ...mistake })),
      ...repeated(reading),
    ]),
    ...book.sections.flatMap((section) => misnamed(section, settings) ?? inSection(section, trial, place)),
    ...liftedByClass(book, trial),
    ...new Lists(book, trial).findings,
    ...new WideGrants(book, trial).findings,
    ...openFallback(book),
  ];
}

function inSection(section: Section, trial: Trial, place: Place): Finding[] {
  const unmatched = unmatchable(section, trial);
  const dead = new Set(unmatched.map(({ pattern }) => pattern));
  return [
    ...unmatched,
    ...overridden(section).filter(({ pattern }) => !dead.has(pattern)),
    ...foldersWithoutStar(section, place),
  ];
}

function openFallback(book: Rulebook): Finding[] {
  const { source, preset } = book.fallback;
  if (!source || preset || !allowsEveryCommand(book)) return [];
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
