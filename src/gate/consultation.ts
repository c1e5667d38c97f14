import * as v from "valibot";
import { showPlaceholders } from "../effects/placeholders.ts";
import { askingResults } from "../engine/decide.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import { labelOfOffer, patternFor } from "../messages/approvals.ts";
import { offersFor } from "../messages/offers.ts";
import { type AskingPart, askingParts } from "../messages/payload.ts";
import { PAYLOAD, type Payload, SOURCE } from "../messages/question.ts";
import { type RuleResult, surfaceKeyOf } from "../policy/rule.ts";

/** An authorizer may call a model for each part. */
const MAX_PARTS = 20;

const text = v.string();
const optionalText = v.nullable(text);

/** All that authorizers need to answer an ask. Subagents send it to their parent, so its names must not change. */
export const CONSULTATION = v.object({
  call: v.object({
    requestId: text,
    source: SOURCE,
    agentName: optionalText,
    message: optionalText,
    toolCallId: optionalText,
    toolName: optionalText,
    skillName: optionalText,
    path: optionalText,
    command: optionalText,
    target: optionalText,
    toolInputPreview: optionalText,
    surface: text,
    value: text,
    sessionLabel: v.optional(text),
    sessionApproval: v.object({
      surface: text,
      patterns: v.array(text),
      grants: v.array(v.object({ surface: text, pattern: text })),
    }),
  }),
  parts: v.array(
    v.object({
      payload: PAYLOAD,
      accessIntent: v.object({ surface: text, matchValues: v.array(text), boundaryValue: optionalText }),
    }),
  ),
  hasMoreParts: v.boolean(),
  needsPerson: v.boolean(),
  /** Which of `path` and `external_directory` ask. */
  pathSurfaces: v.array(text),
});

export type Consultation = v.InferOutput<typeof CONSULTATION>;

const distinct = (texts: readonly string[]): string[] => [...new Set(texts.map((one) => showPlaceholders(one)))];

export function consultationOf(
  evaluation: Evaluation,
  fields: Omit<Consultation["call"], "sessionLabel" | "sessionApproval">,
  payloadOf: (part: AskingPart) => Payload,
): Consultation {
  const asking = askingResults(evaluation);
  const parts = askingParts(evaluation);
  return {
    call: { ...fields, ...sessionOffer(evaluation, parts[0]?.[0].surface ?? "") },
    parts: parts.slice(0, MAX_PARTS).map((part) => ({
      payload: payloadOf(part),
      accessIntent: accessIntentOf(part),
    })),
    hasMoreParts: parts.length > MAX_PARTS,
    needsPerson: evaluation.reasons.some(({ by }) => by === "person"),
    pathSurfaces: distinct(asking.flatMap(({ direction, surface }) => (direction ? surface : []))),
  };
}

function sessionOffer(
  evaluation: Evaluation,
  surface: string,
): Pick<Consultation["call"], "sessionLabel" | "sessionApproval"> {
  const asking = askingResults(evaluation);
  const patternsOf = (result: RuleResult): string[] =>
    distinct(evaluation.grants.grantsFor(result, "usual").map(patternFor));
  const patterns = distinct(asking.filter((result) => result.surface === surface).flatMap(patternsOf));
  const [offer] = offersFor(evaluation);
  if (!offer) return { sessionApproval: { surface, patterns, grants: [] } };
  const all = asking.flatMap((one) => patternsOf(one).map((pattern) => ({ surface: surfaceKeyOf(one), pattern })));
  const grants = [...new Map(all.map((grant) => [`${grant.surface}\0${grant.pattern}`, grant])).values()];
  return { sessionLabel: labelOfOffer(offer, evaluation.paths.home), sessionApproval: { surface, patterns, grants } };
}

function accessIntentOf(results: AskingPart): Consultation["parts"][number]["accessIntent"] {
  const [{ surface }] = results;
  const locations = results.flatMap(({ effect }) => (effect.kind === "file" ? [effect.location] : []));
  const values = locations.length
    ? locations.flatMap((one) => [...one.realNames, ...one.aliases])
    : results.map(({ value }) => value);
  const boundaryValue = locations[0] ? showPlaceholders(locations[0].real) : null;
  return { surface, matchValues: distinct(values), boundaryValue };
}
