// The sentences that tell a person why something asks or is denied.

import { COMMAND_CLASSES, HOST_CLASSES, PATH_CLASSES } from "../effects/classes.ts";
import type { Access, Effect, Indirect, Run } from "../effects/effect.ts";
import type { Rule, RuleResult } from "../policy/rule.ts";
import { clip } from "../text/display.ts";

/** Why a rule applies, or might, where its pattern does not show that. It may be empty. */
export const explainRule = (result: RuleResult): string =>
  join(explainGuard(result) || explainClass(result), explainUncertainty(result));

/** The same, but where there is nothing to say about the rule, it says what the effect does. */
export const explainResult = (result: RuleResult): string =>
  join(
    explainGuard(result) || explainDangers(result.effect) || explainClass(result) || explainEffect(result),
    explainUncertainty(result),
  );

/** It is empty if the rule is not locked. */
export const explainLock = ({ lockedBy }: Rule): string =>
  lockedBy ? `This is locked by ${lockedBy}, so no other rule can allow it.` : "";

const join = (...sentences: string[]): string => sentences.filter(Boolean).join(" ");

function explainGuard({ rule, uncertainty, effect }: RuleResult): string {
  if (rule.guard === "own-files") return `It ${rule.reason}, so a person must approve it each time.`;
  if (rule.privateAddress && effect.kind === "network")
    return effect.isMachine() ? "It is a service of this machine." : "It is in a private network.";
  if (!rule.guard) return "";
  if (uncertainty !== "maybe") return `It ${rule.reason}.`;
  return `If ${effect.kind === "file" ? "a variable in it is empty" : "its target is a device"}, it ${rule.reason}.`;
}

function explainDangers(effect: Effect): string {
  const dangers = "dangers" in effect ? [...effect.dangers] : [];
  return dangers.length ? `It ${dangers.map((id) => COMMAND_CLASSES[id]).join(" and ")}.` : "";
}

/** What it means to be in the class that the rule names. For `@dangerous`, it says which dangers. */
export function explainClass({ effect, rule: { pattern }, uncertainty }: RuleResult): string {
  if (uncertainty === "maybe" || effect.kind === "unknown") return "";
  if (pattern?.pathClass) return `It ${PATH_CLASSES[pattern.pathClass]}.`;
  if (pattern?.hostClass) return `It ${HOST_CLASSES[pattern.hostClass]}.`;
  if (pattern?.commandClass === "dangerous") return explainDangers(effect);
  return pattern?.commandClass ? `It ${COMMAND_CLASSES[pattern.commandClass]}.` : "";
}

const ACCESSES: Record<Access, string> = {
  list: "It shows the names of files.",
  read: "It shows the content to the agent.",
  write: "It makes or replaces a file.",
  edit: "It may change the content.",
  delete: "It removes a file.",
};

function explainEffect({ effect, surface }: RuleResult): string {
  switch (effect.kind) {
    case "run":
      return explainRun(effect);
    case "file":
      if (surface !== "external_directory") return ACCESSES[effect.access];
      return `It ${effect.location.outside === "yes" ? "is" : "may be"} outside the project.`;
    case "network":
      return effect.by === "install" ? `It ${HOST_CLASSES.registries}.` : "Data can be sent there.";
    case "mcp":
      if (effect.destructive) return "Its name or its server marks it as destructive.";
      return effect.readOnly ? "Its server marks it as read-only." : "What the server does is not seen.";
    case "skill":
      return "It gives the agent instructions.";
    case "tool":
      return "What the tool does is not seen.";
    case "pipe-or-redirect":
    case "unknown":
    case "over-limit":
      return "";
  }
}

function explainRun({ traits, readOnly, opaque, tampered, work, pushes }: Run): string {
  if (opaque) return tampered ? "" : "It runs inline code.";
  if (pushes?.() === "default") return "It may push more than a topic branch.";
  if (work === "remote-reads" || work === "local-git") return `It ${COMMAND_CLASSES[work]}.`;
  const id = readOnly ? "read-only" : (["network", "checks", "edits"] as const).find((trait) => traits.has(trait));
  return id ? `It ${COMMAND_CLASSES[id]}.` : "It is not known to be harmless.";
}

const GUESSES: Partial<Record<Effect["kind"], string>> = {
  run: "It may run its arguments as a command.",
  file: "The program is not known, so it may write that file.",
  network: "The program may connect to an address that it is given.",
};

/** Why the gate cannot tell for certain what will happen. */
function explainUncertainty({ effect, uncertainty, rule }: RuleResult): string {
  const { indirect } = effect.cause;
  if (effect.kind === "file" && effect.unwalked) return "The folder holds more files than can be checked.";
  if (uncertainty === "guess" && (effect.kind === "run" || !indirect)) return GUESSES[effect.kind] ?? "";
  if (indirect) return explainIndirect(indirect);
  if (effect.kind === "unknown") return `It cannot be judged, because ${effect.why}.`;
  if (effect.kind === "run" && effect.tampered)
    return "A variable that changes what runs is set, so no specific allow applies.";
  return uncertainty === "maybe" && !rule.guard ? "Part of it is only known when it runs." : "";
}

function explainIndirect({ remote, source, runner }: Indirect): string {
  const command = `'${clip(runner.cause.text, 200)}'`;
  return remote
    ? `It is passed to ${command}.`
    : `It is in the ${source === "code" ? "code" : "script"} that ${command} runs.`;
}
