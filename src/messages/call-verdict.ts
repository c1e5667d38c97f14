import type { CallVerdict, VerdictReason } from "../api.ts";
import { showPlaceholders } from "../effects/placeholders.ts";
import type { Evaluation } from "../engine/context.ts";
import type { Reason } from "../engine/decide.ts";
import { surfaceOf } from "../policy/rule.ts";
import { described } from "./explanations.ts";

/** A judgement as plain data, for other programs. The reasons that decide come first. */
export function verdictOf({ verdict, reasons }: Evaluation): CallVerdict {
  const deciding = (reason: Reason): number => Number(reason.verdict === verdict);
  return { verdict, reasons: reasons.toSorted((a, b) => deciding(b) - deciding(a)).map(reasonOf) };
}

export const whyOf = ({ result }: Reason): string => (result.action === "allow" ? "" : described(result));

function reasonOf(reason: Reason): VerdictReason {
  const { verdict, by, result } = reason;
  const { rule, effect } = result;
  return {
    verdict,
    by,
    surface: surfaceOf(result),
    value: showPlaceholders(result.value),
    cause: showPlaceholders(effect.cause.text),
    why: showPlaceholders(whyOf(reason)),
    rule: {
      action: rule.action,
      pattern: rule.pattern?.text ?? null,
      reason: rule.reason ?? null,
      guard: rule.guard ?? null,
      origin: rule.origin,
      file: rule.source?.file ?? null,
      line: rule.source?.line ?? null,
    },
  };
}
