import type { CommandClass, Danger } from "../../effects/classes.ts";
import type { Match, PipeOrRedirect, Run, Unknown } from "../../effects/effect.ts";

const answer = (yes: boolean, maybe = false): Match => {
  if (yes) return "yes";
  return maybe ? "maybe" : "no";
};

/**
 * Whether a command is in a class. One that reads only behind the project's own code is read-only as long as the agent
 * cannot change that code unasked.
 */
export function runIsIn(id: CommandClass, run: Run, projectIsFixed: boolean): Match {
  const { readOnly, traits, dangers, possibleClasses } = run;
  switch (id) {
    case "read-only":
      return answer(readOnly || (projectIsFixed && traits.has("inspects")));
    case "edits":
      return answer(traits.has(id) && !dangers.size);
    case "checks":
      return answer((traits.has(id) || traits.has("inspects")) && !dangers.size);
    case "network":
      return answer(traits.has(id), possibleClasses.includes(id));
    case "dangerous":
      return answer(
        dangers.size > 0,
        possibleClasses.some((risk) => risk !== "network"),
      );
    default:
      return answer(dangers.has(id), possibleClasses.includes(id));
  }
}

export function pipeOrRedirectIsIn(id: CommandClass, { dangers, network = false }: PipeOrRedirect): Match {
  if (id === "network") return answer(network);
  return answer(id === "dangerous" ? dangers.size > 0 : dangers.has(id as Danger));
}

export const unknownIsIn = (id: CommandClass, { danger }: Unknown): Match =>
  answer(danger !== undefined && (id === "dangerous" || id === danger), true);
