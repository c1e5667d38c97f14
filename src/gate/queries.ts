// Questions about the policy that are not tool calls. They come from other extensions and from the front end for Pi.

import type { PermissionCheckResult } from "../api.ts";
import { isMcpTool } from "../calls/mcp-call.ts";
import { FILE_TOOLS, shellToolOf, toolCallEffects } from "../calls/tool-call.ts";
import { locateToolPath, tidyPath } from "../calls/tool-path.ts";
import type { Effect } from "../effects/effect.ts";
import { showPlaceholders } from "../effects/placeholders.ts";
import type { EvaluationContext } from "../engine/context.ts";
import type { Reason } from "../engine/decide.ts";
import { evaluate } from "../engine/evaluate.ts";
import { networkAccess } from "../engine/network.ts";
import { matchedPatternOf, originOf } from "../messages/reasons.ts";
import { destinationsOfUrl } from "../network/hosts.ts";
import { isSpecific, strictest } from "../policy/rule.ts";
import { SURFACES } from "../policy/surfaces/table.ts";

/** What the surface with some key, such as `bash` or `path_read`, says about one value. */
export function checkSurface(context: EvaluationContext, key: string, value?: string): PermissionCheckResult {
  const surface = isMcpTool(key) ? "mcp" : (SURFACES.get(key)?.name ?? key);
  const query = { effects: effectsFor(context, key, value), key: `\0${value?.trim()}` };
  const evaluation = evaluate({ query }, context);
  const own = evaluation.reasons.filter(
    ({ result }) => result.surface === surface || result.effect.kind === "over-limit",
  );
  const state = strictest(own.map(({ verdict }) => verdict));
  const deciding = own.filter(({ verdict }) => verdict === state);
  const reason =
    deciding.find(({ by }) => by !== "rule") ??
    deciding.find(({ result }) => result.rule.origin !== "builtin") ??
    deciding[0];
  if (!reason) return { toolName: key, state, source: sourceOf(key, undefined), origin: "builtin" };
  const { result } = reason;
  const optional = {
    matchedPattern: matchedPatternOf(reason, evaluation),
    reason: result.rule.reason,
    command: surface === "bash" ? showPlaceholders(result.value) : undefined,
    target: surface === "mcp" ? result.value : undefined,
    commandContext: result.effect.cause.nesting,
  };
  const present = Object.fromEntries(Object.entries(optional).filter(([, field]) => field !== undefined));
  return { toolName: key, state, source: sourceOf(key, reason), origin: originOf(reason), ...present };
}

export function effectsFor(context: EvaluationContext, key: string, value: string | undefined): Effect[] {
  const { paths, toolInfo } = context;
  const surface = SURFACES.get(key);
  if (surface?.patterns === "host") {
    const details = { cause: { text: value ?? "" }, by: "name" } as const;
    return destinationsOfUrl(value || "*", "https").map((one) => networkAccess({ ...one, ...details }, true, context));
  }
  if (surface?.directions) {
    // The path counts as outside wherever it is, so that `external_directory` gives an answer too.
    const location = { ...locateToolPath(tidyPath(value ?? "*"), paths), outside: "yes" } as const;
    return [
      { kind: "file", cause: { text: location.given }, access: surface.direction ?? "edit", by: "tool", location },
    ];
  }
  const call = { name: key, input: inputFor(key, value) };
  return toolCallEffects(call, { ...toolInfo, shellTools: undefined, extractor: () => undefined }, paths);
}

function inputFor(tool: string, value: string | undefined): Record<string, unknown> {
  if (tool === "bash") return { command: value ?? "" };
  if (tool === "skill") return { name: value };
  return FILE_TOOLS.has(tool) ? { path: value } : {};
}

function sourceOf(key: string, reason: Reason | undefined): PermissionCheckResult["source"] {
  if (reason?.by === "approval") return "session";
  if (SURFACES.get(key)?.directions || key === "network") return "special";
  if (key === "bash" || key === "skill") return key;
  if (FILE_TOOLS.has(key)) return "tool";
  const { rule } = reason?.result ?? {};
  if (!rule?.pattern && rule?.origin !== "baseline") return "default";
  return isMcpTool(key) ? "mcp" : "tool";
}

export const isSkillDenied = (context: EvaluationContext, skill: string): boolean =>
  evaluate({ skill }, context).verdict === "deny";

/** Whether every call of a tool would be denied. */
export function isToolDenied(context: EvaluationContext, name: string): boolean {
  const { policy, toolInfo } = context;
  if (shellToolOf(name, toolInfo.shellTools)) return policy.deniesAll("bash");
  if (FILE_TOOLS.has(name) || name === "skill" || name === "powershell") return policy.deniesAll(name);
  const reachesAnyServer = isMcpTool(name) && !name.startsWith("mcp__");
  return (!reachesAnyServer || policy.deniesAll("mcp")) && checkSurface(context, name).state === "deny";
}

/**
 * Whether the `grep` tool may show lines of a file. The call has not been matched against the `read` rules, nor against
 * any rule for this file unless it `named` the file. A catch-all ask was already answered for the search as a whole.
 */
export function mayShowFile(context: EvaluationContext, path: string, named: boolean): boolean {
  const file = { kind: "file", cause: { text: path }, access: "read", location: context.paths.locate(path) } as const;
  const reasonsFor = (effect: Effect): readonly Reason[] =>
    evaluate({ query: { effects: [effect], key: path } }, context).reasons;
  const asSearch = named ? [] : reasonsFor({ ...file, by: "tool", tool: "grep" });
  const asRead = context.policy.deniesAll("read") ? [] : reasonsFor({ ...file, by: "program" });
  return [...asSearch, ...asRead.filter(({ result }) => result.surface === "read")].every(
    ({ verdict, result }) =>
      verdict === "allow" || (verdict === "ask" && (!isSpecific(result.rule) || result.surface === "skill")),
  );
}
