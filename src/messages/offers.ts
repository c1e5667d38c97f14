import type { Approval, Grant } from "../approvals/grant.ts";
import { COMMAND_CLASSES, type CommandClass } from "../effects/classes.ts";
import { showPlaceholders } from "../effects/placeholders.ts";
import type { Evaluation } from "../engine/context.ts";
import { type RuleResult, surfaceOf } from "../policy/rule.ts";
import { clipped, fromHome, oneLine } from "../text/display.ts";
import type { Offer } from "./question.ts";

const MAX_NAMED = 6;
/** Nobody reads more open parts than this before saying yes to all that is like them. */
const MAX_REMEMBERED = 5000;

const openRulings = ({ reasons }: Evaluation): RuleResult[] =>
  reasons.filter(({ verdict }) => verdict === "ask").map(({ result }) => result);

/** For each span the usual approval, and the exact one if that is narrower. A change to the gate is never remembered. */
export function offersFor(evaluation: Evaluation): Offer[] {
  const results = openRulings(evaluation);
  if (results.length > MAX_REMEMBERED || results.some(({ rule }) => rule.guard === "own-files")) return [];
  const exact = evaluation.grants.approvalOf(results, "exact");
  return (["session", "always"] as const).flatMap((span): Offer[] => {
    const approval = evaluation.grants.approvalOf(results, span === "session" ? "usual" : "lasting");
    const narrower = JSON.stringify(exact) === JSON.stringify(approval) ? [] : [exact];
    return [
      { span, width: "usual", approval },
      ...narrower.map((one): Offer => ({ span, width: "exact", approval: one })),
    ];
  });
}

/** The same offer, with each path approved for reading and writing. */
export function inBothDirections(offer: Offer): Offer {
  const approval = offer.approval.flatMap(({ grant, rule }) =>
    "path" in grant && /_(?:read|write)$/.test(grant.surface)
      ? ["_read", "_write"].map((end) => ({
          grant: { ...grant, surface: grant.surface.replace(/_[a-z]+$/, end) },
          rule,
        }))
      : [{ grant, rule }],
  );
  return { ...offer, width: "both-directions", approval };
}

/** What each grant covers, in words. */
export const namesOf = (approval: Approval, home: string): string[] => [
  ...new Set(approval.map(({ grant }) => oneLine(described(grant, home)))),
];

export function listed(approval: Approval, home: string): string {
  const names = namesOf(approval, home).map((name) => clipped(name, 200));
  const more = names.length > MAX_NAMED ? [`${names.length - MAX_NAMED} more`] : [];
  return [...names.slice(0, MAX_NAMED), ...more].join("; ");
}

const VERBS = new Map([
  ["path_read", "reading"],
  ["path_write", "writing"],
  ["external_directory_read", "reading"],
  ["external_directory_write", "writing"],
  ["mcp", "mcp tool"],
]);

function described(grant: Grant, home: string): string {
  if (grant.kind === "class") return `any command that ${COMMAND_CLASSES[grant.id as CommandClass]}`;
  if (grant.kind === "text") return "this exact call";
  if (grant.kind === "prefix" && grant.readOnly) return `bash "${patternFor(grant)}" (reading forms)`;
  const surface = "surface" in grant ? grant.surface : "bash";
  const unchecked = grant.kind === "unwalked" ? " (the files that are too many to check)" : "";
  return `${VERBS.get(surface) ?? surface} "${fromHome(patternFor(grant), home)}"${unchecked}`;
}

/** A grant as a rule would write it. It is for people to read, and is never matched. */
export function patternFor(grant: Grant): string {
  switch (grant.kind) {
    case "class":
      return `@${grant.id}`;
    case "prefix":
      return `${grant.words.join(" ")} *`;
    case "command":
      return grant.words.join(" ");
    case "text":
      return grant.shown;
    case "folder":
    case "unwalked":
      return `${grant.path}/*`;
    case "file":
      return grant.path;
    default:
      return grant.kind === "server" ? `${grant.name}:*` : grant.name;
  }
}

/** Tells an unattended user which rules would let the call through. */
export function rulesThatWouldAllow(evaluation: Evaluation): string {
  const results = openRulings(evaluation);
  if (
    results.some(
      ({ uncertainty, effect, rule }) =>
        uncertainty || rule.guard || effect.kind === "unknown" || (effect.kind === "run" && effect.tampered),
    )
  )
    return "";
  const bySurface = new Map<string, Set<string | undefined>>();
  for (const result of results)
    bySurface.set(surfaceOf(result), (bySurface.get(surfaceOf(result)) ?? new Set()).add(patternOf(result)));
  const rules = [...bySurface].map(([surface, patterns]) => {
    const entries = [...patterns].slice(0, MAX_NAMED).map((pattern) => `${JSON.stringify(pattern)}: "allow"`);
    return `${JSON.stringify(surface)}: ${patterns.has(undefined) ? '"allow"' : `{${entries.join(", ")}}`}`;
  });
  return `The user can allow it with the rule${rules.length > 1 ? "s" : ""} ${rules.join(", ")}.`;
}

/** Only the exact value: a wider rule, put last, could lift a deny. A tool has none. */
function patternOf(result: RuleResult): string | undefined {
  const { effect } = result;
  return effect.kind === "tool" && effect.script === undefined
    ? undefined
    : clipped(showPlaceholders(exactValue(result), "*"), 200);
}

function exactValue({ effect, value }: RuleResult): string {
  if (effect.kind === "run") return effect.canonicalForms[0] ?? value;
  if (effect.kind === "file") return effect.location.real;
  return effect.kind === "tool" ? (effect.script ?? value) : value;
}
