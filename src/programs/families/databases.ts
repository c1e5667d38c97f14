import type { Program } from "../form.ts";

export const databases: Program[] = [];
