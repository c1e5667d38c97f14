import type { GrantBuilder } from "../approvals/grant-builder.ts";
import { filesBeneath } from "../calls/files-beneath.ts";
import type { Effect, FileAccess } from "../effects/effect.ts";
import { MAX_ENTRIES } from "../paths/disk.ts";
import { TreeWalk } from "../paths/tree-walk.ts";
import { costOf } from "../policy/cost.ts";
import type { Analysis } from "./analyse.ts";
import type { EvaluationContext } from "./context.ts";
import { decide } from "./decide.ts";

/** The most comparisons of effects with rules that one call may cost. Past it, the rest of the call is unknown. */
const MAX_COMPARISONS = 600_000;

/** A prompt that lists more files from one folder would tell a person nothing new. */
const MAX_ASKING_FILES = 20;

/**
 * Stage 2 of `evaluate`. It cuts off a call that is too large to match, and adds a skill effect where a skill's file is
 * read. For a recursive access such as `grep -r KEY .`, it adds the files beneath that would ask or be denied.
 */
export function expand({ effects, key }: Analysis, grants: GrantBuilder, context: EvaluationContext): Effect[] {
  const { config, policy, paths, specialFiles } = context;
  // A config with too many rules denies every call.
  if (config.overLimit) return [{ kind: "over-limit", cause: { text: key }, limit: config.overLimit }];

  let budget = MAX_COMPARISONS;
  const withinBudget = effects.filter((effect) => {
    budget -= costOf(effect, policy.ruleSets);
    return budget >= 0;
  });

  let walk: TreeWalk | undefined;
  const expanded = withinBudget.flatMap((effect) => {
    const annotated = specialFiles.annotate(effect);
    if (!isRecursive(effect)) return annotated;
    // One walk serves the whole call, and may visit as many files as the rest of the budget pays for.
    walk ??= new TreeWalk(paths, Math.min(MAX_ENTRIES, budget / Math.max(1, costOf(effect, policy.ruleSets))));
    return annotated.concat(restrictedFilesBeneath(effect, walk, grants, context));
  });

  const firstDropped = effects[withinBudget.length];
  if (!firstDropped) return expanded;
  // What was cut off must ask whatever the rules allow, so it counts as code of the call itself that was not understood.
  const cause = { ...firstDropped.cause, indirect: undefined };
  const why = "the call has too many parts for so many rules";
  return [...expanded, { kind: "unknown", cause, why, unparsed: true }];
}

/** `tree` is set for `rm -r src`, and `listing` for `rm $(find src)`. */
const isRecursive = (effect: Effect): effect is FileAccess =>
  effect.kind === "file" && !effect.floorOnly && Boolean(effect.tree ?? effect.listing);

/** Puts each file through stages 3 to 5. Returns the first file that is denied, or else the first few that ask. */
function restrictedFilesBeneath(
  folder: FileAccess,
  walk: TreeWalk,
  grants: GrantBuilder,
  context: EvaluationContext,
): Effect[] {
  const { policy, specialFiles, deniedSkills, yolo } = context;
  // The walk is skipped if no rule could restrict anything beneath. But any folder might hold a denied skill's files.
  const toCheck = deniedSkills.length ? "all" : policy.entriesToCheck(folder);
  if (!toCheck) return [];
  const asking: Effect[] = [];
  for (const file of filesBeneath(folder, walk, toCheck === "links")) {
    const effects = specialFiles
      .annotate(file)
      .filter((effect) => effect.kind !== "skill" || deniedSkills.includes(effect.name));
    const results = effects.flatMap((effect) => policy.match(effect));
    const { verdict, reasons } = decide(results, context.findApproved(results, grants), yolo);
    if (verdict === "deny") return effects;
    // There is extra room for files that only a person can approve, so that ordinary asks cannot crowd them out.
    const limit = reasons.some(({ by }) => by === "person") ? 2 * MAX_ASKING_FILES : MAX_ASKING_FILES;
    if (verdict === "ask" && asking.length < limit) asking.push(...effects);
  }
  return asking;
}
