import { homedir } from "node:os";
import { partsOfScope } from "./cache-scope.ts";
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
      [remembered, alternative].some((grants) => grants?.every((grant) => grantSet.has(grant))),
    );
  }

  /** Drops one session's approvals, or without an id, all. */
  forget(sessionId?: string | null): void {
    if (sessionId === undefined || sessionId === null) this.#grantSets.clear();
    else this.#grantSets.delete(sessionId);
  }
}
