import type { Program } from "../spec.ts";
import { enclosures } from "./enclosures.ts";
import { itemRunners } from "./item-runners.ts";
import { privileges } from "./privileges.ts";
import { tracers } from "./tracers.ts";
import { transparentWrappers } from "./transparent-wrappers.ts";

export const wrappers: Program[] = [...itemRunners, ...privileges, ...tracers, ...enclosures, ...transparentWrappers];
