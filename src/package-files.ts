import { fileURLToPath } from "node:url";

/** A file of this package. This module lies one folder deep, in the source and in every build. */
export const packageFile = (name: string): string => fileURLToPath(new URL(`../${name}`, import.meta.url));
