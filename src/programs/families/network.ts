import type { Program } from "../form.ts";

export const network: Program[] = [];
