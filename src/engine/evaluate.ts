import type { Place } from "../approvals/command-grants.ts";
import { GrantBuilder } from "../approvals/grant-builder.ts";
import type { EffectiveConfig } from "../config/config.ts";
import { sandboxLockOf } from "../config/locks/effective-settings.ts";
import type { Settings } from "../config/settings.ts";
import type { Effect } from "../effects/effect.ts";
import type { PathContext } from "../paths/path-context.ts";
import { type Analysis, analyse, type EvaluationInput } from "./analyse.ts";
import { searchesIn } from "./confined-line.ts";
import type { EvaluationContext } from "./context.ts";
import { decide } from "./decide.ts";
import { expand } from "./expand.ts";
import { askAboutUnreviewed, asksToLeave } from "./leave.ts";
import { isLeftToHost } from "./left-to-host.ts";
import { hiddenFromLocks } from "./locks.ts";
import { networkEffects } from "./network.ts";
import { type Judgement, type Placement, place } from "./place.ts";

/** A decision, with what is needed to explain it and to remember a person's answer. */
export interface Evaluation extends Judgement, Placement {
  /** The whole command line, if the call is one. */
  readonly command?: string;
  /** For a command line, the files that await review. */
  readonly unreviewed?: readonly string[];
  /** It is about a connection of a confined command that is already running. */
  readonly isRunning?: boolean;
  /** The hook should give no answer, so that the host applies its own rules. */
  readonly leftToHost?: boolean;
  readonly settings: Settings;
  readonly configFiles: EffectiveConfig["files"];
  /** The file that `--permit` names. */
  readonly runPolicy?: string;
  readonly paths: PathContext;
}

/**
 * Gives a call its verdict. Pi, the hooks, `pi-permit` and the library all call this function. It reads the disk, but
 * it runs nothing of the call, asks nobody and logs nothing: acting on the verdict is the job of `gate/gate.ts`.
 */
export function evaluate(input: EvaluationInput, context: EvaluationContext): Evaluation {
  const { call } = input;

  // 1. Work out what the call does. `cat .env` has two effects: it runs `cat`, and it reads the file `.env`.
  const analysis = analyse(input, context);
  const unreviewed = analysis.command === undefined ? undefined : context.unreviewedPaths();
  const { settings, runPolicy, files: configFiles } = context.config;
  const details = { command: analysis.command, unreviewed, settings, configFiles, runPolicy, paths: context.paths };
  const judgeAt = (where?: Place): Judgement => judge(input, analysis, context, where);

  if (call && input.connections) return { ...judgeAt("inside"), ...details, isRunning: true };

  // 6. With the sandbox, choose where a command runs. Stages 2 to 5 then judge it for that place.
  if (call?.name === "bash" && context.sandbox?.isAvailable(context))
    return { ...place(call, analysis, context, judgeAt), ...details };

  // 7. As the hook of another agent, let that agent decide about its own tools and folders.
  const judged = judgeAt();
  return { ...judged, ...details, leftToHost: call && isLeftToHost(call, judged.effects, judged, context) };
}

function judge(input: EvaluationInput, analysis: Analysis, context: EvaluationContext, where?: Place): Judgement {
  const { policy, paths, config } = context;
  const call = input.call && input.connections ? undefined : input.call;
  const grants = new GrantBuilder(analysis.key, paths, policy.pathMatcher, where);

  // 2. Add what follows from those effects, such as the hosts and the restricted files beneath a searched folder.
  const expandIn = (view: EvaluationContext, { effects: given, ...rest }: Analysis): Effect[] => {
    const all = given.concat(networkEffects(call, { ...rest, effects: given }, where === "inside", view));
    return expand({ ...rest, effects: all }, grants, view, where === "inside" ? searchesIn(given) : undefined);
  };
  const effects = expandIn(context, analysis);

  // 3. Find the winning rule for each effect on each surface. The built-in floor and self-protection answer here too.
  const matched = effects.flatMap((effect) => policy.match(effect));
  const hidden = hiddenFromLocks(context, matched, (view) => expandIn(view, analyse(input, view)));
  const results = matched.concat(
    hidden,
    call && where === "outside" ? asksToLeave(call, effects, matched, sandboxLockOf(config)) : [],
    analysis.command !== undefined && where !== "inside" ? askAboutUnreviewed(effects, context.unreviewedPaths()) : [],
  );

  // 4. Look up which of the asks a person has already approved.
  const approved = context.findApproved(results, grants);

  // 5. Give each result its verdict. The strictest of them is the verdict of the call.
  const all = hidden.length ? [...new Set([...effects, ...hidden.map(({ effect }) => effect)])] : effects;
  return { ...decide(results, approved, context.yolo), effects: all, grants, approved };
}
