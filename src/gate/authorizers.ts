import * as v from "valibot";
import type { Authorizer, AuthorizerDetails, AuthorizerLog, AuthorizerVerdict, PermissionQuery } from "../api.ts";
import type { Logs } from "../audit/logs.ts";
import type { Settings } from "../config/settings.ts";
import { requesterOf } from "../messages/payload.ts";
import { messageOf } from "../text/display.ts";
import { ownValue } from "../util/json.ts";
import type { Consultation } from "./consultation.ts";
import { Registry } from "./registry.ts";

/** A parent sends it to its subagent, so the names of its fields must not change. */
export const AUTHORIZATION = v.object({
  authorizer: v.string(),
  allowed: v.boolean(),
  reason: v.optional(v.string()),
});

export type Authorization = v.InferOutput<typeof AUTHORIZATION>;

/** Authorizers are functions of other extensions. Those that the config names see an ask before the user does. */
export class Authorizers {
  readonly registry = new Registry<Authorizer>("An authorizer");
  readonly #query: PermissionQuery;
  readonly #log: AuthorizerLog;

  constructor(query: PermissionQuery, logs: Logs) {
    this.#query = query;
    this.#log = { review: logs.review.bind(logs), debug: logs.debug.bind(logs) };
  }

  /** Returns nothing if all of them defer. One that throws defers. `subagent` is the session that has forwarded the ask. */
  async consult(asked: Consultation, settings: Settings, subagent?: string): Promise<Authorization | undefined> {
    for (const name of settings.authorizerChain ?? []) {
      const authorizer = this.registry.get(name);
      if (!authorizer) this.#log.review("authorizer_chain_unregistered_link", { name });
      try {
        const verdict = authorizer && (await this.#verdictOf(authorizer, asked, subagent));
        if (verdict?.kind === "deny") return denialBy(name, verdict.reason);
        if (verdict?.kind === "allow" && mayAllow(name, asked, settings)) return { authorizer: name, allowed: true };
      } catch (error) {
        this.#log.review("authorizer_chain_failed_link", { name, error: messageOf(error) });
      }
    }
    return undefined;
  }

  /** It has to allow every part, and may deny any. */
  async #verdictOf(
    authorizer: Authorizer,
    asked: Consultation,
    subagent?: string,
  ): Promise<AuthorizerVerdict | undefined> {
    let allowsAll = asked.parts.length > 0 && !asked.hasMoreParts;
    for (const [index, part] of asked.parts.entries()) {
      const { details, hasReadPart } = detailsOf(asked.call, part, subagent);
      const verdict = await authorizer(details, this.#query, this.#log);
      if (verdict?.kind === "deny" || (index === 0 && !hasReadPart())) return verdict;
      allowsAll &&= verdict?.kind === "allow";
    }
    return allowsAll ? { kind: "allow" } : undefined;
  }
}

const denialBy = (authorizer: string, reason: unknown): Authorization => ({
  authorizer,
  allowed: false,
  reason: reason ? String(reason) : undefined,
});

/** An authorizer cannot allow what needs a person, nor a path unless `authorizerTrust` names that surface for it. */
function mayAllow(name: string, asked: Consultation, { authorizerTrust = {} }: Settings): boolean {
  const trusted: readonly string[] = ownValue(authorizerTrust, name) ?? [];
  return !asked.needsPerson && asked.pathSurfaces.every((surface) => trusted.includes(surface));
}

/** An authorizer that reads nothing about the part has judged the whole call, and need not be asked again. */
function detailsOf(
  call: Consultation["call"],
  part: Consultation["parts"][number],
  subagent: string | undefined,
): { details: AuthorizerDetails; hasReadPart(): boolean } {
  const { requester, forwarding } = requesterOf(call.agentName, subagent);
  const { payload, accessIntent } = structuredClone(part);
  let hasRead = false;
  const details = {
    ...structuredClone(call),
    forwarding,
    get payload() {
      hasRead = true;
      return { ...payload, request: { requester, ...payload.request }, annotations: [] };
    },
    get accessIntent() {
      hasRead = true;
      return accessIntent;
    },
  };
  return { details, hasReadPart: () => hasRead };
}
