import { askingResults } from "../engine/decide.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import { asksEachTime } from "../policy/rule.ts";
import type { Offer } from "./question.ts";

/** Nobody reads more parts than this before saying yes to everything like them. */
const MAX_REMEMBERED = 5000;

/**
 * The ways in which a prompt offers to remember a yes: for the session and for always, each in its usual width and, if
 * that is narrower, for the exact call. The wider "always" comes last. A run with a policy of its own saves nothing.
 */
export function offersFor(evaluation: Evaluation): Offer[] {
  const results = askingResults(evaluation);
  if (results.length > MAX_REMEMBERED || results.some(({ rule }) => asksEachTime(rule))) return [];
  const exact = evaluation.grants.approvalOf(results, "exact");
  const wider = evaluation.grants.widerApprovalOf(results);
  const offers = (["session", "always"] as const).flatMap((span): Offer[] => {
    const approval = evaluation.grants.approvalOf(results, span === "session" ? "usual" : "saved");
    const usual: Offer = { span, width: "usual", approval };
    const isNarrower = JSON.stringify(exact) !== JSON.stringify(approval);
    return isNarrower ? [usual, { span, width: "exact", approval: exact }] : [usual];
  });
  if (evaluation.runPolicy) return offers.filter(({ span }) => span === "session");
  return wider ? [...offers, { span: "always", width: "usual", wider: true, approval: wider }] : offers;
}

/** The same offer, with each path approved for both reading and writing. */
export function inBothDirections(offer: Offer): Offer {
  const approval = offer.approval.flatMap(({ grant, ...rest }) =>
    "path" in grant && /_(?:read|write)$/.test(grant.surface)
      ? ["_read", "_write"].map((end) => ({
          grant: { ...grant, surface: grant.surface.replace(/_[a-z]+$/, end) },
          ...rest,
        }))
      : [{ grant, ...rest }],
  );
  return { ...offer, width: "both-directions", approval };
}
