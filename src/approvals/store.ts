import { messageOf } from "../text/display.ts";
import type { Approval, Granted } from "./grant.ts";
import { Ledger } from "./grant-set.ts";
import type { SavedApprovals } from "./saved-approvals.ts";

export type Span = "session" | "always";

export interface Change {
  readonly granted?: Approval;
  readonly revoked?: Approval;
}

export interface Remembered {
  readonly span: Span;
  readonly granted: Granted;
}

/** Where a host keeps a session's approvals, so that they outlive the process. */
export interface Journal {
  read(): readonly Change[];
  add(change: Change): void;
}

/** All that has been approved for one session: in it, and for always in its project. */
export class Memory {
  readonly #journal: Journal;
  readonly #saved: SavedApprovals;
  readonly #warn: (message: string) => void;
  readonly #session = new Ledger();

  constructor(journal: Journal, saved: SavedApprovals, warn: (message: string) => void) {
    this.#journal = journal;
    this.#saved = saved;
    this.#warn = warn;
    for (const change of journal.read()) this.#apply(change);
  }

  ledgers(): Ledger[] {
    return [this.#session, this.#saved.ledger];
  }

  /** Returns for how long it is kept: what cannot be saved for always still holds for the session. */
  async remember(approval: Approval, span: Span): Promise<Span> {
    if (span === "always") {
      try {
        await this.#saved.save(approval);
        return span;
      } catch (error) {
        this.#warn(`The approval is not saved, and holds for this session only. ${messageOf(error)}`);
      }
    }
    this.#journal.add(this.#apply({ granted: approval }));
    return "session";
  }

  list(): Remembered[] {
    const of = (span: Span, { all }: Ledger): Remembered[] => all.map((granted) => ({ span, granted }));
    return [...of("session", this.#session), ...of("always", this.#saved.ledger)];
  }

  async revoke(all: readonly Remembered[]): Promise<void> {
    const of = (wanted: Span): Approval => all.filter(({ span }) => span === wanted).map(({ granted }) => granted);
    if (of("session").length) this.#journal.add(this.#apply({ revoked: of("session") }));
    if (of("always").length) await this.#saved.revoke(of("always"));
  }

  #apply(change: Change): Change {
    this.#session.record(change.granted ?? []);
    this.#session.strike(change.revoked ?? []);
    return change;
  }
}
