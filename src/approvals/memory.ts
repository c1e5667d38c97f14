import { messageOf } from "../text/display.ts";
import type { Approval } from "./grant.ts";
import { Ledger } from "./ledger.ts";
import type { SavedApprovals } from "./saved-approvals.ts";

/** Where a host keeps a session's approvals, so that they outlive the process. */
export interface Journal {
  read(): Approval;
  add(approval: Approval): void;
}

/** All that has been approved for one session: in it, and for always in its project. */
export class Memory {
  readonly #journal: Journal;
  readonly #saved: SavedApprovals;
  readonly #warn: (message: string) => void;
  readonly #session: Ledger;

  constructor(journal: Journal, saved: SavedApprovals, warn: (message: string) => void) {
    this.#journal = journal;
    this.#saved = saved;
    this.#warn = warn;
    this.#session = new Ledger(journal.read());
  }

  ledgers(): Ledger[] {
    return [this.#session, this.#saved.ledger];
  }

  /** Returns for how long it is kept: what cannot be saved for always still holds for the session. */
  async remember(approval: Approval, span: "session" | "always"): Promise<"session" | "always"> {
    if (span === "always") {
      try {
        await this.#saved.save(approval);
        return span;
      } catch (error) {
        this.#warn(`The approval is not saved, and holds for this session only. ${messageOf(error)}`);
      }
    }
    this.#session.record(approval);
    this.#journal.add(approval);
    return "session";
  }
}
