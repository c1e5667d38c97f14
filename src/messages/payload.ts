// An ask as data for other extensions: one payload for each command, path or name that asks.
import type { PermissionUiPromptEvent, PromptPayload, PromptRequestFacts } from "../api.ts";
import type { Request } from "../calls/request.ts";
import type { Cause, FileAccess, Run } from "../effects/effect.ts";
import { showPlaceholders } from "../effects/placeholders.ts";
import type { Evaluation } from "../engine/evaluate.ts";
import { type RuleResult, surfaceKeyOf } from "../policy/rule.ts";
import { ownValue } from "../util/json.ts";
import type { Facts, Payload } from "./question.ts";
import { decidingGroups } from "./reasons.ts";

type DecidingPath = NonNullable<Facts["decidingPath"]>;
type Evidence = PromptPayload["evidence"][number];

/** The results that one payload stands for. They have the same surface. */
export type AskingPart = [RuleResult, ...RuleResult[]];

/** The first is the one that events name. The outside paths of a command line make up a single part. */
export function askingParts(evaluation: Evaluation): AskingPart[] {
  const parts = new Map<string, AskingPart>();
  for (const { result } of decidingGroups(evaluation).flat()) {
    const key = kindOf(result, evaluation) === "bash_external_directory" ? "" : `${result.surface}\0${result.value}`;
    const part = parts.get(key);
    if (!part) parts.set(key, [result]);
    // The first path is shown as the deciding one, so a read must not stand for a write.
    else if (!key && result.direction === "write" && part[0].direction !== "write") part.unshift(result);
    else part.push(result);
  }
  return [...parts.values()];
}

function kindOf({ surface, effect }: RuleResult, { command }: Evaluation): Payload["kind"] {
  if (effect.kind === "skill") return effect.file ? "skill_read" : "skill";
  if (surface === "bash" || surface === "mcp" || surface === "path") return surface;
  if (surface === "external_directory") return command === undefined ? surface : "bash_external_directory";
  return command !== undefined && surface !== "network" ? "path" : "tool";
}

export function factsOf(part: AskingPart, { call }: Request, evaluation: Evaluation): Facts {
  const [result] = part;
  const { effect, rule, direction } = result;
  const isCommand = evaluation.command !== undefined;
  const run = effect.kind === "run" ? effect : undefined;
  return {
    surface: part.every((other) => other.direction === direction) ? surfaceKeyOf(result) : result.surface,
    value: showPlaceholders(shownValue(result, call?.name, evaluation)),
    toolName: isCommand ? "bash" : (call?.name ?? null),
    invokedToolName: isCommand && call && call.name !== "bash" ? call.name : null,
    matchedPattern: rule.pattern?.text ?? null,
    matchedSpelling: shownOrNull(run && matchedSpelling(run, result)),
    commandContext: effect.cause.nesting ?? null,
    executedUnit: shownOrNull(run && wrappedCommand(run, evaluation)),
    decidingPath: isCommand && effect.kind === "file" ? decidingPath(effect, evaluation) : null,
  };
}

const shownOrNull = (text: string | undefined): string | null => (text === undefined ? null : showPlaceholders(text));

function shownValue(result: RuleResult, tool: string | undefined, evaluation: Evaluation): string {
  const kind = kindOf(result, evaluation);
  if (kind === "bash_external_directory") return evaluation.command ?? result.value;
  return kind === "tool" && result.effect.kind === "file" && tool ? tool : result.value;
}

function matchedSpelling({ cause, canonicalForms, aliasForms }: Run, { rule }: RuleResult): string | undefined {
  const form = [cause.text, ...canonicalForms, ...aliasForms].find((text) => rule.pattern?.matchesCertainly([text]));
  return form === cause.text ? undefined : form;
}

/** A command at one position in the line, and then those that it wraps. */
const runsAt = ({ span }: Cause, { effects }: Evaluation): Run[] =>
  effects.flatMap((effect) =>
    effect.kind === "run" && span && effect.cause.span?.start === span.start && effect.cause.span.end === span.end
      ? effect
      : [],
  );

function wrappedCommand(run: Run, evaluation: Evaluation): string | undefined {
  const [outer, inner] = runsAt(run.cause, evaluation);
  return inner && (outer === run ? inner : run).cause.text;
}

function decidingPath({ location, access, by, cause }: FileAccess, evaluation: Evaluation): DecidingPath {
  const path = showPlaceholders(location.given);
  const declared = by === "guess" && access !== "edit" ? declarationOf(cause, evaluation) : undefined;
  if (by === "guess" && !declared) return { path, effect: "unproven", effectSource: "unproven" };
  const effect = access === "read" || access === "list" ? "read" : "write";
  return { path, effect, effectSource: declared ?? (by === "redirection" ? "syntax" : "core") };
}

/** Which config's `commandEffects` has the command's program, if any. A declaration only settles the gate's guesses. */
function declarationOf(cause: Cause, evaluation: Evaluation): DecidingPath["effectSource"] | undefined {
  const { settings, configFiles, paths } = evaluation;
  const run = runsAt(cause, evaluation).findLast((one) => one.cause.text === cause.text);
  const program = run?.words[0]?.split("/").at(-1) ?? "";
  const declaration = ownValue(settings.commandEffects, program);
  if (!declaration) return undefined;
  const [file] =
    [...configFiles].find(([, one]) => ownValue(one.settings.commandEffects, program) === declaration) ?? [];
  return file && paths.agentFolder && paths.contains(paths.agentFolder, file) ? "declared-global" : "declared-project";
}

/** `formatted` is another extension's description of the input. It may leave things out, so the input follows it. */
export function payloadOf(part: AskingPart, request: Request, evaluation: Evaluation, formatted?: string): Payload {
  const { command, outside } = evaluation;
  const kind = kindOf(part[0], evaluation);
  const facts = factsOf(part, request, evaluation);
  const input = command === undefined && request.call ? JSON.stringify(request.call.input) : undefined;
  const evidence = [
    ...entry("full command", command === facts.value ? undefined : command),
    ...entry("input", formatted),
    ...entry("input", input),
    ...pathEvidence(kind, part, evaluation),
    ...entry(
      "working directory",
      kind.endsWith("external_directory") ? undefined : folderOf(part, request, evaluation),
    ),
    ...entry("leaves the sandbox", outside?.why),
  ];
  return { kind, request: facts, evidence };
}

/** Where a part runs, unless that goes without saying. A subagent may work in another folder than its parent. */
function folderOf([{ effect }]: AskingPart, { subagent }: Request, { paths }: Evaluation): string | undefined {
  const folder = effect.kind === "run" ? effect.folder : paths.cwd;
  return subagent === undefined && (folder === paths.cwd || folder === paths.realCwd) ? undefined : folder;
}

function pathEvidence(kind: Payload["kind"], part: AskingPart, { paths }: Evaluation): Evidence[] {
  const [{ effect }] = part;
  if (effect.kind === "skill") return entry("read path", effect.file);
  const locations = part.flatMap(({ effect: one }) => (one.kind === "file" ? [one.location] : []));
  const folder = kind.endsWith("external_directory") ? entry("working directory", paths.cwd) : [];
  if (kind !== "bash_external_directory")
    return [...entry("resolves to", locations.find(({ linked }) => linked)?.real), ...folder];
  const distinct = [...new Map(locations.map((one) => [`${one.given}\0${one.real}`, one])).values()];
  return [
    ...folder,
    ...distinct.flatMap(({ given, real }) => entry("external path", given, real === given ? undefined : real)),
  ];
}

const entry = (label: string, text: string | undefined, detail?: string): Evidence[] =>
  text === undefined ? [] : [{ label, text: showPlaceholders(text), detail: shownOrNull(detail) }];

/** Who asks. For a subagent, the parent fills this in. `subagent` is the id of its session. */
export function requesterOf(
  agentName: string | null,
  subagent: string | undefined,
): Pick<PromptRequestFacts, "requester"> & Pick<PermissionUiPromptEvent, "forwarding"> {
  const forwarded = subagent !== undefined;
  return {
    requester: { agentName, forwarded, sessionId: subagent ?? null },
    forwarding: forwarded ? { requesterAgentName: agentName ?? "unknown", requesterSessionId: subagent } : null,
  };
}
