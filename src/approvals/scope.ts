import type { Effect } from "../effects/effect.ts";
import { emptyDisk } from "../paths/disk.ts";
import { POSIX } from "../paths/notation.ts";
import { PathContext } from "../paths/path-context.ts";
import { commandEffects } from "../shell/index.ts";
import type { Grant } from "./grant.ts";
import { classGrants, GrantBuilder, toolGrant } from "./grant-builder.ts";

/** The parts of a scope. Each is covered by any one of its lists of grants, and remembered by the first. */
export function partsOf(scope: string, home: string): Grant[][][] {
  const colon = scope.indexOf(":");
  const tool = colon < 0 ? scope : scope.slice(0, colon);
  const command = colon < 0 ? "" : scope.slice(colon + 1).trim();
  if (!command) return [[[toolGrant(tool)]]];
  if (tool !== "shell" && tool !== "bash") return [[[{ kind: "name", surface: `tool ${tool}`, name: command }]]];

  // A scope names no project, so nothing on the disk may change what it means.
  const paths = new PathContext({
    cwd: `${POSIX.root(home) ? home : ""}/project`,
    home,
    notation: POSIX,
    disk: emptyDisk,
  });
  const grants = new GrantBuilder(command, paths);
  const parts = commandEffects(command, paths).flatMap((effect) => partOf(effect, grants));
  return parts.length ? parts : [[[grants.text(command)]]];
}

function partOf(effect: Effect, grants: GrantBuilder): Grant[][][] {
  if (effect.cause.indirect || effect.kind === "file") return [];
  if (effect.kind === "run") {
    const [exact, usual] = [grants.forRun(effect, "exact"), grants.forRun(effect, "usual")];
    return [effect.dangers.size ? [usual, exact] : [exact, usual]];
  }
  if (effect.kind === "pipe-or-redirect") {
    const classes = classGrants(effect);
    return effect.operator === "|"
      ? []
      : [[classes.length ? classes : [{ kind: "command", words: effect.canonicalForms.slice(0, 1), environment: [] }]]];
  }
  // What a download holds is the very thing that its class stands for.
  return effect.kind === "unknown" && effect.danger ? [] : [[[grants.text(effect.cause.text)]]];
}
