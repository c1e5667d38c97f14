import type { Authorizer, AuthorizerDetails, PermissionQuery, PermissionRequestFields } from "../api.ts";
import { showHoles } from "../effects/placeholders.ts";
import { messageOf } from "../text/display.ts";
import type { Judgement } from "../engine/context.ts";
import type { Logs } from "../audit/logs.ts";
import { patternFor } from "../messages/offers.ts";
import type { Registry } from "./registry.ts";
import { decidingGroups } from "../messages/reasons.ts";

export interface Authorization {
  readonly authorizer: string;
  readonly allowed: boolean;
  readonly reason?: string;
}

/** Lets the reviewers that the config names see an ask before a person does. */
export class AuthorizerChain {
  readonly #registry: Registry<Authorizer>;
  readonly #query: PermissionQuery;
  readonly #logs: Logs;

  constructor(registry: Registry<Authorizer>, query: PermissionQuery, logs: Logs) {
    this.#registry = registry;
    this.#query = query;
    this.#logs = logs;
  }

  /** Nothing if all of them defer. One that fails defers. */
  async consult(judgement: Judgement, fields: PermissionRequestFields): Promise<Authorization | undefined> {
    const log = { review: this.#logs.review.bind(this.#logs), debug: this.#logs.debug.bind(this.#logs) };
    for (const name of judgement.settings.authorizerChain ?? []) {
      const authorizer = this.#registry.get(name);
      if (!authorizer) log.review("authorizer_chain_unregistered_link", { name });
      try {
        const verdict = await authorizer?.(detailsOf(judgement, fields), this.#query, log);
        if (verdict?.kind === "deny")
          return { authorizer: name, allowed: false, reason: verdict.reason && String(verdict.reason) };
        if (verdict?.kind === "allow" && mayAllow(name, judgement)) return { authorizer: name, allowed: true };
      } catch (error) {
        log.review("authorizer_chain_failed_link", { name, error: messageOf(error) });
      }
    }
    return undefined;
  }
}

function mayAllow(name: string, { reasons, settings: { authorizerTrust = {} } }: Judgement): boolean {
  const trusted: readonly string[] = Object.hasOwn(authorizerTrust, name) ? (authorizerTrust[name] ?? []) : [];
  const open = reasons.filter(({ verdict }) => verdict === "ask");
  return open.every(({ by, ruling }) => by !== "person" && (!ruling.direction || trusted.includes(ruling.surface)));
}

function detailsOf(judgement: Judgement, fields: PermissionRequestFields): AuthorizerDetails {
  const rulings = (decidingGroups(judgement)[0] ?? []).map(({ ruling }) => ruling);
  const surface = rulings[0]?.surface ?? "";
  const locations = rulings.flatMap(({ effect }) => (effect.kind === "file" ? [effect.location] : []));
  const values = locations.length
    ? locations.flatMap((one) => [...one.realNames, ...one.aliases])
    : rulings.map(({ value }) => value);
  const patterns = rulings.flatMap((ruling) => judgement.grants.for(ruling, "usual").map(patternFor));
  return {
    ...fields,
    sessionApproval: { surface, patterns: [...new Set(patterns.map((text) => showHoles(text)))] },
    accessIntent: {
      surface,
      matchValues: [...new Set(values.map((text) => showHoles(text)))],
      boundaryValue: locations[0] ? showHoles(locations[0].real) : null,
    },
    forwarding: null,
  };
}
