import { letsCommandOut } from "../approvals/grant.ts";
import type { ApprovalStore } from "../approvals/store.ts";
import { sandboxLockOf } from "../config/locks/effective-settings.ts";
import type { EvaluationContext } from "../engine/context.ts";
import { allowsByName } from "../engine/leave.ts";
import { labelFor } from "../messages/approvals.ts";
import { oneLine } from "../text/display.ts";

const MAX_LISTED = 20;

/** One sentence. `cause` is why the sandbox cannot start, if it cannot. */
export function summariseState(isOn: boolean, cause: string | undefined): string {
  if (cause !== undefined) return `The sandbox is ${isOn ? "on, but" : "off, and"} cannot start: ${cause}.`;
  return isOn ? "The sandbox is on." : "The sandbox is off. It works here: switch it on with pi-permit sandbox on";
}

/** The rules and the approvals by which a command can run outside the sandbox without a prompt. */
export function exceptionsOf({ config, paths }: EvaluationContext, approvals: ApprovalStore): string[] {
  const rules = config.ruleSets[0]?.on("bash").filter((rule) => allowsByName(rule, sandboxLockOf(config))) ?? [];
  const grants = approvals.list().filter(({ ruleGrant }) => letsCommandOut(ruleGrant));
  return [
    ...rules.map(({ pattern }) => `rule: bash "${pattern?.text}"`),
    ...grants.map(({ lifetime, ruleGrant }) => `approval (${lifetime}): ${labelFor(ruleGrant, paths.home)}`),
  ];
}

export function describeState(context: EvaluationContext, cause: string | undefined, store: ApprovalStore): string[] {
  const isOn = Boolean(context.config.settings.sandbox);
  const all = isOn && cause === undefined ? exceptionsOf(context, store) : [];
  const listed = all.length > MAX_LISTED ? [...all.slice(0, MAX_LISTED), `and ${all.length - MAX_LISTED} more`] : all;
  return [
    summariseState(isOn, cause),
    ...(all.length ? ["These let commands run outside it unasked:", ...listed.map((one) => `  ${oneLine(one)}`)] : []),
  ];
}
