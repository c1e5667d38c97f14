import { messageOf } from "../text/display.ts";
import type { Approval, RuleGrant } from "./grant.ts";
import { GrantSet } from "./grant-set.ts";
import type { SavedApprovals } from "./saved-approvals.ts";

export type Lifetime = "session" | "always";

/** One entry of a session's file. The names of its fields are stored. */
export interface Change {
  readonly granted?: Approval;
  readonly revoked?: Approval;
}

export interface RememberedGrant {
  readonly lifetime: Lifetime;
  readonly ruleGrant: RuleGrant;
}

/** Where a host keeps a session's approvals, so that they outlive the process. */
export interface SessionStore {
  read(): readonly Change[];
  add(change: Change): void;
}

/** All that is approved in one session: what was approved in it, and what was saved for its project. */
export class ApprovalStore {
  readonly #sessionStore: SessionStore;
  readonly #saved: SavedApprovals;
  readonly #warn: (message: string) => void;
  readonly #usesSaved: boolean;
  readonly #session = new GrantSet();

  /** Without `usesSaved`, what was saved for the project answers nothing. */
  constructor(sessionStore: SessionStore, saved: SavedApprovals, warn: (message: string) => void, usesSaved = true) {
    this.#sessionStore = sessionStore;
    this.#saved = saved;
    this.#warn = warn;
    this.#usesSaved = usesSaved;
    for (const change of sessionStore.read()) this.#apply(change);
  }

  grantSets(): GrantSet[] {
    return [this.#session, ...this.savedGrantSets()];
  }

  savedGrantSets(): GrantSet[] {
    return this.#usesSaved ? [this.#saved.grantSet] : [];
  }

  /** Returns how long it is really kept, because an approval that cannot be saved still holds for the session. */
  async remember(approval: Approval, lifetime: Lifetime): Promise<Lifetime> {
    if (lifetime === "always" && this.#usesSaved) {
      try {
        await this.#saved.save(approval);
        return lifetime;
      } catch (error) {
        this.#warn(`The approval is not saved, and holds for this session only. ${messageOf(error)}`);
      }
    }
    this.#sessionStore.add(this.#apply({ granted: approval }));
    return "session";
  }

  list(): RememberedGrant[] {
    const of = (lifetime: Lifetime, { all }: GrantSet): RememberedGrant[] =>
      all.map((ruleGrant) => ({ lifetime, ruleGrant }));
    return [...of("session", this.#session), ...this.savedGrantSets().flatMap((saved) => of("always", saved))];
  }

  async revoke(all: readonly RememberedGrant[]): Promise<void> {
    const of = (wanted: Lifetime): Approval =>
      all.filter(({ lifetime }) => lifetime === wanted).map(({ ruleGrant }) => ruleGrant);
    if (of("session").length) this.#sessionStore.add(this.#apply({ revoked: of("session") }));
    if (of("always").length) await this.#saved.revoke(of("always"));
  }

  #apply(change: Change): Change {
    this.#session.add(change.granted ?? []);
    this.#session.remove(change.revoked ?? []);
    return change;
  }
}
