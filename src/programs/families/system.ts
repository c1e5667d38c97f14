import type { Program } from "../form.ts";

export const system: Program[] = [];
