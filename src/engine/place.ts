// Stage 6 of `evaluate`: whether a command line runs inside the sandbox or outside. A line is never split.
import type { Place } from "../approvals/command-grants.ts";
import type { GrantBuilder } from "../approvals/grant-builder.ts";
import type { ToolCall } from "../calls/tool-call.ts";
import { sandboxLockOf } from "../config/locks/effective-settings.ts";
import type { Effect } from "../effects/effect.ts";
import type { RuleResult } from "../policy/rule.ts";
import type { Analysis } from "./analyse.ts";
import { confine, wouldAsk } from "./confine.ts";
import {
  type ConfinedLine,
  concernsProcesses,
  confinedLineOf,
  isCode,
  isTransparent,
  type Obstacle,
} from "./confined-line.ts";
import type { EvaluationContext, UsedApproval } from "./context.ts";
import type { Decision } from "./decide.ts";
import { type Abilities, ALLOWED_BY_NAME, allowedByName, CHANGES_GATE, obstacleInLine } from "./leave.ts";

/** What stages 2 to 5 make of a call. */
export interface Judgement extends Decision {
  /** All the effects, including those that no rule concerns, which have no entry in `reasons`. */
  readonly effects: readonly Effect[];
  /** Works out what a yes to this call would grant. An approval is the list of grants that one yes gives. */
  readonly grants: GrantBuilder;
  readonly approved: ReadonlyMap<RuleResult, UsedApproval>;
}

/** Neither is set if the sandbox is not in use, or if the call is denied. */
export interface Placement {
  /** The call may run only in the sandbox. */
  readonly confined?: ConfinedLine;
  /** Why it runs outside. */
  readonly outside?: Obstacle;
}

export function place(
  call: ToolCall,
  { command = "", effects }: Analysis,
  context: EvaluationContext,
  judge: (place: Place) => Judgement,
): Judgement & Placement {
  const leave = (outside: Obstacle): Judgement & Placement => {
    const judged = judge("outside");
    return judged.verdict === "deny" ? judged : { ...judged, outside };
  };
  const abilities = abilitiesIn(context);
  const inLine = obstacleInLine(call, effects, abilities);
  if (inLine && !inLine.optional) return leave(inLine);
  const judged = judge("inside");
  if (judged.verdict === "deny") return judged;
  const inside = context.config.onlyConfines ? judged : { ...judged, ...confine(judged) };
  if (inside.reasons.some(({ by, result }) => by !== "sandbox" && result.rule.guard === "own-files"))
    return leave(CHANGES_GATE);
  const confined = confinedLineOf(command, inside.effects, inside.reasons);
  const onDisk = context.sandbox?.obstacleTo(confined, context);
  if (onDisk && !onDisk.optional) return leave(onDisk);
  // Outside, the id of a confined process may be that of another.
  const isAboutJobs = abilities.hasJobs && effects.some(concernsProcesses);
  const wish = wishToLeave(inside, inLine ?? (isAboutJobs ? "stay" : onDisk), context);
  const outside = wish && leave(wish);
  return outside && asksNoMore(outside, inside) ? outside : { ...inside, confined };
}

/** Why a line that could run inside would rather run outside. */
function wishToLeave(
  inside: Decision,
  given: Obstacle | "stay" | undefined,
  context: EvaluationContext,
): Obstacle | undefined {
  const results = inside.reasons.map(({ result }) => result);
  const named = [...allowedByName(results, sandboxLockOf(context.config))].filter(({ needsAllow }) => needsAllow);
  // While files await review, leaving takes a prompt. That is worth it only for a command that may need to leave.
  if (given === "stay" || (context.unreviewedPaths().length && named.every(isTransparent))) return undefined;
  return given ?? (named.length ? ALLOWED_BY_NAME : undefined);
}

/** A config that denies whatever it does not list has no rule by which a confined command could reach any host. */
const abilitiesIn = (context: EvaluationContext): Abilities => ({
  hasNetwork: () =>
    (context.policy.hasRulesFor("network") || !context.policy.deniesAll("network")) &&
    Boolean(context.sandbox?.hasNetwork(context)),
  hasJobs: Boolean(context.sandbox?.hasStartedJobs()),
});

/** It leaves out the asks about hosts, unreviewed files and a command such as `kill`, which is no use inside. */
function asksNoMore(outside: Decision, inside: Decision): boolean {
  const count = ({ reasons }: Decision): number =>
    reasons.filter((reason) => {
      const { effect, rule } = reason.result;
      if (effect.kind === "network") return false;
      return wouldAsk(reason) && rule.guard !== "own-files" && !(effect.kind === "run" && effect.needs);
    }).length;
  return outside.verdict !== "deny" && count(outside) <= count(inside);
}

/** Whether a line that asks would run unasked if the sandbox were on, as far as its words tell. */
export const sandboxWouldAllow = (call: ToolCall, judged: Judgement): boolean =>
  call.name === "bash" &&
  confine(judged).verdict === "allow" &&
  judged.effects.some(isCode) &&
  !obstacleInLine(call, judged.effects, { hasNetwork: () => false, hasJobs: false });
