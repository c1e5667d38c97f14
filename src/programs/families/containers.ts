import type { Program } from "../form.ts";

export const containers: Program[] = [];
