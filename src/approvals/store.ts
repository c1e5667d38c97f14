import { messageOf } from "../text/display.ts";
import type { Approval, RuleGrant } from "./grant.ts";
import { GrantSet } from "./grant-set.ts";
import type { SavedApprovals } from "./saved-approvals.ts";

export type Lifetime = "session" | "always";

export interface Change {
  readonly granted?: Approval;
  readonly revoked?: Approval;
}

export interface Remembered {
  readonly span: Lifetime;
  readonly granted: RuleGrant;
}

/** Where a host keeps a session's approvals, so that they outlive the process. */
export interface SessionStore {
  read(): readonly Change[];
  add(change: Change): void;
}

/** All that has been approved for one session: in it, and for always in its project. */
export class ApprovalStore {
  readonly #sessionStore: SessionStore;
  readonly #saved: SavedApprovals;
  readonly #warn: (message: string) => void;
  readonly #session = new GrantSet();

  constructor(sessionStore: SessionStore, saved: SavedApprovals, warn: (message: string) => void) {
    this.#sessionStore = sessionStore;
    this.#saved = saved;
    this.#warn = warn;
    for (const change of sessionStore.read()) this.#apply(change);
  }

  grantSets(): GrantSet[] {
    return [this.#session, this.#saved.grantSet];
  }

  /** Returns for how long it is kept: what cannot be saved for always still holds for the session. */
  async remember(approval: Approval, span: Lifetime): Promise<Lifetime> {
    if (span === "always") {
      try {
        await this.#saved.save(approval);
        return span;
      } catch (error) {
        this.#warn(`The approval is not saved, and holds for this session only. ${messageOf(error)}`);
      }
    }
    this.#sessionStore.add(this.#apply({ granted: approval }));
    return "session";
  }

  list(): Remembered[] {
    const of = (span: Lifetime, { all }: GrantSet): Remembered[] => all.map((granted) => ({ span, granted }));
    return [...of("session", this.#session), ...of("always", this.#saved.grantSet)];
  }

  async revoke(all: readonly Remembered[]): Promise<void> {
    const of = (wanted: Lifetime): Approval => all.filter(({ span }) => span === wanted).map(({ granted }) => granted);
    if (of("session").length) this.#sessionStore.add(this.#apply({ revoked: of("session") }));
    if (of("always").length) await this.#saved.revoke(of("always"));
  }

  #apply(change: Change): Change {
    this.#session.record(change.granted ?? []);
    this.#session.remove(change.revoked ?? []);
    return change;
  }
}
