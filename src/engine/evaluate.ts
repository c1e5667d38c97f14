import { GrantBuilder } from "../approvals/grant-builder.ts";
import type { Settings } from "../config/settings.ts";
import type { Effect } from "../effects/effect.ts";
import type { PathContext } from "../paths/path-context.ts";
import { analyse, type EvaluationInput } from "./analyse.ts";
import { canConfine, confine } from "./confine.ts";
import type { EvaluationContext } from "./context.ts";
import { type Decision, decide } from "./decide.ts";
import { expand } from "./expand.ts";
import { isLeftToHost } from "./left-to-host.ts";

/** A decision, with what is needed to explain it and to remember a person's answer. */
export interface Evaluation extends Decision {
  /** All the effects, including those that no rule concerns, which have no entry in `reasons`. */
  readonly effects: readonly Effect[];
  /** The whole command line, if the call is one. */
  readonly command?: string;
  /** The call is allowed only if it runs in the sandbox. */
  readonly confined?: boolean;
  /** The hook should give no answer, so that the host applies its own rules. */
  readonly leftToHost?: boolean;
  /** Works out what a yes to this call would grant. An approval is the list of grants that one yes gives. */
  readonly grants: GrantBuilder;
  readonly settings: Settings;
  readonly paths: PathContext;
}

/**
 * Gives a call its verdict. Pi, the hooks, `pi-permit` and the library all call this function. It reads the disk, but
 * it runs nothing of the call, asks nobody and logs nothing: acting on the verdict is the job of `gate/gate.ts`.
 */
export function evaluate(input: EvaluationInput, context: EvaluationContext): Evaluation {
  const { policy, paths, config } = context;
  const { call } = input;

  // 1. Work out what the call does. `cat .env` has two effects: it runs `cat`, and it reads the file `.env`.
  const analysis = analyse(input, context);
  const grants = new GrantBuilder(analysis.key, paths, policy.pathMatcher);

  // 2. Add what follows from those effects, such as the restricted files beneath a folder that is searched.
  const effects = expand(analysis, grants, context);

  // 3. Find the winning rule for each effect on each surface. The built-in floor and self-protection answer here too.
  const results = effects.flatMap((effect) => policy.match(effect));

  // 4. Look up which of the asks a person has already approved.
  const approved = context.findApproved(results, grants);

  // 5. Give each result its verdict. The strictest of them is the verdict of the call.
  const decision = decide(results, approved, context.yolo);
  const details = { effects, command: analysis.command, grants, settings: config.settings, paths };

  // 6. Allow in the sandbox what would otherwise ask. `isReady` may start a process, so it is tested last.
  if (call && context.sandbox && canConfine(call, effects, decision) && context.sandbox.isReady(context))
    return { ...confine(decision), ...details, confined: true };

  // 7. As the hook of another agent, let that agent decide about its own tools and folders.
  const leftToHost = call && isLeftToHost(call, effects, decision, context);
  return { ...decision, ...details, leftToHost };
}
