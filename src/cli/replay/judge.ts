import { type Locations, locationsIn } from "../../config/locations.ts";
import type { Outcome } from "./outcome.ts";
import type { PastCall } from "./pi-session.ts";
import type { Warnings } from "./warnings.ts";

/** Judges the calls of one session, in order. It returns nothing for a call that cannot be read. */
export type Judge = (call: PastCall) => Outcome | undefined | Promise<Outcome>;

/** What the user has chosen for a replay. */
export interface Choices {
  /** Where the command was started, or the project that `--cwd` names. */
  readonly locations: Locations;
  /** Every session is judged in `locations`, and not in its own project. */
  readonly inOneProject: boolean;
  readonly trusted: boolean | undefined;
  readonly agent: string | undefined;
  readonly warnings: Warnings;
}

/** The sessions of one project mostly come one after another, so only the latest project is kept open. */
export function projectOpener<Open>({ locations }: Choices, open: (project: Locations) => Open): (cwd: string) => Open {
  let latest: { cwd: string; project: Open } | undefined;
  return (cwd) => {
    if (latest?.cwd !== cwd)
      latest = { cwd, project: open(locationsIn({ ...locations, cwd }, { globalConfig: locations.globalConfig })) };
    return latest.project;
  };
}
