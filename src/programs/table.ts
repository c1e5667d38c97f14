import * as groups from "./catalog/groups.ts";
import type { Program } from "./spec.ts";

/** Every entry of the catalog. `pi-permit lint` takes its sample commands from them in this order. */
export const PROGRAMS: readonly Program[] = Object.values(groups).flat(2);

const byName = new Map(
  PROGRAMS.flatMap((program) => program.names.split(/\s+/).map((name) => [name, program] as const)),
);

export const findInTable = (name: string): Program | undefined => byName.get(name);
