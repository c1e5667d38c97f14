import type { Program } from "../form.ts";

export const packages: Program[] = [];
