import type { Program } from "../form.ts";

export const interpreters: Program[] = [];
