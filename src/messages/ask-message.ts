import type { Request } from "../calls/request.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import type { RuleResult } from "../policy/rule.ts";
import { SURFACES } from "../policy/surfaces/table.ts";
import { displayable } from "../text/display.ts";
import { explainRule } from "./explanations.ts";
import { agentPhrase, matchPhrase, pathPhrase } from "./phrases.ts";
import { decidingGroups, type ReasonGroup } from "./reasons.ts";

const MAX_LISTED = 12;

interface Ask {
  readonly request: Request;
  readonly evaluation: Evaluation;
  /** Describes the tool's input. */
  preview(): string;
}

/**
 * The `message` of a prompt's event and log entry: "Current agent requested …", once for each surface that asks. Other
 * programs read it, so its fixed words must not change.
 */
export function askMessage(ask: Ask): string {
  const isAboutPaths = ([{ result }]: ReasonGroup): number => (SURFACES.get(result.surface)?.directions ? 1 : 0);
  const groups = decidingGroups(ask.evaluation).sort((a, b) => isAboutPaths(a) - isAboutPaths(b));
  return displayable(groups.flatMap((group) => linesFor(group, ask)).join("\n"));
}

function linesFor(group: ReasonGroup, ask: Ask): string[] {
  const first = group[0].result;
  const byValue = new Map(group.map(({ result }) => [result.value, result]));
  byValue.delete(first.value);
  const others = [...byValue.values()];
  const requested = `${agentPhrase(ask.request)} requested`;
  if (first.surface === "external_directory")
    return [`${requested} ${askAboutOutside([first, ...others], ask)}`, explainRule(first)].filter(Boolean);
  const also = others
    .slice(0, MAX_LISTED)
    .map((result) => `Also: '${result.value}'${matchPhrase(result)}. ${explainRule(result)}`.trim());
  const more = others.length > MAX_LISTED ? `And ${others.length - MAX_LISTED} more.` : "";
  return [`${requested} ${askAbout(first, ask)}`, explainRule(first), ...also, more].filter(Boolean);
}

const callPhrase = ({ request, evaluation: { command } }: Ask): string =>
  command === undefined ? `tool '${request.call?.name}'` : `bash command '${command.trim()}'`;

function askAbout(result: RuleResult, ask: Ask): string {
  const { effect, surface, value } = result;
  const line = ask.evaluation.command?.trim();
  const match = matchPhrase(result);
  if (surface === "bash") {
    const whole = line && line !== value ? ` (full command: '${line}')` : "";
    return `bash command '${value}'${match}${whole}. Allow this command?`;
  }
  if (effect.kind === "network") return `${callPhrase(ask)} for host '${value}'${match}. Allow this network access?`;
  if (effect.kind === "skill" && effect.file)
    return `access to skill '${value}' via '${effect.file}'. Allow this read?`;
  if (effect.kind === "skill") return `skill '${value}'. Allow loading this skill?`;
  if (surface === "path" || line !== undefined) {
    const purpose = surface === "path" ? "for" : `to ${surface}`;
    return `${callPhrase(ask)} ${purpose} path ${pathPhrase(effect)}${match}. Allow this path access?`;
  }
  const target = effect.kind === "mcp" ? `MCP target '${value}'` : callPhrase(ask);
  return `${`${target}${match} ${ask.preview()}`.trim()}. Allow this call?`;
}

function askAboutOutside(results: readonly RuleResult[], ask: Ask): string {
  const listed = `${results.length > 1 ? "paths" : "path"} ${results.map(({ effect }) => pathPhrase(effect)).join(", ")}`;
  return `${callPhrase(ask)} for ${listed} outside working directory '${ask.evaluation.paths.cwd}'. Allow this external directory access?`;
}
