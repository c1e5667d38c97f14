import { COMMAND_CLASSES, PATH_CLASSES } from "../effects/classes.ts";
import type { Access, Effect, Run } from "../effects/effect.ts";
import type { RuleResult } from "../policy/rule.ts";
import { clipped } from "../text/display.ts";

/** Why a rule applies, or might, where its pattern does not tell. */
export const explained = (result: RuleResult): string =>
  joined(guardOf(result) || classOf(result), uncertaintyOf(result));

/** That, or else what the part does. */
export const described = (result: RuleResult): string =>
  joined(guardOf(result) || dangersOf(result.effect) || classOf(result) || deedOf(result), uncertaintyOf(result));

const joined = (...sentences: string[]): string => sentences.filter(Boolean).join(" ");

function guardOf({ rule, uncertainty, effect }: RuleResult): string {
  if (rule.guard === "own-files") return `It ${rule.reason}, so a person must approve it each time.`;
  if (!rule.guard) return "";
  if (uncertainty !== "unknown") return `It ${rule.reason}.`;
  return `If ${effect.kind === "file" ? "a variable in it is empty" : "its target is a device"}, it ${rule.reason}.`;
}

function dangersOf(effect: Effect): string {
  const dangers = effect.kind === "run" || effect.kind === "pipe-or-redirect" ? [...effect.dangers] : [];
  return dangers.length ? `It ${dangers.map((id) => COMMAND_CLASSES[id]).join(" and ")}.` : "";
}

/** What the class that the rule names says of it. `@dangerous` has its members speak. */
export function classOf({ effect, rule: { pattern }, uncertainty }: RuleResult): string {
  if (uncertainty === "unknown" || effect.kind === "unknown") return "";
  if (pattern?.pathClass) return `It ${PATH_CLASSES[pattern.pathClass]}.`;
  if (pattern?.commandClass === "dangerous") return dangersOf(effect);
  return pattern?.commandClass ? `It ${COMMAND_CLASSES[pattern.commandClass]}.` : "";
}

const DEEDS: Partial<Record<Effect["kind"] | Access, string>> = {
  list: "It shows the names of files.",
  read: "It shows the content to the agent.",
  write: "It makes or replaces a file.",
  edit: "It may change the content.",
  delete: "It removes a file.",
  skill: "It gives the agent instructions.",
  mcp: "What the server does is not seen.",
  tool: "What the tool does is not seen.",
};

function deedOf({ effect, surface }: RuleResult): string {
  if (effect.kind === "run") return deedOfRun(effect);
  if (effect.kind === "mcp" && effect.destructive) return "Its server marks it as destructive.";
  if (effect.kind !== "file") return DEEDS[effect.kind] ?? "";
  if (surface !== "external_directory") return DEEDS[effect.access] ?? "";
  return `It ${effect.location.outside === "yes" ? "is" : "may be"} outside the project.`;
}

function deedOfRun({ traits, readOnly, opaque, tampered }: Run): string {
  if (opaque) return tampered ? "" : "It runs inline code.";
  const id = readOnly ? "read-only" : (["network", "checks", "edits"] as const).find((trait) => traits.has(trait));
  return id ? `It ${COMMAND_CLASSES[id]}.` : "It is not known to be harmless.";
}

/** Why the gate cannot settle it alone. */
function uncertaintyOf({ effect, uncertainty, rule }: RuleResult): string {
  const { indirect } = effect.cause;
  if (effect.kind === "file" && effect.unwalked) return "The folder holds more files than can be checked.";
  if (indirect)
    return `It is in the ${indirect.source === "code" ? "code" : "script"} that '${clipped(indirect.runner.cause.text, 200)}' runs.`;
  if (effect.kind === "unknown") return `It cannot be judged, because ${effect.why}.`;
  if (uncertainty === "guess") return "The program is not known, so it may write that file.";
  if (effect.kind === "run" && effect.tampered)
    return "A variable that changes what runs is set, so no specific allow applies.";
  return uncertainty === "unknown" && !rule.guard ? "Part of it is only known when it runs." : "";
}
