import type { Effect } from "../effects/effect.ts";
import { emptyDisk } from "../paths/disk.ts";
import { POSIX } from "../paths/notation.ts";
import { Place } from "../paths/path-context.ts";
import { commandEffects } from "../shell/index.ts";
import type { Grant } from "./grant.ts";
import { classGrants, Grants, toolGrant } from "./grant-builder.ts";

/** The parts of a scope. Each is covered by any one of its lists of grants, and remembered by the first. */
export function partsOf(scope: string, home: string): Grant[][][] {
  const colon = scope.indexOf(":");
  const tool = colon < 0 ? scope : scope.slice(0, colon);
  const command = colon < 0 ? "" : scope.slice(colon + 1).trim();
  if (!command) return [[[toolGrant(tool)]]];
  if (tool !== "shell" && tool !== "bash") return [[[{ kind: "name", surface: `tool ${tool}`, name: command }]]];

  // A scope names no project, so nothing on the disk may change what it means.
  const place = new Place({ cwd: `${POSIX.root(home) ? home : ""}/project`, home, notation: POSIX, disk: emptyDisk });
  const grants = new Grants(command, place);
  const parts = commandEffects(command, place).flatMap((effect) => partOf(effect, grants));
  return parts.length ? parts : [[[grants.text(command)]]];
}

function partOf(effect: Effect, grants: Grants): Grant[][][] {
  if (effect.cause.hearsay || effect.kind === "file") return [];
  if (effect.kind === "run") {
    const [exact, usual] = [grants.forRun(effect, "exact"), grants.forRun(effect, "usual")];
    return [effect.dangers.size ? [usual, exact] : [exact, usual]];
  }
  if (effect.kind === "plumbing") {
    const classes = classGrants(effect);
    return effect.operator === "|"
      ? []
      : [[classes.length ? classes : [{ kind: "command", words: effect.spellings.slice(0, 1), environment: [] }]]];
  }
  // What a download holds is the very thing that its class stands for.
  return effect.kind === "unknown" && effect.danger ? [] : [[[grants.text(effect.cause.text)]]];
}
