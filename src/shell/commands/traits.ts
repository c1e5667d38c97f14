import type { Run, Trait } from "../../effects/effect.ts";
import type { Behaviour } from "../../programs/behaviour.ts";
import { mayHideOptions } from "../../programs/classification.ts";
import { isCheckScriptName } from "../../programs/helpers/check-names.ts";
import { isProjectTool } from "../../programs/system-paths.ts";
import type { ProgramContext } from "./runs.ts";

/** A run's traits: its program's, those that it inherits from `nested`, and `checks` if it is a check script. */
export function traitsOf(context: ProgramContext, nested: readonly Run[]): Trait[] {
  const { run, resolved, behaviour } = context;
  const traits = [...behaviour.traits, ...inheritedTraits(behaviour, nested)];
  // Every trait but `network` makes a command look harmless, so it holds only for the real program.
  if (run.tampered) return traits.filter((trait) => trait === "network");
  const isTool = isProjectTool(resolved.forms.at(-1) ?? "");
  const trusted = traits.filter((trait) => resolved.genuine || trait === "network" || (isTool && trait !== "edits"));
  return isCheckScript(context) ? [...trusted, "checks"] : trusted;
}

const isCheckScript = ({ cursor: { paths, analysis }, resolved: { file }, behaviour }: ProgramContext): boolean =>
  file !== undefined &&
  isCheckScriptName(file) &&
  paths.contains(paths.realCwd, file) &&
  !analysis.pendingWrites.isWritten(file) &&
  !mayHideOptions(behaviour.invocation.args);

/** The traits that a toolchain's runner takes from what it runs, as `uv run` does from `pytest`. */
function inheritedTraits({ usage, actions, invocation, hasUnknownOption }: Behaviour, nested: readonly Run[]): Trait[] {
  if (
    !usage.inheritsClass ||
    actions.nested.length !== 1 ||
    actions.needsExactApproval ||
    mayHideOptions(invocation.args)
  )
    return [];
  if (!nested.length || nested.some(({ dangers }) => dangers.size)) return [];
  const inherited: Trait[] = nested.every(({ traits }) => traits.has("checks")) ? ["checks"] : [];
  const onlyReads = nested.every(({ readOnly, traits }) => readOnly || traits.has("inspects"));
  if (usage.inheritsClass === "reading" && !hasUnknownOption && !actions.writesFiles && onlyReads)
    inherited.push("inspects");
  return inherited;
}
