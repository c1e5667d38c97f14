import type { Run, Trait } from "../effects/effect.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import { hasOpenWords } from "../programs/classification.ts";
import { namesCheckScript } from "../programs/helpers/check-names.ts";
import { isProjectTool } from "../programs/system-paths.ts";
import type { Identity } from "./identity.ts";
import type { Line } from "./line.ts";

/** A run's traits: its program's, its own as a script of the project, and those that it takes from what it runs. */
export function traitsOf(
  line: Line,
  run: Run,
  identity: Identity,
  behaviour: Behaviour,
  inner: readonly Run[],
): Trait[] {
  const traits = [...behaviour.traits, ...lent(inner, behaviour)];
  if (run.tampered) return traits.filter((trait) => trait === "network");
  // A harmless trait holds only for the real program.
  const isTool = isProjectTool(identity.forms.at(-1) ?? "");
  const believed = traits.filter((trait) => identity.genuine || trait === "network" || (isTool && trait !== "edits"));
  return isCheckScript(line, identity, behaviour) ? [...believed, "checks"] : believed;
}

const isCheckScript = ({ paths, drafts }: Line, { file }: Identity, { invocation }: Behaviour): boolean =>
  file !== undefined &&
  namesCheckScript(file) &&
  paths.contains(paths.realCwd, file) &&
  !drafts.isWritten(file) &&
  !hasOpenWords(invocation.args);

/** What a toolchain's runner takes from what it runs, as `uv run` does from `pytest`. */
function lent(inner: readonly Run[], { usage, actions, invocation, unsure }: Behaviour): Trait[] {
  const plain = usage.inheritsClass && actions.nested.length === 1 && !actions.exact && !hasOpenWords(invocation.args);
  if (!plain || !inner.length || inner.some(({ dangers }) => dangers.size)) return [];
  const inspects =
    usage.inheritsClass === "reading" &&
    !unsure &&
    !actions.writesFiles &&
    inner.every(({ readOnly, traits }) => readOnly || traits.has("inspects"));
  const checks = inner.every(({ traits }) => traits.has("checks"));
  return [...(checks ? ["checks" as const] : []), ...(inspects ? ["inspects" as const] : [])];
}
