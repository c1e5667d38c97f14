import type { Program } from "../form.ts";

export const archives: Program[] = [];
