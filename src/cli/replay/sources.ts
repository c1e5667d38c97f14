import { HOST_NAMES, HOSTS, type HostName } from "../../host-table.ts";
import { HISTORIES } from "../../hosts/index.ts";

/** An agent whose sessions can be replayed. */
export type Source = "pi" | HostName;

export const SOURCES: readonly Source[] = ["pi", ...HOST_NAMES];

export const titleOf = (source: Source): string => (source === "pi" ? "Pi" : HOSTS[source].title);

export const canAsk = (source: Source): boolean => source === "pi" || !HISTORIES[source].refusesAsks;
