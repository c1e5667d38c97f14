// When a command line has to run outside the sandbox, and what asks because of that.
import { requestsUnconfined, type ToolCall } from "../calls/tool-call.ts";
import type { Lock } from "../config/locks/lock.ts";
import type { Effect, Run } from "../effects/effect.ts";
import { NEEDS } from "../effects/needs.ts";
import { type Rule, type RuleResult, toResult } from "../policy/rule.ts";
import { clip } from "../text/display.ts";
import { isGit, isTransparent, type Obstacle } from "./confined-line.ts";

const ASK_TO_LEAVE: Rule = { action: "ask", origin: "builtin", leavesSandbox: true };

const REQUESTED: Obstacle = { why: "the agent asked for that" };
export const ALLOWED_BY_NAME: Obstacle = { why: "a rule allows it by name", optional: true };
export const CHANGES_GATE: Obstacle = { why: "it changes the permission gate" };

const isDirect = (effect: Effect): boolean => !effect.cause.indirect;

const isInPackages = (real: string): boolean => /\/node_modules(?:\/|$)/.test(real);

const isUnwatchedPath = (effect: Effect): boolean =>
  effect.kind === "file" &&
  (effect.location.outside !== "no" || isInPackages(effect.location.real)) &&
  (effect.by === "workdir" || !(effect.listing ?? effect.tree));

/** What the sandbox has to offer a line. */
export interface Abilities {
  hasNetwork(): boolean;
  /** It holds processes of earlier commands, or has held some. */
  readonly hasJobs: boolean;
}

/** What the words of a line need, whatever the rules and the disk say. An obstacle that is not optional comes first. */
export function obstacleInLine(call: ToolCall, effects: readonly Effect[], abilities: Abilities): Obstacle | undefined {
  const all = effects.filter(isDirect).flatMap((effect) => obstacleIn(effect, abilities) ?? []);
  return all.find(({ optional }) => !optional) ?? (requestsUnconfined(call) ? REQUESTED : all[0]);
}

function obstacleIn(effect: Effect, { hasNetwork, hasJobs }: Abilities): Obstacle | undefined {
  const because = (need: keyof typeof NEEDS): string => `'${clip(effect.cause.text, 80)}' ${NEEDS[need]}`;
  if (effect.kind !== "run" && effect.kind !== "pipe-or-redirect") return undefined;
  if (effect.kind === "run" ? effect.traits.has("network") : effect.network) {
    if (!effect.network?.().proxied) return { why: because("direct-network") };
    if (!hasNetwork()) return { why: because("network") };
  }
  if (effect.kind !== "run") return undefined;
  const { needs, readOnly } = effect;
  if (!needs || needs === "found-processes" || (hasJobs && needs === "processes")) return undefined;
  return { why: because(needs), optional: readOnly || needs === "processes" || needs === "open-files" };
}

/** The user wrote it, and it spells out a program: `docker *` does, and `@checks` and `* --help` do not. */
export const allowsByName = ({ action, source, preset, pattern }: Rule, lock?: Lock): boolean =>
  action === "allow" &&
  Boolean(source && pattern && !preset && !pattern.commandClass && !/^[*?]/.test(pattern.text)) &&
  (!lock || lock.files.has(source?.file ?? ""));

/** The commands that every rule set allows by name. So an untrusted project's rule cannot let one out. */
export function allowedByName(results: readonly RuleResult[], lock?: Lock): Set<Run> {
  const commands = results.filter(({ surface }) => surface === "bash");
  const others = new Set(commands.filter(({ rule }) => !allowsByName(rule, lock)).map(({ effect }) => effect));
  return new Set(commands.flatMap(({ effect }) => (effect.kind === "run" && !others.has(effect) ? effect : [])));
}

/**
 * An ask for each command that would get out on the strength of a preset, a class or a catch-all. A command whose every
 * effect the gate has judged needs none, unless the line holds nothing else and the agent asked to leave. Where a
 * `lock` holds the sandbox on, only its own rules let a command out, and yolo mode does not.
 */
export function asksToLeave(
  call: ToolCall,
  effects: readonly Effect[],
  results: readonly RuleResult[],
  lock?: Lock,
): RuleResult[] {
  const commands = effects.filter(
    (effect) => isDirect(effect) && (effect.kind === "unknown" || (effect.kind === "run" && effect.needsAllow)),
  );
  // Git runs what a repository's settings name, and a confined command could have made one where nobody looks.
  const elsewhere = new Set(effects.filter(isUnwatchedPath).map(({ cause }) => cause));
  const isElsewhere = ({ cause, folder }: Run): boolean => elsewhere.has(cause) || !folder || isInPackages(folder);
  const opaque = commands.filter(
    (effect) => effect.kind !== "run" || !isTransparent(effect) || (isGit(effect) && isElsewhere(effect)),
  );
  const requested = commands.length ? commands : effects.slice(0, 1);
  const settled = new Set<Effect>(allowedByName(results, lock));
  for (const { effect, surface, action, rule } of results)
    if (surface === "bash" && action !== "allow" && (!lock || rule.lockedBy)) settled.add(effect);
  const rule = lock ? { ...ASK_TO_LEAVE, lockedBy: lock.file } : ASK_TO_LEAVE;
  return (opaque.length || !requestsUnconfined(call) ? opaque : requested)
    .filter((effect) => !settled.has(effect))
    .map((effect) => toResult({ rule, surface: "bash", value: effect.cause.text }, effect));
}

/** A file that a confined command may have made could take over any command that runs outside. */
export function askAboutUnreviewed(effects: readonly Effect[], unreviewed: readonly string[]): RuleResult[] {
  const effect = effects.find((one) => one.kind === "run" && one.needsAllow) ?? effects[0];
  if (!effect || !unreviewed.length) return [];
  const others = unreviewed.length > 1 ? ` and ${unreviewed.length - 1} more await` : " awaits";
  const reason = `would run outside the sandbox while ${unreviewed[0]}${others} review with 'pi-permit sandbox'`;
  const rule: Rule = { action: "ask", origin: "builtin", guard: "own-files", reason };
  return [toResult({ rule, surface: "bash", value: effect.cause.text }, effect)];
}
