import type { PermissionCheckResult } from "../api.ts";
import { matchedPatternOf, originOf } from "../audit/reporter.ts";
import { isMcpTool } from "../calls/mcp-call.ts";
import { FILE_TOOLS, shellToolOf, toolCallEffects } from "../calls/tool-call.ts";
import { locateToolPath, tidied } from "../calls/tool-path.ts";
import type { Effect } from "../effects/effect.ts";
import { showPlaceholders } from "../effects/placeholders.ts";
import { isSpecific, strictest } from "../policy/rule.ts";
import type { Judge } from "./context.ts";
import type { Reason } from "./decide.ts";

const PATH_SURFACE = /^(path|external_directory)(?:_(read|write))?$/;

/** What one surface says about one value. */
export function checkSurface(judge: Judge, surface: string, value: string | undefined): PermissionCheckResult {
  const [, base = isMcpTool(surface) ? "mcp" : surface] = PATH_SURFACE.exec(surface) ?? [];
  const evaluation = judge.effects(effectsFor(judge, surface, value), `\0${value?.trim()}`);
  const own = evaluation.reasons.filter(({ result }) => result.surface === base || result.effect.kind === "over-limit");
  const state = strictest(own.map(({ verdict }) => verdict));
  const equal = own.filter(({ verdict }) => verdict === state);
  const reason =
    equal.find(({ by }) => by !== "rule") ?? equal.find(({ result }) => result.rule.origin !== "builtin") ?? equal[0];
  if (!reason) return { toolName: surface, state, source: sourceOf(surface, undefined), origin: "builtin" };
  const { result } = reason;
  const optional = {
    matchedPattern: matchedPatternOf(reason, evaluation),
    reason: result.rule.reason,
    command: base === "bash" ? showPlaceholders(result.value) : undefined,
    target: base === "mcp" ? result.value : undefined,
    commandContext: result.effect.cause.nesting,
  };
  const present = Object.fromEntries(Object.entries(optional).filter(([, field]) => field !== undefined));
  return { toolName: surface, state, source: sourceOf(surface, reason), origin: originOf(reason), ...present };
}

function effectsFor({ paths, toolInfo }: Judge, surface: string, value: string | undefined): Effect[] {
  const [, base, direction] = PATH_SURFACE.exec(surface) ?? [];
  if (base) {
    const location = locateToolPath(tidied(value ?? "*"), paths);
    const access = direction === "read" || direction === "write" ? direction : "edit";
    // The question is what the surface says, whether or not a call would be put before it.
    return [
      { kind: "file", cause: { text: location.given }, access, by: "tool", location: { ...location, outside: "yes" } },
    ];
  }
  const key = surface === "bash" ? "command" : surface === "skill" ? "name" : "path";
  const input =
    surface === "bash" || surface === "skill" || FILE_TOOLS.has(surface)
      ? { [key]: value ?? (surface === "bash" ? "" : undefined) }
      : {};
  return toolCallEffects(
    { name: surface, input },
    { ...toolInfo, shellTools: undefined, extractor: () => undefined },
    paths,
  );
}

function sourceOf(surface: string, reason: Reason | undefined): PermissionCheckResult["source"] {
  if (reason?.by === "approval") return "session";
  if (PATH_SURFACE.test(surface)) return "special";
  if (surface === "bash" || surface === "skill") return surface;
  if (FILE_TOOLS.has(surface)) return "tool";
  const { rule } = reason?.result ?? {};
  if (!rule?.pattern && rule?.origin !== "baseline") return "default";
  return isMcpTool(surface) ? "mcp" : "tool";
}

/** Whether no call of a tool could pass. */
export function isToolClosed(judge: Judge, name: string): boolean {
  const { policy, toolInfo } = judge;
  if (shellToolOf(name, toolInfo.shellTools)) return policy.deniesAll("bash");
  if (name.startsWith("mcp__")) return checkSurface(judge, name, undefined).state === "deny";
  if (isMcpTool(name)) return policy.deniesAll("mcp") && checkSurface(judge, name, undefined).state === "deny";
  if (FILE_TOOLS.has(name) || name === "skill" || name === "powershell") return policy.deniesAll(name);
  return checkSurface(judge, name, undefined).state === "deny";
}

/**
 * Whether a search may show a file's content. The `read` tool's rules have had no say, nor have any others unless the
 * file was `named` in the call. A catch-all ask was answered for the search as a whole.
 */
export function mayShow(judge: Judge, path: string, named: boolean): boolean {
  const file = { kind: "file", cause: { text: path }, access: "read", location: judge.paths.locate(path) } as const;
  const searched = named ? [] : judge.effects([{ ...file, by: "tool", tool: "grep" }], path).reasons;
  const read = judge.policy.deniesAll("read") ? [] : judge.effects([{ ...file, by: "program" }], path).reasons;
  return [...searched, ...read.filter(({ result }) => result.surface === "read")].every(
    ({ verdict, result }) =>
      verdict === "allow" || (verdict === "ask" && (!isSpecific(result.rule) || result.surface === "skill")),
  );
}
