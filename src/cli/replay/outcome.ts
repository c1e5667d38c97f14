import { showPlaceholders } from "../../effects/placeholders.ts";
import type { EvaluationContext } from "../../engine/context.ts";
import { askingResults } from "../../engine/decide.ts";
import type { Evaluation } from "../../engine/evaluate.ts";
import { describeGrants } from "../../messages/approvals.ts";
import { partsOf } from "../../messages/parts.ts";
import { clip } from "../../text/display.ts";
import { maskSecrets } from "../../text/masking.ts";
import { suggestRule } from "./suggested-rules.ts";

const WIDTH = 200;

export interface Denial {
  readonly what: string;
  readonly rule?: string;
}

/** What the report needs to know about one call. `answered-before` is an ask that an earlier answer has settled. */
export type Outcome =
  | { readonly kind: "allowed" | "left-to-host" | "answered-before" }
  | { readonly kind: "denied"; readonly denial: Denial }
  | {
      readonly kind: "prompt";
      /** The rules that together would remove the prompt, each as JSON. Unset if safe rules cannot. */
      readonly neededRules?: readonly string[];
      /** What it asks about that no safe rule allows. */
      readonly others: readonly string[];
    };

export const maskAndClip = (text: string): string =>
  clip(maskSecrets(showPlaceholders(text).slice(0, 10 * WIDTH)), WIDTH);

export function outcomeOf(evaluation: Evaluation, context: EvaluationContext): Outcome {
  if (evaluation.verdict === "allow") return { kind: "allowed" };
  if (evaluation.verdict === "ask") return promptOf(evaluation, context);
  const denying = evaluation.reasons.filter(({ verdict }) => verdict === "deny").map(({ result }) => result);
  const [part] = partsOf(denying, evaluation);
  return { kind: "denied", denial: { what: maskAndClip(part?.what ?? ""), rule: part?.rule } };
}

/** Rules remove a prompt only if they allow everything that it asks about. */
function promptOf(evaluation: Evaluation, context: EvaluationContext): Outcome {
  const asking = askingResults(evaluation);
  const rules = asking.map((result) => suggestRule(result, context));
  const withoutRule = asking.filter((_, index) => !rules[index]);
  const stillNeeded = evaluation.grants.approvalOf(withoutRule, "usual");
  const named = stillNeeded.filter(({ grant }) => grant.kind !== "text");
  const keys = new Set(rules.flatMap((rule) => (rule ? JSON.stringify([rule.surface, rule.pattern]) : [])));
  return {
    kind: "prompt",
    neededRules: stillNeeded.length ? undefined : [...keys].sort(),
    others: describeGrants(named, evaluation.paths.home).map(maskAndClip),
  };
}
