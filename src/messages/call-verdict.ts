import type { CallVerdict, VerdictReason } from "../api.ts";
import { showPlaceholders } from "../effects/placeholders.ts";
import type { Reason } from "../engine/decide.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import { surfaceKeyOf } from "../policy/rule.ts";
import { explainResult } from "./explanations.ts";

/** An evaluation as plain data, for `check --json` and the library. The reasons that decide come first. */
export function verdictOf({ verdict, reasons }: Evaluation): CallVerdict {
  const deciding = (reason: Reason): number => Number(reason.verdict === verdict);
  return { verdict, reasons: reasons.toSorted((a, b) => deciding(b) - deciding(a)).map(toVerdictReason) };
}

/** For example `allow (confined)`. */
export const verdictWithPlace = ({ verdict, confined, outside }: Evaluation): string =>
  verdict + ((confined && " (confined)") ?? (outside && " (outside the sandbox)") ?? "");

export const explainReason = ({ result }: Reason): string => (result.action === "allow" ? "" : explainResult(result));

function toVerdictReason(reason: Reason): VerdictReason {
  const { verdict, by, result } = reason;
  const { rule, effect } = result;
  return {
    verdict,
    by,
    surface: surfaceKeyOf(result),
    value: showPlaceholders(result.value),
    cause: showPlaceholders(effect.cause.text),
    why: showPlaceholders(explainReason(reason)),
    rule: {
      action: rule.action,
      pattern: rule.pattern?.text ?? null,
      reason: rule.reason ?? null,
      guard: rule.guard ?? null,
      origin: rule.origin,
      file: rule.source?.file ?? null,
      line: rule.source?.line ?? null,
      ...(rule.lockedBy && { lockedBy: rule.lockedBy }),
    },
  };
}
