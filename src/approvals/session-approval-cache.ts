import { homedir } from "node:os";
import type { Effect } from "../effects/effect.ts";
import { emptyDisk } from "../paths/disk.ts";
import { POSIX } from "../paths/notation.ts";
import { PathContext } from "../paths/path-context.ts";
import { commandEffects } from "../shell/index.ts";
import type { Grant } from "./grant.ts";
import { classGrants, GrantBuilder, toolGrant } from "./grant-builder.ts";
import { GrantSet } from "./grant-set.ts";

/**
 * Remembers what a person approved, for each session apart.
 *
 * A scope is `tool:command` or a bare tool name. For `shell` and `bash` the command is parsed: a dangerous one is
 * remembered by its class, and a plain one exactly. Every other scope is matched literally.
 */
export class SessionApprovalCache {
  readonly #grantSets = new Map<string, GrantSet>();

  /** Keeps the decisions `session` and `always`, in any letter case, and no others. */
  remember(
    sessionId: string | null | undefined,
    scope: string | null | undefined,
    decision: string | null | undefined,
  ): void {
    if (!sessionId || !scope || !/^(?:session|always)$/i.test(decision ?? "")) return;
    const grants = partsOfScope(scope, homedir()).flatMap(({ remembered }) => remembered);
    const grantSet = this.#grantSets.get(sessionId) ?? new GrantSet();
    this.#grantSets.set(sessionId, grantSet);
    grantSet.add(grants.map((grant) => ({ grant })));
  }

  /** Whether every part of the scope has been approved in that session. */
  allowed(sessionId: string | null | undefined, scope: string | null | undefined): boolean {
    const grantSet = sessionId ? this.#grantSets.get(sessionId) : undefined;
    if (!grantSet || !scope) return false;
    return partsOfScope(scope, homedir()).every(({ remembered, alternative }) =>
      [remembered, alternative].some((grants) => grants?.every((grant) => grantSet.has({ grant }))),
    );
  }

  /** Drops one session's approvals, or without an id, all. */
  forget(sessionId?: string | null): void {
    if (sessionId === undefined || sessionId === null) this.#grantSets.clear();
    else this.#grantSets.delete(sessionId);
  }
}

/** One part of a scope, such as one command of a line. */
interface ScopePart {
  /** What a yes to it grants. */
  readonly remembered: readonly Grant[];
  /** Other grants that cover it too. */
  readonly alternative?: readonly Grant[];
}

const partWith = (grant: Grant): ScopePart => ({ remembered: [grant] });

/** Splits a scope, such as `shell:git push && ls`, into the parts that each need a yes. */
function partsOfScope(scope: string, home: string): ScopePart[] {
  const colon = scope.indexOf(":");
  const tool = colon < 0 ? scope : scope.slice(0, colon);
  const command = colon < 0 ? "" : scope.slice(colon + 1).trim();
  if (!command) return [partWith(toolGrant(tool))];
  if (tool !== "shell" && tool !== "bash") return [partWith({ kind: "name", surface: `tool ${tool}`, name: command })];

  // A scope names no project, so nothing on the disk may change what it means.
  const cwd = `${POSIX.root(home) ? home : ""}/project`;
  const paths = new PathContext({ cwd, home, notation: POSIX, disk: emptyDisk });
  const grants = new GrantBuilder(command, paths);
  const parts = commandEffects(command, paths).flatMap((effect) => partOf(effect, grants) ?? []);
  return parts.length ? parts : [partWith(grants.exactCallGrant(command))];
}

function partOf(effect: Effect, grants: GrantBuilder): ScopePart | undefined {
  if (effect.cause.indirect || effect.kind === "file") return undefined;
  if (effect.kind === "run") {
    const exact = grants.grantsForRun(effect, "exact");
    const usual = grants.grantsForRun(effect, "usual");
    return effect.dangers.size ? { remembered: usual, alternative: exact } : { remembered: exact, alternative: usual };
  }
  if (effect.kind === "pipe-or-redirect") {
    if (effect.operator === "|") return undefined;
    if (effect.dangers.size) return { remembered: classGrants(effect) };
    return partWith({ kind: "command", words: effect.canonicalForms.slice(0, 1), environment: [] });
  }
  // Downloaded code needs no part of its own, because the dangerous class of its command stands for it.
  return effect.kind === "unknown" && effect.danger ? undefined : partWith(grants.exactCallGrant(effect.cause.text));
}
