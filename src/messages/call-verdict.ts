import type { CallVerdict, VerdictReason } from "../api.ts";
import { showHoles } from "../effects/placeholders.ts";
import type { Reason } from "../engine/decide.ts";
import { surfaceOf } from "../policy/rule.ts";
import { described } from "./explanations.ts";
import type { Judgement } from "../engine/context.ts";

/** A judgement as plain data, for other programs. The reasons that decide come first. */
export function verdictOf({ verdict, reasons }: Judgement): CallVerdict {
  const deciding = (reason: Reason): number => Number(reason.verdict === verdict);
  return { verdict, reasons: reasons.toSorted((a, b) => deciding(b) - deciding(a)).map(reasonOf) };
}

export const whyOf = ({ ruling }: Reason): string => (ruling.action === "allow" ? "" : described(ruling));

function reasonOf(reason: Reason): VerdictReason {
  const { verdict, by, ruling } = reason;
  const { rule, effect } = ruling;
  return {
    verdict,
    by,
    surface: surfaceOf(ruling),
    value: showHoles(ruling.value),
    cause: showHoles(effect.cause.text),
    why: showHoles(whyOf(reason)),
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
